"""List the tokenizers that have a short name, or search them and their models' names.

-t takes these in any letter case, and any Hub id[@revision], file or folder. This command never
uses the network.

examples:
  splitbench list
  splitbench list llama
  splitbench list --format json
"""

import argparse
from dataclasses import dataclass

from splitbench.cli import old_destination as destination
from splitbench.result import PlainResult, Result
from splitbench.sources.tokenizers.catalog import CatalogEntry
from splitbench.sources.tokenizers.hub import cached_file
from splitbench.sources.tokenizers.model_names import mentions, search, why_refused
from splitbench.sources.tokenizers.rank_files import RankFile
from splitbench.teaching import TEACHING
from splitbench.version import __version__

SUMMARY = "list or search the tokenizers that have a short name"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="part of a name, title or Hub id")
    destination.add_arguments(parser)


def run(args: argparse.Namespace) -> Result:
    words = " ".join(args.words)
    rows = [_Listed(name, name) for name in TEACHING if mentions(words, name)]
    rows += map(_listed, search(words))
    nothing = f"No name matches {words!r:.60}. Any model on the Hub can be given as owner/model."
    notes = [] if rows else [why_refused(words) or nothing]
    return PlainResult("list", {"splitbench": __version__}, rows, notes)


@dataclass
class _Listed:
    tokenizer: str
    title: str
    hub_id: str | None = None
    licence: str = "MIT"
    gated: bool = False
    cached: bool | None = None
    verified: bool = True


def _listed(entry: CatalogEntry) -> _Listed:
    if entry.chat == "own":
        cached = cached_file(entry.hub_id, entry.filenames) is not None
    else:
        cached = RankFile(entry).is_cached()
    terms = entry.licence, entry.gated
    return _Listed(entry.name, entry.title, entry.hub_id, *terms, cached, entry.verified)
