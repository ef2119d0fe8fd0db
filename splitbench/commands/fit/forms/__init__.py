"""The forms in which rows are written. `base` says what each does."""

from pathlib import PurePosixPath

from splitbench.commands.fit.forms.base import FileForm
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.file import library, uncompressed
from splitbench.sources.texts.documents.tables import JSON_LINES, KINDS


def form_of(name: str) -> FileForm:
    """By the name's suffix. One with none, as a pipe has, is JSON Lines."""
    path = PurePosixPath(name)
    suffix = uncompressed(path).suffix.lower()
    if not suffix or KINDS.get(suffix) is JSON_LINES:
        from splitbench.commands.fit.forms.json_lines import JsonLines

        return JsonLines()
    if suffix in (".csv", ".tsv"):
        from splitbench.commands.fit.forms.separated import Separated

        return Separated("\t" if suffix == ".tsv" else ",")
    if path.suffix.lower() == ".parquet":
        library("pyarrow.parquet", name, "Writing")
        from splitbench.commands.fit.forms.parquet import Parquet

        return Parquet()
    raise SplitbenchError(
        f"The data can't be written as {path.name}. Use .jsonl, .csv, .tsv or .parquet. All but "
        "the last may be followed by .gz, .bz2, .xz or .zst."
    )
