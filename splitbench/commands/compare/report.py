"""Saved comparisons in a report. Counts compare only on one text, so each text gets one table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call
from splitbench.jobs.flags import Flag

if TYPE_CHECKING:
    from splitbench.commands.compare.result import Comparison

FLAGS: list[Flag] = []

_APART = "Each comparison here is on another text. Compare counts only within one."

_File = tuple[str, "Comparison"]


def combine(files: Sequence[_File], call: Call) -> Iterator[_File]:
    groups = grouped(files, _text_of).values()
    if len(groups) > 1 and call.args.format != "html":
        raise SplitbenchError(
            "These comparisons are on different texts. Take one at a time, or write a .html report."
        )
    for group in groups:
        comparison = _merged(group) if len(group) > 1 else group[0][1]
        if len(groups) > 1:
            comparison = comparison.with_warnings([_APART])
        yield f"Comparison on {comparison.source}", comparison


def _text_of(file: _File) -> tuple[str, str]:
    """A text is known by its hash. One that has none is like no other."""
    name, comparison = file
    [corpus, *_] = comparison.signature.get("corpora") or [{}]
    return comparison.subject, str(corpus.get("sha256") or name)


def _merged(files: Sequence[_File]) -> "Comparison":
    """All the figures, without what was drawn. The signature has the options that all share."""
    # Every report imports this module, whatever its files are.
    from splitbench.commands.compare.result import ChatComparison

    times = Counter(name for _, one in files for name in {row.tokenizer for row in one.rows})

    def label(name: str, file: str) -> str:
        return f"{name} ({file})" if times[name] > 1 else name

    rows: list[Any] = []
    tokenizers = []
    prompts: dict[str, str] = {}
    for file, one in files:
        rows += [replace(row, tokenizer=label(row.tokenizer, file)) for row in one.rows]
        for entry in one.signature.get("tokenizers", []):
            tokenizers.append(entry | {"name": label(entry["name"], file)})
        if isinstance(one, ChatComparison):
            prompts |= {label(name, file): prompt for name, prompt in one.prompts.items()}
    first = files[0][1]
    options = {
        name: value
        for name, value in first.signature.get("options", {}).items()
        if all(one.option(name) == value for _, one in files)
    }
    merged = type(first)(
        signature=first.signature | {"options": options, "tokenizers": tokenizers},
        rows=rows,
        warnings=[*dict.fromkeys(warning for _, one in files for warning in one.warnings)],
        _files={file: one.signature for file, one in files},
    )
    return replace(merged, prompts=prompts) if isinstance(merged, ChatComparison) else merged
