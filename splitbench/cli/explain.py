"""Show why a text becomes its tokens: added tokens, normalizing, pieces, then the model's steps.

examples:
  splitbench explain "Unbelievable tokenizers" -t gpt2,bert,t5
  splitbench explain "low lower lowest" -t naive-bpe --num-merges 5 -o lesson.html
"""

import argparse
from pathlib import Path

from splitbench.cli import options, output
from splitbench.errors import SplitbenchError
from splitbench.measure.explain.run import explain
from splitbench.measure.signature import describe_text, make_signature
from splitbench.render.document import html_page, json_document
from splitbench.render.explain import explanation_text, step_rows, summary
from splitbench.render.explain_html import explanation_css, explanation_html
from splitbench.render.table import data_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "text", nargs="?", type=options.argument_text, metavar="TEXT", help="the text to explain"
    )
    source.add_argument("-f", "--file", type=Path, help="read the text from FILE; - is stdin")
    options.add_tokenizers(parser, required=True)
    options.add_output(parser)
    options.add_reading(parser)
    options.add_teaching(parser)


def run(args: argparse.Namespace) -> int:
    text = options.read_file(args.file, args) if args.file else args.text
    if not text:
        raise SplitbenchError("The text is empty. Give a text of one character or more.")
    tokenizers = options.load_tokenizers(args)
    explanations = [explain(tokenizer, text) for tokenizer in tokenizers]
    rows = [row for explanation in explanations for row in step_rows(explanation)]
    match options.output_format(args):
        case "json":
            corpus = describe_text("text", str(args.file or "TEXT"), text)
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
