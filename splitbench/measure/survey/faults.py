"""Find what is wrong with a saved survey, before a report relies on it."""

from collections.abc import Mapping
from typing import Any

from splitbench.commands.survey.ranking import RANKING_OPTIONS
from splitbench.commands.survey.result import Survey


def fault_in(survey: Survey) -> str | None:
    """What is wrong with a survey whose values have the right types, if anything is."""
    records = (*survey.rows, *survey.vocabulary)
    figures = [pair for record in records for pair in vars(record).items()]
    figures += [pair for composition in survey.vocabulary for pair in composition.scripts.items()]
    for name, value in figures:
        if isinstance(value, int | float) and value < 0:
            return f"it has a negative {name!r:.40}"
    if len({(row.tokenizer, row.corpus, row.language) for row in survey.rows}) < len(survey.rows):
        return "it has two rows for one tokenizer and language"
    if any(row.error is None and None in (row.tokens, row.content_bytes) for row in survey.rows):
        return "a row has neither its counts nor an error"
    return _signature_fault(survey.signature, {row.corpus for row in survey.rows})


def _signature_fault(signature: Mapping[str, Any], corpora: set[str]) -> str | None:
    if not signature.keys() >= {"splitbench", "options", "tokenizers", "corpora"}:
        return "its signature is incomplete"
    entries = (*signature["tokenizers"], *signature["corpora"])
    if not all(entry.keys() >= {"source", "sha256"} for entry in entries):
        return "its signature lacks a source or a hash"
    if not corpora <= {entry["name"] for entry in signature["corpora"]} or not all(
        isinstance(entry.get("samples"), dict) and "credit" in entry
        for entry in signature["corpora"]
    ):
        return "its signature does not describe every corpus"
    given = (signature["options"].get(name) for name in RANKING_OPTIONS)
    if not isinstance(signature["options"].get("weights"), dict) or not all(
        figures is None or _is_figures(figures) for figures in given
    ):
        return "its weights, price or context are not numbers"
    return None


def _is_figures(given: object) -> bool:
    values = given.values() if isinstance(given, dict) else [given]
    return all(isinstance(value, int | float) and 0 <= value <= 1e12 for value in values)
