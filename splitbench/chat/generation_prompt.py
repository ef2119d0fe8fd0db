"""The text with which a template asks the model for its turn."""

import re
from dataclasses import replace

from splitbench.chat.fitting import fitted_text
from splitbench.chat.messages import Chat
from splitbench.chat.templates import ChatFormat

# How templates spell their control tokens: <|im_end|>, </s>, [/INST] and the like.
TAG = r"<[^<>\s]{1,60}>|〈[^〈〉\s]{1,60}〉|◁[^◁▷\s]{1,60}▷|\[/?[A-Z][A-Z_]{1,40}\]"
_UNIT = re.compile(rf"{TAG}|\w+|.", re.DOTALL)


def generation_prompt(model: ChatFormat, chat: Chat) -> str:
    """What `add_generation_prompt` adds to this chat. It may raise `ChatError`."""
    without, asking = (
        fitted_text(model, replace(chat, add_generation_prompt=asks)) for asks in (False, True)
    )
    return asking[shared_start(without, asking) :]


def shared_start(text: str, other: str, at: int = 0) -> int:
    """How long a start `text` has in common with `other[at:]`, in whole tags and words.

    >>> shared_start("<|end|><|user|>", "<|end|><|assistant|>")
    7
    """
    if other.startswith(text, at) and not text[-1:].isalnum():
        return len(text)
    shared = 0
    for one, theirs in zip(_UNIT.finditer(text), _UNIT.finditer(other, at), strict=False):
        if one[0] != theirs[0]:
            break
        shared = one.end()
    return shared


def first_unit(text: str) -> str:
    """Its first tag, word or character."""
    return next(_UNIT.finditer(text))[0]
