"""Find where a chat's messages spell a token that steers the model, and so become that token."""

import re
from collections.abc import Iterator

from splitbench.chat.fields import as_json
from splitbench.chat.messages import Chat, Message, texts_of
from splitbench.engine.added_tokens import longest_of
from splitbench.engine.vocabulary import Vocabulary
from splitbench.tokenizer import Prepared

# Data sets write reasoning and calls into a text between such tags, and mean those tokens.
_MEANT_TAG = re.compile(r"think|thought|reasoning|answer|tool|function|arg_", re.IGNORECASE)
_MEANING_ROLES = ("assistant", "system", "developer")
_BRACKETED = re.compile(r"[<\[].*\w.*[>\]]")


class ControlTokens:
    """A tokenizer's special tokens, and any other added tags that its template writes.

    DeepSeek's marks for the user's turn and the assistant's are of the second kind.
    """

    def __init__(self, tokenizer: Prepared) -> None:
        self._special = {token for token in tokenizer.special_spellings if token.strip()}
        vocabulary = tokenizer.vocabulary
        added = vocabulary.added_spellings if isinstance(vocabulary, Vocabulary) else ()
        self._pattern = longest_of(self._special.union(filter(_BRACKETED.fullmatch, added)))

    def spelled_in(self, chat: Chat, template: str) -> list[str]:
        found = (
            token
            for message in chat.messages
            for text in _texts(message)
            for token in self._pattern.findall(text)
            if self._is_control(token, message["role"], template)
        )
        return [*dict.fromkeys(found)]

    def _is_control(self, token: str, role: str, template: str) -> bool:
        if _MEANT_TAG.search(token):
            return token in self._special and role not in _MEANING_ROLES
        return token in self._special or token in template


def _texts(message: Message) -> Iterator[str]:
    yield from (holder[key] for holder, key in texts_of(message))
    if calls := message.get("tool_calls"):
        yield as_json(calls)
