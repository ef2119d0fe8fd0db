"""List the tokenizers that have a short name, with their licence and whether they are cached.

-t also takes any Hub id[@revision], file or folder. This command never uses the network.

examples:
  splitbench list
  splitbench list --format json
"""

import argparse

from splitbench.cli import options, output
from splitbench.render.document import html_page, json_document
from splitbench.render.table import Column, Row, Table
from splitbench.sources.catalog import CATALOG, CatalogEntry
from splitbench.sources.hub import cached_file
from splitbench.teaching import TEACHING
from splitbench.version import __version__

_COLUMNS = (
    Column("tokenizer", "name"),
    Column("hub_id", "Hub id", missing="(built in)"),
    Column("licence", "licence"),
    Column("gated", "gated"),
    Column("cached", "cached", missing=""),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    rows = [*map(_teaching_row, TEACHING), *map(_catalog_row, CATALOG.values())]
    output.emit(_written(Table(_COLUMNS, rows), options.output_format(args)), args.output)
    return 0


def _teaching_row(name: str) -> Row:
    return {
        "tokenizer": name,
        "title": name,
        "hub_id": None,
        "licence": "MIT",
        "gated": False,
        "cached": None,
    }


def _catalog_row(entry: CatalogEntry) -> Row:
    return {
        "tokenizer": entry.name,
        "title": entry.title,
        "hub_id": entry.hub_id,
        "licence": entry.licence,
        "gated": entry.gated,
        "cached": cached_file(entry.hub_id, [entry.filename]) is not None,
    }


def _written(table: Table, output_format: str) -> str:
    match output_format:
        case "json":
            return json_document("list", {"version": __version__}, table.rows)
        case "csv":
            return table.to_csv()
        case "markdown":
            return table.to_markdown()
        case "html":
            return html_page("Tokenizers with a short name", table.to_html())
    return table.to_text()
