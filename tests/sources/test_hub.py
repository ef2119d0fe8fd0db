"""The real Hub client, in a process with a clean environment, against a stand-in Hub."""

import json
import os
import subprocess
import sys
import threading

import pytest

from tests.formats import samples
from tests.formats.gguf.written import pair_vocabulary, write
from tests.sources.stand_in_hub import RATE_LIMIT, REFUSALS, TOKEN, Refusal, StandInHub

LLAMA = "meta-llama/Llama-3.1-8B-Instruct"
GPT2 = "openai-community/gpt2"

# The client reads its environment on import, so each run is a process. One loads several specs.
LOAD = """
import json, sys, splitbench as sb
for spec in sys.argv[1:]:
    try:
        tok = sb.load(spec)
        file = tok.provenance
        print(json.dumps([tok.name, file.source, file.format, tok.encode_ids("word")]))
    except sb.SplitbenchError as error:
        print(json.dumps(str(error)))
"""
CHAT = """
import sys, splitbench as sb
tok = sb.load(sys.argv[1])
try:
    print(tok.render_chat([{"role": "user"}], tools=[]), tok.encode_ids("<new>"), *tok.warnings)
except sb.SplitbenchError as error:
    print(error, *tok.warnings)
"""
SETTINGS = {
    "tokenizer_config.json": b'{"eos_token": "<new>"}',
    "chat_template.jinja": b"plain",
    "additional_chat_templates/tool_use.jinja": b"tools{{ eos_token }}",
}
NO_WAITING = "import time; time.sleep = print"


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
        ours |= {name: str(tmp_path / name) for name in ("SPLITBENCH_CACHE", "TIKTOKEN_CACHE_DIR")}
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


def test_an_address_leads_to_its_folder_or_its_file(hub, load):
    inner = {f"text/{name}": data for name, data in files(2).items()}
    hub.add("me/mine", files(1) | inner | {"spiece.model": samples.sentencepiece_model()})
    page = "https://huggingface.co/me/mine"
    paths = ["tree/main", "blob/main/tokenizer.json", "tree/main/text", "raw/main/spiece.model"]
    tree, blob, folder, pieces = load(*(f"{page}/{path}" for path in paths))
    assert tree == blob == ["me/mine", "me/mine", "tokenizer.json", [1]]
    assert folder == ["me/mine/text", "me/mine/text", "tokenizer.json", [2]]
    assert pieces[1:3] == ["me/mine/spiece.model", "sentencepiece"]
    # The settings are those of the folder, not of the repository.
    assert any(request.endswith("/text/tokenizer_config.json") for request in hub.requests)
    assert load(f"{page}/{paths[2]}", HF_HUB_OFFLINE="1") == [folder]
    assert "has no file no.model" in str(load(f"{page}/blob/main/no.model"))


@pytest.mark.slow
def test_a_cached_name_makes_no_request_but_an_id_follows_the_hub(hub, load):
    hub.add(GPT2, files(1))
    assert load("gpt2") == [["gpt2", GPT2, "tokenizer.json", [1]]]
    hub.add(GPT2, files(2))
    hub.requests.clear()
    assert load("gpt2")[0][3] == [1]
    assert hub.requests == []
    assert load(GPT2)[0][3] == [2]


def test_the_catalog_entry_gives_a_rank_file_its_pattern(hub, load):
    kimi = "moonshotai/Kimi-K2-Instruct"
    hub.add(kimi, {"tiktoken.model": samples.rank_file([b"wo", b"rd"])})
    hub.add("me/ranks", {"tiktoken.model": samples.rank_file([b"wo", b"rd"])})
    by_name, by_id, other = load("kimi-k2", kimi, "me/ranks")
    assert by_name[2:] == by_id[2:] == ["tiktoken", [256, 257]]
    assert "Give its pattern" in other


@pytest.mark.slow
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


@pytest.mark.slow
def test_with_no_network_the_cache_serves_and_the_rest_says_so(hub, load):
    hub.add("me/mine", files(1))
    online = load("me/mine")
    hub.stop()
    cached, missing = load("me/mine", "gpt2")
    assert [cached] == online
    assert f"Can't reach {hub.url} to download {GPT2}" in missing
    assert "network" in missing


@pytest.mark.slow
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
    hub.add("me/busy", files(1), failures=[Refusal(503, {})] * 2)
    hub.add("me/blocked", files(1), failures=[Refusal(403, {})])
    hub.add("me/huge", files(1), claimed_size=2**30)
    busy, blocked, huge = load("me/busy", "me/blocked", "me/huge")
    assert busy[3] == [1]
    assert "HTTP 403 for me/blocked" in blocked
    assert "larger than 256 MiB" in huge
    assert not any(request.startswith("GET /me/huge") for request in hub.requests)


def test_a_refusal_is_passed_on_in_the_hubs_words_with_advice(hub, python):
    wild = Refusal(403, {"X-Error-Message": "\x1b[2J" + "x" * 5000})
    names = [f"me/m{number}" for number in range(len(REFUSALS) + 1)]
    for name, refusal in zip(names, [*REFUSALS, wild], strict=True):
        hub.add(name, files(1), failures=[refusal] * 20)
    said = python("-c", NO_WAITING + LOAD, *names, HF_TOKEN=TOKEN)
    *messages, bounded = (json.loads(line) for line in said.splitlines() if b"Hub" in line)
    for message, refusal in zip(messages, REFUSALS, strict=True):
        assert f"HTTP {refusal.status}" in message and "no model" not in message
        assert refusal.words in message and refusal.advice in message
    assert r"\x1b[2Jxxx" in bounded and bounded.isprintable() and len(bounded) < 700


def test_a_rate_limit_is_waited_out_for_as_long_as_the_hub_says(hub, python):
    hub.add("me/mine", files(1), failures=[RATE_LIMIT] * 3)
    wait, loaded = map(json.loads, python("-c", NO_WAITING + LOAD, "me/mine").splitlines())
    assert 137 <= wait < 140
    assert loaded[3] == [1]


@pytest.mark.slow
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


storage = hub  # a second server


def gguf(path, word, weights=b""):
    keys = pair_vocabulary("ab", [word]) | {"pre": "llama3", "general.notes": ["x" * 999] * 600}
    return write(path, keys).read_bytes() + weights, keys["tokens"].index(word)


@pytest.mark.slow
def test_a_gguf_comes_by_ranges_and_only_once(hub, load, tmp_path):
    (data, id_), cache = gguf(tmp_path / "m", "word", bytes(5 * 10**6)), str(tmp_path / "cache")
    repository = hub.add("acme/m-GGUF", {"Q4 K/m.gguf": data}, gated=True)
    repository.revisions["v2"] = {"m.gguf": gguf(tmp_path / "m", "word")[0]}
    spec, pinned = "acme/m-GGUF/Q4 K/m.gguf", "acme/m-GGUF/m.gguf@v2"
    address = "https://huggingface.co/acme/m-GGUF/resolve/main/Q4%20K/m.gguf?download=true"
    loaded = [[name, name, "gguf", [id_]] for name in (spec, pinned)]

    def run(*specs, **variables):
        return load(*specs, SPLITBENCH_CACHE=cache, HF_TOKEN=TOKEN, **variables)

    assert run(spec, address) == [loaded[0]] * 2
    fetched = [at for part in hub.ranges for at in part]
    assert fetched == [*range(len(fetched))]
    assert len(fetched) < 1.5 * (len(data) - 5 * 10**6)

    repository.has_ranges = False
    repository.failures.append(Refusal(503, {}))
    assert run(pinned) == loaded[1:]
    repository.revisions["v2"]["m.gguf"] = data[:9999]
    repository.revisions["v2"]["page.gguf"] = b"<html>"
    problems = run(pinned, "acme/m-GGUF/page.gguf@v2", "acme/m-GGUF/no.gguf")
    problems += load("a/b/c.gguf", SPLITBENCH_CACHE=cache)
    causes = "truncated", "no GGUF file", "has no file no.gguf", "no local file a/b/c.gguf"
    for cause, problem in zip(causes, problems, strict=True):
        assert cause in problem

    hub.stop()
    assert run(spec, pinned) == run(spec, pinned, HF_HUB_OFFLINE="1") == loaded


def test_the_host_that_stores_a_gguf_gets_no_token(hub, storage, load, tmp_path):
    data, id_ = gguf(tmp_path / "m", "word")
    hub.add("acme/m", {"m.gguf": data}, gated=True, stored_at=storage.url)
    storage.add("acme/m", {"m.gguf": data})
    ((*_, ids),) = load("acme/m/m.gguf", SPLITBENCH_CACHE=str(tmp_path), HF_TOKEN=TOKEN)
    assert (ids, storage.authorizations) == ([id_], {None})


@pytest.mark.slow
@pytest.mark.parametrize(("spec", "requests"), [("gpt2", 0), ("me/mine", 2)])
def test_the_files_beside_a_vocabulary_cost_requests_only_once(hub, python, spec, requests):
    for hub_id in (GPT2, "me/mine"):
        hub.add(hub_id, files(1) | SETTINGS)
    assert python("-c", CHAT, spec) == b"tools<new> [2]\n"
    hub.requests.clear()
    assert python("-c", CHAT, spec) == b"tools<new> [2]\n"
    asked = [request.rpartition("/")[2] for request in hub.requests if "/resolve/" in request]
    assert asked == ["tokenizer.json"] * requests


@pytest.mark.slow
def test_a_mirrors_bare_404_is_a_missing_file(hub, python, load):
    words = {"vocab.txt": b"[UNK]\nword\n", "tokenizer_config.json": b"{}"}
    hub.add("me/words", words | {"chat_template.jinja": b"plain"}, is_mirrored=True)
    hub.add("me/empty", {}, is_mirrored=True)
    assert python("-c", CHAT, "me/words") == b"plain [0, 0, 0]\n"
    hub.requests.clear()
    found, missing = load("me/words", "me/empty")
    assert found[2:] == ["vocab.txt", [1]]
    assert "The Hub has no model me/empty" in missing
    assert not any("config" in request for request in hub.requests if "me/words" in request)


@pytest.mark.slow
def test_a_cache_with_only_the_tokenizer_json_loads_and_is_completed(hub, python, tmp_path):
    repositories = [hub.add(hub_id, files(1) | SETTINGS) for hub_id in (GPT2, "me/mine")]
    fill = "import sys, huggingface_hub as h; [h.hf_hub_download(x, 'tokenizer.json') for x in %r]"
    python("-c", fill % [GPT2, "me/mine"])
    own = {"SPLITBENCH_CACHE": str(tmp_path / "own")}
    assert b"ids may differ" in python("-c", CHAT, "me/mine", HF_HUB_OFFLINE="1")

    repositories[0].failures = [Refusal(403, {})] * 9
    hub.requests.clear()
    for _ in range(2):
        said = python("-c", CHAT, "gpt2", **own)
        assert said.endswith(b"by its Hub id, with the network on.\n")
    assert sum("/resolve/" in request for request in hub.requests) == 1

    repositories[0].failures = []
    assert python("-c", CHAT, GPT2, **own) == python("-c", CHAT, "gpt2") == b"tools<new> [2]\n"


PRINT_STOPS = """
import json, pickle, sys
import splitbench as sb
settings = pickle.loads(pickle.dumps(sb.load(sys.argv[1]))).settings
print(json.dumps([settings.stop_ids, [*settings.unknown]]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["gpt2", GPT2])
def test_generation_config_is_fetched_when_needed_and_until_then_unknown(hub, load, python, spec):
    def settings(**variables):
        return json.loads(python("-c", PRINT_STOPS, spec, **variables))

    stops = {
        "config.json": b'{"eos_token_id": 1}',
        "generation_config.json": b'{"eos_token_id": 2}',
    }
    hub.add(GPT2, files(1) | stops)
    load(spec)
    assert not [one for one in hub.requests if "generation" in one or "sentence_bert" in one]
    both = ["generation_config.json", "sentence_bert_config.json"]
    assert settings(HF_HUB_OFFLINE="1") == [[], both]
    assert settings() == settings(HF_HUB_OFFLINE="1") == [[2], []]
