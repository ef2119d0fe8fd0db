"""Show why a text becomes its tokens: added tokens, normalizing, pieces, then the model's steps.

The text is TEXT, a file or a pipe.

examples:
  splitbench explain "Unbelievable tokenizers" -t smollm3,bert,t5
  splitbench explain "low lower lowest" -t naive-bpe --num-merges 5 -o lesson.html
"""

import argparse

from splitbench.cli import old_destination as destination
from splitbench.cli import options
from splitbench.errors import SplitbenchError
from splitbench.commands.explain import measure
from splitbench.commands.explain.job import MAX_CHARACTERS
from splitbench.result import Result
from splitbench.sources.texts.textfile import MIB, TooLargeError

SUMMARY = "follow a text through a tokenizer, step by step"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser, f"the text to explain, of up to {MAX_CHARACTERS:,} characters")
    options.add_tokenizers(parser, required=True)
    destination.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser)


def run(args: argparse.Namespace) -> Result:
    source, text = _text(args)
    return measure(options.load_tokenizers(args), text, source)


def _text(args: argparse.Namespace) -> tuple[str, str]:
    try:
        source, text = options.given_text(args, limit=MIB)
    except TooLargeError as error:
        raise SplitbenchError(
            f"The text is far above explain's limit of {MAX_CHARACTERS:,} characters. "
            "Give a part of it, or use `splitbench compare`."
        ) from error
    if not text:
        raise SplitbenchError("Give a text to explain: as TEXT, with -f FILE or in a pipe.")
    return source, text
