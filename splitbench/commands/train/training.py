"""A training's work in steps, and what can then be had of it at any size."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import compress, product

from splitbench.commands.train import trainer
from splitbench.commands.train.ceiling import shortfall_causes
from splitbench.commands.train.corpus import PieceCounts
from splitbench.commands.train.curve import sizes_shown
from splitbench.commands.train.eval_texts import EvalSources, EvalTexts
from splitbench.commands.train.measuring import MeasuredLanguage, measured, notes_on
from splitbench.commands.train.merges import Merges
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.reader import CorpusPart, CorpusReader
from splitbench.commands.train.result import Trained
from splitbench.commands.train.rows import CurvePoint, EarlyMerge
from splitbench.commands.train.start import DEFAULT_PATTERN, LARGEST_SIZE, StartingPoint
from splitbench.commands.train.weights import Weights
from splitbench.engine.prepared import PreparedPipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.byte_bpe import TOKENIZER
from splitbench.formats.detect import read_file
from splitbench.formats.files import File, InMemory
from splitbench.formats.tokenizer_json.reader import build
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import Signature, make_signature
from splitbench.sources.tokenizers.native.library import UnfitError
from splitbench.sources.tokenizers.prepare import listed
from splitbench.sources.tokenizers.trained import hashes, tiktoken_files
from splitbench.steps import reporting
from splitbench.tokenizer import Prepared

_MERGES_STORED = 100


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
        self._languages: list[MeasuredLanguage] = []
        self._eval_corpora: list[dict[str, str]] = []  # for the signature
        self._latest: tuple[int, dict[str, bytes], PretrainedTokenizer] | None = None

    @property
    def size(self) -> int:
        return self.start.size + len(self.merges)

    def steps(self, parts: Sequence[CorpusPart], others: EvalSources) -> Steps[None]:
        self.sources += (name for part in parts if not part.language for name in part.dataset.names)
        sizes = [part.dataset.size for part in parts]
        total = None if None in sizes else sum(filter(None, sizes))
        reader, evals = CorpusReader(parts), EvalTexts(others)
        self._corpus.check_weights(reader)
        preparing = evals.read(language for _, language in reader.files())
        yield from reporting(preparing, lambda _: Progress(0, total, "reading", "bytes"))
        reading = self._corpus.read(reader, evals.look)
        yield from reporting(reading, lambda done: Progress(done, total, "reading", "bytes"))
        texts = evals.choose(self._corpus.languages)
        self._eval_corpora = [text.origin for text in texts.values()]
        reader.diagnostics.update(evals.diagnostics)
        self.notes += sorted({*reader.diagnostics, *evals.notes})
        wanted = self._options.vocab_size - self.start.size
        merging = self._merging(wanted)
        yield from reporting(merging, lambda _: _progress("merging", len(self.merges), wanted))
        keys = sorted({*self._corpus.languages, *texts})
        trained = PreparedPipeline(self.tokenizer(self.size))
        for done, key in enumerate(keys):
            yield _progress("measuring", done, len(keys))
            measuring = measured(key, self._corpus, texts.get(key), trained, self.merges)
            self._languages.append((yield from measuring))
        if len(self.merges) < wanted:
            self._fall_short()

    def comparing(self, others: Sequence[Prepared]) -> Steps[None]:
        """Measure these on the same texts. They take the place of any earlier ones."""
        pairs = [*product(others, self._languages)]
        for done, (other, language) in enumerate(pairs):
            if not language.has_compared(other):
                yield _progress("comparing", done, len(pairs))
                yield from language.comparing(other)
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

    def points(self, size: int) -> list[CurvePoint]:
        """The new tokenizer's at one size, by language."""
        return [language.own_point(self._options.name, size) for language in self._languages]

    def result(self, size: int, *, whole_curve: bool = False) -> Trained:
        """With the `whole_curve`, it also tells of the larger sizes."""
        last = self.size if whole_curve else size
        files, tokenizer = self._files_and_tokenizer(size)
        notes = [*self.start.notes]
        try:
            files = files | tiktoken_files(tokenizer.pipeline)
        except UnfitError as error:
            notes.append(f"There is no rank file, because of a limit of tiktoken's: {error}.")
        notes += [*self.notes, *notes_on(self._languages, self._options.held_out)]
        if (gap := self.start.next_id + len(self.start.special) - self.start.size) > 0:
            notes.append(
                f"{gap:,} old ids have no token, so a model needs {size + gap:,} embeddings."
            )
        return Trained(
            signature=self._signature(tokenizer, size) | {"files": hashes(files)},
            rows=[point for one in self._languages for point in self._rows(one, size, last)],
            larger=[
                language.own_point(self._options.name, larger)
                for language in self._languages
                for larger in self._sizes(language, last)
                if larger > size
            ],
            languages=[language.summary(size) for language in self._languages],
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

    def _fall_short(self) -> None:
        base, rate = self._base.name if self._base else None, self._corpus.mark_cut_rate
        causes, wants_text = shortfall_causes(self._languages, len(self.merges), rate, base)
        short = (
            f"The text can fill a vocabulary of {self.size:,}, not of "
            f"{self._options.vocab_size:,}: by then no pair is left to merge."
        )
        if not self._or_fewer:
            way_on = (
                f"Choose a size up to {self.size}{', or give more text' if wants_text else ''}."
            )
            raise SplitbenchError(short, *causes, way_on)
        self.notes.append(" ".join([short, *causes]))

    def _files_and_tokenizer(self, size: int) -> tuple[dict[str, bytes], PretrainedTokenizer]:
        if not self._latest or self._latest[0] != size:
            merges = self.merges.pairs()[: size - self.start.size]
            files = self.start.bpe.grown(merges, self.start.special).files()
            file, name = File(InMemory(files), TOKENIZER, alone=False), self._options.name
            self._latest = size, files, read_file(file, name=name, source=name)
        return self._latest[1:]

    def _sizes(self, language: MeasuredLanguage, size: int) -> list[int]:
        if not language.measurements:
            return [size]
        return sizes_shown(self.start.size, size, extended=bool(self._base))

    def _rows(self, language: MeasuredLanguage, size: int, last: int) -> Iterator[CurvePoint]:
        for shown in self._sizes(language, size):
            yield language.own_point(self._options.name, shown)
        for other in self._others if language.measurements else ():
            yield language.other_point(other, size, last)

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
        corpora += self._eval_corpora
        tokenizers = [PreparedPipeline(made), *filter(None, [self._base]), *self._others]
        return make_signature(tokenizers, options=options, corpora=corpora)


def _progress(stage: str, done: int, total: int) -> Progress:
    return Progress(done, total, f"{stage}: {done:,} of {total:,}")
