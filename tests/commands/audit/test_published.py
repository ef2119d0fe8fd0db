"""What the whole audit says of the real models that the tests download."""

import json
import subprocess

import pytest

import splitbench as sb
from tools import assets

pytestmark = pytest.mark.slow


def published(name):
    if name in assets.HUB_FOLDERS:
        return [assets.hub_folder(name)]
    if name in assets.NPM_MODELS:
        return [assets.tokenizer_json(name).parent]
    return sorted(assets.llama_cpp_models().glob("*.gguf"))


@pytest.mark.parametrize("name", [*assets.HUB_FOLDERS, *assets.NPM_MODELS, "gguf"])
def test_no_sound_model_has_a_fault(name):
    result = sb.audit(published(name))
    found = [
        (row.tokenizer, row.kind) for row in result.rows if row.verdict == "fault" or row.unchecked
    ]
    # Command R's emoji were put into its vocabulary with no merges that make them.
    assert found == ([("ggml-vocab-command-r.gguf", "unreachable")] if name == "gguf" else [])


def test_llama_cpp_never_gives_the_tokens_that_are_command_r_s_fault():
    path = assets.llama_cpp_models() / "ggml-vocab-command-r.gguf"
    row = sb.audit(path, examples=0).finding("unreachable")
    text = "\n".join(row.examples)
    argv = [assets.llama_tokenize(), "-m", path, "-p", text, "--ids", "--no-bos", "--log-disable"]
    ids = json.loads(subprocess.run(argv, capture_output=True, check=True).stdout)
    assert len(ids) > row.count == len(row.ids) > 1000
    assert not set(ids) & set(row.ids)
