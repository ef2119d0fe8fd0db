"""A command's flags as argparse's parser."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from splitbench.cli import output
from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import Flag

STDOUT = Path("-")


class _Once(argparse.Action):
    """An option with one value. argparse would keep the last of several, and say nothing.

    A script may well override a setting, but a file that goes unread or unwritten is refused.
    """

    given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        args: argparse.Namespace,
        value: Any,
        flag: str | None = None,
    ) -> None:
        if self.given and value != getattr(args, self.dest):
            if self.dest in (
                "output",
                *getattr(args, "inputs", ()),
                *getattr(args, "data_files", ()),
            ):
                raise argparse.ArgumentError(self, "given twice, for different files; give it once")
            output.note(f"{flag} is given twice, and only the last counts.")
        self.given = True
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise SplitbenchError(f"{message}. See `{self.prog} --help`.")


def new_parser(prog: str, description: str | None) -> argparse.ArgumentParser:
    # An abbreviation that works today would break when a later release adds a flag.
    return _Parser(
        prog=prog,
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def add_flags(parser: argparse.ArgumentParser, flags: Iterable[Flag]) -> None:
    """The parsed arguments also get `inputs`: what is read, by the name of its argument.

    Their `data_files` are the names of the arguments that say where data is written.
    """
    groups: dict[str, argparse._ActionsContainer] = {"": parser}
    exclusive: dict[str, argparse._ActionsContainer] = {}
    inputs, files = {}, []
    for flag in flags:
        title, _, description = flag.group.partition("\n")
        if title not in groups:
            groups[title] = parser.add_argument_group(title, description or None)
        if flag.exclusive and flag.exclusive not in exclusive:
            exclusive[flag.exclusive] = groups[title].add_mutually_exclusive_group()
        settings = dict(flag.settings)
        if flag.writes:
            settings["type"] = _data_path
        if "type" in settings:
            settings["type"] = _explaining(settings["type"])
        action = exclusive.get(flag.exclusive, groups[title]).add_argument(*flag.names, **settings)
        if flag.reads:
            inputs[action.dest] = flag.reads
        if flag.writes:
            files.append(action.dest)
    parser.set_defaults(inputs=inputs, data_files=files)


def output_path(value: str) -> Path | None:
    """Refuse a hopeless path now, not after the work is done."""
    if value == "-":
        return None
    path = Path(value)
    try:
        if path.is_dir():
            raise ValueError(f"{value} is a folder; name a file in it")
        if not path.parent.is_dir():
            raise ValueError(f"the folder {path.parent} does not exist")
    except OSError as error:
        raise ValueError(f"cannot write {value}: {error.strerror}") from error
    return path


def _data_path(value: str) -> Path:
    return STDOUT if value == "/dev/stdout" else output_path(value) or STDOUT


def _explaining(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """argparse would put "invalid value" in the place of a ValueError's reason."""

    def parse_or_explain(value: str) -> Any:
        try:
            return parse(value)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse_or_explain
