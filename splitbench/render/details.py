"""The card that the site shows for the box under the pointer: ids, strings and bytes."""

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.render.boxes import Box, Token
from splitbench.render.escape import for_html
from splitbench.render.table import Column, Table
from splitbench.tokenizer import Tokenizer

_MOST_TOKENS, _MOST_CHARACTERS, _MOST_BYTES = 12, 40, 24
_COLUMNS = (Column("id", "id", "d"), Column("token", "token"), Column("bytes", "bytes", missing=""))
_MEANINGS = {
    "shared": "{count} tokens share this text",
    "unknown": "not in the vocabulary: the model never sees this text",
    "dropped": "in no token: the tokenizer drops this text",
    "special": "a special token, added around the text",
}


def details_html(tokenizer: Tokenizer, box: Box) -> str:
    """A heading, then a table of the box's tokens."""
    meaning = _MEANINGS.get(box.kind, "" if box.text else "a token that stands for no text")
    heading = f"<b>{for_html(tokenizer.name)}</b> {meaning.format(count=len(box.tokens))}"
    if not box.tokens:
        return f"<p>{heading}</p>"
    rows = [_row(tokenizer, token) for token in box.tokens[:_MOST_TOKENS]]
    columns = _COLUMNS if box.tokens[0].id is not None else _COLUMNS[1:]
    rest = len(box.tokens) - len(rows)
    more = f"<p>and {rest:,} more</p>" if rest else ""
    return f"<p>{heading}</p>{Table(columns, rows).to_html()}{more}"


def _row(tokenizer: Tokenizer, token: Token) -> dict[str, object]:
    if isinstance(tokenizer, PretrainedTokenizer) and token.id is not None:
        data = tokenizer.pipeline.vocabulary.token_bytes(token.id)
    else:
        data = token.string.encode("utf-8", "surrogatepass")
    string = token.string[:_MOST_CHARACTERS] + "…" * (len(token.string) > _MOST_CHARACTERS)
    hexadecimal = data[:_MOST_BYTES].hex(" ") + " …" * (len(data) > _MOST_BYTES)
    return {"id": token.id, "token": f'"{string}"', "bytes": hexadecimal}
