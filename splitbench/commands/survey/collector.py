"""Hand out a survey's tasks, take their outcomes in any order, and make the result of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from operator import or_
from typing import Any, NamedTuple

from splitbench.commands.survey.batching import batch_bytes, main_text
from splitbench.commands.survey.measuring import Outcome, Task, measure_composition
from splitbench.commands.survey.options import SurveyOptions
from splitbench.commands.survey.ranking import (
    priced,
    required_size,
    size_weights,
)
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.rows import (
    QUOTING_MORPHEMES,
    QUOTING_SAMPLE,
    Composition,
    Row,
    packed,
    unpacked,
)
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.jobs.progress import Progress
from splitbench.jobs.quotations import without_quotations
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.jobs.weights import weights_by_key
from splitbench.metrics.intervals import ratio_interval
from splitbench.sources.texts.corpora.base import Corpus, Sample
from splitbench.sources.texts.corpora.plan import SampleKey, SurveyPlan, absence
from splitbench.sources.texts.languages import describe, language
from splitbench.sources.texts.lexemes import lexer_of
from splitbench.sources.texts.morphemes import Morphemes


class _SampleRecord(NamedTuple):
    """What is kept of a sample once its text is let go."""

    sha256: str
    bytes: int
    source: str | None
    full_bytes: int | None
    batch_bytes: str


@dataclass
class _TokenizerRecord:
    """What has come in for one tokenizer."""

    rows: dict[SampleKey, Row] = field(default_factory=dict)
    vocabulary: Composition | None = None
    used_ids: set[int] = field(default_factory=set)


class Collector:
    """One survey under way. Of a finished cell it keeps only the row.

    A row quotes none of the user's own text, unless the option `preview` asks for that.
    """

    def __init__(
        self,
        tokenizers: TokenizerSet,
        plan: SurveyPlan,
        options: SurveyOptions,
        morphemes: Mapping[str, Morphemes],
    ) -> None:
        self._morphemes = morphemes
        self._tokenizers = tokenizers
        self._plan = plan
        self._options = options
        # Only a published corpus has a credit.
        self._quotable = {one.name for one in plan.corpora if options.preview or one.credit}
        self._by_size = options.weights == "size"
        self._weights = weights_by_key(options.shares, plan.weighed, plan.languages)
        if not any(self._weights.get(key, 1) for key in plan.languages):
            raise SplitbenchError("Every language has the weight 0. Give one of them more.")
        self._price = tokenizers.by_name("price", options.price)
        self._context = tokenizers.by_name("context", options.context)
        self._chosen = set(plan.places)
        self._entries: dict[str, _TokenizerRecord] = defaultdict(_TokenizerRecord)
        self._read: dict[SampleKey, _SampleRecord] = {}
        self._unread: dict[SampleKey, str] = {}
        self._with_ids = {name: tok for name, tok in tokenizers.ready.items() if tok.vocabulary}
        samples = sum(len(plan.to_read(corpus)) for corpus in plan.corpora)
        total = len(self._with_ids) + samples * len(tokenizers)
        self._progress = Progress(0, total, "reading text", "steps")
        self._untold = [self._progress]
        self.notes = [*plan.notes, *tokenizers.notes]
        self.notes += [note for one in morphemes.values() for note in one.notes]
        self._lexers: set[str | None] = set()
        self._described = [tokenizer.describe() for tokenizer in tokenizers.ready.values()]

    def tasks(self) -> Iterator[Task]:
        """A sample is read when its first task is asked for, once for all tokenizers."""
        yield from map(Task, self._with_ids)
        for corpus in self._plan.corpora:
            for key in self._plan.to_read(corpus):
                place = SampleKey(corpus.name, key)
                try:
                    sample = _sample(corpus, key)
                except SplitbenchError as error:
                    self._unread[place] = error.message
                    self._advance(len(self._tokenizers.ready), language(key).name)
                    continue
                if self._by_size:
                    required_size(sample.full_bytes, corpus.name)
                # Unlike its documents, a translation's stretches don't match the original's.
                has_batches = not corpus.parallel or main_text(sample) is None
                sizes = packed(batch_bytes(sample) if has_batches else ())
                self._read[place] = _SampleRecord(
                    sample.sha256, sample.bytes, sample.source, sample.full_bytes, sizes
                )
                self._lexers.add(lexer_of(sample))
                morphemes = self._morphemes.get(key)
                yield from (Task(name, sample, morphemes) for name in self._tokenizers.ready)

    def record(self, task: Task, outcome: Outcome) -> None:
        """Take in what became of a task."""
        name, sample = task.tokenizer, task.sample
        if sample is not None:
            if sample.corpus not in self._quotable:
                outcome = _without_text(outcome, sample.documents, QUOTING_SAMPLE)
            if task.morphemes and not self._options.preview:
                words = [*map("".join, task.morphemes.words)] if isinstance(outcome, str) else []
                outcome = _without_text(outcome, words, [QUOTING_MORPHEMES])
            self._record_cell(name, SampleKey(sample.corpus, sample.language), outcome)
        elif isinstance(outcome, str):
            self.notes.append(Message(f"The vocabulary of {name} was not measured.", outcome))
        else:
            self._entries[name].vocabulary = replace(Composition(**outcome), tokenizer=name)
        subject = language(sample.language).name if sample else "vocabulary"
        self._advance(1, f"surveying {name}: {subject}")

    def new_progress(self) -> list[Progress]:
        """A report on each task that has ended since this was last asked."""
        reports, self._untold = self._untold, []
        return reports

    def result(self) -> Survey:
        """The survey, once every task is recorded."""
        rows = tuple(
            priced(self._row(name, place), self._price, self._context)
            for name in self._tokenizers.names
            for place in self._plan.places
        )
        if self._by_size:
            self._weights = size_weights(rows)
        notes = [*self.notes, *(note for corpus in self._plan.corpora for note in corpus.notes)]
        notes += [
            Message(f"{place.corpus} has no premiums, because its reference failed.", error)
            for place, error in self._unread.items()
            if place not in self._chosen and any(p.corpus == place.corpus for p in self._read)
        ]
        return Survey(
            rows=rows,
            vocabulary=tuple(self._compositions()),
            signature=self._signature(),
            warnings=tuple(dict.fromkeys(notes)),
        )

    def _advance(self, tasks: int, label: str) -> None:
        self._progress = self._progress._replace(done=self._progress.done + tasks, label=label)
        self._untold.append(self._progress)

    def _record_cell(self, name: str, place: SampleKey, outcome: Outcome) -> None:
        entry = self._entries[name]
        if isinstance(outcome, str):
            entry.rows[place] = _new_row(name, place, error=outcome)
            return
        reference = self._plan.references.get(place.corpus)
        own = self._read[place]
        base = self._read.get(SampleKey(place.corpus, reference or place.language), own)
        entry.rows[place] = _new_row(
            name,
            place,
            reference=reference,
            content_bytes=base.bytes,
            batch_bytes=own.batch_bytes and base.batch_bytes,
            full_bytes=own.full_bytes,
            teaching=self._tokenizers.ready[name].teaching,
            **outcome["figures"],
        )
        if place in self._chosen:
            entry.used_ids.update(outcome["used_ids"])

    def _row(self, name: str, place: SampleKey) -> Row:
        if error := self._tokenizers.errors.get(name) or self._unread.get(place):
            return _new_row(name, place, error=error)
        rows = self._entries[name].rows
        row = rows[place]
        base = rows.get(SampleKey(place.corpus, row.reference)) if row.reference else None
        return _with_premium(row, base) if base else row

    def _compositions(self) -> Iterator[Composition]:
        for name, tokenizer in self._with_ids.items():
            entry = self._entries[name]
            if entry.vocabulary:
                yield from (entry.vocabulary, measure_composition(tokenizer, entry.used_ids))

    def _signature(self) -> dict[str, Any]:
        stated = {
            **self._options.signature(),
            "weights": self._weights,
            "price": self._price,
            "context": self._context,
            "training_text": self._tokenizers.training_text,
        }
        signature = make_signature(
            (), options=stated, corpora=map(self._describe, self._plan.corpora)
        )
        if self._morphemes:
            signature["morphemes"] = {key: one.describe() for key, one in self._morphemes.items()}
        if lexer := max(filter(None, self._lexers), default=None):
            signature["lexer"] = lexer
        # A library may have been given up since they were described.
        engines = (
            {"engine": t.engine} if t.engine else {} for t in self._tokenizers.ready.values()
        )
        return signature | {"tokenizers": [*map(or_, self._described, engines)]}

    def _describe(self, corpus: Corpus) -> dict[str, object]:
        read = {at.language: read for at, read in self._read.items() if at.corpus == corpus.name}
        hashes = {key: read[key].sha256 for key in sorted(read)}
        return {
            "name": corpus.name,
            "source": corpus.source,
            "sha256": sha256("".join(hashes.values()).encode()).hexdigest(),
            "credit": corpus.credit,
            "parallel": corpus.parallel,
            "reference": self._plan.references.get(corpus.name),
            "samples": hashes,
            "sample_sources": {key: read[key].source for key in hashes if read[key].source},
        }


def _sample(corpus: Corpus, key: str) -> Sample:
    if not corpus.has(key):
        raise SplitbenchError(absence([corpus], [key]))
    sample = corpus.sample(key)
    if not sample.bytes:
        raise SplitbenchError(f"{corpus.name} holds no text for {describe(key)}.")
    return sample


def _without_text(outcome: Outcome, texts: Sequence[str], fields: Sequence[str]) -> Outcome:
    if isinstance(outcome, str):
        parts = (
            part if isinstance(part, Remedy) else without_quotations(part, texts)
            for part in Message(outcome).parts
        )
        return Message(*parts)
    return outcome | {"figures": outcome["figures"] | dict.fromkeys(fields)}


def _new_row(name: str, place: SampleKey, **values: Any) -> Row:
    return Row(name, place.corpus, place.language, language(place.language).name, **values)


def _with_premium(row: Row, base: Row) -> Row:
    if row.tokens is None or not base.tokens:
        return row
    counts, bases = unpacked(row.batch_tokens), unpacked(base.batch_tokens)
    low, high = (ratio_interval(counts, bases) if row.batch_bytes else None) or (None, None)
    return replace(row, premium=row.tokens / base.tokens, premium_low=low, premium_high=high)
