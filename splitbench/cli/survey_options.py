"""The options that only `splitbench survey` has."""

import argparse

from splitbench.cli.options import argument_text, non_negative_int, positive_int
from splitbench.errors import SplitbenchError
from splitbench.measure.survey.metrics import METRICS
from splitbench.render.document import listing_as
from splitbench.render.table import Column, Table
from splitbench.sources import languages
from splitbench.sources.corpora.base import DEFAULT_SAMPLE_MB

_MULTIPLES = {"k": 1e3, "m": 1e6}


def add_survey_options(parser: argparse.ArgumentParser) -> None:
    """The choice of languages and text, the terms of the ranking, and how to run."""
    _add_languages(parser)
    _add_text(parser)
    _add_answer(parser)
    group = parser.add_argument_group("running")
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


def list_languages(form: str) -> str:
    """Every listed language with its other names. Plain text ends with the presets."""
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
    titles = {"key": "Key", "name": "Name", "corpus": "Offline in", "also": "Also"}
    table = Table([Column(key, title) for key, title in titles.items()], rows)
    presets = f"\n\nPresets: {', '.join(languages.PRESETS)}, all" if form == "text" else ""
    return listing_as(form, table, "languages", "Languages") + presets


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
        "devanagari, cjk or indic",
    )
    group.add_argument(
        "--natural", type=non_negative_int, metavar="N", help="the N largest natural languages"
    )
    group.add_argument(
        "--code", type=non_negative_int, metavar="N", help="the first N of the 20 coding languages"
    )
    group.add_argument("--list-languages", action="store_true", help="list the names and stop")


def _add_text(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("text")
    group.add_argument(
        "--corpus",
        action="extend",
        nargs="+",
        metavar="NAME|PATH",
        help="udhr, code, fineweb, starcoder, or your own files and folders; it also takes commas "
        "(default: udhr,code)",
    )
    group.add_argument(
        "--sample-mb",
        type=float,
        default=DEFAULT_SAMPLE_MB,
        metavar="MB",
        help="how much of each language to read (default: %(default)s)",
    )
    group.add_argument(
        "--parallel", action="store_true", help="line i is the same sentence in each of your files"
    )
    group.add_argument(
        "--text-field",
        default="text",
        type=argument_text,
        metavar="NAME",
        help="the field of .jsonl records to read (default: %(default)s)",
    )


def _add_answer(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the answer")
    group.add_argument(
        "--weights",
        type=figures,
        metavar="A=N,B=N",
        help="each language's share of your content; the others weigh 1",
    )
    group.add_argument(
        "--price",
        type=figure_or_figures,
        metavar="P",
        help="the price of a million tokens: 2.5, or for each tokenizer: gpt2=2.5,xlm-r=1",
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
        help="what premiums are against (default: English, and Python for code)",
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
    return {name.strip(): _figure(figure) for name, _, figure in pairs}


def figure_or_figures(value: str) -> float | dict[str, float]:
    """An argparse type: one number for all, or `figures`."""
    return figures(value) if "=" in value else _figure(value)
