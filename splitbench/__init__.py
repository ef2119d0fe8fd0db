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

if TYPE_CHECKING:
    from splitbench.measure.benchmark import run_benchmark as run_benchmark
    from splitbench.measure.explain.run import explain as explain
    from splitbench.measure.speed import run_speed as run_speed
    from splitbench.measure.survey.run import run_survey as run_survey
    from splitbench.render.charts.survey import survey_chart as survey_chart
    from splitbench.render.stripes import render_comparison as render_comparison
    from splitbench.render.stripes import render_stripe_row as render_stripe_row
    from splitbench.render.summary import render_summary_table as render_summary_table
    from splitbench.sources.load import load as load
    from splitbench.teaching import DEFAULT_CORPUS as DEFAULT_CORPUS
    from splitbench.teaching import CharTokenizer as CharTokenizer
    from splitbench.teaching import NaiveBpeTokenizer as NaiveBpeTokenizer
    from splitbench.teaching import ToyUnigramTokenizer as ToyUnigramTokenizer
    from splitbench.teaching import WhitespaceTokenizer as WhitespaceTokenizer
    from splitbench.teaching import create_default_tokenizers as create_default_tokenizers
    from splitbench.tokenizer import Span as Span
    from splitbench.tokenizer import token_spans as token_spans
else:

    def __dir__() -> list[str]:
        return sorted(__all__)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
