"""`splitbench.count`."""

import os
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import TYPE_CHECKING, Any

from splitbench.commands.count.plan import CountOptions, CountProgress, CountRun
from splitbench.commands.count.result import Count
from splitbench.commands.count.workers import work
from splitbench.jobs.cluster import executor_of
from splitbench.jobs.tokenizers import PerTokenizer, SurveyTokenizers
from splitbench.sources.texts.documents import Reading, open_sources
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed_specs
from splitbench.tokenizer import require_at_least, require_names

if TYPE_CHECKING:
    from concurrent.futures import Executor

_NOT_SHARED = "A pipe's text lies on this machine alone, so the cluster was not used."


def count(
    tokenizers: TokenizerSpecs,
    sources: str | os.PathLike[str] | Iterable[Any],
    *,
    column: str | Iterable[str] | None = None,
    by: str = "total",
    max_length: int | None = None,
    price: PerTokenizer = None,
    budget: int | None = None,
    fail_on: str | Iterable[str] = (),
    special_tokens: bool = False,
    match_special: bool = False,
    skip_bad: bool = False,
    whole_files: bool = False,
    encoding: str = "utf-8",
    keep_line_ends: bool = False,
    template: str | None = None,
    add_generation_prompt: bool = False,
    variables: Mapping[str, Any] | None = None,
    pattern: str | None = None,
    train: str | None = None,
    engine: str = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    progress: Callable[[CountProgress], object] | None = None,
) -> Count:
    """Count the tokens of files, folders and patterns, or of texts, message lists or rows.

    >>> result = count("smollm3", ["Hello world", "Hello"], max_length=1)
    >>> result.tokens, result.totals[0].too_long
    ({'smollm3': 3}, 1)

    The options are those of `splitbench count`; `template`, `add_generation_prompt` and
    `variables` are those of `render_chat`. One string alone is a path; in a list, a string is a
    text and a `Path` is a file. A large input is shared among all cores, unless `workers` says
    otherwise or an `executor` or a Dask client is given. `budget` and `fail_on` raise nothing:
    the totals that don't pass are in `result.failed`.
    """
    if workers is not None:
        require_at_least(1, workers, "workers")
    chat = {"template": template, "add_generation_prompt": add_generation_prompt}
    chat_settings = chat | {"variables": variables, "date": (variables or {}).get("date")}
    given = {key: value for key, value in chat_settings.items() if value}
    gates = budget, tuple(require_names(fail_on or (), "condition to fail on"))
    options = CountOptions(by, max_length, price, *gates, special_tokens, match_special, given)
    reading = Reading.checked(
        column,
        skip_bad=skip_bad,
        whole_files=whole_files,
        encoding=encoding,
        keep_line_ends=keep_line_ends,
    )
    chosen = SurveyTokenizers(listed_specs(tokenizers), pattern, train)
    with open_sources(sources, reading) as found:
        chosen.use_engine(engine, _rough_bytes(sources) if found.size is None else found.size)
        run = CountRun(chosen, found, options)
        executor, threads = executor_of(executor)
        if stays_here := threads is not None and found.is_local:
            executor = threads = None
        work(run, workers or threads, executor, progress or (lambda _: None))
        return run.result().with_warnings([_NOT_SHARED] * stays_here)


def _rough_bytes(items: object) -> float:
    """Going by the first of a list. Any other iterable may be endless."""
    if not isinstance(items, list | tuple):
        return inf
    first = items[:100]
    return sum(len(str(item)) for item in first) * len(items) / len(first)
