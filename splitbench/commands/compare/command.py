"""Show how tokenizers cut a text, with token counts, fragmentation, round trip and timings.

The text is TEXT, a file or a pipe; with none of them, a short built-in sample. A long text is
counted whole and drawn a window at a time. With --chat, each model's own prompt is drawn.

examples:
  splitbench compare -t smollm3,naive-bpe "Hello, wörld"
  splitbench compare -t smollm3,gpt-4 -f chapter.txt -o chapter.html
  splitbench compare -t smollm3,olmo2 --chat request.json --generation-prompt
  splitbench compare -t smollm3 --chat train.jsonl --row 12
  cat notes.txt | splitbench compare --train corpus.txt --num-merges 500 --format json
"""

import argparse
from pathlib import Path

from splitbench.chat.messages import Chat
from splitbench.cli import chat_options, options, output
from splitbench.cli import old_destination as destination
from splitbench.errors import SplitbenchError
from splitbench.commands.compare.chat import compare_chat
from splitbench.commands.compare.job import compare
from splitbench.render.writer import renderer_of
from splitbench.result import Result
from splitbench.sources.texts.textfile import readable
from splitbench.teaching import DEFAULT_CORPUS, TEACHING

SUMMARY = "show how tokenizers cut a text, with counts and timings"

# Characters drawn by default: a few screens on a terminal, more in a file or a pipe.
_TERMINAL_WINDOW, _FILE_WINDOW = 1_000, 10_000
# One pass over a text this long takes long enough to time.
_LONG_TEXT = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(
        options.add_text(parser, "the text to cut; put -- before one that starts with a dash"),
        "--chat",
        type=Path,
        metavar="FILE",
        names="documents",
        help="a JSON list of messages, a request, or a data set with --row; - is stdin",
    )
    parser.add_argument(
        "--row",
        type=options.positive_int,
        metavar="N",
        help="the row of --chat's data set, by the number that `count` shows for it",
    )
    parser.add_argument(
        "--column",
        action="append",
        type=options.argument_text,
        metavar="NAME",
        help="the column of that row, where `count` needs one",
    )
    options.add_tokenizers(parser, default_help="the four teaching tokenizers")
    parser.add_argument(
        "--special-tokens",
        action="store_true",
        help="draw and count what a model's input has around a text, such as [CLS]",
    )
    parser.add_argument(
        "--iterations",
        type=options.positive_int,
        metavar="N",
        help=f"timed passes (default: 5, or 1 above {_LONG_TEXT:,} characters)",
    )
    parser.add_argument(
        "--start",
        type=options.non_negative_int,
        default=0,
        metavar="N",
        help="the first character to draw, counted from 0",
    )
    parser.add_argument(
        "--window",
        type=options.non_negative_int,
        metavar="N",
        help=f"characters to draw (default: {_TERMINAL_WINDOW:,} on a terminal, else "
        f"{_FILE_WINDOW:,}; of a prompt {_LONG_TEXT:,}); 0 leaves only the figures",
    )
    destination.add_arguments(parser, (*destination.FORMATS, "svg"))
    chat_options.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser)


def run(args: argparse.Namespace) -> Result:
    if args.format == "svg" and args.window == 0:
        raise SplitbenchError("An SVG holds only stripes, so it needs a --window of 1 or more.")
    return _run_chat(args) if args.chat else _run_text(args)


def _run_chat(args: argparse.Namespace) -> Result:
    inputs = chat_options.read_inputs(args.chat, args)
    if not args.tokenizers and isinstance(inputs[0], Chat) and inputs[0].template is None:
        raise SplitbenchError("Name the chat models with -t. `splitbench list` shows their names.")
    if args.special_tokens:
        output.note("--special-tokens adds none to a chat: its template writes them all.")
    if args.iterations:
        output.note("--iterations has no effect on a chat, which is not timed.")
    chosen = {key: value for key, value in [("row", args.row), ("columns", args.column)] if value}
    result = compare_chat(
        options.load_tokenizers(args, default=list(TEACHING)),
        *inputs,
        source=readable(args.chat),
        options={"train": args.train and readable(args.train), "pattern": args.pattern} | chosen,
        start=args.start,
        size=_LONG_TEXT if args.window is None else args.window,
    )
    if len(result.failed) == len(result.rows):
        raise SplitbenchError("\n".join(renderer_of(result).errors()))
    start, end, length = result.extent or (0, 0, 0)
    if args.start >= length > 0:
        raise SplitbenchError(f"--start {args.start} is past every prompt's end, at {length:,}.")
    if start < end < length and args.format != "csv":
        args.closing_notes.append(f"To draw more, use --start {end} or a larger --window.")
    return result


def _run_text(args: argparse.Namespace) -> Result:
    chat_options.refuse_without_chat(args, "--chat FILE")
    source, text = options.given_text(args)
    if not text:
        output.note("No text was given, so this is the built-in sample.")
        source, text = "built-in", DEFAULT_CORPUS
    if args.start >= len(text):
        raise SplitbenchError(f"--start {args.start} is past the text's {len(text):,} characters.")
    tokenizers = options.load_tokenizers(args, default=list(TEACHING))
    on_screen = args.format == "text" and output.on_terminal(args.output)
    size = (_TERMINAL_WINDOW if on_screen else _FILE_WINDOW) if args.window is None else args.window
    chosen = {
        "iterations": args.iterations or (5 if len(text) <= _LONG_TEXT else 1),
        "encoding": args.encoding,
        "keep_line_ends": args.keep_line_ends,
        "train": args.train and readable(args.train),
        "pattern": args.pattern,
    } | ({"special_tokens": True} if args.special_tokens else {})
    if size and (end := args.start + size) < len(text) and args.format != "csv":
        args.closing_notes.append(f"To draw more, use --start {end} or a larger --window.")
    return compare(tokenizers, text, source=source, options=chosen, start=args.start, size=size)
