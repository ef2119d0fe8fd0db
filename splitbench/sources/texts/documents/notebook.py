"""The text of a Jupyter notebook."""

import json
from typing import Any

from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import check_size, with_lf


def notebook_text(file: InputFile, reading: Reading) -> str:
    """The sources of its cells, with a blank line between. Outputs and attachments are left out."""
    blocks, size = [], 0
    with file.text(reading.encoding) as reader:
        for block in reader.blocks(keep_line_ends=True):
            check_size(size := size + len(block), file.name)
            blocks.append(block)
    try:
        text = "\n\n".join(filter(None, map(_source, _cells(json.loads("".join(blocks))))))
        text.encode()  # JSON can spell half a surrogate pair.
    except (ValueError, RecursionError) as error:
        raise file.damaged(error) from error
    except (KeyError, TypeError, AttributeError) as error:
        raise file.damaged("it has no list of cells, as a notebook does") from error
    return text if reading.keep_line_ends else with_lf(text)


def _cells(notebook: Any) -> list[Any]:
    """Before version 4 of the format, the cells were in worksheets."""
    sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
    return [cell for sheet in sheets for cell in sheet["cells"]]


def _source(cell: Any) -> str:
    """One string or a list of lines, which version 3 calls `input` in a cell of code."""
    return "".join(cell.get("source") or cell.get("input") or "")
