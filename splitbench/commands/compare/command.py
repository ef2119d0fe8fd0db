"""Show how tokenizers cut a text, with token counts, fragmentation, round trip and timings.

The text is TEXT, a file or a pipe; with none of them, a short built-in sample. A long text is
counted whole and drawn a window at a time. With --chat, each model's own prompt is drawn, with
the tokens that it would be trained on marked.

examples:
  splitbench compare -t smollm3,naive-bpe "Hello, wörld"
  splitbench compare -t smollm3,gpt-4 -f chapter.txt -o chapter.html
  splitbench compare -t bert,smollm3 -f chapter.txt --context 512 --chunks
  splitbench compare -t smollm3,olmo2 --chat request.json --generation-prompt
  splitbench compare -t smollm3 --chat train.jsonl --row 12
  cat notes.txt | splitbench compare --train corpus.txt --num-merges 500 --format json
"""

from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from splitbench.chat.messages import Chat
from splitbench.commands.compare import job
from splitbench.commands.compare.job import CompareOptions
from splitbench.commands.compare.result import Comparison
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import FORMATS as USUAL_FORMATS
from splitbench.jobs.call import (
    IMAGES,
    Call,
    teaching_flags,
    text_flags,
    theme_flag,
    tokenizers_flag,
)
from splitbench.jobs.chat_options import chat_keywords, read_chat_file, with_settings
from splitbench.jobs.flags import Flag
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import DocumentOptions
from splitbench.sources.texts.textfile import readable
from splitbench.teaching import DEFAULT_CORPUS, TEACHING

if TYPE_CHECKING:
    from splitbench.commands.compare.chat_inputs import Inputs

FORMATS = (*USUAL_FORMATS, *IMAGES)
FLAGS = [
    *text_flags("the text to cut; put -- before one that starts with a dash"),
    Flag(
        "--chat",
        exclusive="text",
        reads="documents",
        type=Path,
        metavar="FILE",
        help="a JSON list of messages, a request, or a data set with --row; - is stdin",
    ),
    tokenizers_flag(default="the four teaching tokenizers"),
    *CompareOptions.flags(),
    *teaching_flags("the text itself"),
    theme_flag("light, but an SVG follows its reader's", "output"),
]

_ONLY_FOR_CHATS = {
    "template": "--chat-template",
    "add_generation_prompt": "--generation-prompt",
    "variables": "--chat-variable",
    "chat_date": "--chat-date",
    "row": "--row",
    "column": "--column",
}


def run(call: Call) -> Steps[Comparison]:
    form = call.args.format
    call.only_for_images("theme")
    if form in IMAGES and call.args.window == 0:
        raise SplitbenchError("A picture holds only stripes, so it needs a --window of 1 or more.")
    if call.args.chunks and call.args.chat:
        raise SplitbenchError("--chunks is for a text. A chat is never split.")
    if call.args.chunks and not call.args.context:
        raise SplitbenchError("--chunks needs their size. Give --context N.")
    result = yield from (_chat(call) if call.args.chat else _text(call))
    if (window := result.window) and window.start < window.end < window.length and form != "csv":
        call.closing_notes.append(f"To draw more, use --start {window.end} or a larger --window.")
    return result.with_spans() if form == "json" else result


def _text(call: Call) -> Steps[Comparison]:
    for name, flag in _ONLY_FOR_CHATS.items():
        if getattr(call.args, name):
            raise SplitbenchError(f"{flag} is for a chat. Give --chat FILE.")
    options = call.options(CompareOptions)
    source, text = call.text()
    if not text:
        call.note("No text was given, so this is the built-in sample.")
        source, text = "built-in", DEFAULT_CORPUS
    if options.start >= len(text):
        raise SplitbenchError(
            f"--start {options.start} is past the text's {len(text):,} characters."
        )
    size = options.window
    if size is None:
        on_screen = call.on_terminal and call.args.format == "text"
        size = job.TERMINAL_WINDOW if on_screen else job.FILE_WINDOW
    signed = {"train": call.args.train and readable(call.args.train)}
    return job.text_steps(
        call.tokenizer_set([*TEACHING]), text, options, source=source, signed=signed, size=size
    )


def _chat(call: Call) -> Steps[Comparison]:
    from splitbench.commands.compare.chat import chat_steps

    given = _read_inputs(call)
    options = call.options(CompareOptions, **chat_keywords(call))
    settings = options.chat_settings()
    inputs = [one if isinstance(one, str) else with_settings(one, settings) for one in given]
    if not call.args.tokenizers and isinstance(inputs[0], Chat) and inputs[0].template is None:
        raise SplitbenchError("Name the chat models with -t. `splitbench list` shows their names.")
    if options.special_tokens:
        call.note("--special-tokens adds none to a chat: its template writes them all.")
    if options.iterations:
        call.note("--iterations has no effect on a chat, which is not timed.")
    signed = {"train": call.args.train and readable(call.args.train), "pattern": options.pattern}
    if options.context:
        signed["context"] = options.context
    if options.row:
        signed["row"] = options.row
    if options.column:
        signed["column"] = options.column
    result = yield from chat_steps(
        call.tokenizer_set([*TEACHING]),
        inputs,
        source=readable(call.args.chat),
        signed=signed,
        start=options.start,
        size=job.PROMPT_WINDOW if options.window is None else options.window,
        context=options.context,
    )
    if len(result.failed) == len(result.rows):
        raise SplitbenchError(*result.errors())
    if result.window and options.start >= (length := result.window.length) > 0:
        raise SplitbenchError(f"--start {options.start} is past every prompt's end, at {length:,}.")
    return result


def _read_inputs(call: Call) -> "Inputs":
    """Those of a request, or of the row of a data set that --row names."""
    from splitbench.commands.compare.chat_inputs import inputs_of, parse_row
    from splitbench.sources.texts.documents import document_at
    from splitbench.sources.texts.documents.file import suffix_of
    from splitbench.sources.texts.documents.tables import KINDS

    path = call.args.chat
    is_data = path.suffix.lower() != ".json" and suffix_of(PurePosixPath(path)) in KINDS
    if not (call.args.row or call.args.column or is_data or path.is_dir()):
        return parse_row(*read_chat_file(call, path))
    row = document_at(path, call.options(DocumentOptions).reading(), call.args.row)
    place = str(row.place)
    return inputs_of(row.contents, row.separate, place[0].upper() + place[1:])
