"""TRANSITIONAL: the driver of the commands that have not yet moved."""

import argparse
from collections.abc import Callable
from importlib import import_module
from typing import Any

from splitbench.cli import old_destination
from splitbench.cli.parser import new_parser
from splitbench.sources.tokenizers.cache import caching


def run(name: str, argv: list[str], collecting: Callable[[list[str]], Any]) -> int:
    command = import_module(f"splitbench.cli.commands.{name}")
    parser = new_parser(f"splitbench {name}", command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(argv, argparse.Namespace(warnings=[], closing_notes=[]))
    old_destination.settle(args)
    with caching(), collecting(args.warnings):
        result = command.run(args).with_warnings(args.warnings)
    old_destination.deliver(result, args)
    return 1 if result.failed else 0
