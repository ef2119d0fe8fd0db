"""List the tokenizers that have a short name, with their licence and whether they are cached.

-t also takes any Hub id[@revision], file or folder. This command never uses the network.

examples:
  splitbench list
  splitbench list --format json
"""

import argparse

from splitbench.cli import destination, output
from splitbench.render.document import listing_as
from splitbench.render.table import Column, Row, Table
from splitbench.sources.catalog import CATALOG, CatalogEntry
from splitbench.sources.hub import cached_file
from splitbench.teaching import TEACHING

_COLUMNS = (
    Column("tokenizer", "name"),
    Column("hub_id", "Hub id", missing="(built in)"),
    Column("licence", "licence"),
    Column("gated", "gated"),
    Column("cached", "cached", missing=""),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    destination.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rows = [*map(_teaching_row, TEACHING), *map(_catalog_row, CATALOG.values())]
    table = Table(_COLUMNS, rows)
    output.emit(listing_as(args.format, table, "list", "Tokenizers with a short name"), args.output)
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
