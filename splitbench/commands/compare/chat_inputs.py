"""What `compare` draws of a request or of a data set's row: each input that it gives a model."""

from collections.abc import Sequence

from splitbench.chat.fields import SeveralValuesError, parse_json
from splitbench.chat.messages import EXAMPLE, Chat
from splitbench.chat.requests import chat_from, is_message
from splitbench.commands.compare.apis import API_KEYS, standard_row
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.cell_contents import BESIDE_A_CHAT
from splitbench.sources.texts.documents.file import BadRow
from splitbench.sources.texts.documents.shapes import KEYS, contents_of, shape_of

Inputs = Sequence[str | Chat]

_OF_A_REQUEST = {"messages", *BESIDE_A_CHAT} - {"system_prompt"}
# All that is read of a row, in lower case. The page shows these, and leaves others out of a link.
READ_KEYS = sorted(KEYS | API_KEYS)


def parse_row(text: str, name: str) -> Inputs:
    """In JSON text that messages call `name`."""
    if not text.strip():
        raise SplitbenchError(f"{name} is empty. A chat looks like {EXAMPLE}.")
    try:
        row = parse_json(text, name)
    except SeveralValuesError as error:
        raise SplitbenchError(
            error.message, "Are these the rows of a data set?", Remedy.ROW
        ) from None
    if isinstance(row, list) and row and all(map(_is_row, row)):
        if len(row) > 1:
            raise SplitbenchError(f"{name} has several rows.", Remedy.ROW)
        [row] = row
    try:
        row = standard_row(row)
    except SplitbenchError as error:
        raise SplitbenchError(f"{name}:", error.message) from None
    if isinstance(row, dict) and not _is_request(row) and shape_of(row):
        if isinstance(contents := contents_of(row), BadRow):
            raise SplitbenchError(f"{name} {contents.cause}.", contents.advice)
        return inputs_of(contents.items, contents.separate, name)
    try:
        return [chat_from(row)]
    except SplitbenchError as error:
        raise SplitbenchError(f"{name}:", error.message) from None


def inputs_of(contents: Sequence[object], separate: bool, name: str) -> Inputs:
    """`separate` is true of a preference's two sides, and false of columns that add up."""
    inputs = [content for content in contents if content and isinstance(content, str | Chat)]
    if not inputs:
        raise SplitbenchError(f"{name} is empty. A chat looks like {EXAMPLE}.")
    if len(inputs) > 1 and not separate:
        raise SplitbenchError(f"{name} has {len(inputs)} texts, not one to draw.", Remedy.COLUMN)
    return inputs


def _is_request(row: dict[str, object]) -> bool:
    """Whether `chat_from` reads all that counts in it. Only then may it name a model's template."""
    return bool(row.get("messages")) and KEYS.isdisjoint(row.keys() - _OF_A_REQUEST)


def _is_row(item: object) -> bool:
    """A row of a data set, as against a message of a chat, even one that lacks its role."""
    if isinstance(item, dict):
        return not is_message(item) and item.keys().isdisjoint(("content", "parts", "type"))
    return isinstance(item, list)
