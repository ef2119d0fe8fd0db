"""List the tokenizers that have a short name, or search them and their models' names.

-t takes these in any letter case, and any Hub id[@revision], file or folder. This command never
uses the network.

examples:
  splitbench list
  splitbench list llama
  splitbench list --format json
"""

from splitbench.commands.list.result import ListRow, TokenizerList
from splitbench.jobs.call import Call
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Progress, Steps
from splitbench.sources.tokenizers.catalog import CatalogEntry
from splitbench.sources.tokenizers.hub import cached_file
from splitbench.sources.tokenizers.model_names import mentions, search, why_refused
from splitbench.sources.tokenizers.rank_files import RankFile
from splitbench.teaching import TEACHING
from splitbench.version import __version__

FLAGS = [Flag("words", nargs="*", metavar="WORD", help="part of a name, title or Hub id")]


def run(call: Call) -> Steps[TokenizerList]:
    yield Progress(0, label="looking in the cache")
    words = " ".join(call.args.words)
    rows = [ListRow(name, name) for name in TEACHING if mentions(words, name)]
    rows += map(_row, search(words))
    nothing = f"No name matches {words!r:.60}. Any model on the Hub can be given as owner/model."
    warnings = [] if rows else [why_refused(words) or nothing]
    return TokenizerList(signature={"splitbench": __version__}, rows=rows, warnings=warnings)


def _row(entry: CatalogEntry) -> ListRow:
    if entry.chat == "own":
        cached = cached_file(entry.hub_id, entry.filenames) is not None
    else:
        cached = RankFile(entry).is_cached()
    return ListRow(
        entry.name, entry.title, entry.hub_id, entry.licence, entry.gated, cached, entry.verified
    )
