"""The options that only `splitbench survey` has."""

import argparse

from splitbench.cli.options import (
    add_documents,
    add_engine,
    add_input,
    argument_text,
    non_negative_int,
    positive_int,
)
from splitbench.errors import SplitbenchError
from splitbench.commands.survey.metrics import METRICS
from splitbench.result import PlainResult, Result
from splitbench.sources.texts import languages
from splitbench.sources.texts.corpora.base import DEFAULT_SAMPLE_MB
from splitbench.version import __version__

_MULTIPLES = {"k": 1e3, "m": 1e6}


def add_survey_options(parser: argparse.ArgumentParser) -> None:
    """The choice of languages and text, the terms of the ranking, and how to run."""
    _add_languages(parser)
    _add_text(parser)
    _add_answer(parser)
    group = parser.add_argument_group("running")
    add_engine(group)
    group.add_argument(
        "--workers", type=positive_int, metavar="N", help="processes to use (default: all cores)"
    )
    group.add_argument(
        "--no-cache",
        dest="cache",
        action="store_false",
        help="measure everything afresh and keep no measurements; downloads stay cached",
    )


def chosen_languages(args: argparse.Namespace) -> list[str] | None:
    """What --languages and --preset name, or None if neither is given."""
    if args.languages is None and args.preset is None:
        return None
    return [*(args.languages or ()), *map(_preset, args.preset or ())]


def list_languages() -> Result:
    """Every listed language with its other names."""
    in_udhr = languages.udhr_codes()
    rows = [
        {
            "key": key,
            "name": languages.language(key).name,
            "corpus": "code" if key in languages.CODE_LANGUAGES else "udhr" * (key in in_udhr),
            "also": ", ".join(languages.aliases(key)),
        }
        for key in languages.listed_keys()
    ]
    return PlainResult("languages", {"splitbench": __version__}, rows)


def _add_languages(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "languages",
        "These add up. With none: 100 natural and 20 coding languages, or all of yours.",
    )
    group.add_argument(
        "-l",
        "--languages",
        action="extend",
        type=name_list,
        metavar="A,B",
        help="by key, English name or two-letter code: hin_Deva, Hindi, hi, python",
    )
    group.add_argument(
        "--preset",
        action="extend",
        type=name_list,
        metavar="NAME",
        help="top30, top100, european, coding, all, or a script such as latin, cyrillic, arabic, "
        "devanagari, han, cjk, indic or a code like Ethi",
    )
    group.add_argument(
        "--natural",
        type=non_negative_int,
        metavar="N",
        help="the first N of the 100 default natural languages, roughly by amount of web text",
    )
    group.add_argument(
        "--code", type=non_negative_int, metavar="N", help="the first N of the 20 coding languages"
    )
    group.add_argument("--list-languages", action="store_true", help="list the names and stop")


def _add_text(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("text")
    add_input(
        group,
        "--corpus",
        names="corpus",
        action="extend",
        nargs="+",
        metavar="NAME|PATH",
        help="udhr, code, fineweb, starcoder, or your own files and folders (./code for a folder "
        "of that name); it also takes commas (default: udhr,code)",
    )
    group.add_argument(
        "--sample-mb",
        type=float,
        default=DEFAULT_SAMPLE_MB,
        metavar="MB",
        help="how much of each language to read, in millions of bytes, up to 256 "
        "(default: %(default)s)",
    )
    group.add_argument(
        "--parallel", action="store_true", help="line i is the same sentence in each of your files"
    )
    add_documents(group, may_skip=False)
    group.add_argument(
        "--text-field", default="text", type=argument_text, metavar="NAME", help="as --column"
    )
    group.add_argument(
        "--language-column",
        type=argument_text,
        metavar="NAME",
        help="the column that has each row's language",
    )


def _add_answer(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the answer")
    add_weights_and_table(group)
    group.add_argument(
        "--price",
        type=figure_or_figures,
        metavar="P",
        help="the price of a million tokens: 2.5, or for each tokenizer: gpt-4=2.5,smollm3=1",
    )
    group.add_argument(
        "--context",
        type=figure_or_figures,
        metavar="N",
        help="a context window in tokens: 8192, 128k, or for each tokenizer as with --price",
    )
    group.add_argument(
        "--reference",
        type=argument_text,
        metavar="LANGUAGE",
        help="what premiums are against (default: English, Python for code, or else your first "
        "language)",
    )
    group.add_argument(
        "--metric",
        choices=METRICS,
        metavar="KEY",
        help=f"show this by language, not tokens: {', '.join(METRICS)}",
    )
    group.add_argument(
        "--details", action="store_true", help="show every language, metric and vocabulary"
    )
    group.add_argument(
        "--preview",
        action="store_true",
        help="put the first tokens of your own files in the result, as those of a built-in corpus",
    )
    parser.set_defaults(to_see_all="--details or -o FILE shows them all.")


def add_weights_and_table(group: argparse._ArgumentGroup) -> None:
    """What `survey` and `report` take alike."""
    group.add_argument(
        "--weights",
        type=lambda value: value if value == "size" else figures(value),
        metavar="A=N,B=N",
        help="each language's or preset's share of your content, not of your requests or tokens; "
        "the others weigh 1, and 0 takes one out of the ranking. `size` weighs your own files by "
        "their full size, unless they are parallel",
    )
    group.add_argument(
        "--table",
        choices=("ranking", "vocabulary"),
        help="write only this table; in CSV, the ranking has its caveats as columns",
    )


def check_table(args: argparse.Namespace) -> None:
    if args.table and args.format not in ("text", "csv", "markdown"):
        raise SplitbenchError(f"--table has no {args.format} form. Write to a .csv or .md file.")


def name_list(value: str) -> list[str]:
    """An argparse type: names with commas between them."""
    return list(filter(None, map(str.strip, argument_text(value).split(","))))


def _preset(name: str) -> str:
    """A name for the preset that no language has: Latin and Arabic are both."""
    if f"{name.lower()}-script" in languages.PRESETS:
        return f"{name}-script"
    if name.lower() != "all" and languages.find_preset(name) is None:
        raise SplitbenchError(
            f"Unknown preset {name!r}. Choose from {', '.join(languages.PRESETS)} and all."
        )
    return name


def _figure(value: str) -> float:
    multiple = _MULTIPLES.get(value[-1:].lower())
    try:
        return float(value[:-1]) * multiple if multiple else float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a number such as 2.5 or 128k, with no currency sign, not {value!r}"
        ) from None


def figures(value: str) -> dict[str, float]:
    """An argparse type: `a=1,b=2k`."""
    pairs = [item.rpartition("=") for item in name_list(value)]
    if not all(name for name, _, _ in pairs):
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER,NAME=NUMBER, not {value!r}")
    given = {(name.strip(), _figure(figure)): None for name, _, figure in pairs}
    if len(by_name := dict(given.keys())) < len(given):
        raise argparse.ArgumentTypeError(f"a name has two different numbers in {value!r}")
    return by_name


def figure_or_figures(value: str) -> float | dict[str, float]:
    """An argparse type: one number for all, or `figures`."""
    return figures(value) if "=" in value else _figure(value)


def whole_tokens(value: str) -> int:
    """An argparse type: 8192, or 128k for 128,000."""
    figure = figure_or_figures(value)
    if not isinstance(figure, float) or not round(figure, 6).is_integer():
        raise argparse.ArgumentTypeError(f"expected a whole number of tokens, not {value!r}")
    return round(figure)
