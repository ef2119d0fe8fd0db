"""Documents from files, tables, folders, globs, stdin and iterables, in parts for workers to read.

    with open_paths(["src", "data/*.jsonl", "-"], Reading(columns=("question", "answer"))) as found:
        found.size                       # bytes in all, or None for an iterable
        for part in found.parts():       # lazy; a part is small and picklable, and has a `size`
            account = Account()          # these three lines may run in any process
            for document in part.read(account):
                ...                      # document.file, .number, .place and .contents
            found.account.update(account)
        notes = found.finish()           # what to tell the user; an error if there was no text

`open_sources` takes what a Python caller gives, and `open_held` a page's files. Each of a
document's `contents` is a `str`, a `Chat` or a `LongText`, and their tokens add up. An empty file
or a row of empty cells is a document with no contents.
"""

from splitbench.sources.texts.documents.account import Account
from splitbench.sources.texts.documents.document import Document, LongText
from splitbench.sources.texts.documents.found import Found, open_held, open_paths, open_sources
from splitbench.sources.texts.documents.parts import Part
from splitbench.sources.texts.documents.reading import Reading

__all__ = [
    "Account",
    "Document",
    "Found",
    "LongText",
    "Part",
    "Reading",
    "open_held",
    "open_paths",
    "open_sources",
]
