"""A training's work in steps, and what can then be had of it at any size."""

from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from operator import neg

from splitbench.commands.train import trainer
from splitbench.commands.train.corpus import CorpusPart, PieceCounts
from splitbench.commands.train.curve import sizes_shown, tokens_and_loss, tokens_by_merges
from splitbench.commands.train.languages import Weights
from splitbench.commands.train.merges import Merges
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.result import CurvePoint, EarlyMerge, Trained, TrainedLanguage
from splitbench.commands.train.start import DEFAULT_PATTERN, LARGEST_SIZE, StartingPoint
from splitbench.engine.prepared import PreparedPipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.byte_bpe import TOKENIZER
from splitbench.formats.detect import read_file
from splitbench.formats.files import File, InMemory
from splitbench.formats.tokenizer_json.reader import build
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import Signature, make_signature
from splitbench.sources.texts.languages import language
from splitbench.sources.tokenizers.native.library import UnfitError
from splitbench.sources.tokenizers.prepare import listed
from splitbench.sources.tokenizers.trained import hashes, tiktoken_files
from splitbench.steps import reporting
from splitbench.tokenizer import Prepared

_MERGES_STORED = 100
_ROUGH_BYTES = 2000


class TrainRun:
    """Go through its `steps`, then ask its `result`: at the full size, or at any smaller one.

    With `or_fewer`, a size that the text can't fill is lowered, and not refused.
    """

    def __init__(
        self, options: TrainOptions, base: Prepared | None = None, *, or_fewer: bool = False
    ) -> None:
        self._options, self._base, self._or_fewer = options, base, or_fewer
        self._others: Sequence[Prepared] = ()
        special = listed(options.special_tokens)
        self.start = (
            StartingPoint.extending(base, special)
            if base
            else StartingPoint.new(options.pattern, special)
        )
        self._check_size(options.vocab_size)
        self._corpus = PieceCounts(self.start, Weights(options.weights), options.held_out)
        self.merges = Merges(self.start)
        self.notes: list[str] = []
        self.sources: list[str] = []  # what the signature calls the corpus
        self._languages: dict[str, TrainedLanguage] = {}
        self._tokens: dict[str, list[int]] = {}  # by language and number of merges
        self._theirs: dict[tuple[str, str], tuple[int, float]] = {}  # by `_edition` and language
        self._loss: dict[str, float] = {}
        self._latest: tuple[int, dict[str, bytes], PretrainedTokenizer] | None = None

    @property
    def size(self) -> int:
        return self.start.size + len(self.merges)

    def steps(self, parts: Sequence[CorpusPart]) -> Steps[None]:
        self.sources += (name for part in parts if not part.language for name in part.dataset.names)
        sizes = [part.dataset.size for part in parts]
        total = None if None in sizes else sum(filter(None, sizes))
        reading = self._corpus.read(parts)
        yield from reporting(reading, lambda done: Progress(done, total, "reading", "bytes"))
        self.notes += sorted({*self._corpus.notes})
        wanted = self._options.vocab_size - self.start.size
        merging = self._merging(wanted)
        yield from reporting(merging, lambda _: _progress("merging", len(self.merges), wanted))
        keys = sorted(self._corpus.languages)
        for done, key in enumerate(keys):
            yield _progress("measuring", done, len(keys))
            yield from self._measuring(key)

    def comparing(self, others: Sequence[Prepared]) -> Steps[None]:
        """Measure these on the held-out text. They take the place of any earlier ones."""
        pairs = [*product(others, self._tokens)]
        for done, (other, key) in enumerate(pairs):
            if (place := (_edition(other), key)) not in self._theirs:
                texts = self._corpus.languages[key].held_out.documents()
                yield _progress("comparing", done, len(pairs))
                is_code = language(key).is_code
                self._theirs[place] = yield from tokens_and_loss(other, texts, is_code=is_code)
        self._others = others

    def tokenizer(self, size: int) -> PretrainedTokenizer:
        """The tokenizer of the first merges, read from the very files that are written."""
        return self._files_and_tokenizer(size)[1]

    def tokenizer_for(self, text: str, size: int) -> PretrainedTokenizer:
        """As `tokenizer` on this text alone. It is quick to make, having only the merges in use."""
        whole, start, made = self.tokenizer(self.size), self.start, size - self.start.size
        used = self.merges.behind(whole.encode_ids(text))
        pairs = self.merges.pairs()[:made]
        bpe = start.bpe.grown(pairs, start.special)
        new = range(start.next_id, start.next_id + made)
        ids = {token: id_ for token, id_ in bpe.ids.items() if id_ in used or id_ not in new}
        merges = [*start.bpe.merges, *compress(pairs, map(used.__contains__, new))]
        pipeline = build(replace(bpe, ids=ids, merges=merges).document())
        return PretrainedTokenizer(whole.name, pipeline, whole.provenance)

    def merges_between(self, start: int, stop: int) -> list[EarlyMerge]:
        """The new merges, counted from 0."""
        unit, tokens = self._corpus.unit, self.merges.tokens
        return [
            EarlyMerge(tokens[left], tokens[right], n if unit == 1 else float(n * unit))
            for left, right, n in self.merges.learned[start:stop]
        ]

    def curves(self, size: int) -> list[CurvePoint]:
        """The new tokenizer's points as far as `size`."""
        return [point for key in self._languages for point in self._curve(key, size)]

    def result(self, size: int, *, whole_curve: bool = False) -> Trained:
        """With the `whole_curve`, it also tells of the larger sizes."""
        last = self.size if whole_curve else size
        files, tokenizer = self._files_and_tokenizer(size)
        notes = [*self.start.notes]
        try:
            files = files | tiktoken_files(tokenizer.pipeline)
        except UnfitError as error:
            notes.append(f"There is no rank file, because of a limit of tiktoken's: {error}.")
        notes += [*self.notes, *self._notes_on_languages()]
        if (gap := self.start.next_id + len(self.start.special) - self.start.size) > 0:
            notes.append(
                f"{gap:,} old ids have no token, so a model needs {size + gap:,} embeddings."
            )
        return Trained(
            signature=self._signature(tokenizer, size) | {"files": hashes(files)},
            rows=[
                point
                for key in self._languages
                for point in (*self._curve(key, size), *self._others_points(key, last))
            ],
            larger=[row for row in self.curves(last) if (row.vocab_size or 0) > size],
            languages=[self._language(key, size) for key in self._languages],
            merges=self.merges_between(0, min(_MERGES_STORED, size - self.start.size)),
            warnings=notes,
            _tokenizer=tokenizer,
            _files=files,
        )

    def _check_size(self, size: int) -> None:
        start = self.start
        if size <= start.size:
            has = "the 256 bytes"
            if self._base:
                has = f"{self._base.name}'s {start.size - len(start.special):,} tokens"
            if start.special:
                has += f" and the special tokens ({len(start.special)})"
            raise SplitbenchError(
                f"A vocabulary of {size:,} leaves no room for a merge: the size includes {has}. "
                f"Choose a size of {start.size + 1:,} or more."
            )
        if size - start.size + start.next_id > LARGEST_SIZE:
            raise SplitbenchError(f"Choose a size of at most {LARGEST_SIZE:,}, not {size:,}.")

    def _merging(self, wanted: int) -> Generator[None, None, None]:
        pieces = yield from self._corpus.weighted()
        yield from trainer.learn(pieces, self.merges, wanted)
        if not self.merges:
            raise SplitbenchError(
                f"The text can fill only the {self.size:,} tokens that training starts with: what "
                "is not held out, or weighed 0, has no two tokens to merge. Give more text."
            )
        if len(self.merges) < wanted:
            short = (
                f"The text can fill a vocabulary of {self.size:,}, not of "
                f"{self._options.vocab_size:,}: by then no pair is left to merge."
            )
            if not self._or_fewer:
                raise SplitbenchError(
                    f"{short} Choose a size up to {self.size}, or give more text."
                )
            self.notes.append(short)

    def _measuring(self, key: str) -> Generator[None, None, None]:
        everything, text = self._corpus.languages.values(), self._corpus.languages[key]
        texts = text.held_out.documents()
        share = float(text.weighted_bytes / sum(one.weighted_bytes for one in everything))
        size = sum(len(one.encode()) for one in texts)
        self._languages[key] = TrainedLanguage(
            key, text.trained_bytes, share, size, len(texts), None
        )
        if not size:
            return
        trained, is_code = PreparedPipeline(self.tokenizer(self.size)), language(key).is_code
        self._tokens[key] = yield from tokens_by_merges(trained, self.merges, texts)
        if not trained.keeps_text:
            _, self._loss[key] = yield from tokens_and_loss(trained, texts, is_code=is_code)

    def _files_and_tokenizer(self, size: int) -> tuple[dict[str, bytes], PretrainedTokenizer]:
        if not self._latest or self._latest[0] != size:
            merges = self.merges.pairs()[: size - self.start.size]
            files = self.start.bpe.grown(merges, self.start.special).files()
            file, name = File(InMemory(files), TOKENIZER, alone=False), self._options.name
            self._latest = size, files, read_file(file, name=name, source=name)
        return self._latest[1:]

    def _language(self, key: str, size: int) -> TrainedLanguage:
        tokens = self._tokens.get(key)
        gain = 1 - tokens[size - self.start.size] / tokens[0] if tokens and tokens[0] else None
        return replace(self._languages[key], gain=gain)

    def _curve(self, key: str, size: int) -> Iterator[CurvePoint]:
        name, first = self._options.name, self.start.size
        if key not in self._tokens:
            yield CurvePoint(name, True, key, size)
            return
        for shown in dict.fromkeys(sizes_shown(first, size, extended=bool(self._base))):
            figures = self._figures(key, self._tokens[key][shown - first], self._loss.get(key, 0.0))
            yield CurvePoint(name, True, key, shown, *figures)

    def _others_points(self, key: str, last: int) -> Iterator[CurvePoint]:
        """Each with the size that matches it, if there is one up to `last`."""
        if key not in self._tokens:
            return
        first = self.start.size
        curve = self._tokens[key][: last - first + 1]
        for other in self._others:
            tokens, loss = self._theirs[_edition(other), key]
            figures = self._figures(key, tokens, loss)
            point = CurvePoint(other.name, False, key, other.vocab_size, *figures)
            at = bisect_left(curve, -tokens, key=neg)
            matched = first + at if at < len(curve) and not point.lossy else None
            yield replace(point, matched_at=matched)

    def _figures(self, key: str, tokens: int, loss: float) -> tuple[int, int, float | None, float]:
        held_out_bytes = self._languages[key].held_out_bytes
        return tokens, held_out_bytes, held_out_bytes / tokens if tokens else None, loss

    def _notes_on_languages(self) -> Iterator[str]:
        sizes = {language(key).name: one.held_out_bytes for key, one in self._languages.items()}
        if not self._options.held_out:
            yield "No text was held out, so there are no figures."
        elif none := [name for name, size in sizes.items() if not size]:
            yield (
                f"No document was held out of {', '.join(none)}, so there are no figures for it. "
                "Give more documents, or hold out a larger share."
            )
        if few := [name for name, size in sizes.items() if 0 < size < _ROUGH_BYTES]:
            yield f"Under 2 kB were held out of {', '.join(few)}, so those figures are rough."

    def _signature(self, made: PretrainedTokenizer, size: int) -> Signature:
        given = self._options
        options = given.signature() | {
            "vocab_size": size,
            "pattern": given.pattern or (None if self._base else DEFAULT_PATTERN),
            "special_tokens": self.start.special,
            "extend": self._base and self._base.name,
            "weights": dict(sorted((given.weights or {}).items())),
        }
        source = ", ".join(sorted(self.sources)) or "the given texts"
        corpora = [
            {"name": key, "source": source, "sha256": text.held_out.fingerprint()}
            for key, text in sorted(self._corpus.languages.items())
        ]
        tokenizers = [PreparedPipeline(made), *filter(None, [self._base]), *self._others]
        return make_signature(tokenizers, options=options, corpora=corpora)


def _edition(tokenizer: Prepared) -> str:
    """In a page, a name may come to mean another file."""
    return repr(tokenizer.describe())


def _progress(stage: str, done: int, total: int) -> Progress:
    return Progress(done, total, f"{stage}: {done:,} of {total:,}")
