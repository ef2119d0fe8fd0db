"""Show how tokenizers cut a text, with token counts, fragmentation, round trip and timings.

The text is TEXT, a file or a pipe; with none of them, a short built-in sample. A long text is
counted whole and drawn a window at a time.

examples:
  splitbench compare -t gpt2,naive-bpe "Hello, wörld"
  splitbench compare -t gpt2,xlm-r -f chapter.txt -o chapter.html
  cat notes.txt | splitbench compare --train corpus.txt --num-merges 500 --format json
"""

import argparse

from splitbench.cli import destination, options, output
from splitbench.errors import SplitbenchError
from splitbench.measure.benchmark import run_benchmark
from splitbench.measure.signature import Signature, describe_text, make_signature
from splitbench.render import comparison
from splitbench.sources.textfile import readable
from splitbench.teaching import DEFAULT_CORPUS, TEACHING
from splitbench.tokenizer import Tokenizer

# Characters drawn by default: a few screens on a terminal, more in a file or a pipe.
_TERMINAL_WINDOW, _FILE_WINDOW = 1_000, 10_000
# One pass over a text this long takes long enough to time.
_LONG_TEXT = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser, "the text to cut")
    options.add_tokenizers(parser, default_help="the four teaching tokenizers")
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
        f"{_FILE_WINDOW:,}); 0 leaves only the figures",
    )
    destination.add_arguments(parser, tuple(comparison.FORMATS))
    options.add_reading(parser)
    options.add_teaching(parser)


def run(args: argparse.Namespace) -> int:
    source, text = options.given_text(args)
    if not text:
        output.note("No text was given, so this is the built-in sample.")
        source, text = "built-in", DEFAULT_CORPUS
    if args.start >= len(text):
        raise SplitbenchError(f"--start {args.start} is past the text's {len(text):,} characters.")
    form = args.format
    if form == "svg" and args.window == 0:
        raise SplitbenchError("An SVG holds only stripes, so it needs a --window of 1 or more.")
    tokenizers = options.load_tokenizers(args, default=list(TEACHING))
    args.iterations = args.iterations or (5 if len(text) <= _LONG_TEXT else 1)
    results = run_benchmark(tokenizers, text, iterations=args.iterations, train=False)

    on_screen = form == "text" and output.on_terminal(args.output)
    size = (_TERMINAL_WINDOW if on_screen else _FILE_WINDOW) if args.window is None else args.window
    signature = _signature(args, tokenizers, source, text)
    report = comparison.build(tokenizers, results, signature, text, start=args.start, size=size)
    if on_screen:
        _show(report)
    else:
        output.emit(comparison.FORMATS[form](report), args.output)
    if report.stripes and report.end < len(text) and form != "csv":
        output.note(f"To draw more, use --start {report.end} or a larger --window.")
    return 0


def _signature(
    args: argparse.Namespace, tokenizers: list[Tokenizer], source: str, text: str
) -> Signature:
    chosen = {
        "iterations": args.iterations,
        "encoding": args.encoding,
        "keep_line_ends": args.keep_line_ends,
        "train": args.train and readable(args.train),
    }
    corpus = describe_text("text", source, text) | {"characters": len(text)}
    return make_signature(tokenizers, options=chosen, corpora=[corpus])


def _show(report: comparison.Report) -> None:
    from splitbench.render.terminal import terminal_stripes

    console = output.console()
    colour = bool(console.color_system) and not console.no_color
    if report.stripes:
        stripes = terminal_stripes(report.stripes, console.width, colour=colour)
        console.print(stripes, soft_wrap=True, end="\n\n")
    output.emit(comparison.figures_text(report))
