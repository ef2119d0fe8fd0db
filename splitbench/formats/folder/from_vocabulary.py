"""With no tokenizer.json: what a class builds from a vocab.txt, a vocab.json or a .model file."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.regex import escape
from splitbench.engine.sentencepiece.model import ModelEntry, Role, tokens_with
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, Loaded
from splitbench.formats.folder.classes import CLASSES, NO_CLASS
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

_MAX_EXTRA_IDS = 100_000  # T5 has 100; a bare number must not fill the memory


def from_word_list(file: File, config: Config, name: str) -> Loaded:
    kind = CLASSES[name]
    lines = text_of(file).removesuffix("\n").split("\n")
    vocab = {line.rstrip(): id_ for id_, line in enumerate(lines)}
    loaded = _by_class(config, name, {"vocab": vocab})
    if loaded.pipeline.model.unknown_id is None:
        unknown = Tokens(config, kind).text("unk_token")
        raise SplitbenchError(f"it has no line {unknown!r:.60}, which is its unknown token.")
    if config.settings.has("do_lower_case") or not any(t.isalpha() and t.istitle() for t in vocab):
        return loaded
    warning = (
        f"its vocabulary has capitals, but no {CONFIG} sets do_lower_case to false. "
        "As in `transformers`, text is lower-cased."
    )
    return loaded._replace(warnings=[warning, *loaded.warnings])


def from_pair(file: File, config: Config, name: str) -> Loaded:
    return _by_class(config, name, read_pair(file))


def from_pieces(file: File, config: Config, name: str) -> Loaded:
    """Classes move the pieces about, and run them as `tokenizers` does, not as `sentencepiece`."""
    kind, pieces = CLASSES[name], ModelFile(file.data)
    tokens = Tokens(config, kind)
    first, last = [*map(tokens.text, kind.first)], [*map(tokens.text, kind.last)]
    if name == "T5Tokenizer":
        count = min(config.settings.get("extra_ids", int, 100), _MAX_EXTRA_IDS)
        last = [f"<extra_id_{number}>" for number in reversed(range(count))]
    scored = [
        *((token, -100.0 if token == "<unk>NOTUSED" else 0.0) for token in first),
        *(entry[:2] for entry in pieces.entries[kind.skipped :]),
        *((token, 0.0) for token in last),
    ]
    if is_bpe := kind.model["type"] == "BPE":
        texts = [entry.token for entry in pieces.entries]
        vocab = {token: id_ for id_, token in enumerate(dict.fromkeys(first + texts))}
        fields: dict[str, Any] = {"vocab": vocab, "merges": _merges(dict.fromkeys(texts))}
    else:
        fields = {"vocab": scored}
        if kind.model["unk_id"] is None:
            fields["unk_id"] = pieces.unknown_id
    implied = _implied(pieces.entries, with_user_defined=is_bpe) + special(last)
    return _by_class(config, name, fields, _rules(pieces), implied)


def from_pieces_alone(file: File, config: Config) -> Loaded:
    """With no class of its own, the pipeline follows the model's settings."""
    pieces = ModelFile(file.data)
    tokens = Tokens(config, NO_CLASS._replace(tokens=pieces.named))
    entries, model = pieces.entries, {"byte_fallback": pieces.byte_fallback}
    fields: dict[str, Any] = {"type": "Unigram", "unk_id": pieces.unknown_id}
    if pieces.model_class.kind == "BPE":
        entries = _renamed(entries, {token.id: token.content for token in tokens.listed})
        by_score = sorted(entries, key=lambda entry: -entry.score)
        fields = {
            "type": "BPE",
            "vocab": {entry.token: id_ for id_, entry in enumerate(entries)},
            "merges": _merges(dict.fromkeys(tokens_with(by_score, Role.NORMAL))),
            "unk_token": pieces.named.get("unk_token"),
            "fuse_unk": True,
            "ignore_merges": bool(tokens_with(entries, Role.USER_DEFINED)),
        }
    else:
        # `transformers` copies this model through JSON, which moves the last digit of some scores.
        fields["vocab"] = [(token, read_float(repr(score))) for token, score, _ in entries]
    if pieces.whitespace.add_dummy:
        tokens.listed = [token._replace(normalized=False) for token in tokens.listed]
    stages = _own_stages(pieces, tokens_with(entries, Role.USER_DEFINED), config.settings)
    return _built(model | fields, stages, tokens, _implied(entries, with_user_defined=False))


def _own_stages(pieces: ModelFile, user_defined: list[str], settings: JsonObject) -> Stages:
    whitespace, legacy = pieces.whitespace, settings.get("legacy", bool, True)
    normalizers, cutters = _rules(pieces), []
    if whitespace.remove_extra:
        normalizers += [replacing(r"\A +| +\z", "", "Regex"), replacing(" {2,}", " ", "Regex")]
    normalizers += [replacing(" ", "▁")] * (whitespace.marker != " ")
    if whitespace.add_dummy:
        normalizers += [replacing(r"\A▁", "▁▁", "Regex")] * legacy
        cutters.append(metaspace("always" if legacy else "first", split=False))
    if user_defined:
        longest_first = sorted(user_defined, key=len, reverse=True)
        cutters.append(splitting("|".join(map(escape, longest_first))))
    return Stages(normalizers, cutters, unmarking(strip=whitespace.add_dummy))


def _renamed(entries: list[ModelEntry], names: Mapping[int, str]) -> list[ModelEntry]:
    """A config may give placeholder pieces their names, unless another piece keeps that name."""
    kept = {entry.token for id_, entry in enumerate(entries) if id_ not in names}
    return [
        entry._replace(token=names[id_]) if id_ in names and names[id_] not in kept else entry
        for id_, entry in enumerate(entries)
    ]


def _rules(pieces: ModelFile) -> list[Step]:
    step = {"type": "Precompiled", "precompiled_charsmap": b64encode(pieces.charsmap).decode()}
    return [step] if pieces.charsmap else []


def _implied(entries: Iterable[ModelEntry], *, with_user_defined: bool) -> list[AddedToken]:
    return [
        AddedToken(id_, token, special=role is Role.CONTROL)
        for id_, (token, _, role) in enumerate(entries)
        if role is Role.CONTROL or (with_user_defined and role is Role.USER_DEFINED)
    ]


def _merges(ranked: Mapping[str, None]) -> list[list[str]]:
    """Every way to make each token of two others."""
    return [
        [token[:cut], token[cut:]]
        for token in ranked
        for cut in range(1, len(token))
        if token[:cut] in ranked and token[cut:] in ranked
    ]


def _by_class(
    config: Config,
    name: str,
    fields: Mapping[str, Any],
    rules: Sequence[Step] = (),
    implied: Sequence[AddedToken] = (),
) -> Loaded:
    kind = CLASSES[name]
    assert kind.stages
    tokens, model = Tokens(config, kind), {**kind.model, **fields}
    if model.get("unk_token"):
        model["unk_token"] = tokens.text("unk_token")
    return _built(model, kind.stages(config.settings, [*rules]), tokens, implied)


def _built(
    fields: Mapping[str, Any], stages: Stages, tokens: Tokens, implied: Sequence[AddedToken]
) -> Loaded:
    model = read_model(JsonObject(fields, "its model"))
    added = tokens.added_to(model, (), implied)
    around = post_processor_field(tokens.post_processor(model, added))
    document = {"version": "1.0", "model": fields, **stages.fields(), "post_processor": around}
    pipeline = assemble(JsonObject(document, ""), model, added)
    return Loaded(pipeline, tokens.chat(), tokens.misplaced(added))
