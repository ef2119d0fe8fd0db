"""The warning for surveys of code, where whitespace matters but is no part of `lost_rate`."""

from collections.abc import Iterable, Mapping

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Tokenizer

_BEFORE, _AFTER = "Line breaks or indentation are dropped by ", ", which makes code look cheap."


def layout_notes(tokenizers: Mapping[str, Tokenizer]) -> list[str]:
    """The warning, if any of these tokenizers calls for it."""
    return _warning([name for name, tokenizer in tokenizers.items() if _drops_layout(tokenizer)])


def with_one_layout_note(notes: Iterable[str]) -> list[str]:
    """The notes of several surveys, with their warnings joined into one."""
    names: list[str] = []
    others = []
    for note in notes:
        if note.startswith(_BEFORE):
            names += note.removeprefix(_BEFORE).removesuffix(_AFTER).split(", ")
        else:
            others.append(note)
    return others + _warning(names)


def _warning(names: list[str]) -> list[str]:
    return [_BEFORE + ", ".join(dict.fromkeys(names)) + _AFTER] if names else []


def _drops_layout(tokenizer: Tokenizer) -> bool:
    if not isinstance(tokenizer, PretrainedTokenizer):
        return False
    try:
        return len({tuple(tokenizer.encode_ids(text)) for text in ("a b", "a\nb", "a\n  b")}) < 3
    except SplitbenchError:
        return False
