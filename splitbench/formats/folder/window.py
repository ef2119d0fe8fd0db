"""The longest input of a model, which its two configs may each state."""

from collections.abc import Mapping
from typing import Any

from splitbench.formats.json_object import MAX_NUMBER
from splitbench.model_settings import MODEL_CONFIG, TOKENIZER_CONFIG

_POSITIONS = (
    "max_position_embeddings",
    "n_positions",
    "max_seq_len",
    "seq_length",
    "max_sequence_length",
    "max_target_positions",
    "n_ctx",
)
# These number their positions from after the pad id, so RoBERTa's 514 hold 512 tokens.
_AFTER_PADDING = (
    "camembert",
    "data2vec-text",
    "ibert",
    "longformer",
    "luke",
    "mpnet",
    "roberta",
    "roberta-prelayernorm",
    "xlm-roberta",
    "xlm-roberta-xl",
    "xmod",
)


def window_of(
    tokenizer: Mapping[str, Any], parts: Mapping[str, Mapping[str, Any]]
) -> tuple[int | None, str]:
    """The lower of the tokenizer's limit and the model's, and what said it.

    `parts` are config.json and the text model inside it, by the start of their keys.
    """
    stated = _number(tokenizer.get("model_max_length"))
    found = (_positions(part, path, stated) for path, part in reversed([*parts.items()]))
    limits = [*filter(None, found)][:1]
    if stated:
        limits.append((int(stated), f"model_max_length in {TOKENIZER_CONFIG}"))
    return min(limits, key=lambda limit: limit[0]) if limits else (None, "")


def _positions(model: Mapping[str, Any], path: str, stated: float | None) -> tuple[int, str] | None:
    if not (key := next((key for key in _POSITIONS if _number(model.get(key))), None)):
        return None
    positions, source = int(model[key]), f"{path}{key} in {MODEL_CONFIG}"
    is_absolute = model.get("position_embedding_type") in (None, "absolute")
    if model.get("model_type") in _AFTER_PADDING and is_absolute:
        unused = int(_number(model.get("pad_token_id")) or 1) + 1
        return (positions - unused, f"{source}, less {unused}") if positions > unused else None
    for name in ("rope_parameters", "rope_scaling"):
        if isinstance(rope := model.get(name), dict):
            scaled = int(_scaled(positions, rope, stated))
            if scaled > positions:
                return scaled, f"{path}{name} in {MODEL_CONFIG}"
    return positions, source


def _scaled(positions: int, rope: Mapping[str, Any], stated: float | None) -> float:
    """Other kinds of scaling, such as Llama 3's, are already counted in `positions`."""
    kind, factor = rope.get("rope_type", rope.get("type")), _number(rope.get("factor")) or 1
    if kind in ("yarn", "dynamic"):
        return (_number(rope.get("original_max_position_embeddings")) or positions) * factor
    # Some models count a linear factor in `positions` and some don't. Their tokenizer tells.
    if kind == "linear" and stated:
        return min(stated, positions * factor)
    return positions


def _number(value: Any) -> float | None:
    """None also for the 1e30 that `transformers` writes where there is no limit."""
    return value if type(value) in (int, float) and 1 <= value < MAX_NUMBER // 2 else None
