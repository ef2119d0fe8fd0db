"""The real streaming code and the real Hub client, against a stand-in Hub."""

import json
import os
import random
import socket
import subprocess
import sys
import threading
from functools import partial

import huggingface_hub.constants
import pytest

import splitbench as sb
from splitbench.sources.texts.languages import language, listed_keys
from tests.sources.corpora.dataset_hub import DatasetHub, shard
from tests.sources.corpora.samples import read, surveyed
from tests.sources.stand_in_hub import RATE_LIMIT, REFUSALS, TOKEN, Refusal

FINEWEB2 = "HuggingFaceFW/fineweb-2"
STARCODER = "bigcode/starcoderdata"


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = DatasetHub()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name in list(os.environ):
        if name.upper().startswith(("HF_", "HUGGING")) or "PROXY" in name.upper():
            monkeypatch.delenv(name)
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    # The client has read its environment already, on import.
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
    file_url = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", file_url)
    monkeypatch.setattr(socket, "getaddrinfo", partial(_only, server, socket.getaddrinfo))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _: None)
    _forget_client()
    yield server
    _forget_client()
    server.shutdown()
    server.server_close()


def _only(server, look_up, host, port, *arguments, **options):
    """Fail the test before a connection is made to anything but the stand-in."""
    if (host, port) != server.server_address:
        pytest.fail(f"The client tried to reach {host}:{port}.")
    return look_up(host, port, *arguments, **options)


def _forget_client():
    huggingface_hub.HfFileSystem.clear_instance_cache()
    huggingface_hub.close_session()


def add_language(hub, key, texts, number=0, **options):
    hub.add(FINEWEB2, f"data/{key}/train/000_{number:05}.parquet", shard(texts, **options))


def survey(languages, corpus="fineweb", tokenizer="char"):
    return sb.run_survey(tokenizer, corpus, languages)


def sampled(size, key, corpus="fineweb"):
    return read(corpus, key, sample_mb=size / 1e6)[key]


@pytest.mark.parametrize("row_group_size", [100, None], ids=["many row groups", "one row group"])
def test_two_megabytes_come_without_the_rest_of_the_shard(hub, row_group_size):
    generator = random.Random(0)
    texts = [generator.randbytes(500).hex() for _ in range(20_000)]
    add_language(hub, "deu_Latn", texts, row_group_size=row_group_size)
    sample, result = surveyed("fineweb", "de", sample_mb=2.0005)
    assert sample == {"deu_Latn": [*texts[:2000], texts[2000][:500]]}
    source = result.signature["corpora"][0]["sample_sources"]["deu_Latn"]
    assert source == f"hf://datasets/{FINEWEB2}/data/deu_Latn/train/000_00000.parquet"
    assert 2_000_500 < hub.bytes_sent < 5_000_000  # of a shard of 40 MB


def test_a_short_shard_is_followed_by_the_next_and_the_cut_is_on_a_character(hub):
    add_language(hub, "hin_Deva", ["नमस्ते", "never reached"], number=1)
    add_language(hub, "hin_Deva", ["abc", None, ""], number=0)
    add_language(hub, "hin_Deva", ["never opened"], number=2)
    assert sampled(11, "hin_Deva") == ["abc", "नम"]
    assert not any("00002" in request for request in hub.requests)


def test_a_language_with_too_little_text_is_measured_and_noted(hub):
    add_language(hub, "aai_Latn", ["all there is"])
    result = survey("AAI_latn")
    assert [(row.language, row.tokens, row.premium) for row in result.rows] == [
        ("aai_Latn", 12, None)
    ]
    assert result.notes == ("fineweb has only 12 bytes of aai_Latn.",)


def test_english_comes_from_fineweb_and_a_second_tokenizer_downloads_nothing(hub):
    hub.add("HuggingFaceFW/fineweb", "sample/10BT/000_00000.parquet", shard(["one two"]))
    first = survey("en")
    hub.requests.clear()
    second = survey("en", tokenizer="whitespace")
    assert (first.rows[0].tokens, second.rows[0].bytes, hub.requests) == (7, 7, [])
    assert second.signature["corpora"] == first.signature["corpora"]
    assert "sample/10BT" in second.signature["corpora"][0]["sample_sources"]["eng_Latn"]


def test_a_corrupt_sample_is_downloaded_again(hub, tmp_path):
    add_language(hub, "deu_Latn", ["Hallo Welt"])
    sampled(100, "deu_Latn")
    (entry,) = (tmp_path / "cache" / "samples").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"Welt", b"Wald"))
    assert sampled(100, "deu_Latn") == ["Hallo Welt"]


def test_starcoder_is_gated_and_loses_its_header_line(hub, monkeypatch):
    texts = ["<reponame>a/b<filename>c.py<gh_stars>1-10\nx = 1\n", "<gh_stars>0\ny\n", "<p>z\n"]
    hub.add(STARCODER, "python/train-00000-of-00059.parquet", shard(texts, "content"))
    hub.gated.add(STARCODER)
    (row,) = survey("python", "starcoder").rows
    assert "gated" in row.error and "HF_TOKEN" in row.error and row.tokens is None
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    assert sampled(100, "python", "starcoder") == ["x = 1\n", "y\n", "<p>z\n"]


@pytest.mark.parametrize("fault", [Refusal(429, {}), Refusal(503, {}), "drop"])
def test_a_passing_fault_is_retried(hub, fault):
    add_language(hub, "deu_Latn", ["Hallo Welt"])
    hub.faults["deu_Latn/train/"] = [fault] * 2
    assert survey("de").rows[0].tokens == 10
    assert hub.faults["deu_Latn/train/"] == []


@pytest.mark.parametrize(("fault", "reason"), [(RATE_LIMIT, "rate limit"), ("drop", "download")])
def test_a_lasting_fault_fails_that_language_only_and_is_not_cached(hub, fault, reason):
    add_language(hub, "deu_Latn", ["Hallo Welt"])
    add_language(hub, "fra_Latn", ["Salut"])
    hub.faults["deu_Latn/train/"] = [fault] * 100
    german, french = survey("de,fr").rows
    assert reason in german.error and german.tokens is None and french.tokens == 5
    hub.faults.clear()
    assert survey("de,fr").rows[0].tokens == 10


@pytest.mark.parametrize("stage", ["/api/", "/tree/", "/resolve/"])
def test_a_refusal_is_passed_on_in_the_hubs_words_with_advice(hub, monkeypatch, stage):
    add_language(hub, "deu_Latn", ["Hallo Welt"])
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    for refusal in REFUSALS:
        _forget_client()
        hub.faults[stage] = [refusal] * 20
        with pytest.raises(sb.SplitbenchError, match=f"HTTP {refusal.status}") as raised:
            sampled(100, "deu_Latn")
        assert refusal.words in str(raised.value) and refusal.advice in str(raised.value)


def test_a_rate_limit_is_waited_out_for_as_long_as_the_hub_says(hub, monkeypatch):
    waits = []
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", waits.append)
    add_language(hub, "deu_Latn", ["Hallo Welt"])
    hub.faults["/resolve/"] = [RATE_LIMIT]
    assert sampled(100, "deu_Latn") == ["Hallo Welt"]
    assert len(waits) == 1 and 137 <= waits[0] < 140


def test_a_hub_that_keeps_failing_is_left_alone(hub):
    keys = ["deu_Latn", "fra_Latn", "ita_Latn", "spa_Latn"]
    for key in keys:
        add_language(hub, key, ["text"])
    hub.faults["train/"] = [RATE_LIMIT] * 100
    assert all("rate limit" in row.error for row in survey(keys).rows)
    assert not any("spa_Latn" in request for request in hub.requests)


def test_what_the_data_set_lacks_is_named(hub):
    add_language(hub, "deu_Latn", ["Hallo"], column="body")
    hub.add(FINEWEB2, "data/fra_Latn/train/000_00000.parquet", b"not Parquet at all")
    german, french, italian = survey("de,fr,it").rows
    assert "no column 'text'" in german.error
    assert "Parquet" in french.error
    assert "has no data/ita_Latn/train/*.parquet" in italian.error


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("zh-TW", r"no Chinese \(Traditional\) .* in fineweb\. The nearest .*\(cmn_Hani\)"),
        ("Hausa", r"no Hausa \(hau_Latn\) in fineweb\. Use your own text\."),
    ],
)
def test_a_language_that_fineweb_lacks_is_refused_before_any_request(hub, name, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        survey(name)
    assert hub.requests == []


def test_fineweb_has_the_defaults_and_sardinian_under_its_own_key(hub):
    add_language(hub, "srd_Latn", ["Bona die"])
    assert len(survey(None).rows) == 100
    rows = survey([key for key in listed_keys() if language(key).script]).rows
    assert sum((row.error or "").startswith("There is no ") for row in rows) == 74
    assert [(row.language, row.tokens) for row in survey("sc").rows] == [("src_Latn", 8)]


@pytest.mark.slow
def test_the_command_exits_after_stopping_in_the_middle_of_a_shard(hub):
    add_language(hub, "deu_Latn", [f"Satz {n}" for n in range(5000)], row_group_size=100)
    command = "survey -t char --corpus fineweb -l de,fr --sample-mb 0.001 --workers 2 --format json"
    done = subprocess.run(
        [sys.executable, "-m", "splitbench", *command.split()], capture_output=True, timeout=120
    )
    assert done.returncode == 1
    assert [row["bytes"] for row in json.loads(done.stdout)["results"]] == [1000, None]
