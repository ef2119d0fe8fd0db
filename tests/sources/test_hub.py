"""The real Hub client, in a process with a clean environment, against a stand-in Hub."""

import json
import os
import subprocess
import sys
import threading

import pytest

from splitbench.sources.catalog import CATALOG
from tests.formats import samples
from tests.sources.stand_in_hub import TOKEN, StandInHub

LLAMA = CATALOG["llama3"].hub_id
GPT2 = CATALOG["gpt2"].hub_id

# The client reads its environment on import, so each run is a process. One loads several specs.
LOAD = """
import json, sys, splitbench as sb
for spec in sys.argv[1:]:
    try:
        tok = sb.load(spec)
        print(json.dumps([tok.name, tok.origin.source, tok.origin.format, tok.encode_ids("word")]))
    except sb.SplitbenchError as error:
        print(json.dumps(str(error)))
"""


def files(word_id):
    """A repository whose tokenizer gives "word" this id."""
    model = {"type": "WordLevel", "vocab": {"?": 0, "word": word_id}, "unk_token": "?"}
    return {"tokenizer.json": json.dumps({"version": "1.0", "model": model}).encode()}


@pytest.fixture
def hub():
    server = StandInHub()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.stop()


@pytest.fixture
def python(hub, tmp_path):
    def run(*arguments, **variables):
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("HF_", "HUGGING")) and "PROXY" not in name.upper()
        }
        ours = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hf"), "NO_PROXY": "*"}
        done = subprocess.run(
            [sys.executable, *arguments], env=kept | ours | variables, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run


@pytest.fixture
def load(python):
    return lambda *specs, **variables: [
        json.loads(line) for line in python("-c", LOAD, *specs, **variables).splitlines()
    ]


def test_an_id_loads_at_a_revision_and_in_any_format(hub, load):
    hub.add("me/mine", files(1)).revisions["refs/pr/2"] = files(2)
    hub.add("me/pieces", {"spiece.model": samples.sentencepiece_model()})
    hub.add("old-style-id", files(3))
    main, pull, address, pieces, old = load(
        "me/mine",
        "me/mine@refs/pr/2",
        "https://huggingface.co/me/mine",
        "me/pieces",
        "old-style-id",
    )
    assert main == ["me/mine", "me/mine", "tokenizer.json", [1]]
    assert pull == ["me/mine@refs/pr/2", "me/mine@refs/pr/2", "tokenizer.json", [2]]
    assert address[1:] == main[1:]
    assert pieces[2] == "sentencepiece"
    assert old[3] == [3]


def test_a_cached_name_makes_no_request_but_an_id_follows_the_hub(hub, load):
    hub.add(GPT2, files(1))
    assert load("gpt2") == [["gpt2", GPT2, "tokenizer.json", [1]]]
    hub.add(GPT2, files(2))
    hub.requests.clear()
    assert load("gpt2")[0][3] == [1]
    assert hub.requests == []
    assert load(GPT2)[0][3] == [2]


def test_the_catalog_entry_gives_a_rank_file_its_pattern(hub, load):
    kimi = CATALOG["kimi-k2"]
    hub.add(kimi.hub_id, {kimi.filename: samples.rank_file([b"wo", b"rd"])})
    hub.add("me/ranks", {kimi.filename: samples.rank_file([b"wo", b"rd"])})
    by_name, by_id, other = load("kimi-k2", kimi.hub_id, "me/ranks")
    assert by_name[2:] == by_id[2:] == ["tiktoken", [256, 257]]
    assert "--pattern" in other


def test_a_gated_model_says_how_to_get_access_and_takes_hf_token(hub, load):
    hub.add(LLAMA, files(1), gated=True)
    for (message,) in load("llama3"), load(LLAMA, HF_TOKEN="hf_another"):
        assert f"{LLAMA} is gated" in message
        assert f"https://huggingface.co/{LLAMA}" in message
        assert "HF_TOKEN" in message
    assert load("llama3", HF_TOKEN=TOKEN)[0][3] == [1]


def test_what_the_hub_lacks_is_named(hub, load):
    hub.add("me/mine", files(1))
    hub.add("me/weights", {"config.json": b"{}"})
    mistyped, unlike, revision, empty = load(
        "openai-comunity/gpt2", "zzz/zzz", "me/mine@v9", "me/weights"
    )
    assert f"Did you mean {GPT2}?" in mistyped
    assert "gated" not in mistyped
    assert "no model zzz/zzz" in unlike
    assert "Did you mean" not in unlike
    assert "me/mine has no revision 'v9'" in revision
    assert "me/weights has no tokenizer file" in empty


def test_with_no_network_the_cache_serves_and_the_rest_says_so(hub, load):
    hub.add("me/mine", files(1))
    online = load("me/mine")
    hub.stop()
    cached, missing = load("me/mine", "gpt2")
    assert [cached] == online
    assert f"Can't reach {hub.url} to download {GPT2}" in missing
    assert "network" in missing


def test_offline_mode_makes_no_request(hub, load):
    hub.add("me/mine", files(1))
    hub.add(GPT2, files(2))
    online = load("me/mine")
    hub.requests.clear()
    cached, missing = load("me/mine", "gpt2", HF_HUB_OFFLINE="1")
    assert [cached] == online
    assert "HF_HUB_OFFLINE" in missing
    assert hub.requests == []


def test_server_trouble_is_retried_or_reported(hub, load):
    hub.add("me/busy", files(1), failures=[503, 503])
    hub.add("me/blocked", files(1), failures=[403])
    hub.add("me/huge", files(1), claimed_size=2**30)
    busy, blocked, huge = load("me/busy", "me/blocked", "me/huge")
    assert busy[3] == [1]
    assert "HTTP 403 for me/blocked" in blocked
    assert "larger than 256 MB" in huge
    assert not any(request.startswith("GET /me/huge") for request in hub.requests)


def test_a_damaged_cache_is_mended_by_following_the_message(hub, load, tmp_path):
    hub.add(GPT2, files(1))
    healthy = load("gpt2")
    blob = next(tmp_path.rglob("tokenizer.json")).resolve()
    blob.write_bytes(blob.read_bytes()[:40])
    (message,) = load("gpt2")
    assert "truncated" in message
    assert f"delete {blob}" in message
    blob.unlink()
    assert load("gpt2") == healthy


def test_a_cache_that_cannot_be_written_is_named(hub, load, tmp_path):
    hub.add(GPT2, files(1))
    (tmp_path / "file").touch()
    (message,) = load("gpt2", HF_HUB_CACHE=str(tmp_path / "file" / "hub"))
    assert f"Can't store {GPT2} in {tmp_path}" in message


def test_list_shows_what_is_cached_without_a_request(hub, load, python):
    hub.add(GPT2, files(1))
    load("gpt2")
    hub.requests.clear()
    rows = json.loads(python("-m", "splitbench", "list", "--format", "json"))["results"]
    assert [row["tokenizer"] for row in rows if row["cached"]] == ["gpt2"]
    assert hub.requests == []
