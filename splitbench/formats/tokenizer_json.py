"""Read a tokenizer.json as `tokenizers` 0.23.3 does, but never truncate or pad."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from splitbench.engine import decoders
from splitbench.engine.added import AddedToken
from splitbench.engine.model import Model
from splitbench.engine.pipeline import Pipeline, Template
from splitbench.formats import tokenizer_json_v2
from splitbench.formats.spec import Spec, are_ids
from splitbench.formats.tokenizer_json_models import read_model
from splitbench.formats.tokenizer_json_stages import (
    read_decoder,
    read_normalizer,
    read_pre_tokenizer,
)

_POWERS_OF_TEN = [float(10**power) for power in range(309)]


def read_float(literal: str) -> float:
    """A number as the reference reads it, for `json.loads(parse_float=...)`.

    It rounds the digits to a float and then divides, which can land one step from the nearest
    float. That decides ties between Unigram paths, such as T5's for `-------`.
    """
    if len(literal) < 21 and "e" not in literal and "E" not in literal:
        decimals = len(literal) - literal.index(".") - 1
        return int(literal.replace(".", "")) / _POWERS_OF_TEN[decimals]
    mantissa, _, exponent = literal.lower().partition("e")
    whole, _, fraction = mantissa.lstrip("-").partition(".")
    digits, power = int(whole + fraction), int(exponent or 0) - len(fraction)
    while digits >= 2**64:  # it stops reading digits where they would overflow
        digits, power = digits // 10, power + 1
    if abs(power) >= len(_POWERS_OF_TEN):
        return float(literal)
    value = digits * _POWERS_OF_TEN[power] if power >= 0 else digits / _POWERS_OF_TEN[-power]
    return -value if literal[0] == "-" else value


def read(document: dict[str, Any]) -> Pipeline:
    """The pipeline of a tokenizer.json that was parsed with `read_float`."""
    spec = Spec(document, "")
    spec.choice("version", ("1.0", "2.0"), "1.0")
    model = read_model(spec.child("model"))
    return assemble(spec, model, _added_tokens(spec, model))


def assemble(spec: Spec, model: Model, added: Sequence[AddedToken]) -> Pipeline:
    """Put the rest of the file around its model and added tokens."""

    def part(key: str, reader: Callable[[Spec], Any], default: Any = ()) -> Any:
        return reader(spec.child(key)) if spec.has(key) else default

    options = {k: v for k, v in spec.child("model").fields.items() if k not in ("vocab", "merges")}
    build: Callable[..., Pipeline] = Pipeline
    if spec.fields.get("version") == "2.0":
        build = partial(tokenizer_json_v2.build_pipeline, spec)
    pipeline = build(
        model,
        added=added,
        normalizers=part("normalizer", read_normalizer),
        pre_tokenizers=part("pre_tokenizer", read_pre_tokenizer),
        template=part("post_processor", _template, ((), ())),
        decoders=part("decoder", read_decoder, [decoders.WordPiece(None, False)]),
        recipe={**spec.fields, "added_tokens": [], "model": {**options, "type": model.kind}},
    )
    known = pipeline.vocabulary
    for id_ in (*pipeline.template[0], *pipeline.template[1]):
        if id_ not in known.added_ids and id_ not in known.tokens:
            raise spec.error("post_processor", f"adds id {id_}, which is out of range")
    return pipeline


def _added_tokens(spec: Spec, model: Model) -> list[AddedToken]:
    """The ids in the file don't count: a token has the model's id for it, or else the next one."""
    tokens: dict[str, AddedToken] = {}
    next_id = model.size
    for entry in spec.children("added_tokens", []):
        if not (content := entry.get("content", str)):
            continue
        id_ = tokens[content].id if content in tokens else model.ids.get(content, next_id)
        next_id = max(next_id, id_ + 1)
        flags = {flag: entry.get(flag, bool) for flag in AddedToken._fields[2:]}
        tokens[content] = AddedToken(id_, content, **flags)
    return [*tokens.values()]


def _template(spec: Spec) -> Template:
    return spec.build(_POST_PROCESSORS)


def _cls_and_sep(spec: Spec) -> Template:
    for key in ("cls", "sep"):
        if len(pair := spec.get(key, list)) != 2 or not are_ids(pair[1:]):
            raise spec.error(key, f"must be a token and its id, not {pair!r:.60}")
    return spec.fields["cls"][1:], spec.fields["sep"][1:]


def _template_processing(spec: Spec) -> Template:
    sides: list[list[int]] = [[]]
    for item in spec.children("single"):
        if item.has("Sequence") or item.has("seq"):
            sides.append([])
            continue
        token = item  # format 2.0 has the ids in place
        if not item.has("ids"):
            token = spec.child("special_tokens").child(item.child("SpecialToken").get("id", str))
        if not are_ids(token.get("ids", list)):
            raise token.error("ids", "must be whole numbers from 0 up")
        sides[-1] += token.get("ids", list)
    if len(sides) != 2:
        raise spec.error("single", "must have the text in it exactly once")
    return sides[0], sides[1]


def _nested_templates(spec: Spec) -> Template:
    templates = [*map(_template, spec.children("processors"))]
    before = [id_ for ids, _ in reversed(templates) for id_ in ids]
    return before, [id_ for _, ids in templates for id_ in ids]


_POST_PROCESSORS: dict[str, Callable[[Spec], Template]] = {
    "BertProcessing": _cls_and_sep,
    "ByteLevel": lambda _: ((), ()),
    "RobertaProcessing": _cls_and_sep,
    "Sequence": _nested_templates,
    "TemplateProcessing": _template_processing,
}
