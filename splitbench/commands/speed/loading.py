"""Each vocabulary, loaded into each engine that can take it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from splitbench.commands.speed.engines import OURS, RIVALS, OurEngine
from splitbench.commands.speed.hosts import Host, ProcessLostError, describe_failure
from splitbench.commands.speed.interface import Engine, Recipe
from splitbench.commands.speed.scenarios import Case
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.convert import Content, NotConvertibleError, as_ranks
from splitbench.sources.files import write_whole
from splitbench.tokenizer import Prepared
from splitbench.version import __version__

NO_FILE = "the tokenizer is not at hand as one file"


class TimedTokenizer(NamedTuple):
    """A tokenizer to time, and the file from which other engines and processes can load it."""

    tokenizer: Prepared
    file: Content | None = None


@dataclass(frozen=True)
class LoadedEngine:
    """One subject in one engine. Without `host`, `absence` says why it could not be loaded."""

    tokenizer_name: str
    engine_name: str
    version: str
    vocab_size: int | None = None
    host: Host | None = None
    kind: type[Engine] = Engine
    recipe: Recipe | None = None
    absence: str = ""
    has_failed: bool = False
    """Whether its absence is a fault, and not a file that it does not take."""

    @property
    def loaded(self) -> Host:
        assert self.host is not None
        return self.host

    def lacks(self, case: Case) -> str:
        """Why it can't run `case`, or "" if it can."""
        if self.host is None:
            return self.absence
        if case.scenario not in self.kind.scenarios:
            whole_texts = "this tokenizer only encodes and decodes whole texts"
            return whole_texts if self.kind is Engine else "it has no such stream"
        if case.scenario == "encode" and case.text_bytes >= self.kind.threads_from_bytes:
            return "on this system it can't be held to one thread for a long text"
        return NO_FILE if case.scenario == "cold-start" and self.recipe is None else ""


def choose_engines(names: Sequence[str]) -> dict[str, str]:
    """The version of each engine to race, ours first. `all` stands for those installed."""
    chosen = {OURS: __version__}
    for name in map(str.lower, names):
        if name not in (OURS, "all", *RIVALS):
            raise SplitbenchError(
                f"Unknown engine {name!r}. Choose from {', '.join((OURS, *RIVALS))}, or all."
            )
        for rival in (rival for rival in RIVALS if name in (rival, "all")):
            if version := _installed_version(rival):
                chosen[rival] = version
            elif name != "all":
                raise SplitbenchError(
                    f"The engine {rival} is not installed. Install it with `pip install {rival}`."
                )
    return chosen


def _installed_version(rival: str) -> str | None:
    """Found without an import, which might never end, or end the process."""
    from importlib import metadata

    with suppress(ImportError):  # of the package around the module
        if find_spec(RIVALS[rival].module):
            return next((one.version for one in metadata.distributions(name=rival)), "unknown")
    return None


def load_engines(
    subject: TimedTokenizer,
    versions: Mapping[str, str],
    hosts: Mapping[str, Host],
    scratch: Path,
    *,
    cold_starts: bool,
) -> list[LoadedEngine]:
    """`subject` in our engine, and then in each rival's host. No rival takes a teaching one."""
    tokenizer, file = subject
    blank = LoadedEngine(tokenizer.name, OURS, versions[OURS], tokenizer.vocab_size)
    if not isinstance(tokenizer.tokenizer, PretrainedTokenizer):
        return [replace(blank, host=Host(Engine(tokenizer)))]
    ours = replace(blank, host=Host(OurEngine(tokenizer.tokenizer)), kind=OurEngine)
    if cold_starts and file is not None:
        ours = replace(ours, recipe=recipe_for(OURS, file, scratch))
    rivals = (replace(blank, engine_name=name, version=versions[name]) for name in hosts)
    return [ours, *(_load_rival(one, hosts[one.engine_name], file, scratch) for one in rivals)]


def recipe_for(engine: str, file: Content, scratch: Path) -> Recipe:
    """Write `file` into `scratch`, in a form that `engine` loads."""
    formats = RIVALS[engine].formats if engine in RIVALS else ()
    # A rank file too is written again, for its pattern to be spelled out.
    if "tiktoken" in formats and (file.format == "tiktoken" or file.format not in formats):
        file = as_ranks(file)
    elif formats and file.format not in formats:
        raise NotConvertibleError(f"it reads only {formats[0]} files")
    write_whole(path := scratch / engine, file.data)
    return Recipe(engine, str(path), file.pattern, file.format)


def _load_rival(
    contender: LoadedEngine, host: Host, file: Content | None, scratch: Path
) -> LoadedEngine:
    if file is None:
        return replace(contender, absence=NO_FILE)
    try:
        recipe = recipe_for(contender.engine_name, file, scratch)
    except NotConvertibleError as reason:
        return replace(contender, absence=str(reason))
    try:
        host.load(recipe)
        return replace(contender, host=host, kind=host.run(type), recipe=recipe)
    except ProcessLostError as error:
        return replace(contender, absence=describe_failure(error), has_failed=True)
    except BaseException as error:
        reason_given = describe_failure(error).replace(recipe.path, "the file")
        return replace(contender, absence=f"it can't load this file: {reason_given}")
