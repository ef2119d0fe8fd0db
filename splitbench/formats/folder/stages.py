"""What each class of `transformers` puts around a vocabulary, in the words of a tokenizer.json."""

from typing import Any, NamedTuple

from splitbench.formats.json_object import JsonObject

Step = dict[str, Any]


class Stages(NamedTuple):
    normalizers: list[Step]
    pre_tokenizers: list[Step]
    decoders: list[Step]

    @classmethod
    def of(cls, document: JsonObject) -> "Stages":
        """Those of a tokenizer.json that is known to be sound."""
        return cls(*(_flat(document.fields.get(key), members) for key, members in _KEYS.items()))

    def fields(self) -> dict[str, Any]:
        return {
            key: {"type": "Sequence", members: steps} if steps else None
            for (key, members), steps in zip(_KEYS.items(), self, strict=True)
        }


_KEYS = {"normalizer": "normalizers", "pre_tokenizer": "pretokenizers", "decoder": "decoders"}
_NFC = {"type": "NFC"}
_LOWERCASE = {"type": "Lowercase"}
_WORDS = {"type": "WhitespaceSplit"}
_STRIP_END = {"type": "Strip", "strip_left": False, "strip_right": True}
_QWEN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?%s+|\p{N}| ?[^\s%s\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_CLIP = (
    r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
)


def _flat(step: Step | None, members: str) -> list[Step]:
    if step and step["type"] == "Sequence":
        return [one for member in step[members] for one in _flat(member, members)]
    return [step] if step else []


def replacing(old: str, new: str, kind: str = "String") -> Step:
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


def splitting(pattern: str, behavior: str = "Isolated", *, invert: bool = False) -> Step:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": invert}


def metaspace(scheme: str = "always", *, split: bool = True) -> Step:
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}


def unmarking(*, strip: bool) -> list[Step]:
    """The decoders for `▁` and byte tokens."""
    steps = [replacing("▁", " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if strip:
        steps.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return steps


def _bytes(settings: JsonObject, *, splits: bool = True) -> Step:
    space = settings.get("add_prefix_space", bool, False)
    return {"type": "ByteLevel", "add_prefix_space": space, "use_regex": splits}


def _byte_level(normalizers: list[Step], *pre_tokenizers: Step) -> Stages:
    decoder = {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True}
    return Stages(normalizers, [*pre_tokenizers], [decoder])


def _marked(normalizers: list[Step], before: list[Step], scheme: str = "always") -> Stages:
    return Stages(normalizers, [*before, metaspace(scheme)], [metaspace(scheme)])


def _scheme(settings: JsonObject, otherwise: str = "never") -> str:
    return "always" if settings.get("add_prefix_space", bool, True) else otherwise


# Each of these takes the config, and the vocabulary's own normalization rules: one step or none.


def bert(settings: JsonObject, _: list[Step]) -> Stages:
    normalizer = {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": settings.get("tokenize_chinese_chars", bool, True),
        "strip_accents": settings.get("strip_accents", bool, None),
        "lowercase": settings.get("do_lower_case", bool, True),
    }
    decoder = {"type": "WordPiece", "prefix": "##", "cleanup": True}
    return Stages([normalizer], [{"type": "BertPreTokenizer"}], [decoder])


def gpt2(settings: JsonObject, _: list[Step]) -> Stages:
    return _byte_level([], _bytes(settings))


def neox(settings: JsonObject, _: list[Step]) -> Stages:
    return _byte_level([_NFC], _bytes(settings))


def cohere(settings: JsonObject, _: list[Step]) -> Stages:
    return _byte_level([_NFC], {"type": "Digits", "individual_digits": True}, _bytes(settings))


def qwen2(settings: JsonObject, _: list[Step]) -> Stages:
    words = splitting(_QWEN % (r"\p{L}", r"\p{L}"))
    return _byte_level([_NFC], words, _bytes(settings, splits=False))


def qwen3_5(settings: JsonObject, _: list[Step]) -> Stages:
    words = splitting(_QWEN % (r"[\p{L}\p{M}]", r"\p{L}\p{M}"))
    return _byte_level([_NFC], words, _bytes(settings, splits=False))


def clip(_: JsonObject, __: list[Step]) -> Stages:
    normalizers = [_NFC, replacing(r"\s+", " ", "Regex"), _LOWERCASE]
    words = splitting(_CLIP, "Removed", invert=True)
    stages = _byte_level(normalizers, words, _bytes(JsonObject({}, "")))
    return stages._replace(decoders=[*stages.decoders, replacing("</w>", " ")])


def llama(settings: JsonObject, _: list[Step]) -> Stages:
    scheme = "always" if settings.get("legacy", bool, False) else "first"
    space = settings.get("add_prefix_space", bool, True)
    marker = metaspace(scheme if space else "never", split=False)
    return Stages([], [marker], unmarking(strip=space))


def gemma(_: JsonObject, __: list[Step]) -> Stages:
    return Stages([replacing(" ", "▁")], [], unmarking(strip=False))


def t5(_: JsonObject, rules: list[Step]) -> Stages:
    return _marked(rules, [_WORDS])


def xlm_r(settings: JsonObject, rules: list[Step]) -> Stages:
    return _marked(rules, [_WORDS], _scheme(settings))


def albert(settings: JsonObject, rules: list[Step]) -> Stages:
    steps = [replacing("``", '"'), replacing("''", '"')]
    if not settings.get("keep_accents", bool, False):
        steps += [{"type": "NFKD"}, {"type": "StripAccents"}]
    if settings.get("do_lower_case", bool, True):
        steps.append(_LOWERCASE)
    return xlm_r(settings, steps + rules)


def mbart(_: JsonObject, rules: list[Step]) -> Stages:
    return _marked([*rules, _STRIP_END, replacing(" {2,}", "▁", "Regex")], [_WORDS])


def mbart50(_: JsonObject, rules: list[Step]) -> Stages:
    return _marked([*rules, _STRIP_END, replacing(" {2,}", " ", "Regex")], [])


def nllb(_: JsonObject, rules: list[Step]) -> Stages:
    return _marked([*rules, replacing(" {2,}", " ", "Regex")] if rules else [], [])


def deberta_v2(settings: JsonObject, rules: list[Step]) -> Stages:
    steps = [replacing(r"\s{2,}|[\n\r\t]", " ", "Regex"), _NFC, _STRIP_END]
    steps = mbart50(settings, rules).normalizers if rules else steps
    if settings.get("do_lower_case", bool, False):
        steps = [_LOWERCASE, *steps]
    before = []
    if settings.get("split_by_punct", bool, False):
        before.append({"type": "Punctuation", "behavior": "Isolated"})
    return _marked(steps, before, _scheme(settings, "first"))
