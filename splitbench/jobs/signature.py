"""What a saved result records, so that it can be repeated and told from another."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from splitbench.jobs.records import plain
from splitbench.tokenizer import Prepared, text_sha256
from splitbench.version import __version__

if TYPE_CHECKING:
    from splitbench.document.blocks import Block

Signature = dict[str, Any]


def make_signature(
    tokenizers: Iterable[Prepared],
    *,
    options: Mapping[str, object] | None = None,
    corpora: Iterable[Mapping[str, object]] = (),
) -> Signature:
    """The version, the options, and the source and content hash of each tokenizer and corpus."""
    return {
        "splitbench": __version__,
        "options": dict(options or {}),
        "tokenizers": [tokenizer.describe() for tokenizer in tokenizers],
        "corpora": [dict(corpus) for corpus in corpora],
    }


def teaching_names(signature: Signature) -> set[str]:
    """Its teaching tokenizers. A synthetic vocabulary is built in too, but has a file's format."""
    entries = signature.get("tokenizers", ())
    return {e["name"] for e in entries if e.get("source") == "built-in" and "format" not in e}


def describe_text(name: str, source: str, text: str) -> dict[str, Any]:
    """A text as an entry of a signature's `corpora`."""
    return {"name": name, "source": source, "sha256": text_sha256(text)}


def signature_blocks(signature: Signature, subject: str = "this") -> Iterator["Block"]:
    """For a reader who has only the document: the corpora's credits, the inputs and the options."""
    from splitbench.document.blocks import Fold, Notes
    from splitbench.document.escape import to_json
    from splitbench.document.grouping import grouped, listing
    from splitbench.document.table import Column, Table

    lists, title = ("tokenizers", "corpora"), f"How {subject} was made"
    if not (inputs := [entry for key in lists for entry in signature.get(key, [])]):
        return
    columns = [
        Column("name", "name"),
        Column("source", "source", missing=""),
        Column("sha256", "SHA-256", missing=""),
    ]
    shown = _without_prompts({key: value for key, value in signature.items() if key not in lists})
    settings = [f"{key}: {to_json(plain(value))}" for key, value in shown.items()]
    by_credit = grouped(signature.get("corpora", ()), lambda one: str(one.get("credit") or ""))
    names = {credit: listing(one["name"] for one in alike) for credit, alike in by_credit.items()}
    yield Notes([f"{names[credit]}: {credit}" for credit in names if credit])
    yield Fold(title, [Table(columns, inputs, title=title), Notes(settings)], apart=True)


def _without_prompts(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A document gets passed around, and a chat's template or variables may hold a prompt.

    They are known by their keys, since a stored signature has nothing else.
    """
    shown = {}
    for key, value in settings.items():
        if key in ("template", "variables") and value:
            value = "(given)"
        shown[key] = _without_prompts(value) if isinstance(value, Mapping) else value
    return shown
