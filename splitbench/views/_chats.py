"""What the Compare view and an embed share when they show a chat."""

from collections.abc import Iterator, Sequence
from copy import copy

from splitbench.document.stripes.html import Look
from splitbench.errors import Remedy, SplitbenchError, reworded
from splitbench.jobs import session
from splitbench.commands.compare.chat import compare_chat
from splitbench.commands.compare.result import ChatComparison
from splitbench.commands.compare.chat_inputs import parse_row
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared

# A chat is counted whole at every keystroke.
_MOST_CHARACTERS = 1 << 20
_WORDS = {
    Remedy.ROW: "Keep only the one to look at.",
    Remedy.COLUMN: "Keep only the messages to look at.",
}


def compared(
    keys: Sequence[str],
    chat: str,
    start: int,
    size: int,
    teaching: TeachingSettings | None = None,
    **amounts: float | None,
) -> ChatComparison:
    if len(chat) > _MOST_CHARACTERS:
        raise SplitbenchError(
            f"A page takes a chat of up to {_MOST_CHARACTERS:,} characters. The command takes more."
        )

    def tokenizers() -> Iterator[Prepared]:
        for key in keys:
            tokenizer = copy(session.tokenizer(key, teaching=teaching))
            tokenizer.name = key
            yield tokenizer

    try:
        inputs = parse_row(chat, "The chat")
    except SplitbenchError as error:
        raise SplitbenchError(reworded(str(error), _WORDS)) from None
    return compare_chat(
        tokenizers(), *inputs, source="CHAT", options=amounts, start=start, size=size
    )


def look_of(show: Sequence[str]) -> Look:
    """Each prompt is another text, so there is no telling which cuts differ."""
    return Look.of(show)._replace(faded=False)
