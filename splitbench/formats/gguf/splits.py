"""What each `tokenizer.ggml.pre` stands for, since the file holds no split pattern.

The patterns say what llama.cpp does, which is not always what the model's tokenizer.json does: its
letters have no case beyond ASCII, and a range of characters never takes in whitespace.
"""

from typing import NamedTuple

from splitbench.formats.tokenizer_json.stages import GPT2_PATTERN as _GPT2


class Splitting(NamedTuple):
    """Each pattern cuts the pieces that the one before it left, and nothing is dropped."""

    patterns: tuple[str, ...]
    ignore_merges: bool = False
    add_bos: bool = False
    """Unless the file says otherwise."""
    space: str = "Ġ"
    """How the vocabulary spells a space. With any other, it is not byte-level."""


_SHORT = r"(?:'[sStTmMdD]|'[rRvV][eE]|'[lL][lL])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_PUNCTUATION = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s+(?!\S)|\s+"
_BLANKS = rf"\s*[\r\n]+|{_SPACES}"
_MARKED = r"[\p{L}\p{M}]+"
_UPPER = r"[\p{L}\p{M}&&[^a-z]]"
_LOWER = r"[\p{L}\p{M}&&[^A-Z]]"
_ONE = r"\p{N}"
_THREE = r"\p{N}{1,3}"
_THOUSANDS = r"(?:(?<!\p{N})\p{N}{1,3}(?=(?:\p{N}{3})*+(?!\p{N}))|\p{N}{3})"
# Text stays in one piece with the first digits after it.
_UP_TO_THOUSANDS = rf"\P{{N}}++{_THOUSANDS}?|{_THOUSANDS}"
_LINES = r"[^\n]+|\n+"
_HAN_AND_KANA = r"[\u4e00-\u9fa5\u3040-\u30ff]+"
_UP_TO_HANGUL = r"[\u0800-\u9fa5\uac00-\ud7ff&&\S]+"
_HAN = (
    r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\x{20000}-\x{2a6df}\x{2a700}-\x{2ebef}"
    r"\x{2f800}-\x{2fa1f}"
)
_EAST_ASIAN = (
    r"[\u0e40-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u2f00-\u2fdf\u3040-\u30ff\u3400-\u4dbf"
    r"\u4e00-\ufaff\uff65-\uff9f]+"
)
_YOUTU = (
    r"[\uac00-\ud7a3\u3131-\u318e]+|[\uff01\u2026\u201c\u201d\u2018\u2019\u2014\uff1a\uff1b\uff0c"
    rf"\u3001-\u303f\ufe30-\ufe4f]+|[\u3105-\u312f]+|{_HAN_AND_KANA}"
)
_CASED_LETTERS = (
    r"\s?[\p{LC}&&[^\u0560-\u0588\u10c7-\u10ff\u1c80-\u1c8a\u2d00-\u2d2d\ua790-\uab6f"
    r"\x{10570}-\x{105bc}\x{10d50}-\x{10d85}\x{16e40}-\x{1df2a}]]+"
)
_BLOOM = r" ?[^()|\s.,!?\u2026\u3002\uff0c\u3001\u0964\u06d4\u060c]+"
_SIGNS_OR_WORDS = r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+"
_DEEPSEEK = rf"{_SIGNS_OR_WORDS}[\r\n]*|{_BLANKS}"
_HALVING = "|".join(rf"\s{{{2**power}}}(?!\S)" for power in range(9, 1, -1))


def _words(
    words: str = rf"{_SHORT}|{_LEAD}\p{{L}}+",
    digits: str = _ONE,
    punctuation: str = rf"{_PUNCTUATION}[\r\n]*",
    blanks: str = _BLANKS,
) -> str:
    """Qwen2's pattern, of which most are variations."""
    return f"{words}|{digits}|{punctuation}|{blanks}"


def _by_case(digits: str, ending: str = "") -> str:
    words = f"{_LEAD}{_UPPER}*{_LOWER}+{ending}|{_LEAD}{_UPPER}+{_LOWER}*{ending}"
    return _words(words, digits, rf"{_PUNCTUATION}[\r\n/]*")


def _caseless(digits: str, punctuation: str = rf"{_PUNCTUATION}[\r\n/]*") -> str:
    return _words(f"{_LEAD}{_MARKED}{_SHORT}?", digits, punctuation)


_LLAMA3 = _words(digits=_THREE)
_O200K = _by_case(_THREE, f"{_SHORT}?")

_BY_NAMES = {
    "default": Splitting((r"[\p{P}$+<=>^~|]+", _GPT2, r"\p{N}+", "[0-9]{3}")),
    "falcon": Splitting((r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9]{3}")),
    "gpt-2 phi-2 jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code roberta-bpe "
    "gigachat a.x-4.0 mellum modern-bert exaone4 mpt olmo jais trillion granite-docling": Splitting(
        (_GPT2,)
    ),
    "starcoder refact command-r smollm codeshell exaone minerva-7b mellum2": Splitting(
        (_ONE, _GPT2)
    ),
    "chameleon": Splitting(
        (
            "<sentinel:[0-9]+>",
            "IMGIMG[A-I]{1,4}Z",
            r"[\t\n]|    |  ",
            _ONE,
            r"[\p{P}!-/:-@\[-`{-~]",
            _GPT2,
        ),
        add_bos=True,
    ),
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 jina-v5-nano lfm2": Splitting(
        (_LLAMA3,), ignore_merges=True, add_bos=True
    ),
    "dbrx smaug-bpe chatglm-bpe": Splitting((_LLAMA3,)),
    "glm4 glm5": Splitting((_LLAMA3,), ignore_merges=True),
    "jais-2": Splitting(
        (_words(digits=_THREE, blanks=rf"\s*[\r\n]+|{_HALVING}|\s{{1,2}}(?!\S)|\s"),)
    ),
    "k2-horizon": Splitting((_words(rf"{_SHORT}|{_LEAD}[\p{{L}}\p{{M}}\u200c\u200d]+", _THREE),)),
    "minicpm5": Splitting((_THREE, _words(digits=r"\p{N}+")), ignore_merges=True),
    "qwen2 deepseek-r1-qwen kormo f2llmv2 domyn-edge megrez stablelm2 hunyuan solar-open grok-2 "
    "bailingmoe bailingmoe2 llada-moe": Splitting((_words(),)),
    "qwen35": Splitting(
        (_words(f"{_SHORT}|{_LEAD}{_MARKED}", punctuation=r" ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*"),)
    ),
    "seed-coder": Splitting((_words(punctuation=_PUNCTUATION),)),
    "ufakzeka": Splitting((_words(rf"{_LEAD}\p{{L}}+"),)),
    "laguna": Splitting((_LINES, _words())),
    "exaone-moe": Splitting(
        (
            _words(
                rf"{_SHORT}|{_LEAD}\p{{L}}(?:{_MARKED}| \p{{L}})*+",
                punctuation=rf"{_PUNCTUATION}[\r\n/]?",
            ),
        )
    ),
    "kimi-k2": Splitting((_words(rf"[{_HAN}]+|{_LEAD}[\p{{L}}&&[^{_HAN}]]+{_SHORT}?", _THREE),)),
    "gpt-4o llama4 kanana2 talkie minimax-m2": Splitting((_O200K,)),
    "inkling2 granite-embed-multi-97m": Splitting((_O200K,), ignore_merges=True),
    "tekken pixtral nemotron-3.5-embed": Splitting(
        (_by_case(_ONE),), ignore_merges=True, add_bos=True
    ),
    "tekken-num3": Splitting((_by_case(_THOUSANDS),), ignore_merges=True, add_bos=True),
    "tiny_aya cohere2moe": Splitting((_UP_TO_THOUSANDS, _caseless(_THREE))),
    "youtu": Splitting((_YOUTU, _caseless(_ONE)), ignore_merges=True),
    "flint": Splitting(
        (_THREE, _HAN_AND_KANA, rf"{_LEAD}{_MARKED}{_SHORT}?| ?[\p{{P}}\p{{S}}]+[\r\n]*|{_BLANKS}")
    ),
    "deepseek-llm": Splitting(
        (
            r"[\r\n]",
            _CASED_LETTERS,
            r"\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3001\u3002]+",
            r"(?<!\s)\s++\z",
            _UP_TO_HANGUL,
            r"\p{N}+",
        )
    ),
    "deepseek-coder": Splitting((r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _UP_TO_HANGUL, _ONE)),
    "deepseek-v3 hunyuan-dense joyai-llm hy_v4": Splitting((_THREE, _HAN_AND_KANA, _DEEPSEEK)),
    "spark2_5": Splitting((_THREE, _HAN_AND_KANA, rf"{_SIGNS_OR_WORDS}|[\r\n]|{_SPACES}", _ONE)),
    "afmoe": Splitting((_UP_TO_THOUSANDS, _EAST_ASIAN, _DEEPSEEK)),
    "poro-chat bloom gpt3-finnish": Splitting((_BLOOM,)),
    "viking": Splitting((_BLOOM, _ONE)),
    "superbpe": Splitting((r"\p{N}+", "(?=(?:[0-9]{3})++(?![0-9]))")),
    "zonos3": Splitting((r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)",)),
    "gemma4 granite-embed-multi-311m sarvam-moe domyn-small": Splitting((_LINES,), space="▁"),
    "mmbert": Splitting((r"\n+|▁[^\n▁]*",), space="▁"),
    "soprano": Splitting((_ONE, r"\s+|[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+"), space=" "),
    "whitespace": Splitting((r"\S+",), space=" "),
}

SPLITTINGS = {name: one for names, one in _BY_NAMES.items() for name in names.split()}
