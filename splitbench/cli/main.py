"""Compare, choose and explain tokenizers.

examples:
  splitbench compare -t gpt2,naive-bpe "Hello, wörld"
  splitbench survey -t gpt2,xlm-r --languages hindi,german
  splitbench compare --help
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from splitbench.cli import destination, output
from splitbench.errors import SplitbenchError
from splitbench.sources.files import WriteError
from splitbench.version import __version__

# Each is a module of this package with `add_arguments(parser)` and `run(args) -> int`, whose
# docstring is its help. Only the chosen one is imported.
COMMANDS = {
    "compare": "show how tokenizers cut a text, with counts and timings",
    "survey": "rank tokenizers across natural and programming languages",
    "speed": "time tokenizers and engines in several scenarios",
    "report": "turn saved results into one page or a chart",
    "explain": "follow a text through a tokenizer, step by step",
    "vocab": "describe, search and compare vocabularies",
    "list": "list the tokenizers that have a short name",
}

# A shell reports these for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SplitbenchError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Return 0 if it is done, 2 if input is refused, 1 if work failed."""
    output.use_utf8()
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except SplitbenchError as error:
        output.error(str(error))
        return 1 if isinstance(error, WriteError) else 2
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return _INTERRUPTED
    except MemoryError:
        output.error("Out of memory. Try a shorter text or fewer tokenizers.")
        return 1
    finally:
        _drop_unwritable_output()


def _run(argv: list[str]) -> int:
    overview = _overview_parser()
    if not argv:
        output.emit(overview.format_help())
        return 0
    name = overview.parse_args(argv[:1]).command
    if name is None:
        overview.error(f"Name a command first: {', '.join(COMMANDS)}")
    command = import_module(f"splitbench.cli.{name}")
    parser = _parser(f"splitbench {name}", command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(argv[1:])
    destination.settle(args)
    status: int = command.run(args)
    return status


def _overview_parser() -> argparse.ArgumentParser:
    parser = _parser("splitbench", __doc__)
    parser.add_argument("--version", action="version", version=f"splitbench {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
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
    """Python flushes stdout once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
