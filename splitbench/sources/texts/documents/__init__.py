"""The one reader: documents from files, folders, stdin and objects, in parts for workers to read.

    with open_sources([Path("src"), Path("data/*.jsonl")], Reading.checked("question")) as dataset:
        dataset.size                     # bytes in all, or None for an iterable
        for part in dataset.parts():     # lazy; a part is small and picklable, and has a `size`
            diagnostics = Diagnostics()  # these three lines may run in any process
            for document in part.read(diagnostics):
                ...                      # document.file, .number, .place and .contents
            dataset.diagnostics.update(diagnostics)
        notes = dataset.finish()         # what to tell the user; an error if there was no text

`open_sources` takes what a Python caller gives, and `open_held` a page's files. Each of a
document's `contents` is a `str`, a `Chat` or a `LongText`, and their tokens add up. A `str` that is
a prompt and its answer is a `Completion`. An empty file or a row of empty cells is a document with
no contents. A reading that is to `keep_rows` also gives each row whole, as the document's `source`.

On the way, `listing` finds the files, `metadata` leaves out what only describes them, `layout`
says which are tables, `tables` gives their rows, and `shapes` what each row holds.
"""

from splitbench.sources.texts.documents.answers import Completion
from splitbench.sources.texts.documents.dataset import Dataset, document_at, open_held, open_sources
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.document import Document, LongText
from splitbench.sources.texts.documents.parts import Part
from splitbench.sources.texts.documents.reading import Reading

__all__ = [
    "Completion",
    "Dataset",
    "Diagnostics",
    "Document",
    "LongText",
    "Part",
    "Reading",
    "document_at",
    "open_held",
    "open_sources",
]
