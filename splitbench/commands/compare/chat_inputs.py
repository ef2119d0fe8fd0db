"""What `compare` draws of a request or of a data set's row: each input that it gives a model."""

from collections.abc import Sequence

from splitbench.chat.apis import is_content
from splitbench.chat.fields import SeveralValuesError, parse_json
from splitbench.chat.messages import EXAMPLE, Chat
from splitbench.chat.requests import chat_from, is_message
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.api_rows import WRAPPERS, is_alone, standard_row, turns_key
from splitbench.sources.texts.documents.cell_contents import BESIDE_A_CHAT, BadRowError
from splitbench.sources.texts.documents.file import BadRow
from splitbench.sources.texts.documents.shapes import KEYS, contents_of, shape_of

Inputs = Sequence[str | Chat]

_OF_A_REQUEST = {"messages", *BESIDE_A_CHAT} - {"system_prompt"}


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
        row = _with_messages(row)
    except BadRowError as error:
        raise SplitbenchError(f"{name}:", error.args[0].advice) from None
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


def _with_messages(row: object) -> object:
    """What is given as a chat is a request even where a table's row would leave that in doubt."""
    if isinstance(row, list) and any(map(is_content, row)):
        row = {"contents": row}
    if not isinstance(row, dict) or "messages" in row:
        return row
    wrapper = next((key for key in WRAPPERS if isinstance(row.get(key), dict)), None)
    body = row[wrapper] if wrapper else row
    if (key := turns_key(body)) == "messages":
        return body if wrapper == "request" and "messages" in body else row
    return standard_row(body, key) if is_alone(body, key, KEYS) else row


def _is_request(row: dict[str, object]) -> bool:
    """Whether `chat_from` reads all that counts in it. Only then may it name a model's template."""
    return bool(row.get("messages")) and KEYS.isdisjoint(row.keys() - _OF_A_REQUEST)


def _is_row(item: object) -> bool:
    """A row of a data set, as against a message of a chat, even one that lacks its role."""
    if isinstance(item, dict):
        return not is_message(item) and item.keys().isdisjoint(("content", "parts", "type"))
    return isinstance(item, list)
