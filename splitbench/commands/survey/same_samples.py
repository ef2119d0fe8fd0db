"""Find out which samples of saved surveys are the same text, by their hashes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from splitbench.commands.survey.ranking import SampleName
from splitbench.commands.survey.result import Survey
from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.languages import describe, language

Named = Sequence[tuple[str, Survey]]  # each with the name of its file
_Moves = dict[SampleName, SampleName]


class MixedSamplesError(SplitbenchError):
    """Two results can't share a ranking, because they were not measured on the same text."""


def under_first_names(named: Named) -> Named:
    """Give each sample the corpus and the label that an earlier survey has for the same text."""
    earlier: dict[SampleName, str] = {}
    renamed = []
    for name, survey in named:
        corpora = survey.signature["corpora"]
        moves = {old: new for entry in corpora for old, new in _moves(entry, earlier).items()}
        survey = _moved(survey, moves) if moves else survey
        renamed.append((name, survey))
        for entry in survey.signature["corpora"]:
            earlier = _hashes(entry) | earlier
    return renamed


def same_corpora(named: Named) -> list[dict[str, Any]]:
    """The signatures' corpora with all their samples, unless two files disagree on one."""
    corpora: dict[str, dict[str, Any]] = {}
    first_seen: dict[tuple[str, str], tuple[str, object]] = {}
    references: dict[str, tuple[str, str]] = {}
    for name, survey in named:
        entries = {entry["name"]: entry for entry in survey.signature["corpora"]}
        for corpus, entry in entries.items():
            first = corpora.get(corpus, entry)
            corpora[corpus] = first | {"samples": first["samples"] | entry["samples"]}
        for row in (row for row in survey.rows if row.error is None):
            hashes = entries[row.corpus]["samples"]
            other, reference = references.setdefault(row.corpus, (name, row.reference or "none"))
            if reference != (row.reference or "none"):
                raise MixedSamplesError(
                    f"{other} and {name} can't be merged: their reference languages in "
                    f"{row.corpus} are {reference} and {row.reference or 'none'}."
                )
            for key in (row.language, row.reference or row.language):
                digest = hashes.get(key)
                other, seen = first_seen.setdefault((row.corpus, key), (name, digest))
                if seen != digest or (digest is None and other != name):
                    raise MixedSamplesError(
                        f"{other} and {name} can't be merged: they measured different samples of "
                        f"{describe(key)} in {row.corpus} "
                        f"(SHA-256 {seen!s:.12} and {digest!s:.12})."
                    )
    return list(corpora.values())


def same_morphemes(named: Named) -> dict[str, Any]:
    """The signatures' morphemes by language, unless two files disagree on some."""
    first_seen: dict[str, tuple[str, Any]] = {}
    for name, survey in named:
        for key, entry in survey.signature.get("morphemes", {}).items():
            other, seen = first_seen.setdefault(key, (name, entry))
            if seen["sha256"] != entry["sha256"]:
                raise MixedSamplesError(
                    f"{other} and {name} can't be merged: they measured different morphemes of "
                    f"{describe(key)} (SHA-256 {seen['sha256']!s:.12} and {entry['sha256']!s:.12})."
                )
    return {key: entry for key, (_, entry) in first_seen.items()}


def _hashes(entry: Mapping[str, Any]) -> dict[SampleName, str]:
    return {(entry["name"], key): str(digest) for key, digest in entry["samples"].items()}


def _moves(entry: Mapping[str, Any], earlier: Mapping[SampleName, str]) -> _Moves:
    """Where the samples of one corpus belong, if that is elsewhere."""
    own, moves = _hashes(entry), _Moves()
    if not earlier or own.items() <= earlier.items():
        return moves
    by_hash = grouped(earlier, earlier.__getitem__)
    for place, digest in own.items():
        alike = [at for at in by_hash.get(digest, ()) if _may_be_one(at, place)]
        if alike and place not in alike:
            moves[place] = min(alike, key=lambda at: at[1] != place[1])
    # Translations belong together: the others follow their reference, where there is room.
    if home := moves.get((entry["name"], str(entry.get("reference")))):
        moves = {at: (home[0], at[1]) for at in own if (home[0], at[1]) not in earlier} | moves
    return moves


def _may_be_one(one: SampleName, other: SampleName) -> bool:
    """A label of the user's own is only a file's name. A language also decides how to measure."""
    languages = language(one[1]), language(other[1])
    are_labels = not any(each.script or each.is_code for each in languages)
    return one[1] == other[1] or (are_labels and one[0] != other[0])


def _moved(survey: Survey, moves: _Moves) -> Survey:
    entries = {entry["name"]: entry for entry in survey.signature["corpora"]}
    corpora: dict[str, dict[str, Any]] = {}
    rows = []
    for row in survey.rows:
        entry = entries[row.corpus]
        corpus, key = moves.get((row.corpus, row.language), (row.corpus, row.language))
        reference = row.reference and moves.get((row.corpus, row.reference), ("", row.reference))[1]
        samples = corpora.setdefault(corpus, entry | {"name": corpus, "samples": {}})["samples"]
        for old, new in ((row.language, key), (row.reference, reference)):
            if old in entry["samples"]:
                samples[new] = entry["samples"][old]
        name = row.language_name if key == row.language else language(key).name
        rows.append(
            replace(row, corpus=corpus, language=key, language_name=name, reference=reference)
        )
    labels = {old: key for (_, old), (_, key) in moves.items()}
    weights = {labels.get(key, key): n for key, n in (survey.option("weights") or {}).items()}
    options = survey.signature["options"] | {"weights": weights}
    signature = survey.signature | {"corpora": [*corpora.values()], "options": options}
    if morphemes := survey.signature.get("morphemes"):
        signature["morphemes"] = {labels.get(key, key): one for key, one in morphemes.items()}
    return replace(survey, rows=tuple(rows), signature=signature)
