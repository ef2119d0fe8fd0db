"""Each vocabulary, loaded into each engine that can take it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from splitbench.commands.speed.engines import OURS, RIVALS, Engine, OurEngine, Recipe, open_engine
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.convert import Content, NotConvertibleError, as_ranks
from splitbench.sources.files import write_whole
from splitbench.tokenizer import Prepared
from splitbench.version import __version__

NO_FILE = "the tokenizer is not at hand as one file"
_FORMAT_OF = {"tokenizers": "tokenizer.json", "sentencepiece": "sentencepiece"}


class TimedTokenizer(NamedTuple):
    """A tokenizer to time, and the file from which other engines and processes can load it."""

    tokenizer: Prepared
    file: Content | None = None


@dataclass(frozen=True)
class LoadedEngine:
    """One subject in one engine. Without `engine`, `absence` says why it could not be loaded."""

    tokenizer_name: str
    engine_name: str
    version: str
    vocab_size: int | None = None
    engine: Engine | None = None
    recipe: Recipe | None = None
    absence: str = ""

    @property
    def loaded(self) -> Engine:
        assert self.engine is not None
        return self.engine

    def lacks(self, scenario: str) -> str:
        """Why it can't run `scenario`, or "" if it can."""
        if self.engine is None:
            return self.absence
        if scenario in self.engine.scenarios:
            return NO_FILE if scenario == "cold-start" and self.recipe is None else ""
        if type(self.engine) is Engine:
            return "this tokenizer only encodes and decodes whole texts"
        return "it has no such stream"


def choose_engines(names: Sequence[str]) -> dict[str, str]:
    """The version of each engine to race, ours first. `all` stands for those installed."""
    chosen = {OURS: __version__}
    for name in map(str.lower, names):
        if name not in (OURS, "all", *RIVALS):
            raise SplitbenchError(
                f"Unknown engine {name!r}. Choose from {', '.join((OURS, *RIVALS))}, or all."
            )
        for rival in (rival for rival in RIVALS if name in (rival, "all")):
            try:
                chosen[rival] = str(import_module(rival).__version__)
            except ImportError as error:
                if name != "all":
                    raise SplitbenchError(
                        f"The engine {rival} can't be imported ({error}). "
                        f"Install it with `pip install {rival}`."
                    ) from error
    return chosen


def load_engines(
    subject: TimedTokenizer, engines: dict[str, str], scratch: Path, *, cold_starts: bool
) -> list[LoadedEngine]:
    """`subject` in each of `engines`, ours first. Rivals can't load a teaching tokenizer."""
    tokenizer, file = subject
    blank = LoadedEngine(tokenizer.name, OURS, engines[OURS], tokenizer.vocab_size)
    if not isinstance(tokenizer.tokenizer, PretrainedTokenizer):
        return [replace(blank, engine=Engine(tokenizer))]
    ours = replace(blank, engine=OurEngine(tokenizer.tokenizer))
    if cold_starts and file is not None:
        ours = replace(ours, recipe=recipe_for(OURS, file, scratch))
    rivals = (replace(blank, engine_name=e, version=v) for e, v in engines.items() if e != OURS)
    return [ours, *(_load_rival(rival, file, scratch) for rival in rivals)]


def recipe_for(engine: str, file: Content, scratch: Path) -> Recipe:
    """Write `file` into `scratch`, in the form that `engine` loads."""
    if engine == "tiktoken":
        file = as_ranks(file)
    elif file.format != (needed := _FORMAT_OF.get(engine, file.format)):
        raise NotConvertibleError(f"it reads only {needed} files")
    write_whole(path := scratch / engine, file.data)
    return Recipe(engine, str(path), file.pattern)


def _load_rival(contender: LoadedEngine, file: Content | None, scratch: Path) -> LoadedEngine:
    if file is None:
        return replace(contender, absence=NO_FILE)
    try:
        recipe = recipe_for(contender.engine_name, file, scratch)
    except NotConvertibleError as reason:
        return replace(contender, absence=str(reason))
    try:
        return replace(contender, engine=open_engine(recipe), recipe=recipe)
    except BaseException as error:
        return replace(contender, absence=f"it can't load this file: {describe_failure(error)}")


def describe_failure(error: BaseException) -> str:
    """What an engine raised, in one line. An interruption is no failure, and is raised again."""
    # A panic in a Rust library derives from BaseException, and its class can't be imported.
    if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
        raise error
    return " ".join(str(error).split())[:300] or type(error).__name__
