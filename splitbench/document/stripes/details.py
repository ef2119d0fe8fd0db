"""The card that the site shows for the box under the pointer: ids, strings and bytes."""

from itertools import islice, zip_longest

from splitbench.document.escape import for_html
from splitbench.document.html import table_html
from splitbench.document.stripes.boxes import Box
from splitbench.document.table import Column, Table
from splitbench.tokenizer import Prepared

_MOST_TOKENS = 12
_MOST_CHARACTERS = 40
_MOST_BYTES = 24
_COLUMNS = (Column("id", "id", "d"), Column("token", "token"), Column("bytes", "bytes", missing=""))
_TRAINED = Column("trained", "trained")
_MEANINGS = {
    "shared": "{count} tokens share this text",
    "unknown": "not in the vocabulary: the model never sees this text",
    "dropped": "in no token: the tokenizer drops this text",
    "damaged": "decoding does not give all of this text back",
    "special": "a special token, added around the text",
    "limit": "the model's input is full here",
}
_CUTS = {"cut-off": "cut off", "partly-cut-off": "partly cut off"}


def details_html(tokenizer: Prepared, box: Box) -> str:
    """A heading, then a table of the box's tokens."""
    meaning = _MEANINGS.get(box.kind, "" if box.text else "a token that stands for no text")
    if box.template and not meaning:
        meaning = "written by the chat template"
    meaning = "; ".join(filter(None, [_CUTS.get(box.cut), meaning]))
    heading = f"<b>{for_html(tokenizer.name)}</b> {meaning.format(count=len(box.tokens))}"
    if not box.tokens:
        return f"<p>{heading}</p>"
    shown = islice(zip_longest(box.tokens, box.ids, box.trained), _MOST_TOKENS)
    rows = [_row(tokenizer, token, id_) | {"trained": trained} for token, id_, trained in shown]
    columns = [*(_COLUMNS if box.ids else _COLUMNS[1:])]
    if box.trained:
        columns.append(_TRAINED)
    rest = len(box.tokens) - len(rows)
    more = f"<p>and {rest:,} more</p>" if rest else ""
    return f"<p>{heading}</p>{table_html(Table(columns, rows))}{more}"


def _row(tokenizer: Prepared, token: str, id_: int | None) -> dict[str, object]:
    data = tokenizer.bytes_of(token if id_ is None else id_)
    string = token if len(token) <= _MOST_CHARACTERS else f"{token[:_MOST_CHARACTERS]}…"
    hexadecimal = data[:_MOST_BYTES].hex(" ")
    if len(data) > _MOST_BYTES:
        hexadecimal += " …"
    return {"id": id_, "token": f'"{string}"', "bytes": hexadecimal}
