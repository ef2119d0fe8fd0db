"""OpenAI's encodings, each made of any vocabulary that proves to hold its rank file's tokens."""

import hashlib
from binascii import b2a_base64
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from splitbench.chat.templates import NO_CHAT, ChatFormat
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.decoders.steps import Unspell, Utf8
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.detect import read_tokenizer
from splitbench.formats.presets import PRESETS, numbered
from splitbench.model_settings import NO_SETTINGS


class Encoding(NamedTuple):
    """A preset, and the special tokens that come on top of the preset's."""

    preset: str
    more_special_tokens: Mapping[str, int] = {}


_HARMONY = {199998: "startoftext", 199999: "endoftext", 200002: "return", 200003: "constrain"}
_HARMONY |= {200005: "channel", 200006: "start", 200007: "end", 200008: "message", 200012: "call"}

ENCODINGS = {
    **{f"{preset}_base": Encoding(preset) for preset in ("r50k", "p50k", "cl100k", "o200k")},
    "p50k_edit": Encoding("p50k", numbered(50281, ["fim_prefix", "fim_middle", "fim_suffix"])),
    "cl100k_im": Encoding("cl100k", numbered(100264, ["im_start", "im_end"])),
    "o200k_harmony": Encoding(
        "o200k", numbered(199998, [_HARMONY.get(n, f"reserved_{n}") for n in range(199998, 201088)])
    ),
}


def is_rank_file(data: bytes, preset: str) -> bool:
    """Whether `data` is the very file that OpenAI publishes."""
    return hashlib.sha256(data).hexdigest() == PRESETS[preset].sha256


def rank_file(holder: PretrainedTokenizer, preset: str) -> bytes:
    """OpenAI's file, byte for byte, from the vocabulary of `holder`."""
    tokens = holder.pipeline.model.tokens()
    count = PRESETS["r50k" if preset == "p50k" else preset].rank_count
    ranks = {rank: unspell(tokens.get(rank, "")) for rank in range(count)}
    if preset == "p50k":  # GPT-2's tokens, then its end of text, then runs of spaces
        ranks |= {count - 1 + length: b" " * length for length in range(2, 26)}
    lines = (b"%b %d\n" % (b2a_base64(token, newline=False), n) for n, token in ranks.items())
    if not is_rank_file(data := b"".join(lines), preset):
        raise SplitbenchError(
            f"{holder.provenance.source} does not hold OpenAI's {preset} vocabulary: the hash "
            f"differs. Give the path of OpenAI's {preset}_base.tiktoken."
        )
    return data


def as_encoding(
    holder: PretrainedTokenizer, encoding: str, chat: str, model: str
) -> PretrainedTokenizer:
    """What `tiktoken.get_encoding` gives. The chat format is "own", "hosted" or "none", and
    `model` is the name as OpenAI spells it."""
    preset, more = ENCODINGS[encoding]
    ranked = holder
    if holder.provenance.sha256 != PRESETS[preset].sha256:
        data = rank_file(holder, preset)
        ranked = read_tokenizer(data, name=holder.name, source=f"{preset}_base")
    # Where two names share an id, the preset's comes last and so is the one that is decoded.
    special_tokens = {**more, **PRESETS[preset].special_tokens}
    pipeline = Pipeline(
        ranked.pipeline.model,
        added=[AddedToken(id_, token) for token, id_ in special_tokens.items()],
        pre_tokenizers=ranked.pipeline.pre_tokenizers,
        decoders=[Unspell(), Utf8()],
    )
    chat_format = holder.chat if chat == "own" else NO_CHAT
    if chat == "hosted":
        chat_format = ChatFormat(hosted=True, hosted_model=model)
    provenance = replace(ranked.provenance, variant=encoding if more else "", alone=False)
    settings = holder.settings if chat == "own" else NO_SETTINGS
    return PretrainedTokenizer(holder.name, pipeline, provenance, chat_format, settings=settings)
