"""Read Mistral's tekken.json: tiktoken ranks, numbered after a block of special tokens."""

from binascii import a2b_base64

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import PostProcessor
from splitbench.formats import ranks
from splitbench.formats.files import File
from splitbench.formats.json_object import JsonObject

# Files up to version 7 list no special tokens, and mean these.
_EARLY_SPECIAL_TOKENS = (
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]"),
    *("[TOOL_RESULTS]", "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]"),
    *("[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"),
    "[TOOL_CONTENT]",
)
_MAX_SPECIAL_TOKENS = 100_000  # real files have 1,000; a bare number must not fill the memory


def read(file: File) -> Pipeline:
    """As in Mistral's own library, a special token's spelling in a text is ordinary text."""
    spec = JsonObject(file.document, "")
    special_tokens = _special_tokens(spec)
    pattern = spec.child("config").get("pattern", str)
    ids = ranks.spelled(_ids(spec, first_id=len(special_tokens)))
    ends = ([special_tokens[token]] if token in special_tokens else [] for token in ("<s>", "</s>"))
    around = PostProcessor(*ends)
    return ranks.build(ids, pattern, special_tokens, match_special=False, around=around)


def _special_tokens(spec: JsonObject) -> dict[str, int]:
    config = spec.child("config")
    count = config.get("default_num_special_tokens", int)
    if count > _MAX_SPECIAL_TOKENS:
        raise config.error("default_num_special_tokens", f"is {count}, which is out of range")
    names = dict(enumerate(_EARLY_SPECIAL_TOKENS[:count]))
    if spec.has("special_tokens"):
        entries = spec.children("special_tokens")
        names = {entry.get("rank", int): entry.get("token_str", str) for entry in entries}
    if (highest := max(names, default=-1)) >= count:
        raise spec.error("special_tokens", f"has rank {highest}, out of range for {count} tokens")
    tokens = {names.get(id_) or f"<SPECIAL_{id_}>": id_ for id_ in range(count)}
    if len(tokens) < count:
        raise spec.error("special_tokens", "names a token twice")
    return tokens


def _ids(spec: JsonObject, first_id: int) -> dict[bytes, int]:
    """The file lists more ranks than the model uses."""
    config, entries = spec.child("config"), spec.get("vocab", list)
    size = config.get("default_vocab_size", int)
    if not 0 <= size - first_id <= len(entries):
        raise config.error(
            "default_vocab_size",
            f"is {size}, out of range for {first_id} special tokens and {len(entries)} ranks",
        )
    ids: dict[bytes, int] = {}
    for rank, entry in enumerate(entries[: size - first_id]):
        try:
            token = a2b_base64(entry["token_bytes"], strict_mode=True)
            is_valid = entry["rank"] == rank and token not in ids
        except (KeyError, TypeError, ValueError):
            is_valid = False
        if not is_valid:
            raise spec.error(
                f"vocab[{rank}]", f"must be rank {rank} and a new base64 token, not {entry!r:.80}"
            )
        ids[token] = first_id + rank
    return ids
