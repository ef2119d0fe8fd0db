"""Read a SentencePiece .model file: a ModelProto message of sentencepiece_model.proto."""

import re
import struct
from collections import Counter
from math import isfinite

from splitbench.engine.added import AddedToken
from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.charsmap import Charsmap
from splitbench.engine.decoders import Rewrite, Step
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.sentencepiece_bpe import SentencePieceBPE
from splitbench.engine.sentencepiece_decoder import SentencePieceDecoder
from splitbench.engine.sentencepiece_model import Entry, Role, SentencePieceModel, tokens_with
from splitbench.engine.sentencepiece_normalizer import MARKER, SentencePieceNormalizer, Whitespace
from splitbench.engine.sentencepiece_rules import Rules
from splitbench.engine.sentencepiece_unigram import SentencePieceUnigram
from splitbench.errors import SplitbenchError
from splitbench.formats.protobuf import Message, as_blob, as_text, fields

# Field numbers: of the model, a piece, the trainer's settings and a normalizer's.
_PIECES, _TRAINER, _NORMALIZER, _DENORMALIZER = 1, 2, 3, 5
_TEXT, _SCORE, _TYPE = 1, 2, 3
_MODEL_TYPE, _WHITESPACE_AS_SUFFIX, _BYTE_FALLBACK, _UNK_SURFACE = 3, 24, 35, 44
_CHARSMAP, _ADD_DUMMY_PREFIX, _REMOVE_EXTRA_WHITESPACES, _ESCAPE_WHITESPACES = 2, 3, 4, 5

_MODELS: dict[int, type[SentencePieceModel]] = {1: SentencePieceUnigram, 2: SentencePieceBPE}
_OTHER_MODELS = {3: "word", 4: "char"}
_ROLES = {role.value: role for role in Role}
_MAX_PIECE_LENGTH = 8000
_FLOAT = struct.Struct("<f")
_USUAL_PIECE = re.compile(rb"\n([\x01-\x7f])([^\0]+)\x15(.{4})(?:\x18\x01)?", re.DOTALL)


def read(data: bytes) -> Pipeline:
    """The pipeline that gives the ids and the text of `sentencepiece`."""
    entries, specs = _parse(data)
    trainer, normalizer = Message(specs[_TRAINER]), Message(specs[_NORMALIZER])
    model_class = _model_class(trainer.integer(_MODEL_TYPE, 1))
    _check_tokens(entries)
    _check_stand_ins(entries, trainer.flag(_BYTE_FALLBACK))
    whitespace = _whitespace(normalizer, trainer.flag(_WHITESPACE_AS_SUFFIX))
    rules = Rules(_charsmap(normalizer), tokens_with(entries, Role.USER_DEFINED))
    special = [
        AddedToken(id_, token)
        for id_, (token, _, role) in enumerate(entries)
        if role in (Role.CONTROL, Role.UNKNOWN)
    ]
    decoder = SentencePieceDecoder(entries, whitespace, trainer.text(_UNK_SURFACE, " ⁇ "))
    return Pipeline(
        model_class(entries, whitespace),
        added=special,
        match_added=False,
        normalizers=[SentencePieceNormalizer(rules, whitespace)],
        decoders=[decoder, *_denormalizer(Message(specs.get(_DENORMALIZER, b"")))],
    )


def _parse(data: bytes) -> tuple[list[Entry], dict[int, bytes]]:
    entries: list[Entry] = []
    specs: dict[int, bytes] = {}
    for number, value in fields(data):
        if number == _PIECES:
            entries.append(_entry(as_blob(value), len(entries)))
        elif number in (_TRAINER, _NORMALIZER, _DENORMALIZER):
            # In protobuf, a message that is given twice is the two merged.
            specs[number] = specs.get(number, b"") + as_blob(value)
    # These come after the pieces. Without the check, a file cut between two would load.
    if not specs.keys() >= {_TRAINER, _NORMALIZER}:
        raise SplitbenchError(
            "the SentencePiece model ends before its settings, so it is truncated. "
            "Download or save it again."
        )
    return entries, specs


def _entry(data: bytes, id_: int) -> Entry:
    # Nearly every piece is a short text and a score. One match reads those far sooner.
    if usual := _USUAL_PIECE.fullmatch(data):
        size, text, packed_score = usual.groups()
        if size[0] == len(text):
            return Entry(as_text(text), _FLOAT.unpack(packed_score)[0], Role.NORMAL)
    message = Message(data)
    score, role = message.blob(_SCORE, bytes(4)), _ROLES.get(message.integer(_TYPE, 1))
    if len(score) != 4 or role is None:
        raise SplitbenchError(f"piece {id_} has no valid score or type, so the file is damaged.")
    token = message.text(_TEXT)
    # Some converters add a NUL piece, which the reference takes out of use.
    return Entry(token, _FLOAT.unpack(score)[0], Role.UNUSED if token == "\0" else role)


def _model_class(model_type: int) -> type[SentencePieceModel]:
    if model_type not in _MODELS:
        raise SplitbenchError(
            f"its model_type is {_OTHER_MODELS.get(model_type, model_type)}, and of "
            "SentencePiece's types only unigram and bpe are supported."
        )
    return _MODELS[model_type]


def _check_tokens(entries: list[Entry]) -> None:
    for id_, (token, score, _) in enumerate(entries):
        if not 0 < len(token) < _MAX_PIECE_LENGTH or not isfinite(score):
            raise SplitbenchError(f"piece {id_} ({token!r:.40}, score {score}) is not valid.")
    # The reference's Unigram lets a control piece share its text with an ordinary one.
    ordinary = tokens_with(entries, Role.NORMAL, Role.USER_DEFINED, Role.UNUSED)
    for tokens in ordinary, tokens_with(entries, Role.UNKNOWN, Role.CONTROL, Role.BYTE):
        if len(set(tokens)) < len(tokens):
            ((repeated, _),) = Counter(tokens).most_common(1)
            raise SplitbenchError(f"it defines the piece {repeated!r:.40} twice.")


def _check_stand_ins(entries: list[Entry], byte_fallback: bool) -> None:
    """Any text must have ids: by all 256 byte pieces, or by the one unknown piece."""
    if set(tokens_with(entries, Role.BYTE)) != set(BYTE_TOKENS if byte_fallback else ()):
        raise SplitbenchError(
            "its byte pieces don't fit byte_fallback, which needs all 256 if on and none if off."
        )
    unknown = len(tokens_with(entries, Role.UNKNOWN))
    if unknown > 1 or not (unknown or byte_fallback):
        raise SplitbenchError(f"it has {unknown} unknown pieces, where a model needs one.")


def _whitespace(spec: Message, as_suffix: bool = False) -> Whitespace:
    return Whitespace(
        marker=MARKER if spec.flag(_ESCAPE_WHITESPACES, True) else " ",
        add_dummy=spec.flag(_ADD_DUMMY_PREFIX, True),
        remove_extra=spec.flag(_REMOVE_EXTRA_WHITESPACES, True),
        as_suffix=as_suffix,
    )


def _charsmap(spec: Message) -> Charsmap | None:
    data = spec.blob(_CHARSMAP)
    return Charsmap(data) if data else None


def _denormalizer(spec: Message) -> list[Step]:
    charsmap = _charsmap(spec)
    if charsmap is None:
        return []
    return [Rewrite(SentencePieceNormalizer(Rules(charsmap), _whitespace(spec)))]
