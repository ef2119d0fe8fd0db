"""What a ranking is made on, which `survey` and `report` take alike."""

from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Literal

from splitbench.errors import SplitbenchError
from splitbench.jobs.amounts import read_count
from splitbench.jobs.flags import Flag, figure_or_figures
from splitbench.jobs.options import Options, option
from splitbench.jobs.prices import PerTokenizer, check_figures, price_option
from splitbench.jobs.weights import Shares, check_weights, typed_shares

# Each language's share of the content, or "size" for the full size of the user's own text.
Weights = Shares | Literal["size"] | None

RANKING_OPTIONS = ("weights", "price", "context")
ANSWER_GROUP = "a survey's answer"
TABLE_FLAG = Flag(
    "--table",
    group=ANSWER_GROUP,
    choices=("ranking", "languages", "vocabulary", "morphemes", "lexemes"),
    help="write only this table; in CSV, the ranking has its caveats as columns",
)


class RankingOptions(Options):
    _: KW_ONLY
    weights: Weights = option(
        default=None,
        group=ANSWER_GROUP,
        type=lambda value: value if value == "size" else typed_shares(value),
        metavar="A=N,B=N",
        help="each language's or preset's share of your content, not of your requests or tokens; "
        "the others weigh 1, and 0 takes one out of the ranking. hindi=50%% is half of the whole. "
        "`size` weighs your own files by their full size, unless they are parallel",
    )
    price: PerTokenizer = price_option(ANSWER_GROUP)
    context: PerTokenizer = option(
        default=None,
        group=ANSWER_GROUP,
        type=lambda value: figure_or_figures(value, read_count),
        metavar="N",
        help="a context window in tokens: 8192, 128k, or for each tokenizer as with --price",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in RANKING_OPTIONS:
            if hasattr(given := getattr(self, name), "items"):  # A pandas Series is no Mapping.
                object.__setattr__(self, name, dict(given.items()))
        is_by_size = isinstance(self.weights, str) and self.weights == "size"
        if not (is_by_size or isinstance(self.weights, Mapping | None)):
            raise SplitbenchError('Give the weights by language, as in {"hindi": 2}, or as "size".')
        check_weights(self.shares)
        check_figures(price=self.price, context=self.context)

    @property
    def shares(self) -> Shares:
        """The weights that were given by name."""
        return self.weights if isinstance(self.weights, Mapping) else {}
