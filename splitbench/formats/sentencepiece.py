"""Read a SentencePiece .model file: a ModelProto message of sentencepiece_model.proto."""

import re
import struct
from collections import Counter
from functools import partial
from math import isfinite

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.engine.decoders.steps import DecoderStep, Rewrite
from splitbench.engine.normalizers.charsmap import Charsmap
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import PostProcessor
from splitbench.engine.pre_tokenizers.cutting import MARKER
from splitbench.engine.sentencepiece.bpe import SentencePieceBPE
from splitbench.engine.sentencepiece.decoder import SentencePieceDecoder
from splitbench.engine.sentencepiece.model import ModelEntry, Role, SentencePieceModel, tokens_with
from splitbench.engine.sentencepiece.normalizer import SentencePieceNormalizer, Whitespace
from splitbench.engine.sentencepiece.rules import CharacterRules
from splitbench.engine.sentencepiece.unigram import SentencePieceUnigram
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File
from splitbench.formats.protobuf import Message, as_blob, as_text, fields

# The numbers of the model's fields:
_PIECES = 1
_TRAINER = 2
_NORMALIZER = 3
_DENORMALIZER = 5
# Of a piece's:
_TEXT = 1
_SCORE = 2
_TYPE = 3
# Of the trainer's settings:
_MODEL_TYPE = 3
_WHITESPACE_AS_SUFFIX = 24
_BYTE_FALLBACK = 35
_UNK_SURFACE = 44
_ENDS = {"bos_token": (46, "<s>"), "eos_token": (47, "</s>")}  # with their defaults
# Of a normalizer's:
_CHARSMAP = 2
_ADD_DUMMY_PREFIX = 3
_REMOVE_EXTRA_WHITESPACES = 4
_ESCAPE_WHITESPACES = 5

_MODELS: dict[int, type[SentencePieceModel]] = {1: SentencePieceUnigram, 2: SentencePieceBPE}
_OTHER_MODELS = {3: "word", 4: "char"}
_ROLES = {role.value: role for role in Role}
_MAX_PIECE_LENGTH = 8000
_FLOAT = struct.Struct("<f")
# A member of an enum is slow to get, and a named tuple slow to call.
_NORMAL, _SPECIAL = Role.NORMAL, (Role.CONTROL, Role.UNKNOWN)
_new_entry = partial(tuple.__new__, ModelEntry)
_USUAL_PIECE = re.compile(rb"\n([\x01-\x7f])([^\0]+)\x15(.{4})(?:\x18\x01)?", re.DOTALL)


class ModelFile:
    """What a sound file holds. `named` has the special pieces by role, such as `bos_token`."""

    def __init__(self, data: bytes) -> None:
        self.entries, specs = _parse(data)
        trainer, normalizer = Message(specs[_TRAINER]), Message(specs[_NORMALIZER])
        self.model_class = _model_class(trainer.integer(_MODEL_TYPE, 1))
        self.byte_fallback = trainer.flag(_BYTE_FALLBACK)
        _check_tokens(self.entries)
        _check_stand_ins(self.entries, self.byte_fallback)
        self.whitespace = _whitespace(normalizer, trainer.flag(_WHITESPACE_AS_SUFFIX))
        self.charsmap = normalizer.blob(_CHARSMAP)
        self.denormalizer = Message(specs.get(_DENORMALIZER, b""))
        self.unknown_text = trainer.text(_UNK_SURFACE, " ⁇ ")
        self.special = {
            token: id_ for id_, (token, _, role) in enumerate(self.entries) if role in _SPECIAL
        }
        ends = {role: trainer.text(*field) or field[1] for role, field in _ENDS.items()}
        self.named = {role: token for role, token in ends.items() if token in self.special}
        self.unknown_id = None
        for token in tokens_with(self.entries, Role.UNKNOWN):
            self.named["unk_token"], self.unknown_id = token, self.special[token]


def read(file: File) -> Pipeline:
    """The pipeline that gives the ids and the text of `sentencepiece`."""
    pieces = ModelFile(file.data)
    entries, whitespace = pieces.entries, pieces.whitespace
    rules = CharacterRules(_charsmap(pieces.charsmap), tokens_with(entries, Role.USER_DEFINED))
    ends = ([pieces.special[pieces.named[r]]] if r in pieces.named else [] for r in _ENDS)
    decoder = SentencePieceDecoder(entries, whitespace, pieces.unknown_text)
    model = pieces.model_class(entries, whitespace)
    model.file = file.data
    return Pipeline(
        model,
        added=[AddedToken(id_, token) for token, id_ in pieces.special.items()],
        match_added=False,
        normalizers=[SentencePieceNormalizer(rules, whitespace)],
        post_processor=PostProcessor(*ends),
        decoders=[decoder, *_denormalizer(pieces.denormalizer)],
    )


def _parse(data: bytes) -> tuple[list[ModelEntry], dict[int, bytes]]:
    entries: list[ModelEntry] = []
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


def _entry(data: bytes, id_: int) -> ModelEntry:
    # Nearly every piece is a short text and a score. One match reads those far sooner.
    if usual := _USUAL_PIECE.fullmatch(data):
        size, text, packed_score = usual.groups()
        if size[0] == len(text):
            return _new_entry((as_text(text), _FLOAT.unpack(packed_score)[0], _NORMAL))
    message = Message(data)
    score, role = message.blob(_SCORE, bytes(4)), _ROLES.get(message.integer(_TYPE, 1))
    if len(score) != 4 or role is None:
        raise SplitbenchError(f"piece {id_} has no valid score or type, so the file is damaged.")
    token = message.text(_TEXT)
    # Some converters add a NUL piece, which the reference takes out of use.
    return ModelEntry(token, _FLOAT.unpack(score)[0], Role.UNUSED if token == "\0" else role)


def _model_class(model_type: int) -> type[SentencePieceModel]:
    if model_type not in _MODELS:
        raise SplitbenchError(
            f"its model_type is {_OTHER_MODELS.get(model_type, model_type)}, and of "
            "SentencePiece's types only unigram and bpe are supported."
        )
    return _MODELS[model_type]


def _check_tokens(entries: list[ModelEntry]) -> None:
    for id_, (token, score, _) in enumerate(entries):
        if not 0 < len(token) < _MAX_PIECE_LENGTH or not isfinite(score):
            raise SplitbenchError(f"piece {id_} ({token!r:.40}, score {score}) is not valid.")
    # The reference's Unigram lets a control piece share its text with an ordinary one.
    ordinary = tokens_with(entries, Role.NORMAL, Role.USER_DEFINED, Role.UNUSED)
    for tokens in ordinary, tokens_with(entries, Role.UNKNOWN, Role.CONTROL, Role.BYTE):
        if len(set(tokens)) < len(tokens):
            ((repeated, _),) = Counter(tokens).most_common(1)
            raise SplitbenchError(f"it defines the piece {repeated!r:.40} twice.")


def _check_stand_ins(entries: list[ModelEntry], byte_fallback: bool) -> None:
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


def _charsmap(data: bytes) -> Charsmap | None:
    return Charsmap(data) if data else None


def _denormalizer(spec: Message) -> list[DecoderStep]:
    charsmap = _charsmap(spec.blob(_CHARSMAP))
    if charsmap is None:
        return []
    return [Rewrite(SentencePieceNormalizer(CharacterRules(charsmap), _whitespace(spec)))]
