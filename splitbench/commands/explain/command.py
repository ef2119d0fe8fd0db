"""Show why a text becomes its tokens: added tokens, normalizing, pieces, then the model's steps.

The text is TEXT, a file or a pipe.

examples:
  splitbench explain "Unbelievable tokenizers" -t smollm3,bert,t5
  splitbench explain "low lower lowest" -t naive-bpe --num-merges 5 -o lesson.html
"""

from splitbench.commands.explain.job import MAX_CHARACTERS, ExplainOptions, explain_steps
from splitbench.commands.explain.result import Explanations
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call, teaching_flags, text_flags, tokenizers_flag
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import TextOptions
from splitbench.sources.texts.textfile import MIB, TooLargeError

FLAGS = [
    *text_flags(f"the text to explain, of up to {MAX_CHARACTERS:,} characters"),
    tokenizers_flag(required=True),
    *ExplainOptions.flags(),
    *TextOptions.flags(),
    *teaching_flags("the text itself"),
]


def run(call: Call) -> Steps[Explanations]:
    source, text = _text(call)
    return explain_steps(call.tokenizer_set(), text, source)


def _text(call: Call) -> tuple[str, str]:
    try:
        source, text = call.text(limit=MIB)
    except TooLargeError as error:
        raise SplitbenchError(
            f"The text is far above explain's limit of {MAX_CHARACTERS:,} characters. "
            "Give a part of it, or use `splitbench compare`."
        ) from error
    if not text:
        raise SplitbenchError("Give a text to explain: as TEXT, with -f FILE or in a pipe.")
    return source, text
