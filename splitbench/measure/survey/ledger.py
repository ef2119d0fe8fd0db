"""Hand out a survey's jobs, take their outcomes in any order, and make the result of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, NamedTuple

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.measure.signature import make_signature
from splitbench.measure.survey.entrants import Entrants
from splitbench.measure.survey.formulas import ratio_interval
from splitbench.measure.survey.jobs import Job, Outcome
from splitbench.measure.survey.layout import layout_notes
from splitbench.measure.survey.makeup import measure_makeup
from splitbench.measure.survey.plan import Place, Plan, absence
from splitbench.measure.survey.ranking import PerTokenizer, check_figures, priced, rank
from splitbench.measure.survey.results import Makeup, Row, Survey
from splitbench.sources.corpora.base import Corpus, Sample
from splitbench.sources.languages import describe, language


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


@dataclass
class _Entry:
    """What has come in for one tokenizer."""

    rows: dict[Place, Row] = field(default_factory=dict)
    vocabulary: Makeup | None = None
    used_ids: set[int] = field(default_factory=set)
    # Tokens per document: the references' for good, the others' until their reference is in.
    references: dict[str, list[int]] = field(default_factory=dict)
    waiting: dict[Place, list[int]] = field(default_factory=dict)


class Ledger:
    """One survey under way. Of a finished cell it keeps only the row."""

    def __init__(
        self,
        entrants: Entrants,
        plan: Plan,
        *,
        weights: Mapping[str, float] | None = None,
        price: PerTokenizer = None,
        context: PerTokenizer = None,
    ) -> None:
        if not isinstance(weights, Mapping | None):
            raise SplitbenchError('Give the weights by language, as in {"hindi": 2}.')
        check_figures(weight=weights, price=price, context=context)
        _check_names(entrants, price=price, context=context)
        self._entrants, self._plan = entrants, plan
        self._weights = plan.weights_by_key(weights or {})
        self._price, self._context = price, context
        self._chosen = set(plan.places)
        self._entries: dict[str, _Entry] = defaultdict(_Entry)
        self._read: dict[Place, _Read] = {}
        self._unread: dict[Place, str] = {}
        self._pretrained = {
            name: tok
            for name, tok in entrants.ready.items()
            if isinstance(tok, PretrainedTokenizer)
        }
        samples = sum(len(plan.to_read(corpus)) for corpus in plan.corpora)
        self.progress = Progress(0, len(self._pretrained) + samples * len(entrants.ready), "")
        self.notes = [*plan.notes, *entrants.notes]
        if any(language(place.language).is_code for place in plan.places):
            self.notes += layout_notes(entrants.ready)

    def jobs(self) -> Iterator[Job]:
        """Every job. A sample is read when its first job is asked for, once for all tokenizers."""
        yield from map(Job, self._pretrained)
        for corpus in self._plan.corpora:
            for key in self._plan.to_read(corpus):
                place = Place(corpus.name, key)
                try:
                    sample = _sample(corpus, key)
                except SplitbenchError as error:
                    self._unread[place] = str(error)
                    self._advance(len(self._entrants.ready), language(key).name)
                    continue
                self._read[place] = _Read(sample.sha256, sample.bytes, sample.source)
                yield from (Job(name, sample) for name in self._entrants.ready)

    def record(self, job: Job, outcome: Outcome) -> None:
        """Take in what became of a job."""
        entry = self._entries[job.tokenizer]
        if job.sample is not None:
            self._record_cell(job.tokenizer, Place(job.sample.corpus, job.sample.language), outcome)
        elif isinstance(outcome, str):
            self.notes.append(f"The vocabulary of {job.tokenizer} was not measured. {outcome}")
        else:
            entry.vocabulary = replace(Makeup(**outcome), tokenizer=job.tokenizer)
        subject = language(job.sample.language).name if job.sample else "vocabulary"
        self._advance(1, f"{job.tokenizer}: {subject}")

    def result(self, options: Mapping[str, object] | None = None) -> Survey:
        """The survey, once every job is recorded. `options` go into its signature."""
        rows = tuple(
            priced(self._row(name, place), self._price, self._context)
            for name in self._entrants.names
            for place in self._plan.places
        )
        notes = [*self.notes, *(note for corpus in self._plan.corpora for note in corpus.notes)]
        notes += [
            f"{place.corpus} has no premiums, because its reference failed. {error}"
            for place, error in self._unread.items()
            if place not in self._chosen and any(p.corpus == place.corpus for p in self._read)
        ]
        return Survey(
            rows=rows,
            ranking=rank(rows, weights=self._weights, price=self._price, context=self._context),
            vocabulary=tuple(self._makeups()),
            signature=self._signature(options or {}),
            notes=tuple(dict.fromkeys(notes)),
        )

    def _advance(self, jobs: int, label: str) -> None:
        self.progress = Progress(self.progress.done + jobs, self.progress.total, label)

    def _record_cell(self, name: str, place: Place, outcome: Outcome) -> None:
        entry = self._entries[name]
        if isinstance(outcome, str):
            entry.rows[place] = _new_row(name, place, error=outcome)
            return
        reference = self._plan.references.get(place.corpus)
        base = self._read.get(Place(place.corpus, reference or place.language), self._read[place])
        entry.rows[place] = _new_row(
            name, place, reference=reference, content_bytes=base.bytes, **outcome["figures"]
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

    def _row(self, name: str, place: Place) -> Row:
        error = self._entrants.errors.get(name) or self._unread.get(place)
        return _new_row(name, place, error=error) if error else self._entries[name].rows[place]

    def _makeups(self) -> Iterator[Makeup]:
        for name, tokenizer in self._pretrained.items():
            entry = self._entries[name]
            if entry.vocabulary:
                used = measure_makeup(tokenizer, entry.used_ids)
                yield from (entry.vocabulary, replace(used, tokenizer=name))

    def _signature(self, options: Mapping[str, object]) -> dict[str, Any]:
        stated = {
            **options,
            "weights": self._weights,
            "price": _as_json(self._price),
            "context": _as_json(self._context),
            "training_text": self._entrants.training_text,
        }
        signature = make_signature(
            (), options=stated, corpora=map(self._describe, self._plan.corpora)
        )
        return signature | {"tokenizers": list(map(self._entrants.describe, self._entrants.ready))}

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
        raise SplitbenchError(absence(corpus.name, [key]))
    sample = corpus.sample(key)
    if not sample.bytes:
        raise SplitbenchError(f"{corpus.name} holds no text for {describe(key)}.")
    return sample


def _new_row(name: str, place: Place, **values: Any) -> Row:
    return Row(name, place.corpus, place.language, language(place.language).name, **values)


def _with_premium(row: Row, counts: list[int], bases: list[int]) -> Row:
    if not sum(bases):
        return row
    low, high = ratio_interval(counts, bases) or (None, None)
    return replace(row, premium=sum(counts) / sum(bases), premium_low=low, premium_high=high)


def _check_names(entrants: Entrants, **options: PerTokenizer) -> None:
    for option, given in options.items():
        for name in given if isinstance(given, Mapping) else ():
            if name not in entrants.names:
                raise SplitbenchError(
                    f"{name!r} has a {option} but is not surveyed. "
                    f"The tokenizers are {', '.join(entrants.names)}."
                )


def _as_json(given: PerTokenizer) -> object:
    return dict(given) if isinstance(given, Mapping) else given
