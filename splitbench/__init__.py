"""Compare, choose and explain tokenizers.

The names in `__all__` are the public interface; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from splitbench.errors import SplitbenchError
from splitbench.version import __version__

# A name is imported on first use, so that the site's boot pays only for the view that opens.
_HOMES = {
    "CharTokenizer": "teaching",
    "DEFAULT_CORPUS": "teaching",
    "NaiveBpeTokenizer": "teaching",
    "Span": "tokenizer",
    "ToyUnigramTokenizer": "teaching",
    "WhitespaceTokenizer": "teaching",
    "create_default_tokenizers": "teaching",
    "explain": "measure.explain.run",
    "load": "sources.load",
    "render_comparison": "render.stripes",
    "render_stripe_row": "render.stripes",
    "render_summary_table": "render.summary",
    "run_benchmark": "measure.benchmark",
    "run_speed": "measure.speed",
    "run_survey": "measure.survey.run",
    "survey_chart": "render.charts.survey",
    "token_spans": "tokenizer",
}

__all__ = ["SplitbenchError", "__version__", *_HOMES]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
