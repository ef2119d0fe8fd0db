"""Decide which samples a survey reads, from the corpora and the user's choice of languages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.fineweb_subsets import nearest_subset, subset
from splitbench.sources.texts.languages import (
    CODE_LANGUAGES,
    DEFAULT_NATURAL,
    as_key,
    describe,
    find_language,
    find_preset,
    language,
    unknown_language,
)
from splitbench.tokenizer import require_at_least, require_text


class SampleKey(NamedTuple):
    """A language in a corpus, both by name."""

    corpus: str
    language: str


@dataclass(frozen=True)
class SurveyPlan:
    """`places` get rows, in this order. A corpus's reference is measured even if it gets none."""

    corpora: Sequence[Corpus]
    places: Sequence[SampleKey]
    references: Mapping[str, str]
    notes: Sequence[str]

    def to_read(self, corpus: Corpus) -> list[str]:
        """The languages to read, the reference first because every other row has its size."""
        chosen = [place.language for place in self.places if place.corpus == corpus.name]
        reference = self.references.get(corpus.name)
        return list(dict.fromkeys([reference, *chosen])) if reference else chosen

    @property
    def languages(self) -> list[str]:
        return [*dict.fromkeys(place.language for place in self.places)]

    def weighed(self, name: str) -> list[str]:
        """The surveyed languages that the name or preset of a weight stands for."""
        surveyed = {*self.languages}
        if keys := [key for key in _resolve(name, self.corpora)[0] if key in surveyed]:
            return keys
        raise SplitbenchError(
            f"{name!r} has a weight but is not surveyed.",
            _hints(self.corpora) or "Add it to the languages.",
        )


def make_plan(
    corpora: Sequence[Corpus],
    languages: Sequence[str] | None = None,
    *,
    natural: int | None = None,
    code: int | None = None,
    reference: str | None = None,
) -> SurveyPlan:
    """With no choice, each corpus gives its default languages.

    A language that no corpus has is a failed row if it was named, and a note if a preset holds it.
    """
    if not corpora:
        raise SplitbenchError("A survey needs a corpus, such as udhr.")
    if languages is None and natural is None and code is None:
        wanted = {key: False for corpus in corpora for key in corpus.defaults}
        places = [SampleKey(c.name, key) for c in corpora for key in c.defaults if c.has(key)]
    else:
        wanted = _wanted(corpora, languages or (), natural or 0, code or 0)
        places = [SampleKey(c.name, key) for key in wanted for c in corpora if c.has(key)]
    found = {place.language for place in places}
    absent = [key for key in wanted if key not in found]
    names = " or ".join(corpus.name for corpus in corpora)
    if not places:
        raise SplitbenchError(absence(corpora, absent) if absent else "No language was chosen.")
    places += [SampleKey(corpora[0].name, key) for key in absent if wanted[key]]
    unnamed = [language(key).name for key in absent if not wanted[key]]
    notes = [f"Absent from {names}, so left out: {', '.join(unnamed)}."] if unnamed else []
    used = [corpus for corpus in corpora if any(corpus.name == place.corpus for place in places)]
    notes += [
        f"{corpus.name} has none of the chosen languages, so it was not used."
        for corpus in corpora
        if corpus not in used and corpus.name not in ("udhr", "code")
    ]
    return SurveyPlan(used, places, _references(used, reference), notes)


def absence(corpora: Sequence[Corpus], keys: Sequence[str]) -> str:
    """Say that languages are absent, and where to find them."""
    listed = ", ".join(map(describe, keys[:5])) + (", ..." if len(keys) > 5 else "")
    names = " or ".join(corpus.name for corpus in corpora)
    advice = _hints(corpora) or _elsewhere(corpora, keys[0])
    return Message(f"There is no {listed} in {names}.", advice)


def _elsewhere(corpora: Sequence[Corpus], key: str) -> str:
    if language(key).is_code:
        return Remedy.CODE_CORPUS
    if subset(key):
        return Remedy.NATURAL_CORPUS
    if any(corpus.name == "fineweb" for corpus in corpora) and (near := nearest_subset(key)):
        return f"The nearest in fineweb is {describe(near)}; or use your own text."
    return "Use your own text."


def _hints(corpora: Sequence[Corpus]) -> str:
    return Message(*(corpus.hint for corpus in corpora if corpus.hint))


def _wanted(
    corpora: Sequence[Corpus], names: Sequence[str], natural: int, code: int
) -> dict[str, bool]:
    """The chosen keys in order, each with whether it was named on its own."""
    wanted: dict[str, bool] = {}
    for name in names:
        keys, named = _resolve(name, corpora)
        wanted |= {key: named or wanted.get(key, False) for key in keys}
    others = (key for corpus in corpora for key in corpus.languages if language(key).script)
    listed = list(dict.fromkeys((*DEFAULT_NATURAL, *others)))
    counted = (
        *listed[: require_at_least(0, natural, "natural")],
        *CODE_LANGUAGES[: require_at_least(0, code, "code")],
    )
    return wanted | {key: wanted.get(key, False) for key in counted}


def _resolve(name: str, corpora: Sequence[Corpus]) -> tuple[Sequence[str], bool]:
    """The keys that a name stands for, and whether it names one language rather than a preset."""
    require_text(name, "name of a language")
    name = name.strip()
    present = {key.casefold(): key for corpus in corpora for key in corpus.languages}
    if key := present.get(name.casefold()) or find_language(name):
        return [key], True
    if name.lower() == "all":
        return list(dict.fromkeys(key for corpus in corpora for key in corpus.languages)), False
    if preset := find_preset(name):
        return preset, False
    # FineWeb-2 has far more languages than are listed here.
    if (key := as_key(name)) and any(corpus.has(key) for corpus in corpora):
        return [key], True
    raise unknown_language(name, (key for key in present.values() if not find_language(key)))


def _references(corpora: Sequence[Corpus], chosen: str | None) -> dict[str, str]:
    references = {corpus.name: corpus.reference for corpus in corpora if corpus.reference}
    if chosen is None:
        return references
    keys, named = _resolve(chosen, corpora)
    holders = [corpus.name for corpus in corpora if corpus.parallel and corpus.has(keys[0])]
    if not named or not holders:
        raise SplitbenchError(
            f"The reference must be one language of a parallel corpus, and {chosen!r} is not."
        )
    return references | dict.fromkeys(holders, keys[0])
