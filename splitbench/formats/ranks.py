"""Read and write a tiktoken rank file: on each line, a token's bytes in base64 and its rank."""

import re
from binascii import a2b_base64, b2a_base64
from codecs import BOM_UTF8
from collections.abc import Mapping
from hashlib import sha256

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import ALPHABET, spell
from splitbench.engine.decoders.steps import Unspell, Utf8
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import NO_RANK, Merger
from splitbench.engine.normalizers.rewriters import ByteLevel
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import NOTHING_AROUND, PostProcessor
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.regex import Pattern
from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.formats.files import File
from splitbench.formats.json_object import JsonObject
from splitbench.formats.presets import PRESETS, preset_for

SETTINGS = "tiktoken.json"
_HOW = Message(Remedy.PATTERN, f"The presets are {', '.join(PRESETS)}.")


def read(file: File) -> Pipeline:
    """A well-known file needs no `pattern`, nor does one with the settings that `train` wrote."""
    data = file.data.removeprefix(BOM_UTF8)
    if file.pattern is None and not preset_for(data) and (beside := file.beside(SETTINGS)):
        settings = JsonObject(beside.document, SETTINGS)
        if settings.get("sha256", str) == sha256(data).hexdigest():
            special = settings.child("special_tokens")
            ids = {token: special.get(token, int) for token in special.fields}
            return build(_ranks(data), settings.get("pat_str", str), ids)
    ranks = _ranks(data)
    return build(ranks, *_settings(data, len(ranks), file.pattern))


def write(ranks: Mapping[bytes, int]) -> bytes:
    ordered = sorted(ranks, key=ranks.__getitem__)
    return b"".join(b"%b %d\n" % (b2a_base64(t, newline=False), ranks[t]) for t in ordered)


def _settings(data: bytes, rank_count: int, pattern: str | None) -> tuple[str, Mapping[str, int]]:
    known = preset_for(data)
    special_tokens = known.special_tokens if known else {}
    if pattern is None:
        if known is None:
            raise SplitbenchError(
                f"a rank file doesn't say how text is split, and this one ({rank_count:,} ranks) "
                "is none of the well-known ones, or an incomplete copy.",
                _HOW,
            )
        return known.pattern, special_tokens
    if named := PRESETS.get(pattern.removesuffix("_base")):
        fits = known is None and rank_count == named.rank_count
        return named.pattern, named.special_tokens if fits else special_tokens
    # As a pattern, a mistyped name would match nothing, and every count would be zero.
    if re.fullmatch(r"(\w[\w.-]*)?", pattern):
        raise SplitbenchError(f"there is no preset {pattern!r:.60}.", _HOW)
    return pattern, special_tokens


def _ranks(data: bytes) -> dict[str, int]:
    """By spelling. One pass that fills the table is quicker than a write for each line."""
    tokens, ranks = [], []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            token, rank = line.split()
            # Whisper's file spells its one empty token as a lone padding character.
            tokens.append("" if token == b"=" else spell(a2b_base64(token, strict_mode=True)))
            ranks.append(int(rank))
        except ValueError:
            if line.strip():
                raise SplitbenchError(
                    f"line {number:,} is not a base64 token and a rank: {line[:40]!r}. "
                    "The file is truncated or damaged."
                ) from None
    return dict(zip(tokens, ranks, strict=True))


def spelled(ranks: Mapping[bytes, int]) -> dict[str, int]:
    return dict(zip(map(spell, ranks), ranks.values(), strict=True))


def build(
    ids: dict[str, int],
    pattern: str,
    special_tokens: Mapping[str, int],
    *,
    match_special: bool = True,
    around: PostProcessor = NOTHING_AROUND,
) -> Pipeline:
    """The pipeline that does what `tiktoken.Encoding` does, given its ranks `spelled`."""
    _check(ids, special_tokens)
    return Pipeline(
        BPE(ids, Merger(ids), ignore_merges=True),
        added=[AddedToken(id_, token) for token, id_ in special_tokens.items()],
        match_added=match_special,
        pre_tokenizers=[Split(Pattern(pattern, "tiktoken"), "Removed", invert=True), ByteLevel()],
        post_processor=around,
        decoders=[Unspell(), Utf8()],
    )


def _check(ranks: Mapping[str, int], special_tokens: Mapping[str, int]) -> None:
    for byte, spelling in enumerate(ALPHABET):
        if spelling not in ranks:
            raise SplitbenchError(
                f"it has no token for byte 0x{byte:02X}, and so can't spell every text. "
                "The file is truncated or damaged."
            )
    ids = [*ranks.values(), *set(special_tokens.values())]  # o200k_harmony names one twice
    for id_ in min(ids), max(ids):
        if not 0 <= id_ < NO_RANK:
            raise SplitbenchError(f"rank {id_} is out of range: it must be 0 to {NO_RANK - 1:,}.")
    if len(set(ids)) < len(ids):
        ids.sort()
        repeated = next(id_ for at, id_ in enumerate(ids) if id_ == ids[at + 1])
        raise SplitbenchError(f"two tokens have rank {repeated}. The file is truncated or damaged.")
