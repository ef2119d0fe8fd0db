"""Look inside vocabularies: search them, turn ids into text, and compare them by bytes.

With only -t: the make-up by script, the longest tokens and, for several, what they share.

examples:
  splitbench vocab -t gpt2,xlm-r
  splitbench vocab -t gpt2 --search token --script Latin
  splitbench vocab -t gpt2 --decode 15496,995
  splitbench vocab -t gpt2,smollm2 --only --longest
"""

import argparse
from typing import NamedTuple

from splitbench.cli import destination, options, output
from splitbench.errors import SplitbenchError
from splitbench.measure.signature import Signature, make_signature
from splitbench.measure.vocabulary import VocabularyIndex, check_script, parse_ids
from splitbench.render import vocabulary
from splitbench.render.document import html_page, json_document
from splitbench.render.escape import for_html
from splitbench.render.html import stripes_css
from splitbench.render.sections import Section, sections_markdown
from splitbench.render.table import Column, Table, data_table

_OVERVIEW_TOKENS, _LISTED_TOKENS = 5, 30


class _Section(NamedTuple):
    """`table` holds the flat rows; `shown` is the same for a reader, if laid out otherwise."""

    key: str
    title: str
    table: Table
    shown: Table | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tokenizers(parser, required=True)
    find = parser.add_argument_group("listing tokens; the filters combine")
    text = options.argument_text
    find.add_argument("--search", type=text, metavar="TEXT", help="that hold TEXT, in any case")
    find.add_argument("--id", type=text, metavar="IDS", help="with these ids, as in 15496,995")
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


def run(args: argparse.Namespace) -> int:
    tokenizers = options.load_tokenizers(args)
    indexes = [*map(VocabularyIndex, tokenizers)]
    filters = ("search", "id", "script", "longest", "shared", "only")
    chosen = {name: value for name in filters if (value := getattr(args, name))}
    sections = [] if args.decode is None else [_decoded(indexes, parse_ids(args.decode))]
    if chosen or args.limit is not None:
        sections.append(_listed([index.built() for index in indexes], args))
    sections = sections or _overview([index.built() for index in indexes])
    signature = make_signature(tokenizers, options=chosen)
    if args.format == "text":
        output.emit_sections(_shown(sections), args.output)
    else:
        output.emit(_document(sections, signature, args.format), args.output)
    return 0


def _decoded(indexes: list[VocabularyIndex], ids: list[int]) -> _Section:
    tokenizers = [index.tokenizer for index in indexes]
    rows = [{"tokenizer": each.name, "text": each.decode_ids(ids)} for each in tokenizers]
    columns = Column("tokenizer", "tokenizer"), Column("text", "text")
    return _Section("decoded", "Decoded", Table(columns, rows))


def _listed(indexes: list[VocabularyIndex], args: argparse.Namespace) -> _Section:
    if (args.shared or args.only) and len(indexes) != 2:
        raise SplitbenchError("--shared and --only compare two tokenizers, as in -t gpt2,xlm-r.")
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
        counts.append(f"{len(places[:limit]):,} of {len(places):,} in {index.tokenizer.name}")
    return _Section("tokens", f"Tokens: {', '.join(counts)}", vocabulary.entries_table(entries))


def _overview(indexes: list[VocabularyIndex]) -> list[_Section]:
    scripts = vocabulary.scripts_table(indexes), vocabulary.scripts_matrix(indexes)
    longest = [e for i in indexes for e in i.entries(i.search(longest=True)[:_OVERVIEW_TOKENS])]
    sections = [
        _Section("scripts", "Tokens by script", *scripts),
        _Section("tokens", "The longest tokens", vocabulary.entries_table(longest)),
    ]
    if len(indexes) > 1:
        sections.append(_Section("overlap", "Compared by bytes", vocabulary.overlap_table(indexes)))
    return sections


def _shown(sections: list[_Section]) -> list[Section]:
    return [
        Section(each.title, each.shown or each.table, labels=1 if each.shown else 2)
        for each in sections
    ]


def _document(sections: list[_Section], signature: Signature, form: str) -> str:
    rows = [{"section": section.key, **row} for section in sections for row in section.table.rows]
    match form:
        case "json":
            return json_document("vocab", signature, rows)
        case "csv":
            return (data_table(rows) if len(sections) > 1 else sections[0].table).to_csv()
        case "markdown":
            return sections_markdown(_shown(sections))
    body = "\n".join(
        f"<h2>{for_html(each.title)}</h2>{(each.shown or each.table).to_html()}"
        for each in sections
    )
    return html_page("Vocabularies", body, css=stripes_css())
