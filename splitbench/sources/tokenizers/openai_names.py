"""Which encoding one of OpenAI's models has."""

import re

_GPT3 = ("ada", "babbage", "curie", "davinci")
# As in tiktoken 0.14, less the names that the catalog has.
MODELS = {
    "o200k_base": ("gpt-4.1", "o1", "o3", "o4-mini"),
    "o200k_harmony": (),
    "cl100k_base": (
        *("gpt-3.5", "gpt-3.5-turbo", "gpt-35-turbo", "davinci-002", "babbage-002"),
        *(f"text-embedding-{kind}" for kind in ("3-small", "3-large", "ada-002")),
    ),
    "p50k_base": (
        *("text-davinci-002", "text-davinci-003", "davinci-codex", "cushman-codex"),
        *(f"code-{size}-00{number}" for size in ("davinci", "cushman") for number in "12"),
    ),
    "p50k_edit": ("text-davinci-edit-001", "code-davinci-edit-001"),
    "r50k_base": (
        *_GPT3,
        *(f"text-{use}{size}-001" for use in ("", "similarity-") for size in _GPT3),
        *(f"text-search-{size}-doc-001" for size in _GPT3),
        *(f"code-search-{size}-code-001" for size in _GPT3[:2]),
    ),
}
# Variants and snapshots. tiktoken takes all that begins with gpt-4- or ft:gpt-4 for cl100k, and so
# is wrong about the later models that begin alike. GPT-4's own variants are few, and are listed.
_VARIANTS = {
    "o200k_base": r"(gpt-5(\.\d+)?|gpt-4\.[15]|(chat)?gpt-4o|o1|o3|o4-mini)(-.+)?",
    "o200k_harmony": r"gpt-oss-.+",
    "cl100k_base": r"gpt-3\.?5-turbo(-.+)?|"
    r"gpt-4(-(32k|base|turbo|vision|preview|0314|0613|1106|0125|2024-04-09))*",
}
# Where a dot is not allowed, as in a deployment's name, it is left out or becomes a hyphen.
_RESPELLINGS = (
    (r"[_ :]", "-"),
    (r"^(chatgpt|gpt)-?", r"\1-"),
    (r"gpt-4-o\b", "gpt-4o"),
    (r"^gpt-4-?([15])\b", r"gpt-4.\1"),
    (r"^gpt-3-5\b", "gpt-3.5"),
)
_FINE_TUNED = re.compile(r"(ft:)([^:]+)(.*)")
# Those that OpenAI's rule for messages is for.
_CHAT_MODEL = re.compile(r"(ft:)?(?![^:]*instruct)((chat)?gpt-\d|o\d\b)")


def recognized(typed: str) -> tuple[str, str] | None:
    """The model's name as OpenAI spells it, and its encoding. A fine-tuned one has its base's.

    >>> recognized("GPT-4-1-mini"), recognized("ft:gpt-4-0613:acme::x1"), recognized("gpt-4-2")
    (('gpt-4.1-mini', 'o200k_base'), ('ft:gpt-4-0613:acme::x1', 'cl100k_base'), None)
    """
    tuned = _FINE_TUNED.fullmatch(typed.lower())
    before, model, after = tuned.groups() if tuned else ("", typed.lower(), "")
    for spelling, usual in _RESPELLINGS:
        model = re.sub(spelling, usual, model)
    for encoding, names in MODELS.items():
        if model in names or (encoding in _VARIANTS and re.fullmatch(_VARIANTS[encoding], model)):
            return before + model + after, encoding
    return None


def is_chat_model(name: str) -> bool:
    """Whether OpenAI's API takes messages for the model of this name."""
    return bool(_CHAT_MODEL.match(name))
