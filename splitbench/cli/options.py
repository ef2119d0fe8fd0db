"""The input options that commands share, each `add_` beside the function that reads it."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from splitbench.cli import output
from splitbench.errors import SplitbenchError
from splitbench.sources import textfile
from splitbench.teaching import NaiveBpeTokenizer, ToyUnigramTokenizer
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Tokenizer, is_pretrained

_STDIN = Path("-")


def positive_int(value: str) -> int:
    """An argparse type: a whole number from 1 up."""
    return _int_from(1, value)


def non_negative_int(value: str) -> int:
    """An argparse type: a whole number from 0 up."""
    return _int_from(0, value)


def _int_from(lowest: int, value: str) -> int:
    if not value.isdecimal() or int(value) < lowest:
        raise argparse.ArgumentTypeError(f"expected a whole number from {lowest} up, not {value!r}")
    return int(value)


def argument_text(value: str) -> str:
    """An argparse type: text as it was typed, even where the locale could not decode it."""
    try:
        return value.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError as error:
        raise argparse.ArgumentTypeError(
            "the text is not UTF-8; put it in a file and name its --encoding"
        ) from error


def split_commas(values: Iterable[str] | None) -> list[str]:
    """The items of an option that repeats or takes commas, each once. A path stays whole."""
    items: list[str] = []
    for value in values or ():
        # Unlike Path.exists, this is also False for a list that is too long to be a path.
        is_path = os.access(value, os.F_OK)
        items += [value] if is_path else filter(None, map(str.strip, value.split(",")))
    return list(dict.fromkeys(items))


def add_tokenizers(
    parser: argparse.ArgumentParser, *, required: bool = False, default_help: str = ""
) -> None:
    """-t and --pattern."""
    parser.add_argument(
        "-t",
        "--tokenizer",
        "--tokenizers",
        dest="tokenizers",
        action="append",
        required=required,
        metavar="SPEC",
        help="a name from `splitbench list`, a Hub id[@revision], a file or a folder; repeat it "
        "or use commas" + (f" (default: {default_help})" if default_help else ""),
    )
    parser.add_argument(
        "--pattern",
        type=argument_text,
        help="the split pattern for a tiktoken rank file, which holds none",
    )


def tokenizer_specs(args: argparse.Namespace, default: Sequence[str] = ()) -> list[str]:
    """What -t names, in order; `default` if it was not given."""
    specs = split_commas(args.tokenizers)
    if args.tokenizers and not specs:
        raise SplitbenchError("-t names no tokenizer. `splitbench list` shows the short names.")
    return specs or list(default)


def load_tokenizers(args: argparse.Namespace, default: Sequence[str] = ()) -> list[Tokenizer]:
    """Load what -t names. With `add_teaching`, its options apply and --train has trained them."""
    specs = tokenizer_specs(args, default)
    tokenizers = [load_tokenizer(spec, args) for spec in specs]
    _tell_apart(tokenizers, specs)
    if (corpus := training_text(args)) is not None:
        for tokenizer in tokenizers:
            if isinstance(tokenizer, TrainableTokenizer):
                tokenizer.train(corpus)
    return tokenizers


def _tell_apart(tokenizers: Sequence[Tokenizer], specs: Sequence[str]) -> None:
    """Files with one name, such as a/tok.json and b/tok.json, go by their paths."""
    names = [tokenizer.name for tokenizer in tokenizers]
    for tokenizer, spec in zip(tokenizers, specs, strict=True):
        if names.count(tokenizer.name) > 1 and is_pretrained(tokenizer):
            tokenizer.name = textfile.readable(spec)


def load_tokenizer(spec: str, args: argparse.Namespace) -> Tokenizer:
    """One tokenizer, set up by the options and not yet trained."""
    from splitbench.sources.load import load

    if "num_merges" in args:
        if spec == "naive-bpe":
            return NaiveBpeTokenizer(args.num_merges)
        if spec == "toy-unigram":
            return ToyUnigramTokenizer(args.max_token_length, args.vocab_size)
    return load(spec, pattern=args.pattern)


def add_teaching(parser: argparse.ArgumentParser, *, trained_on: str = "the text itself") -> None:
    """--train, --num-merges, --max-token-length and --vocab-size. Needs `add_reading` too."""
    group = parser.add_argument_group("teaching tokenizers")
    group.add_argument(
        "--train",
        type=Path,
        metavar="FILE",
        help=f"train naive-bpe and toy-unigram on this text (default: {trained_on})",
    )
    defaults = NaiveBpeTokenizer().options | ToyUnigramTokenizer().options
    for name, kind, meaning in (
        ("num_merges", non_negative_int, "naive-bpe: the most merges to learn"),
        ("max_token_length", positive_int, "toy-unigram: the longest token, in characters"),
        ("vocab_size", positive_int, "toy-unigram: the tokens to keep"),
    ):
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=kind,
            default=defaults[name],
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def training_text(args: argparse.Namespace) -> str | None:
    """The text of --train, if it was given."""
    if getattr(args, "train", None) is None:
        return None
    if not (corpus := read_file(args.train, args)):
        raise SplitbenchError(f"{args.train} is empty. Give --train a file with some text.")
    return corpus


def add_reading(parser: argparse.ArgumentParser) -> None:
    """--encoding and --keep-line-ends."""
    group = parser.add_argument_group("reading text files")
    group.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="their encoding (default: %(default)s)"
    )
    group.add_argument(
        "--keep-line-ends", action="store_true", help="keep CRLF and CR, which are otherwise LF"
    )


def add_text(parser: argparse.ArgumentParser, purpose: str) -> None:
    """TEXT and -f. Needs `add_reading` too."""
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", type=argument_text, metavar="TEXT", help=purpose)
    source.add_argument("-f", "--file", type=Path, help="read the text from FILE; - is stdin")


def given_text(args: argparse.Namespace, limit: int = textfile.TEXT_LIMIT) -> tuple[str, str]:
    """The source and the text of TEXT, -f or a pipe. The text is "" only if there is none of them.

    A script's stdin is often an empty pipe or /dev/null, which counts as no pipe.
    """
    if args.text is not None:
        source, text = "TEXT", args.text
        if "." in text and os.path.isfile(text):  # noqa: PTH113 (Path's raises on a long text)
            output.note(f"This is the name {text} as a text. To read that file, use -f.")
    elif args.file:
        source, text = textfile.readable(args.file), read_file(args.file, args, limit)
    else:
        piped = sys.stdin and not sys.stdin.isatty() and args.train != _STDIN
        return "-", read_file(_STDIN, args, limit) if piped else ""
    if not text:
        name = "Standard input" if source == "-" else source
        raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
    return source, text


def read_file(path: Path, args: argparse.Namespace, limit: int = textfile.TEXT_LIMIT) -> str:
    """A text file, or stdin for `-`, read as the options say."""
    if path == _STDIN:
        name = "Standard input"
        data = textfile.read_stream(sys.stdin.buffer, name, limit=limit) if sys.stdin else b""
    else:
        name, data = str(path), textfile.read_bytes(path, limit=limit)
    return textfile.decode_text(
        data, name, encoding=args.encoding, keep_line_ends=args.keep_line_ends
    )
