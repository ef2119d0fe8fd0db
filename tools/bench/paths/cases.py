"""What is timed. Each command has a base case, and the others differ from it in one thing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

WAYS = ("terminal", "library", "page")
SMALL_MB = 0.005
LARGE_MB = 4.0
# A "script" that is the same command on a tenth of the input.
TENTH = "a_tenth"
MEMORY_TARGET = 1.2
_COUNT_TEXTS_MB = 131.2
_FILES_MB = 5  # 10,000 of them


class Case(NamedTuple):
    """`options` are the library's keywords. One in a `group` runs only if that is asked for."""

    command: str
    source: str = ""
    mb: float = 0
    tokenizers: str = "smollm3"
    scripts: Sequence[str] = ()
    options: Mapping[str, Any] = {}
    ways: Sequence[str] = WAYS
    group: str = ""
    target: float | None = None
    first_use: bool = False
    shows_quality: bool = False

    def scaled(self, scale: float) -> "Case":
        """A small input stays as it is. A target holds only at full size."""
        if scale == 1 or self.mb <= SMALL_MB:
            return self
        return self._replace(mb=max(self.mb * scale, 2 * SMALL_MB), target=None)

    @property
    def name(self) -> str:
        size = "large" if self.mb > SMALL_MB else "small"
        options = (f"{key}={value}" for key, value in self.options.items())
        words = [self.group, self.command, self.source, size if self.source else ""]
        words += [self.tokenizers, *options, "first-use" if self.first_use else ""]
        return " ".join(filter(None, words))


# Byte-level BPE is the base case's. Each has the script that suits it.
_KINDS = {
    "gemma3": ["tokenizers"],  # BPE with no splitter
    "bert": ["tokenizers"],  # WordPiece
    "xlm-r": ["tokenizers"],  # Unigram
    "o200k-ranks": ["tiktoken_loop"],
    "t5-model": ["sentencepiece"],
    "qwen2-gguf": [],
    "naive-bpe": [],
}
_SHAPES = ("files", "text.txt", "short-rows.jsonl", "long-rows.jsonl")
_CHATS = ("chats.jsonl", "long-chat.jsonl", "completions.jsonl", "preferences.jsonl")
_FORMATS = ("json", "jsonl.gz", "csv", "parquet", "arrow", "xlsx")
_CHUNKERS = ("chonkie_tokie", "chonkie", "semchunk", "semantic_text_splitter")
_PYTHON = {"engine": "python"}


def _both_sizes(*cases: Case) -> Iterator[Case]:
    for case in cases:
        yield case._replace(mb=SMALL_MB)
        yield case


def _count() -> Iterator[Case]:
    base = Case("count", "rows.jsonl", LARGE_MB, scripts=["tokenizers"])
    yield from _both_sizes(
        base,
        *(base._replace(source=shape) for shape in _SHAPES[1:]),
        base._replace(source="files", mb=_FILES_MB),
        *(base._replace(source=shape, mb=2, scripts=["transformers"]) for shape in _CHATS),
        *(base._replace(source=f"rows.{form}") for form in _FORMATS),
        *(base._replace(tokenizers=kind, scripts=scripts) for kind, scripts in _KINDS.items()),
        base._replace(first_use=True, ways=["terminal"]),
    )
    yield base._replace(options=_PYTHON, ways=WAYS[:2])


def _fit() -> Iterator[Case]:
    base = Case("fit", "rows.jsonl", 2, scripts=["semchunk"], options={"max_length": 256})
    drop = {"max_length": 900, "over": "drop"}
    yield from _both_sizes(
        base, base._replace(source="chats.jsonl", scripts=["transformers_filter"], options=drop)
    )
    yield from (base._replace(source=shape) for shape in (*_SHAPES[:3], "rows.parquet"))
    yield from (base._replace(tokenizers=kind) for kind in ("gemma3", "bert", "xlm-r"))
    yield base._replace(source="chats.jsonl", scripts=[], options=drop | {"over": "truncate"})


def _others() -> Iterator[Case]:
    compare = Case("compare", "text.txt", 1, scripts=["tokenizers_offsets"])
    yield from _both_sizes(compare, compare._replace(source="long-chat.jsonl", scripts=[]))
    yield from (compare._replace(tokenizers=kind) for kind in ("gemma3", "bert", "xlm-r"))
    yield Case("compare", "text.txt", 0.1, "naive-bpe")
    by_language = {"language_column": "language"}
    survey = Case("survey", "languages.jsonl", 3, scripts=["tokenizers"], options=by_language)
    yield from _both_sizes(survey)
    yield from (survey._replace(tokenizers=kind) for kind in ("gemma3", "bert", "xlm-r"))
    yield Case("survey", "english", 1.5, scripts=["tokenizers"])
    yield from _both_sizes(Case("speed", "text.txt", 1, "gpt2", options={"filter": "decode"}))
    for kind in ("smollm3", "bert", "xlm-r"):
        yield Case("explain", "text.txt", 0.001, kind, ["tokenizers_offsets"])
    for kind in ("bert", "gemma3"):
        yield Case("vocab", tokenizers=kind)
        yield Case("vocab", tokenizers=kind, scripts=["vocab_search"], options={"search": "token"})
        yield Case("audit", tokenizers=kind)
    yield Case("audit", "rows.jsonl", LARGE_MB, "gpt2", ["unused_tokens"])
    yield Case("diff", tokenizers="smollm3 olmo2")
    yield Case("diff", tokenizers="bert bert")
    yield Case("diff", "rows.jsonl", 2, "gpt2 gpt2", ["differing_ids"])
    train = Case("train", "rows.jsonl", LARGE_MB, "", ["bpe_trainer"])
    yield train._replace(mb=SMALL_MB, options={"vocab_size": 300, "held_out": 0})
    yield train._replace(options={"vocab_size": 8000, "held_out": 0})
    yield from _both_sizes(Case("report", "result.json", 20, ""))
    yield Case("list", tokenizers="")


def _targets() -> Iterator[Case]:
    base = Case("count", ways=["terminal"], group="targets")
    chats = base._replace(source="chats.jsonl", mb=44, scripts=["datasets_map"])
    yield chats._replace(options=_PYTHON, target=2)
    yield chats._replace(target=3)
    yield base._replace(source="files", mb=_FILES_MB, scripts=["tokenizers_loop"], target=1)
    text = base._replace(source="count-texts.jsonl", mb=_COUNT_TEXTS_MB, tokenizers="llama3")
    yield text._replace(scripts=["gigatoken"], target=1)
    yield text._replace(scripts=["tiktoken_loop"], target=1.5)
    yield text._replace(scripts=["datasets_map"], options=_PYTHON, target=2)
    yield text._replace(scripts=[TENTH], mb=10 * _COUNT_TEXTS_MB, target=MEMORY_TARGET)
    yield base._replace(
        source="text.txt", mb=SMALL_MB, tokenizers="gpt-5", scripts=["ttok"], target=1
    )


def _longer() -> Iterator[Case]:
    one_core = {"max_length": 256, "workers": 1} | _PYTHON
    for kind in ("bert", "xlm-r", "smollm3"):
        chunks = Case("fit", "languages.jsonl", 20, kind, _CHUNKERS, one_core, WAYS[:2], "chunkers")
        yield chunks._replace(shows_quality=True)
    growth = Case("count", "rows.jsonl", 50, scripts=[TENTH], ways=["terminal"], group="growth")
    for shape in ("rows.jsonl", "text.txt"):
        yield growth._replace(source=shape, options=_PYTHON)
        yield growth._replace(source=shape, command="fit", options=one_core)
    yield growth._replace(source="long-chat.jsonl", mb=20)
    options = {"vocab_size": 32_000, "held_out": 0}
    train = Case("train", "rows.jsonl", 30, "", ["bpe_trainer", TENTH], options, WAYS[:1], "growth")
    yield train._replace(shows_quality=True)


CASES = (*_count(), *_fit(), *_others(), *_targets(), *_longer())


def select(phrases: Sequence[str]) -> list[Case]:
    """Those whose name and scripts have every word of one of the phrases; with none, the usual."""

    def fits(case: Case, words: list[str]) -> bool:
        known = " ".join([case.name, *case.scripts])
        return (not case.group or case.group in words) and all(word in known for word in words)

    return [case for case in CASES if any(fits(case, one.split()) for one in phrases or [""])]
