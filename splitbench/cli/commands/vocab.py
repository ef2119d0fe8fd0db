"""Look inside vocabularies: search them, turn ids into text, and compare them by bytes.

With only -t: the make-up by script, the longest tokens and, for several, what they share.

examples:
  splitbench vocab -t smollm3,xlm-r
  splitbench vocab -t smollm3 --search token --script Latin
  splitbench vocab -t smollm3 --decode 9906,1917
  splitbench vocab -t smollm3,olmo2 --only --longest
"""

import argparse
from collections.abc import Sequence

from splitbench.cli import old_destination as destination
from splitbench.cli import options
from splitbench.commands.vocab.index import VocabularyIndex, check_script, parse_ids
from splitbench.commands.vocab.result import VocabResult, overview
from splitbench.errors import SplitbenchError
from splitbench.jobs.signature import make_signature
from splitbench.result import Record, Result

SUMMARY = "describe, search and compare vocabularies"

_LISTED_TOKENS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser, required=True)
    find = parser.add_argument_group("listing tokens; the filters combine")
    text = options.argument_text
    find.add_argument(
        "--search",
        type=text,
        metavar="TEXT",
        help="that hold TEXT in any letter case, the closest first; also a spelling such as "
        r"##ing, an escape such as \n, or ids",
    )
    find.add_argument("--id", type=text, metavar="IDS", help="with these ids, as in 9906,1917")
    find.add_argument("--script", type=text, help="in a script, such as Cyrillic or Han")
    find.add_argument("--longest", action="store_true", help="the longest first, in bytes")
    pair = find.add_mutually_exclusive_group()
    pair.add_argument("--shared", action="store_true", help="that both of two vocabularies have")
    pair.add_argument("--only", action="store_true", help="that only one of two vocabularies has")
    find.add_argument(
        "--limit",
        type=options.non_negative_int,
        metavar="N",
        help=f"tokens to list for each tokenizer; 0 for all (default: {_LISTED_TOKENS})",
    )
    parser.add_argument("--decode", type=text, metavar="IDS", help="turn these ids back into text")
    destination.add_arguments(parser)


def run(args: argparse.Namespace) -> Result:
    tokenizers = options.load_tokenizers(args)
    indexes = [*map(VocabularyIndex, tokenizers)]
    filters = ("search", "id", "script", "longest", "shared", "only")
    chosen = {name: value for name in filters if (value := getattr(args, name))}
    sections: dict[str, Sequence[Record]] = {}
    if args.decode is not None:
        ids = parse_ids(args.decode)
        sections["decoded"] = [{"tokenizer": t.name, "text": t.text_of(ids)} for t in tokenizers]
    found: list[tuple[str, int, int]] = []
    if chosen or args.limit is not None:
        sections["tokens"], found = _listed([index.built() for index in indexes], args)
    sections = sections or overview([index.built() for index in indexes])
    return VocabResult(make_signature(tokenizers, options=chosen), sections, found)


def _listed(
    indexes: list[VocabularyIndex], args: argparse.Namespace
) -> tuple[list[Record], list[tuple[str, int, int]]]:
    if (args.shared or args.only) and len(indexes) != 2:
        raise SplitbenchError("--shared and --only compare two tokenizers, as in -t gpt-4,olmo2.")
    if args.script:
        check_script(args.script, indexes)
    limit = _LISTED_TOKENS if args.limit is None else args.limit or None
    entries, counts = [], []
    for index, other in zip(indexes, reversed(indexes), strict=True):
        places = index.search(
            args.search or "",
            ids=parse_ids(args.id or ""),
            script=args.script or "",
            longest=args.longest,
            shared_with=other if args.shared else None,
            absent_from=other if args.only else None,
        )
        entries += index.entries(places[:limit])
        counts.append((index.tokenizer.name, len(places[:limit]), len(places)))
    return entries, counts
