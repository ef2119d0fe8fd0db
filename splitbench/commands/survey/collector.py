"""Hand out a survey's jobs, take their outcomes in any order, and make the result of them."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.jobs.quotations import without_quotations
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import SurveyTokenizers
from splitbench.measure.survey.composition import measure_composition
from splitbench.commands.survey.formulas import ratio_interval
from splitbench.measure.survey.jobs import Job, Outcome
from splitbench.commands.survey.ranking import (
    PerTokenizer,
    Weights,
    check_figures,
    priced,
    rank,
    required_size,
    size_weights,
)
from splitbench.commands.survey.result import Composition, Survey
from splitbench.commands.survey.rows import Row
from splitbench.sources.texts.corpora.base import Corpus, Sample
from splitbench.sources.texts.corpora.plan import SampleKey, SurveyPlan, absence, make_plan
from splitbench.sources.texts.languages import describe, language
from splitbench.tokenizer import Tokenizer


class Progress(NamedTuple):
    """How many of a survey's jobs are over, and what the last one was."""

    done: int
    total: int
    label: str


class _Read(NamedTuple):
    """What is kept of a sample once its text is let go."""

    sha256: str
    bytes: int
    source: str | None
    full_bytes: int | None


@dataclass
class _Received:
    """What has come in for one tokenizer."""

    rows: dict[SampleKey, Row] = field(default_factory=dict)
    vocabulary: Composition | None = None
    used_ids: set[int] = field(default_factory=set)
    # Tokens per document: the references' for good, the others' until their reference is in.
    references: dict[str, list[int]] = field(default_factory=dict)
    waiting: dict[SampleKey, list[int]] = field(default_factory=dict)


class Collector:
    """One survey under way. Of a finished cell it keeps only the row.

    A row quotes none of the user's own text, unless `preview` asks for that.
    """

    def __init__(
        self,
        tokenizers: SurveyTokenizers,
        plan: SurveyPlan,
        *,
        weights: Weights = None,
        price: PerTokenizer = None,
        context: PerTokenizer = None,
        preview: bool = False,
    ) -> None:
        # Only a published corpus has a credit.
        self._quotable = {corpus.name for corpus in plan.corpora if preview or corpus.credit}
        self._by_size = isinstance(weights, str) and weights == "size"
        given = None if self._by_size else weights
        if not isinstance(given, Mapping | None):
            raise SplitbenchError('Give the weights by language, as in {"hindi": 2}, or as "size".')
        check_figures(weight=given, price=price, context=context)
        self._tokenizers, self._plan = tokenizers, plan
        self._weights = plan.weights_by_key(given or {})
        self._price = tokenizers.by_name("price", price)
        self._context = tokenizers.by_name("context", context)
        self._chosen = set(plan.places)
        self._entries: dict[str, _Received] = defaultdict(_Received)
        self._read: dict[SampleKey, _Read] = {}
        self._unread: dict[SampleKey, str] = {}
        self._with_ids = {name: tok for name, tok in tokenizers.ready.items() if tok.vocabulary}
        samples = sum(len(plan.to_read(corpus)) for corpus in plan.corpora)
        self.progress = Progress(0, len(self._with_ids) + samples * len(tokenizers.ready), "")
        self.notes = [*plan.notes, *tokenizers.notes]
        self._described = [tokenizer.describe() for tokenizer in tokenizers.ready.values()]

    def jobs(self) -> Iterator[Job]:
        """Every job. A sample is read when its first job is asked for, once for all tokenizers."""
        yield from map(Job, self._with_ids)
        for corpus in self._plan.corpora:
            for key in self._plan.to_read(corpus):
                place = SampleKey(corpus.name, key)
                try:
                    sample = _sample(corpus, key)
                except SplitbenchError as error:
                    self._unread[place] = str(error)
                    self._advance(len(self._tokenizers.ready), language(key).name)
                    continue
                if self._by_size:
                    required_size(sample.full_bytes, corpus.name)
                self._read[place] = _Read(
                    sample.sha256, sample.bytes, sample.source, sample.full_bytes
                )
                yield from (Job(name, sample) for name in self._tokenizers.ready)

    def record(self, job: Job, outcome: Outcome) -> None:
        """Take in what became of a job."""
        name, sample = job.tokenizer, job.sample
        if sample is not None:
            if sample.corpus not in self._quotable:
                outcome = _without_text(outcome, sample)
            self._record_cell(name, SampleKey(sample.corpus, sample.language), outcome)
        elif isinstance(outcome, str):
            self.notes.append(f"The vocabulary of {name} was not measured. {outcome}")
        else:
            self._entries[name].vocabulary = replace(Composition(**outcome), tokenizer=name)
        self._advance(1, f"{name}: {language(sample.language).name if sample else 'vocabulary'}")

    def result(self, **options: object) -> Survey:
        """The survey, once every job is recorded. `options` go into its signature."""
        rows = tuple(
            priced(self._row(name, place), self._price, self._context)
            for name in self._tokenizers.names
            for place in self._plan.places
        )
        if self._by_size:
            self._weights = size_weights(rows)
        notes = [*self.notes, *(note for corpus in self._plan.corpora for note in corpus.notes)]
        notes += [
            f"{place.corpus} has no premiums, because its reference failed. {error}"
            for place, error in self._unread.items()
            if place not in self._chosen and any(p.corpus == place.corpus for p in self._read)
        ]
        return Survey(
            rows=rows,
            ranking=rank(rows, weights=self._weights, price=self._price, context=self._context),
            vocabulary=tuple(self._compositions()),
            signature=self._signature(options),
            notes=tuple(dict.fromkeys(notes)),
        )

    def _advance(self, jobs: int, label: str) -> None:
        self.progress = Progress(self.progress.done + jobs, self.progress.total, label)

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
            full_bytes=own.full_bytes,
            teaching=self._tokenizers.ready[name].teaching,
            **outcome["figures"],
        )
        if place in self._chosen:
            entry.used_ids.update(outcome["used_ids"])
        if reference == place.language:
            entry.references[place.corpus] = outcome["document_tokens"]
        if reference is not None:
            entry.waiting[place] = outcome["document_tokens"]
        for ready in [at for at in entry.waiting if at.corpus in entry.references]:
            counts, bases = entry.waiting.pop(ready), entry.references[ready.corpus]
            entry.rows[ready] = _with_premium(entry.rows[ready], counts, bases)

    def _row(self, name: str, place: SampleKey) -> Row:
        error = self._tokenizers.errors.get(name) or self._unread.get(place)
        return _new_row(name, place, error=error) if error else self._entries[name].rows[place]

    def _compositions(self) -> Iterator[Composition]:
        for name, tokenizer in self._with_ids.items():
            entry = self._entries[name]
            if entry.vocabulary:
                yield from (entry.vocabulary, measure_composition(tokenizer, entry.used_ids))

    def _signature(self, options: Mapping[str, object]) -> dict[str, Any]:
        stated = {
            **options,
            "weights": self._weights,
            "price": self._price,
            "context": self._context,
            "training_text": self._tokenizers.training_text,
        }
        signature = make_signature(
            (), options=stated, corpora=map(self._describe, self._plan.corpora)
        )
        return signature | {"tokenizers": self._described}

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


def _without_text(outcome: Outcome, sample: Sample) -> Outcome:
    if isinstance(outcome, str):
        return without_quotations(outcome, sample.documents)
    return outcome | {"figures": outcome["figures"] | {"preview": None}}


def _new_row(name: str, place: SampleKey, **values: Any) -> Row:
    return Row(name, place.corpus, place.language, language(place.language).name, **values)


def _with_premium(row: Row, counts: list[int], bases: list[int]) -> Row:
    if not sum(bases):
        return row
    low, high = ratio_interval(counts, bases) or (None, None)
    return replace(row, premium=sum(counts) / sum(bases), premium_low=low, premium_high=high)


def survey_steps(
    tokenizers: Sequence[Tokenizer],
    corpora: Sequence[Corpus],
    languages: Sequence[str] | None = None,
) -> Generator[Progress, None, Survey]:
    """What `run_survey` would give, a cell at a time and with no processes or cache, for a page."""
    chosen = SurveyTokenizers(tokenizers)
    collector = Collector(chosen, make_plan(corpora, languages))
    for job in collector.jobs():
        collector.record(job, job.perform(chosen.ready[job.tokenizer]))
        yield collector.progress
    return collector.result()
