"""A user's program, checked by `mypy --strict`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import splitbench as sb

PROGRAM = """
from pathlib import Path
from typing import assert_type

import sentencepiece, tiktoken, tokenizers
import splitbench as sb

def others(
    one: tiktoken.Encoding | tokenizers.Tokenizer | sentencepiece.SentencePieceProcessor,
) -> list[int]:
    sb.token_spans(one, "a"), sb.run_benchmark([one, "gpt2"], "a"), sb.explain(one, "a")
    return sb.load(one).encode_ids("Hello")

def ids(spec: str | Path) -> list[int]:
    return sb.load(spec, pattern="o200k").encode_ids("Hello", add_special_tokens=True)

gpt2, bpe = sb.load("gpt2"), sb.load("naive-bpe")
encoder = gpt2.stream_encoder()
assert_type(gpt2.decode_ids(encoder.feed("Hello") + encoder.finish()), str)
assert_type(gpt2.vocab_size, int)
bpe.train(sb.DEFAULT_CORPUS)
print(sb.render_comparison([gpt2, bpe, sb.load("char"), sb.WhitespaceTokenizer()], "Hello"))
assert_type(sb.token_spans(gpt2, "Hello"), list[sb.Span])
print(sb.render_summary_table(sb.run_benchmark([gpt2], "Hello")))
sb.run_survey(["gpt2", "char"], {"english": ["Hello"]}, parallel=True).ranking[0].tokenizer
assert_type(sb.count(gpt2, ["Hello"], max_length=8, encoding="utf-8").rows[0].tokens, int)
sb.audit("gpt2", progress=lambda progress: print(progress.fraction)).finding("digits").style

sb.count(gpt2, ["Hello"], max_length="8")  # arg-type
sb.count(gpt2, ["Hello"], max_len=8)  # call-arg
sb.audit()  # call-arg
gpt2.encode_ids(b"Hello")  # arg-type
gpt2.train("Hello")  # attr-defined
sb.load("char").encode_ids("Hello")  # attr-defined
sb.load(2)  # call-overload
sb.lode("gpt2")  # attr-defined
"""


@pytest.mark.slow
def test_right_uses_pass_and_wrong_ones_are_reported(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM + "".join(f"sb.{name}\n" for name in sb.__all__))
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", program],
        cwd=Path(sb.__file__).parent.parent,
        capture_output=True,
        text=True,
    )
    reported = re.findall(r"program\.py:(\d+): error: .*\[(.+)\]$", done.stdout, re.MULTILINE)
    marks = (line.partition("  # ")[2] for line in PROGRAM.split("\n"))
    expected = [(str(number), code) for number, code in enumerate(marks, 1) if code]
    assert reported == expected, done.stdout + done.stderr
