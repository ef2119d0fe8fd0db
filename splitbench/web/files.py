"""What the file picker asks before it reads the reader's files: how many bytes of each.

A page has a limit on what it reads, which a video or a model's weights must not use up.
"""

import sys
from contextlib import suppress
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.reading import DatasetOptions, Listing, PageFiles
from splitbench.sources.texts.documents import Diagnostics, Reading
from splitbench.sources.texts.documents.dataset import needs_a_table
from splitbench.sources.texts.documents.file import InputFile, NotHeldError, file_type
from splitbench.sources.texts.documents.layout import may_be_table
from splitbench.sources.texts.documents.listing import Entry, held_entries
from splitbench.sources.texts.documents.metadata import CARD, CARD_BYTES, STATE, without_metadata
from splitbench.sources.texts.file_types import ARCHIVE, BINARY, XLSX
from splitbench.sources.texts.textfile import HEAD_BYTES, MIB

_READ_UNSEEN = 16 * MIB  # Files that come to no more are not worth a look at their starts.
# The starts of very many pictures would reach the limit, so all but the largest files have less.
_FULL_STARTS = 2000
_SHORT_START = 512  # has every signature
_COMPRESSED_START = MIB  # bzip2 gives nothing before the end of a block of up to 900 kB
_DESCRIPTIONS = (CARD, STATE)  # These say which files are a data set's.


def starts(files: Listing, data: bytes) -> list[int]:
    """Enough of each file to tell what it is, and none of what git ignores.

    Only git's own files need be held yet.
    """
    kept = [entry.file for entry in held_entries(PageFiles(files, data), Diagnostics())]
    if sum(file.size for file in kept) <= _READ_UNSEEN:
        lengths = {file.name: sys.maxsize for file in kept}
    else:
        kept.sort(key=lambda file: file.size, reverse=True)
        lengths = {file.name: _start_of(file, rank) for rank, file in enumerate(kept)}
    return [min(size, lengths.get(path, 0)) for path, size, _ in files]


def wanted(files: Listing, data: bytes, **options: Any) -> list[int]:
    """All of each file that will be read, given the `starts`.

    Any other keeps its start, from which the job comes to the same verdict and says so.
    """
    reading, diagnostics = DatasetOptions(**options).reading(), Diagnostics()
    entries = held_entries(PageFiles(files, data), diagnostics)
    with suppress(SplitbenchError):  # The job will meet it again, unless it is for lack of bytes.
        entries = without_metadata(entries, reading, diagnostics)
    whole = {entry.file.name for entry in entries if _is_read(entry, reading)}
    return [size if path in whole else held for path, size, held in files]


def _start_of(file: InputFile, rank: int) -> int:
    if file.compression:
        return _COMPRESSED_START
    if file.name.rpartition("/")[2] in _DESCRIPTIONS:
        return CARD_BYTES
    return HEAD_BYTES if rank < _FULL_STARTS else _SHORT_START


def _is_read(entry: Entry, reading: Reading) -> bool:
    file = entry.file
    if needs_a_table(entry, reading) and not may_be_table(file):
        return False
    try:
        kind = file_type(file, reading.encoding)
    except NotHeldError:
        return True
    except SplitbenchError:  # It is damaged, or a page can't unpack it.
        return False
    if kind is BINARY:  # That may go by the share of odd bytes, of which a short start says little.
        return len(file.place) < HEAD_BYTES
    # Only its end tells a workbook from other zip files.
    return kind in (None, XLSX) or (kind is ARCHIVE and file.suffix == ".xlsm")
