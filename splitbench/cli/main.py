"""Compare, choose and explain tokenizers.

examples:
  splitbench compare -t smollm3,gpt-4 "Hello, wörld"
  splitbench count -t smollm3 data.jsonl --max-length 8k
  splitbench survey -t smollm3,olmo2 --languages hindi,german
  splitbench compare --help
"""

import argparse
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NoReturn

from splitbench.cli import commands, destination, output
from splitbench.cli.signals import Terminated, unwinding
from splitbench.errors import SplitbenchError, TokenizerWarning, WorkFailedError
from splitbench.sources.files import WriteError
from splitbench.sources.tokenizers.cache import caching
from splitbench.version import __version__

# The overview starts with these. Any other command follows them.
_FIRST = ("compare", "count", "survey", "speed", "report", "explain", "vocab", "list")
COMMANDS = [*dict.fromkeys([*_FIRST, *(found.name for found in iter_modules(commands.__path__))])]

# A shell reports these for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_SIGNALLED = 128  # plus the number of any other signal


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
            if self.dest in ("output", *getattr(args, "inputs", ())):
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


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Return 0 if it is done, 2 if input is refused, 1 if work failed."""
    output.prepare_streams()
    try:
        with unwinding():
            return _run(list(sys.argv[1:] if argv is None else argv))
    except SplitbenchError as error:
        output.error(str(error))
        return 1 if isinstance(error, WriteError | WorkFailedError) else 2
    except BrokenPipeError:
        return _PIPE_CLOSED
    except Terminated as stop:
        output.note("Terminated.")
        return _SIGNALLED + stop.number
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return _INTERRUPTED
    except MemoryError:
        output.error("Out of memory. Try a shorter text or fewer tokenizers.")
        return 1
    finally:
        _drop_unwritable_output()


def _run(argv: list[str]) -> int:
    if not argv:
        output.emit(_overview_parser().format_help().encode())
        return 0
    if (name := argv[0]) not in COMMANDS:
        overview = _overview_parser()
        overview.parse_args(argv[:1])
        overview.error(f"Name a command first: {', '.join(COMMANDS)}")
    command = import_module(f"{commands.__name__}.{name}")
    parser = _parser(f"splitbench {name}", command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(argv[1:], argparse.Namespace(warnings=[], closing_notes=[]))
    destination.settle(args)
    with caching(), _collecting(args.warnings):
        result = command.run(args).with_warnings(args.warnings)
    destination.deliver(result, args)
    return 1 if result.failed else 0


@contextmanager
def _collecting(said: list[str]) -> Iterator[None]:
    """What loading a tokenizer warns of belongs to the result, once each."""

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is not TokenizerWarning:
            usual(message, category, *place, **more)
        elif str(message) not in said:
            said.append(str(message))

    with warnings.catch_warnings(action="always", category=TokenizerWarning):
        usual, warnings.showwarning = warnings.showwarning, show
        yield


def _overview_parser() -> argparse.ArgumentParser:
    parser = _parser("splitbench", __doc__)
    parser.add_argument("--version", action="version", version=f"splitbench {__version__}")
    names = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name in COMMANDS:
        names.add_parser(name, help=import_module(f"{commands.__name__}.{name}").SUMMARY)
    return parser


def _parser(prog: str, description: str | None) -> argparse.ArgumentParser:
    # An abbreviation that works today would break when a later release adds a flag.
    return _Parser(
        prog=prog,
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def _drop_unwritable_output() -> None:
    """Python flushes both once more as it exits, and would report the same failure again."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
