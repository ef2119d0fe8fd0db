"""What the file picker asks before it reads the reader's files."""

from splitbench.jobs.reading import Listing, PageFiles
from splitbench.sources.texts.documents import Diagnostics
from splitbench.sources.texts.documents.listing import held_entries


def wanted(files: Listing, data: bytes) -> list[str]:
    """The paths that .gitignore leaves in. Only those files need have their content."""
    return [entry.file.name for entry in held_entries(PageFiles(files, data), Diagnostics())]
