"""Vocabularies that keep their own way of cutting text, and get only their tokens from settings."""

from collections.abc import Sequence

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.models.base import Model
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.sentencepiece.model import Renumbered
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, Loaded
from splitbench.formats.folder.classes import CLASSES, NO_CLASS
from splitbench.formats.folder.config import CONFIG, Config, about
from splitbench.formats.folder.tokens import Tokens
from splitbench.formats.json_object import JsonObject
from splitbench.formats.tokenizer_json.models import read_ids

_MAX_RESERVED = 100_000  # a bare number must not fill the memory


def with_tokens(alone: Pipeline, config: Config) -> Loaded:
    """For tekken and SentencePiece, whose special tokens are now found in text, as a chat needs."""
    tokens = Tokens(config, NO_CLASS)
    return _loaded(alone, alone.model, tokens.added_to(alone.model, alone.added), tokens)


def with_numbered_tokens(alone: Pipeline, config: Config) -> Loaded:
    """For a rank file. Listed tokens replace a preset's and keep their ids, with gaps reserved."""
    tokens, ranks = Tokens(config, NO_CLASS), set(alone.model.ids.values())
    listed = {token.id: token for token in tokens.listed if token.id not in ranks}
    if (stop := max(listed, default=0) + 1) - len(ranks) > _MAX_RESERVED:
        raise SplitbenchError(f"{CONFIG} has the id {stop - 1}, far beyond its {len(ranks)} ranks.")
    gaps = (id_ for id_ in range(len(ranks), stop) if id_ not in ranks)
    reserved = {id_: AddedToken(id_, f"<|reserved_token_{id_}|>") for id_ in gaps}
    own = [*(reserved | listed).values()] or alone.added
    return _loaded(alone, alone.model, tokens.added_to(alone.model, own), tokens)


def marian(source: Pipeline, vocabulary: File, config: Config) -> Loaded:
    """source.spm cuts the text, and vocab.json numbers the pieces of both languages.

    A language's code, such as `>>fra<<`, is taken for its token anywhere in a text.
    """
    tokens = Tokens(config, CLASSES["MarianTokenizer"])
    if config.settings.fields.get("sp_model_kwargs"):
        raise SplitbenchError(f"its {CONFIG} sets sp_model_kwargs, which is not supported.")
    with about(vocabulary.name):
        ids = read_ids(JsonObject({"vocab": vocabulary.document}, ""))
    if (unknown := tokens.text("unk_token")) not in ids:
        raise SplitbenchError(f"{vocabulary.name} beside it lacks the token {unknown!r:.60}.")
    model = Renumbered(source.model, ids, ids[unknown])
    codes = (token for token in ids if token.startswith(">>") and token.endswith("<<"))
    languages = [AddedToken(ids[code], code, special=False) for code in codes]
    return _loaded(source, model, tokens.added_to(model, languages), tokens)


def _loaded(old: Pipeline, model: Model, added: Sequence[AddedToken], tokens: Tokens) -> Loaded:
    pipeline = Pipeline(
        model,
        added=added,
        normalizers=old.normalizers,
        pre_tokenizers=old.pre_tokenizers,
        post_processor=tokens.post_processor(model, added),
        decoders=old.decoder.steps,
    )
    return Loaded(pipeline, tokens.chat(), tokens.misplaced(added))
