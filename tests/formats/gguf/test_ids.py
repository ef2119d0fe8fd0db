"""Ids against llama.cpp: its expected ids, and its program. Texts are joined, as a start is dear.

The program is an older build than the source that we follow. `test_where_the_program_is_older`
has each change that shows.
"""

from functools import cache

import pytest
import regex

import splitbench as sb
from splitbench.formats.gguf.splits import SPLITTINGS
from tests.engine.alphabet import BYTE_TOKENS, spell
from tests.engine.inputs import (
    cases,
    every_cut,
    generated,
    short_cases,
    stream_ids,
    stream_text,
    udhr_in_every_script,
    valid,
)
from tests.formats.gguf.written import pair_vocabulary, reference_ids, write
from tests.formats.samples import BYTE, CONTROL, NORMAL, UNKNOWN, UNUSED, USER_DEFINED
from tools import assets

WITH_EXPECTED = (
    "bert-bge command-r deepseek-coder deepseek-llm falcon gemma-4 gpt-2 llama-bpe llama-spm mpt "
    "phi-3 qwen2 qwen35 refact starcoder"
)
OTHERS = "aquila baichuan gpt-neox nomic-bert-moe"
SEPARATOR = "\n__ggml_vocab_test__\n"

NEWER = (
    "cohere2moe domyn-edge domyn-small flint glm5 granite-embed-multi-311m granite-embed-multi-97m "
    "hy_v4 inkling2 k2-horizon laguna mellum2 minicpm5 mmbert nemotron-3.5-embed soprano spark2_5 "
    "talkie tekken-num3 ufakzeka whitespace zonos3"
)
# The names whose splitting has changed since the program's build, and the text that shows it.
CHANGED = {
    "gpt-4o llama4 kanana2 minimax-m2 tekken": r"\p{M}",
    "deepseek-v3 hunyuan-dense joyai-llm afmoe": "~",
    "glm4": "Hello| the",
}
AWKWARD = [
    *"~`$|^աԱㄅㄱกក。、，！“।،\u200c٣豈\u1680",
    *("1234567", " " * 9, " " * 40, "+=", "IMGIMGABZ", "<sentinel:12>", "camelCase", "ABC", "/\n"),
]


def without(pattern, text):
    return regex.sub(pattern, "", text)


@pytest.mark.slow
@pytest.mark.parametrize("name", f"{WITH_EXPECTED} {OTHERS}".split())
def test_a_real_vocabulary(name):
    path = assets.llama_cpp_models() / f"ggml-vocab-{name}.gguf"
    tok = sb.load(path)
    if name in WITH_EXPECTED.split():
        texts = path.with_suffix(".gguf.inp").read_bytes().decode().removesuffix(SEPARATOR)
        lines = path.with_suffix(".gguf.out").read_text().splitlines()
        ours = tok.encode_ids_batch(texts.split(SEPARATOR), match_special=False)
        assert ours == [[*map(int, line.split())] for line in lines]

    def check(text, special):
        as_now = without(r"\p{M}", text) if name == "bert-bge" else text
        ids = tok.encode_ids(text, add_special_tokens=special, match_special=special)
        assert ids == reference_ids(path, as_now, special=special)

    added = [token.content for token in tok.pipeline.added]
    mixed = generated(600, added[:30] + added[-10:])
    # For these the program's regular expressions recurse, and a longer run overflows its stack.
    longest = 3000 if name.startswith("deepseek") else None
    inputs = [valid(text[:longest]) for text in cases().values()]
    check("\n".join([*inputs, *udhr_in_every_script(), *mixed]), False)
    check("".join([*mixed, *map(valid, short_cases())]), True)
    assert bool(tok.warnings) == (name in ("aquila", "gpt-neox"))

    for text in mixed[:40]:
        ids = tok.encode_ids(text)
        assert [span.id for span in sb.token_spans(tok, text)] == ids
        assert all(stream_ids(tok, chunks) == ids for chunks in every_cut(text))
        assert stream_text(tok, ids) == tok.decode_ids(ids)
    text = "größer, 山川 ü 12" if name != "bert-bge" else "two unwordlike words"
    assert tok.decode_ids(tok.encode_ids(text)) == text


@cache
def probe():
    starts = "\n".join(text[:60] for text in udhr_in_every_script())
    text = "".join(generated(700, AWKWARD)) + starts
    return text, pair_vocabulary(text, ["Ġthe", "Hello", "\n\n\n"])


@pytest.mark.slow
@pytest.mark.parametrize("splitting", dict.fromkeys(SPLITTINGS.values()), ids=lambda _: "")
def test_every_pre(splitting, tmp_path):
    text, vocabulary = probe()
    small = pair_vocabulary(text[:1500], ["Ġthe", "Hello"])
    names = [name for name, one in SPLITTINGS.items() if one == splitting and name != "pixtral"]
    for name in names:
        # Names that share a row need only show that they belong to it.
        shown, keys = (text, vocabulary) if name == names[0] else (text[:1500], small)
        path = write(tmp_path / "m.gguf", keys | {"pre": name})
        tok = sb.load(path)
        for changed, pattern in CHANGED.items():
            shown = without(pattern, shown) if name in changed.split() else shown
        ours = tok.encode_ids(shown, add_special_tokens=True)
        expected = None if name in NEWER.split() else ours
        assert reference_ids(path, shown, special=True) == expected, name
        if name == names[0]:
            assert stream_ids(tok, shown[:1500]) == tok.encode_ids(shown[:1500])


@pytest.mark.parametrize(
    ("pre", "text", "pieces"),
    [
        ("k2-horizon", "a\u200cb\u0301 1234", "a\u200cb\u0301| |123|4"),
        ("minicpm5", "a  1234's", "a|  |123|4|'s"),
        ("ufakzeka", "Ali'den 12", "Ali|'den| |1|2"),
        ("laguna", "a.\n\nb \nc", "a|.|\n\n|b| |\n|c"),
        ("tekken-num3", "aB 12345", "a|B| |12|345"),
        ("flint", "aB's 山1234?\n", "aB's| |山|123|4|?\n"),
        ("spark2_5", "a 12!\n\n", "a| |1|2|!|\n|\n"),
        ("zonos3", "a b, c?! 1234", "a b, c|?!| |123|4"),
        ("nemotron-3.5-embed", "[\u200cx <\u200cy", "[x| <|y"),
        ("mmbert", "a b\n\n c\nd", "▁a|▁b|\n\n|▁c|\n|▁d"),
        ("soprano", "A_b \n İ12?!", "a_b| |i|\u0307|1|2|?!"),
        ("whitespace", " A b\n", "A|b"),
    ],
)
def test_a_pre_that_the_program_lacks(pre, text, pieces, tmp_path):
    keys = pair_vocabulary(text) | {"pre": pre, "model": pre if pre == "whitespace" else "gpt2"}
    tok = sb.load(write(tmp_path / "m.gguf", keys))
    stages = [*tok.pipeline.normalizers, *tok.pipeline.pre_tokenizers]
    cut = [text]
    for stage in stages:
        cut = cut if stage.name == "ByteLevel" else stage.run(cut)
    assert cut == pieces.split("|")
    assert stream_ids(tok, text) == tok.encode_ids(text)


@pytest.mark.parametrize(
    ("pre", "text", "is_whole"),
    [
        ("gpt-4o", "aि", True),
        ("deepseek-v3", "~!", True),
        ("glm4", "Hello", True),
        ("pixtral", "12", False),
        ("gpt-2", "a\ua7cd", True),  # a letter of Unicode 16, which the newer source lacks too
    ],
)
def test_where_the_program_is_older(pre, text, is_whole, tmp_path):
    whole = spell(text.encode())
    chain = [(whole[:at], whole[at]) for at in range(1, len(whole))]
    keys = pair_vocabulary("ab", [left + right for left, right in chain]) | {"pre": pre}
    keys["merges"] += [] if pre == "glm4" else [" ".join(pair) for pair in chain]
    path = write(tmp_path / "m.gguf", keys)
    assert (sb.load(path).encode(text) == [whole]) is is_whole
    assert (len(reference_ids(path, text)) == 1) is not is_whole


def test_a_run_of_letters_that_crashes_the_program():
    path = assets.llama_cpp_models() / "ggml-vocab-deepseek-coder.gguf"
    tok, text = sb.load(path), cases()["long-letters"]
    assert tok.decode_ids(tok.encode_ids(text)) == text


def test_bert_drops_a_combining_mark_that_the_program_keeps():
    path = assets.llama_cpp_models() / "ggml-vocab-bert-bge.gguf"
    ours = sb.load(path).encode_ids("cafe\u0301")
    assert ours == reference_ids(path, "café") != reference_ids(path, "cafe\u0301")


def test_unigram_keeps_a_character_that_shares_a_byte_with_a_user_defined_token(tmp_path):
    keys = {"model": "t5", "tokens": ["a", "b", "?", "ß", "é"], "token_type": [1, 1, 2, 1, 4]}
    path = write(tmp_path / "m.gguf", keys)
    assert (sb.load(path).encode_ids("ß"), reference_ids(path, "ß")) == ([3], [2])


OVERLAPPING = {
    **dict.fromkeys(["ab", "bab", "baba", "  ", " " * 7, "éa", "<|start|>b"], USER_DEFINED),
    **dict.fromkeys(["<|start|>", "[MASK]", "[ab]cabac"], CONTROL),
    **dict.fromkeys(["<|endoftext|>", "<fim-prefix>"], NORMAL),
    **{"<unk>": UNKNOWN, "<x>": UNUSED},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"general.name": "Phi-3 mini", "add_bos_token": True, "add_eos_token": True},
        {"general.name": "modern-bert", "fim_pre_token_id": 0, "add_bos_token": True},
        {"model": "llama", "add_space_prefix": False, "add_bos_token": False},
        {"model": "llama", "add_eos_token": True},
        {"model": "gemma4", "add_bos_token": False},
        {"model": "t5", "add_space_prefix": True, "add_bos_token": True},
        {"model": "t5", "remove_extra_whitespaces": True, "add_bos_token": True},
        {"model": "t5", "add_eos_token": False},
    ],
    ids=str,
)
def test_settings_and_added_tokens_that_overlap(keys, tmp_path):
    """The program adds an EOS only to a model that also takes a BOS, unlike its library."""
    texts = generated(400, [*OVERLAPPING, "<s>", "</s>", *"ab" * 9, "\xa0"], longest=8)
    text = "".join(texts).replace("\0", "")
    vocabulary = pair_vocabulary(text)
    types = dict(zip(vocabulary["tokens"], vocabulary["token_type"], strict=True)) | OVERLAPPING
    types |= dict.fromkeys(BYTE_TOKENS, BYTE)
    if keys.get("model") == "t5":
        del types["éa"]
    scores = [-1 - at * 37 % 101 / 8 for at in range(len(types))]
    vocabulary |= {"tokens": [*types], "token_type": [*types.values()], "scores": scores}
    path = write(tmp_path / "m.gguf", vocabulary | {"unknown_token_id": 2} | keys)
    tok = sb.load(path)
    for special in (False, True):
        options = {"add_special_tokens": special, "match_special": special}
        ids = tok.encode_ids(text, **options)
        assert ids == reference_ids(path, text, special=special)
        assert stream_ids(tok, text, **options) == ids
