"""What docs/architecture.md promises a contributor."""

from graphlib import TopologicalSorter

import grimp
import tiktoken

import splitbench as sb
from splitbench.engine.prepared import PreparedPipeline
from tests.engine.alphabet import unspell
from tests.formats.split_patterns import PATTERNS


def test_a_native_engine_that_only_counts_fits_behind_the_interface():
    gpt2, counted = sb.load("gpt2"), []
    ranks = {unspell(token): id_ for id_, token in gpt2.pipeline.vocabulary.tokens.items()}
    pattern = PATTERNS["r50k"]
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
    graph = grimp.build_graph("splitbench", cache_dir=None, exclude_type_checking_imports=True)
    modules = graph.modules - {"splitbench"}
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    assert modules <= {*TopologicalSorter(imports).static_order()}  # a circle raises
