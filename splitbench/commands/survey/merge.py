"""Join saved surveys into one, and rank one again for other languages, weights or prices."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from splitbench.commands.survey.ranking import (
    priced,
    size_weights,
)
from splitbench.commands.survey.ranking_options import RANKING_OPTIONS
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.rows import Composition, Row
from splitbench.commands.survey.same_samples import (
    Named,
    same_corpora,
    same_morphemes,
    under_first_names,
)
from splitbench.document.grouping import listing
from splitbench.jobs.prices import PerTokenizer, figure_for
from splitbench.jobs.signature import Signature

_CONFLICT = "The files differ in their {}"


def merge_surveys(named: Named) -> Survey:
    """One survey with the rows of all, given as (file name, survey) pairs.

    The same text is one sample, whatever it is called, and samples of one name must be the same
    text. Tokenizers that only share a name are told apart.

    Where files have the same cell, one that did not fail is used, then the one with more figures,
    and then the first. A price or a context is kept unless two files disagree on it, and weights
    only if all files have the same.
    """
    if len(named) == 1:
        return named[0][1]
    named = under_first_names(named)
    corpora = same_corpora(named)
    surveys, notes = _tell_tokenizers_apart(named)
    rows: dict[tuple[str, str, str], Row] = {}
    for row in (row for survey in surveys for row in survey.rows):
        cell = row.tokenizer, row.corpus, row.language
        if cell not in rows or _completeness(row) > _completeness(rows[cell]):
            rows[cell] = row
    versions = list(dict.fromkeys(str(s.signature["splitbench"]) for s in surveys))
    if len(versions) > 1:
        notes.append(f"These results come from different versions: {', '.join(versions)}.")
    options = _agreed_options(surveys, notes)
    entries = (entry for survey in surveys for entry in survey.signature["tokenizers"])
    signature: Signature = {
        "splitbench": ", ".join(versions),
        "options": options,
        "tokenizers": list({entry["name"]: entry for entry in entries}.values()),
        "corpora": corpora,
    }
    if morphemes := same_morphemes(named):
        signature["morphemes"] = morphemes
    if lexers := {str(one.signature["lexer"]) for one in surveys if "lexer" in one.signature}:
        signature["lexer"] = ", ".join(sorted(lexers))
    notes = [*dict.fromkeys(note for one in surveys for note in one.notes), *notes]
    compositions = _compositions(surveys, Counter(tokenizer for tokenizer, _, _ in rows))
    merged = Survey(
        signature=signature, rows=(*rows.values(),), vocabulary=compositions, warnings=(*notes,)
    )
    merged.check_size("The merged survey")
    return reranked(merged)


def reranked(
    survey: Survey,
    *,
    languages: Collection[str] | None = None,
    weights: Mapping[str, float] | Literal["size"] | None = None,
    price: PerTokenizer = None,
    context: PerTokenizer = None,
) -> Survey:
    """A part of a survey with its own ranking. What is not given stays as it was saved."""
    chosen = [row for row in survey.rows if languages is None or row.language in languages]
    shares = size_weights(chosen) if weights == "size" else weights
    given = {"weights": shares, "price": price, "context": context}
    options = survey.signature["options"] | {
        name: value for name, value in given.items() if value is not None
    }
    shares, price, context = (options.get(name) for name in RANKING_OPTIONS)
    rows = [priced(row, price, context) for row in chosen]
    names = {row.tokenizer for row in rows}
    present = {row.language for row in rows}
    options["weights"] = {key: share for key, share in (shares or {}).items() if key in present}
    entries = [entry for entry in survey.signature["tokenizers"] if entry["name"] in names]
    # Which tokens were used is known only for all of a survey's languages together.
    whole = len(rows) == len(survey.rows)
    compositions = (one for one in survey.vocabulary if whole or one.scope == "vocabulary")
    settled = tuple(_CONFLICT.format(name) for name, value in given.items() if value or value == 0)
    signature = survey.signature | {"options": options, "tokenizers": entries}
    if morphemes := survey.signature.get("morphemes"):
        signature["morphemes"] = {key: one for key, one in morphemes.items() if key in present}
    return replace(
        survey,
        warnings=tuple(note for note in survey.notes if not note.startswith(settled)),
        rows=tuple(rows),
        vocabulary=tuple(one for one in compositions if one.tokenizer in names),
        signature=signature,
    )


def _completeness(row: Row) -> tuple[bool, ...]:
    figures = row.round_trip_loss, row.morpheme_words, row.lexemes, row.batch_tokens
    return row.error is None, *(figure is not None for figure in figures)


def _tell_tokenizers_apart(named: Named) -> tuple[list[Survey], list[str]]:
    """Add its file's name to a tokenizer whose name an earlier, different tokenizer has."""
    known: dict[str, object] = {}
    surveys, notes = [], []
    for name, survey in named:
        entries = {entry["name"]: entry for entry in survey.signature["tokenizers"]}
        new_names = {}
        for old in dict.fromkeys(row.tokenizer for row in survey.rows):
            entry = entries.get(old, {})
            identity = entry.get("sha256") or entry.get("source") or name, entry.get("options")
            new = old
            # A tokenizer that failed to load has no hash, and no figures to mix up.
            measured = any(row.tokenizer == old and row.error is None for row in survey.rows)
            while measured and known.setdefault(new, identity) != identity:
                new += f" ({name})"
            if new != old:
                notes.append(f"{name} has a different tokenizer called {old}. It is {new} here.")
                new_names[old] = new
        surveys.append(_renamed(survey, new_names) if new_names else survey)
    return surveys, notes


def _renamed(survey: Survey, names: Mapping[str, str]) -> Survey:
    def new(name: str) -> str:
        return names.get(name, name)

    entries = [entry | {"name": new(entry["name"])} for entry in survey.signature["tokenizers"]]
    options = dict(survey.signature["options"])
    for option in ("price", "context"):
        if isinstance(given := options.get(option), Mapping):
            options[option] = {new(name): figure for name, figure in given.items()}
    return replace(
        survey,
        rows=tuple(replace(row, tokenizer=new(row.tokenizer)) for row in survey.rows),
        vocabulary=tuple(replace(one, tokenizer=new(one.tokenizer)) for one in survey.vocabulary),
        signature=survey.signature | {"tokenizers": entries, "options": options},
    )


def _agreed_options(surveys: Sequence[Survey], notes: list[str]) -> dict[str, Any]:
    """The ranking's options as far as they don't conflict; a note for each that is dropped."""
    first, *others = (survey.option("weights") or {} for survey in surveys)
    # A weight is a share of one file's mix, and says nothing of its place in another's.
    agreed: dict[str, Any] = {"weights": first if all(one == first for one in others) else {}}
    if not agreed["weights"] and any([first, *others]):
        notes.append(f"{_CONFLICT.format('weights')}, so the merged ranking uses none.")
    for name in ("price", "context"):
        agreed[name], disputed = _per_tokenizer(surveys, name)
        if disputed:
            notes.append(f"{_CONFLICT.format(name)} for {listing(disputed)}, so none is used.")
    return agreed


def _per_tokenizer(surveys: Sequence[Survey], option: str) -> tuple[PerTokenizer, list[str]]:
    """Each tokenizer keeps the figure of its own files. Also, those that were given two."""
    first, *others = (survey.option(option) for survey in surveys)
    if all(other == first for other in others):
        return first, []
    given: dict[str, set[float]] = defaultdict(set)
    for survey in surveys:
        for tokenizer in dict.fromkeys(row.tokenizer for row in survey.rows):
            if (figure := figure_for(tokenizer, survey.option(option))) is not None:
                given[tokenizer].add(figure)
    agreed = {tokenizer: min(figures) for tokenizer, figures in given.items() if len(figures) == 1}
    return agreed or None, [tokenizer for tokenizer in given if tokenizer not in agreed]


def _compositions(surveys: Iterable[Survey], cells: Mapping[str, int]) -> tuple[Composition, ...]:
    """Each tokenizer's make-up. That of the tokens used holds only if one file had all its rows."""
    compositions: dict[tuple[str, str], Composition] = {}
    for survey in surveys:
        here = Counter(row.tokenizer for row in survey.rows)
        for one in survey.vocabulary:
            if one.scope == "vocabulary" or here[one.tokenizer] == cells[one.tokenizer]:
                compositions.setdefault((one.tokenizer, one.scope), one)
    return tuple(compositions.values())
