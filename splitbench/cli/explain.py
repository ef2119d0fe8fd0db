"""Show why a text becomes its tokens: added tokens, normalizing, pieces, then the model's steps.

The text is TEXT, a file or a pipe.

examples:
  splitbench explain "Unbelievable tokenizers" -t gpt2,bert,t5
  splitbench explain "low lower lowest" -t naive-bpe --num-merges 5 -o lesson.html
"""

import argparse

from splitbench.cli import destination, options, output
from splitbench.errors import SplitbenchError
from splitbench.measure.explain.run import MAX_CHARACTERS, explain
from splitbench.measure.signature import describe_text, make_signature
from splitbench.render.document import html_page, json_document
from splitbench.render.explain import explanation_text, step_rows, summary
from splitbench.render.explain_html import explanation_css, explanation_html
from splitbench.render.table import data_table
from splitbench.sources.textfile import MB, TooLargeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser, f"the text to explain, of up to {MAX_CHARACTERS:,} characters")
    options.add_tokenizers(parser, required=True)
    destination.add_arguments(parser)
    options.add_reading(parser)
    options.add_teaching(parser)


def run(args: argparse.Namespace) -> int:
    source, text = _text(args)
    tokenizers = options.load_tokenizers(args)
    explanations = [explain(tokenizer, text) for tokenizer in tokenizers]
    rows = [row for explanation in explanations for row in step_rows(explanation)]
    match args.format:
        case "json":
            corpus = describe_text("text", source, text)
            signature = make_signature(tokenizers, corpora=[corpus])
            result = json_document(
                "explain", signature, rows, explanations=[*map(summary, explanations)]
            )
        case "csv":
            result = data_table(rows).to_csv()
        case "markdown":
            result = data_table(rows).to_markdown()
        case "html":
            body = "\n".join(map(explanation_html, explanations))
            result = html_page("From text to tokens", body, css=explanation_css())
        case _:
            result = "\n\n\n".join(map(explanation_text, explanations))
    output.emit(result, args.output)
    return 0


def _text(args: argparse.Namespace) -> tuple[str, str]:
    try:
        source, text = options.given_text(args, limit=MB)
    except TooLargeError as error:
        raise SplitbenchError(
            f"The text is far above explain's limit of {MAX_CHARACTERS:,} characters. "
            "Give a part of it, or use `splitbench compare`."
        ) from error
    if not text:
        raise SplitbenchError("Give a text to explain: as TEXT, with -f FILE or in a pipe.")
    return source, text
