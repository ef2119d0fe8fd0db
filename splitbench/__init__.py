"""Compare, choose and explain tokenizers.

The names in `__all__` are the public interface; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from splitbench.errors import SplitbenchError, TokenizerWarning
from splitbench.version import __version__

# A name is imported on first use, so that the site's boot pays only for the view that opens.
_HOMES = {
    "CharTokenizer": "teaching",
    "Chunk": "engine.splitting",
    "DEFAULT_CORPUS": "teaching",
    "NaiveBpeTokenizer": "teaching",
    "Span": "tokenizer",
    "ToyUnigramTokenizer": "teaching",
    "WhitespaceTokenizer": "teaching",
    "audit": "commands.audit.job",
    "count": "commands.count.job",
    "create_default_tokenizers": "teaching",
    "diff": "commands.diff.job",
    "explain": "commands.explain.job",
    "fit": "commands.fit.job",
    "load": "sources.tokenizers.load",
    "render_comparison": "commands.compare.rendering",
    "render_stripe_row": "commands.compare.rendering",
    "render_summary_table": "commands.compare.rendering",
    "run_benchmark": "commands.compare.job",
    "run_speed": "commands.speed.job",
    "run_survey": "commands.survey.job",
    "survey_chart": "commands.survey.charts.by_name",
    "token_spans": "sources.tokenizers.prepare",
    "train": "commands.train.job",
}

__all__ = ["SplitbenchError", "TokenizerWarning", "__version__", *_HOMES]

if TYPE_CHECKING:
    from splitbench.commands.audit.job import audit as audit
    from splitbench.commands.compare.job import run_benchmark as run_benchmark
    from splitbench.commands.compare.rendering import render_comparison as render_comparison
    from splitbench.commands.compare.rendering import render_stripe_row as render_stripe_row
    from splitbench.commands.compare.rendering import render_summary_table as render_summary_table
    from splitbench.commands.count.job import count as count
    from splitbench.commands.diff.job import diff as diff
    from splitbench.commands.explain.job import explain as explain
    from splitbench.commands.fit.job import fit as fit
    from splitbench.commands.speed.job import run_speed as run_speed
    from splitbench.commands.survey.charts.by_name import survey_chart as survey_chart
    from splitbench.commands.survey.job import run_survey as run_survey
    from splitbench.commands.train.job import train as train
    from splitbench.engine.splitting import Chunk as Chunk
    from splitbench.sources.tokenizers.load import load as load
    from splitbench.sources.tokenizers.prepare import token_spans as token_spans
    from splitbench.teaching import DEFAULT_CORPUS as DEFAULT_CORPUS
    from splitbench.teaching import CharTokenizer as CharTokenizer
    from splitbench.teaching import NaiveBpeTokenizer as NaiveBpeTokenizer
    from splitbench.teaching import ToyUnigramTokenizer as ToyUnigramTokenizer
    from splitbench.teaching import WhitespaceTokenizer as WhitespaceTokenizer
    from splitbench.teaching import create_default_tokenizers as create_default_tokenizers
    from splitbench.tokenizer import Span as Span
else:

    def __dir__() -> list[str]:
        return sorted(__all__)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
