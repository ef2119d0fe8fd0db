"""A folder that has no tokenizer.json, only a vocab.txt, a vocab.json or a SentencePiece .model.

`transformers` converts such a vocabulary as it loads it. The same is done here, by writing what a
tokenizer.json would say and reading that as any other:

    the model       the vocabulary, and the fields that the tokenizer's class gives it (`classes`)
    the stages      those that the class builds of the settings (`stages`)
    added tokens    those that the settings name (`tokens`)

So a .model file in a folder runs by the rules of `tokenizers`, and may give other ids than it does
alone. Its entries are called pieces here, as SentencePiece calls them.
"""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from typing import Any

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.regex import escape
from splitbench.engine.sentencepiece.model import ModelEntry, Role, tokens_with
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, Loaded
from splitbench.formats.folder.classes import CLASSES, NO_CLASS, TokenizerClass
from splitbench.formats.folder.config import CONFIG, Config, text_of
from splitbench.formats.folder.from_tokenizer_json import post_processor_field
from splitbench.formats.folder.stages import (
    Stages,
    Step,
    metaspace,
    replacing,
    splitting,
    unmarking,
)
from splitbench.formats.folder.tokens import Tokens, special
from splitbench.formats.json_object import JsonObject, read_float
from splitbench.formats.sentencepiece import ModelFile
from splitbench.formats.tokenizer_json.models import read_model
from splitbench.formats.tokenizer_json.reader import assemble
from splitbench.formats.vocab_merges import read_pair

ModelFields = dict[str, Any]  # the "model" of a tokenizer.json, or some of it

_MAX_EXTRA_IDS = 100_000  # T5 has 100; a bare number must not fill the memory
# A token that a class adds to a Unigram model scores 0, but for this placeholder of CamemBERT's.
_ADDED_SCORES = {"<unk>NOTUSED": -100.0}
_LOWER_CASED = (
    f"its vocabulary has capitals, but no {CONFIG} sets do_lower_case to false. "
    "As in `transformers`, text is lower-cased."
)


def from_vocab_txt(file: File, config: Config, class_name: str) -> Loaded:
    """WordPiece. Each line is a token, and its number is the token's id."""
    tokenizer_class = CLASSES[class_name]
    lines = text_of(file).removesuffix("\n").split("\n")
    vocab = {line.rstrip(): id_ for id_, line in enumerate(lines)}
    loaded = _with_class(config, tokenizer_class, {"vocab": vocab})
    if loaded.pipeline.model.unknown_id is None:
        unknown = Tokens(config, tokenizer_class).text("unk_token")
        raise SplitbenchError(f"it has no line {unknown!r:.60}, which is its unknown token.")
    if not config.settings.has("do_lower_case") and _has_capitals(vocab):
        return loaded._replace(warnings=[_LOWER_CASED, *loaded.warnings])
    return loaded


def from_vocab_and_merges(file: File, config: Config, class_name: str) -> Loaded:
    """BPE, from a vocab.json and the merges.txt beside it."""
    return _with_class(config, CLASSES[class_name], read_pair(file))


def from_sentencepiece(file: File, config: Config, class_name: str) -> Loaded:
    """The class says whether it is BPE or Unigram, and may put its own tokens around the pieces.

    XLM-R's file begins `<unk> <s> </s>`. Its class skips those three and puts `<s> <pad> </s>
    <unk>` first, so that every other id is one higher than in the file. `<mask>` comes last.
    """
    tokenizer_class, source = CLASSES[class_name], ModelFile(file.data)
    tokens = Tokens(config, tokenizer_class)
    first = [tokens.text(role) for role in tokenizer_class.first]
    last = [tokens.text(role) for role in tokenizer_class.last]
    if class_name == "T5Tokenizer":
        last = _sentinels(config.settings)

    if tokenizer_class.model["type"] == "BPE":
        model = _bpe_of_class(source, first)
        added = _as_added_tokens(source.entries, Role.CONTROL, Role.USER_DEFINED)
    else:
        model = _unigram_of_class(source, tokenizer_class, first, last)
        added = _as_added_tokens(source.entries, Role.CONTROL)
    return _with_class(config, tokenizer_class, model, _charsmap(source), added + special(last))


def from_sentencepiece_without_class(file: File, config: Config) -> Loaded:
    """With only the generic class, the file's own settings decide the model and the stages."""
    source = ModelFile(file.data)
    tokens = Tokens(config, NO_CLASS._replace(tokens=source.named))
    if source.model_class.kind == "BPE":
        pieces = _with_listed_names(source.entries, tokens.listed)
        model = _bpe_of_file(source, pieces)
    else:
        pieces = source.entries
        model = _unigram_of_file(source)
    if source.whitespace.add_dummy:
        # The dummy space would be put before an added token too, if that were normalized.
        tokens.listed = [token._replace(normalized=False) for token in tokens.listed]
    stages = _stages_of_file(source, tokens_with(pieces, Role.USER_DEFINED), config.settings)
    return _assemble(model, stages, tokens, _as_added_tokens(pieces, Role.CONTROL))


def _with_class(
    config: Config,
    tokenizer_class: TokenizerClass,
    vocabulary: ModelFields,
    charsmap: Sequence[Step] = (),
    implied: Sequence[AddedToken] = (),
) -> Loaded:
    """The vocabulary with the class's model, stages and special tokens."""
    assert tokenizer_class.stages
    tokens = Tokens(config, tokenizer_class)
    model = {**tokenizer_class.model, **vocabulary}
    if model.get("unk_token"):  # The class has only the role, and the settings have the spelling.
        model["unk_token"] = tokens.text("unk_token")
    return _assemble(model, tokenizer_class.stages(config.settings, [*charsmap]), tokens, implied)


def _assemble(
    fields: ModelFields, stages: Stages, tokens: Tokens, implied: Sequence[AddedToken]
) -> Loaded:
    """Write the tokenizer.json and read it. `implied` tokens are added unless settings name any."""
    model = read_model(JsonObject(fields, "its model"))
    added = tokens.added_to(model, (), implied)
    document = {
        "version": "1.0",
        "model": fields,
        **stages.fields(),
        "post_processor": post_processor_field(tokens.post_processor(model, added)),
    }
    pipeline = assemble(JsonObject(document, ""), model, added)
    return Loaded(pipeline, tokens.chat(), tokens.misplaced(added))


def _has_capitals(vocab: Iterable[str]) -> bool:
    """Whether it has words such as `The`. Special tokens such as `[CLS]` tell nothing."""
    return any(token.isalpha() and token.istitle() for token in vocab)


def _sentinels(settings: JsonObject) -> list[str]:
    """T5's tokens for masked spans. They count down, so that `<extra_id_0>` has the last id."""
    count = min(settings.get("extra_ids", int, 100), _MAX_EXTRA_IDS)
    return [f"<extra_id_{number}>" for number in reversed(range(count))]


def _bpe_of_class(source: ModelFile, first: list[str]) -> ModelFields:
    """Merges are ranked in the file's order. A piece that is among `first` keeps only that id."""
    pieces = [piece.token for piece in source.entries]
    distinct = dict.fromkeys(first + pieces)
    return {"vocab": {token: id_ for id_, token in enumerate(distinct)}, "merges": _merges(pieces)}


def _unigram_of_class(
    source: ModelFile, tokenizer_class: TokenizerClass, first: list[str], last: list[str]
) -> ModelFields:
    vocab = [(token, _ADDED_SCORES.get(token, 0.0)) for token in first]
    vocab += [(piece.token, piece.score) for piece in source.entries[tokenizer_class.skipped :]]
    vocab += [(token, 0.0) for token in last]
    if tokenizer_class.model["unk_id"] is None:
        return {"vocab": vocab, "unk_id": source.unknown_id}
    return {"vocab": vocab}


def _bpe_of_file(source: ModelFile, pieces: list[ModelEntry]) -> ModelFields:
    """Only ordinary pieces merge, and the best score ranks first."""
    by_score = sorted(pieces, key=lambda piece: -piece.score)
    return {
        "byte_fallback": source.byte_fallback,
        "type": "BPE",
        "vocab": {piece.token: id_ for id_, piece in enumerate(pieces)},
        "merges": _merges(tokens_with(by_score, Role.NORMAL)),
        "unk_token": source.named.get("unk_token"),
        "fuse_unk": True,
        # No merge makes a user-defined piece, so it can only be looked up whole.
        "ignore_merges": bool(tokens_with(pieces, Role.USER_DEFINED)),
    }


def _unigram_of_file(source: ModelFile) -> ModelFields:
    # `transformers` copies this model through JSON, which moves the last digit of some scores.
    vocab = [(piece.token, read_float(repr(piece.score))) for piece in source.entries]
    return {
        "byte_fallback": source.byte_fallback,
        "type": "Unigram",
        "unk_id": source.unknown_id,
        "vocab": vocab,
    }


def _merges(ranked: Iterable[str]) -> list[list[str]]:
    """SentencePiece stores no merges. Any two tokens that together spell a third are one.

    >>> _merges(["a", "b", "ab", "ba", "aba"])
    [['a', 'b'], ['b', 'a'], ['a', 'ba'], ['ab', 'a']]
    """
    tokens = dict.fromkeys(ranked)
    return [
        [token[:cut], token[cut:]]
        for token in tokens
        for cut in range(1, len(token))
        if token[:cut] in tokens and token[cut:] in tokens
    ]


def _with_listed_names(pieces: list[ModelEntry], listed: Iterable[AddedToken]) -> list[ModelEntry]:
    """A config may rename a placeholder such as `<unused0>`, by listing a token with its id.

    The piece stays as it is if another piece, which is not renamed, has the new name already.
    """
    names = {token.id: token.content for token in listed}
    taken = {piece.token for id_, piece in enumerate(pieces) if id_ not in names}
    renamed = []
    for id_, piece in enumerate(pieces):
        if id_ in names and names[id_] not in taken:
            piece = piece._replace(token=names[id_])
        renamed.append(piece)
    return renamed


def _as_added_tokens(pieces: Iterable[ModelEntry], *roles: Role) -> list[AddedToken]:
    """The pieces of these types, to be found in text. Control pieces such as `<s>` are special."""
    return [
        AddedToken(id_, piece.token, special=piece.role is Role.CONTROL)
        for id_, piece in enumerate(pieces)
        if piece.role in roles
    ]


def _charsmap(source: ModelFile) -> list[Step]:
    """The normalizer for the file's own rules, such as NFKC, if it has any."""
    if not source.charsmap:
        return []
    return [{"type": "Precompiled", "precompiled_charsmap": b64encode(source.charsmap).decode()}]


def _stages_of_file(source: ModelFile, user_defined: list[str], settings: JsonObject) -> Stages:
    """SentencePiece's treatment of whitespace, in the stages that `tokenizers` has."""
    whitespace = source.whitespace
    legacy = settings.get("legacy", bool, True)
    normalizers = _charsmap(source)
    pre_tokenizers = []
    if whitespace.remove_extra:
        normalizers.append(replacing(r"\A +| +\z", "", "Regex"))
        normalizers.append(replacing(" {2,}", " ", "Regex"))
    if whitespace.marker != " ":
        normalizers.append(replacing(" ", "▁"))
    if whitespace.add_dummy and legacy:
        # Every stretch between added tokens gets the dummy space. Metaspace adds none to a stretch
        # that begins with a space, so that one is doubled first.
        normalizers.append(replacing(r"\A▁", "▁▁", "Regex"))
        pre_tokenizers.append(metaspace("always", split=False))
    elif whitespace.add_dummy:
        pre_tokenizers.append(metaspace("first", split=False))
    if user_defined:  # Nothing merges into one of these, so each is cut out by itself.
        longest_first = sorted(user_defined, key=len, reverse=True)
        pre_tokenizers.append(splitting("|".join(map(escape, longest_first))))
    return Stages(normalizers, pre_tokenizers, unmarking(strip=whitespace.add_dummy))
