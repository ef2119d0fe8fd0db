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
from typing import Any

from splitbench import commands
from splitbench.cli import destination, output
from splitbench.cli.parser import add_flags, new_parser
from splitbench.cli.progress import ProgressBar
from splitbench.cli.signals import Terminated, unwinding
from splitbench.errors import SplitbenchError, TokenizerWarning, WorkFailedError
from splitbench.jobs.call import Call
from splitbench.jobs.forking import forking
from splitbench.jobs.progress import Steps, complete
from splitbench.jobs.result import Result
from splitbench.sources.files import WriteError
from splitbench.sources.tokenizers.cache import caching
from splitbench.version import __version__

# A shell reports these for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_SIGNALLED = 128  # plus the number of any other signal


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Return 0 if it is done, 2 if input is refused, 1 if work failed."""
    output.prepare_streams()
    try:
        with unwinding(is_last=argv is None):
            return _run(list(sys.argv[1:] if argv is None else argv))
    except SplitbenchError as error:
        output.error(error.message)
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
    if not (command := commands.module_of(argv[0], "command")):
        overview = _overview_parser()
        overview.parse_args(argv[:1])
        overview.error(f"Name a command first: {', '.join(commands.summaries())}")
    parser = new_parser(f"splitbench {argv[0]}", command.__doc__)
    parser.epilog = getattr(command, "EPILOG", None)
    add_flags(parser, [*command.FLAGS, *destination.flags(command)])
    call = destination.settle(parser.parse_args(argv[1:]), command)
    with caching(), forking(), _collecting(call.warnings):
        result = _work(command.run(call), call).with_warnings(call.warnings)
    destination.deliver(result, call)
    return 1 if result.failed and call.measures else 0


def _work(steps: Steps[Result], call: Call) -> Result:
    bar = ProgressBar()
    try:
        with bar:
            return complete(steps, bar.show)
    except KeyboardInterrupt:
        if bar.latest.partial:
            destination.show_instead(bar.latest.partial, call)
        raise


@contextmanager
def _collecting(messages: list[str]) -> Iterator[None]:
    """What loading a tokenizer warns of belongs to the result, once each."""

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not isinstance(message, TokenizerWarning):
            usual(message, category, *place, **more)
        elif message.message not in messages:
            messages.append(message.message)

    with warnings.catch_warnings(action="always", category=TokenizerWarning):
        usual, warnings.showwarning = warnings.showwarning, show
        yield


def _overview_parser() -> argparse.ArgumentParser:
    parser = new_parser("splitbench", __doc__)
    parser.add_argument("--version", action="version", version=f"splitbench {__version__}")
    names = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, summary in commands.summaries().items():
        names.add_parser(name, help=summary)
    return parser


def _drop_unwritable_output() -> None:
    """Python flushes both once more as it exits, and would report the same failure again."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
