"""What docs/architecture.md promises a contributor."""

import json
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest
import tiktoken

import splitbench as sb
from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.prepared import PreparedPipeline
from splitbench.formats.presets import PRESETS

PACKAGE = Path(sb.__file__).parent

NEW_FILES = {
    "measure/longest.py": """
from splitbench.jobs.signature import make_signature
from splitbench.result import PlainResult

def measure(tokenizers, text):
    rows = [{"tokenizer": t.name, "longest": max(t.encode(text), key=len)} for t in tokenizers]
    return PlainResult("longest", make_signature(tokenizers), rows, ["Only the first is shown."])
""",
    "render/results/longest.py": """
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section

class RENDERER(Renderer):
    def sections(self):
        return [Section("The longest token", self.table())]
""",
    "cli/commands/longest.py": """
from splitbench.cli import destination, options
from splitbench.measure.longest import measure

SUMMARY = "find the longest token"

def add_arguments(parser):
    options.add_text(parser, "the text")
    options.add_tokenizers(parser)
    destination.add_arguments(parser)

def run(args):
    return measure(options.load_tokenizers(args), args.text)
""",
}
AS_THE_PAGE_CALLS = """
from splitbench import web
print(web.start(1, "results.draw", '{"kind": "longest", "keys": ["whitespace"], "text": "a <bc>"}'))
"""


@pytest.mark.slow
def test_three_new_files_make_a_command_in_every_format_that_a_view_can_call(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "splitbench", ignore=shutil.ignore_patterns("data"))
    for name, source in NEW_FILES.items():
        (tmp_path / "splitbench" / name).write_text(source)

    def python(*arguments):
        call = [sys.executable, *arguments]
        return subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, check=True)

    command = ["-m", "splitbench", "longest", "a <bc>", "-t", "whitespace", "--format"]
    done = python(*command, "json")
    assert json.loads(done.stdout)["results"] == [{"tokenizer": "whitespace", "longest": "<bc>"}]
    assert done.stderr == "Only the first is shown.\n"
    assert python(*command, "csv").stdout == "tokenizer,longest\nwhitespace,<bc>\n"
    assert "<td>&lt;bc&gt;</td>" in python(*command, "html").stdout
    assert "<td>&lt;bc&gt;</td>" in python("-c", AS_THE_PAGE_CALLS).stdout


def test_a_native_engine_that_only_counts_fits_behind_the_interface():
    gpt2, counted = sb.load("gpt2"), []
    ranks = {unspell(token): id_ for id_, token in gpt2.pipeline.vocabulary.tokens.items()}
    pattern = PRESETS["r50k"].pattern
    native = tiktoken.Encoding("gpt2", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})

    class Native(PreparedPipeline):
        def codes(self, text):
            counted.append(text)
            return native.encode_ordinary(text)

    texts = {"de": ["Größere Fähren legen früher ab."]}
    surveys = [sb.run_survey(one, texts, cache=False) for one in (Native(gpt2), gpt2)]
    assert surveys[0].rows == surveys[1].rows
    assert texts["de"][0] in counted


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("splitbench", cache_dir=None)
    modules = graph.modules - {"splitbench"}
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    assert modules <= {*TopologicalSorter(imports).static_order()}  # a circle raises
