"""A GGUF file's pipeline and chat format."""

import re

from splitbench.chat.templates import ChatFormat
from splitbench.engine.llama_cpp import LongestFirst
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import PostProcessor
from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, Loaded
from splitbench.formats.gguf.kinds import KINDS
from splitbench.formats.gguf.metadata import Metadata
from splitbench.formats.gguf.settings import settings_of
from splitbench.formats.gguf.tokens import PREFIX, GgufTokens

_TEMPLATE = "tokenizer.chat_template"
_VARIABLES = {
    "bos_token": "bos",
    "eos_token": "eos",
    "unk_token": "unknown",
    "sep_token": "seperator",
    "pad_token": "padding",
    "cls_token": "cls",
    "mask_token": "mask",
}


def read(file: File) -> Loaded:
    """The pipeline that gives the ids of llama.cpp."""
    metadata = Metadata(file.read)
    file.seen, file.needed_bytes = metadata.data, len(metadata.head)
    table = GgufTokens(metadata, _kind(metadata, file.name))
    parts = KINDS[table.kind](table)
    pipeline = Pipeline(
        parts.model,
        added=table.added(),
        finder=LongestFirst,
        normalizers=parts.normalizers,
        pre_tokenizers=parts.pre_tokenizers,
        post_processor=PostProcessor(*(_ids_of(table, name) for name in parts.around)),
        decoders=parts.decoders,
    )
    return Loaded(pipeline, _chat(table), parts.warnings, settings=settings_of(table))


def _kind(metadata: Metadata, filename: str) -> str:
    if (kind := metadata.get(PREFIX + "model", str, "")) in KINDS:
        return kind
    if kind:
        raise SplitbenchError(
            f"its {PREFIX}model is {kind!r:.60}, and only {', '.join(KINDS)} are supported."
        )
    if part := metadata.get("split.no", int, 0):
        ending = f"-00001-of-{metadata.get('split.count', int, 0):05}.gguf"
        first, named = re.subn(r"(?i)-\d{5}-of-\d{5}\.gguf\Z", ending, filename)
        raise SplitbenchError(
            f"it is part {part + 1} of a split model, and only the first holds the tokenizer. "
            f"Give {first if named else f'the file whose name ends in {ending}'}."
        )
    raise SplitbenchError(
        "it is a GGUF file with no tokenizer, as an adapter or an mmproj file is. "
        "Give the model's main file."
    )


def _ids_of(table: GgufTokens, name: str | None) -> list[int]:
    if name is None:
        return []
    if (id_ := table.special(name)) is None:
        raise SplitbenchError(f"it adds a {name} token to a text, but has no id for one.")
    return [id_]


def _chat(table: GgufTokens) -> ChatFormat:
    templates = {
        key[len(_TEMPLATE) + 1 :] or "default": table.metadata.get(key, str, "")
        for key in table.metadata.keys()  # noqa: SIM118 (it is no dict)
        if f"{key}.".startswith(f"{_TEMPLATE}.")
    }
    ids = {variable: table.declared(name) for variable, name in _VARIABLES.items()}
    if table.kind == "llama":  # the others' defaults are no more than guesses
        ids = {variable: table.special(name) for variable, name in _VARIABLES.items()}
    tokens = {variable: table.tokens[id_] for variable, id_ in ids.items() if id_ is not None}
    return ChatFormat(templates, tokens)
