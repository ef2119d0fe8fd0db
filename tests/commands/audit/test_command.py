"""`splitbench audit`: its exit status, its formats, and its saved result."""

import csv
import io
import json
import re

import pytest
from huggingface_hub import constants
from rich.cells import cell_len

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.audit.test_findings import KINDS, TURNS, chatting, sound
from tests.release.cases_020 import results
from tools import assets

HOSTILE = "=<script>\x1b[2J\u202e|" + "山" * 60


@pytest.fixture
def audit(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sound().save("sound.json")
    sound(without="Àÿ").save("spare.json")
    sound(r"[0-4]\d?|\d", more=[HOSTILE], without="B").save("broken.json")

    def run(line, status=0, command="audit"):
        assert main([command, *line.split()]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("-t broken.json", 0, ""),
        ("-t sound.json --fail-on unreachable,digits --fail-on faults", 0, ""),
        (
            "-t sound.json,broken.json --fail-on id-gaps,unreachable",
            1,
            "broken.json fails on unreach",
        ),
        ("-t broken.json --fail-on digits", 1, "broken.json fails on digits. Numbers are not"),
        ("-t broken.json --fail-on faults", 1, "broken.json fails on missing-bytes"),
        ("-t broken.json --fail-on duplicates", 0, ""),
        ("-t spare.json --fail-on missing-bytes", 0, "passes on missing-bytes (harmless)"),
        ("-t sound.json --fail-on double-bos", 0, "passes on double-bos (n/a)"),
        ("-t sound.json --fail-on unreachabel", 2, ", ".join(KINDS)),
        ("-t sound.json --fail-on=", 2, "no kind of finding"),
        ("-t sound.json --fail-on unused", 2, "corpus"),
        ("-t sound.json --fail-on unused --corpus broken.json", 1, "sound.json fails on unused"),
        ("-t sound.json --corpus nowhere", 2, "No file or folder matches"),
        ("-t sound.json --corpus broken.json -o broken.json", 2, "one of the inputs"),
        ("-t sound.json --column text", 2, "--corpus"),
    ],
)
def test_exit_status(audit, line, status, said):
    out, err = audit(line, status)
    assert said in err
    assert bool(err) == bool(said)
    assert bool(out) == (status != 2)


def test_several_tokenizers_make_one_table_within_80_columns(audit):
    several = audit(
        "-t sound.json,spare.json,broken.json,b=broken.json,char --fail-on missing-bytes", 1
    ).out
    (table,) = (block for block in several.split("\n\n") if block.startswith("kind "))
    cells = {line.split()[0]: line.split()[1:] for line in table.splitlines()}
    assert cells["missing-bytes"] == ["0", "2", "1!", "1!", "n/a"]
    assert cells["digits"] == ["left-3", "left-3", "irregular*", "irregular*", "single"]
    lines = (several + audit("-t broken.json").out).splitlines()
    assert max(map(cell_len, lines)) <= 80


def test_no_line_breaks_inside_an_example(audit):
    phrases = [f"{'山' * 4} is one of {number}" for number in range(9)]
    sound(more=[*phrases, " " * 24]).save("phrases.json")
    out = audit("-t phrases.json,sound.json --examples 0").out
    assert all(f"'{phrase}'" in out for phrase in phrases)
    assert "' '×24" in out
    assert "\n2 of 10\n" in audit("-t phrases.json --examples 2").out
    assert "split: " in audit("-t phrases.json,sound.json --details").out
    assert max(map(cell_len, out.splitlines())) <= 80


@pytest.mark.parametrize("names", ["broken.json", "broken.json,sound.json"])
@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json"])
def test_a_token_stays_text(audit, form, names):
    out = audit(f"-t {names} --format {form} --examples 0").out
    assert "2J" in out
    assert "\x1b" not in out
    assert "\u202e" not in out
    assert form not in ("markdown", "html") or "=<script>" not in out


def chat_model(tmp_path, template):
    (folder := tmp_path / "model").mkdir()
    chatting().save(str(folder / "tokenizer.json"))
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": "<|turn|>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(config | {"chat_template": template}))
    return folder


@pytest.mark.parametrize("names", ["model", "model,sound.json"])
@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json"])
def test_a_template_s_text_stays_text(audit, tmp_path, form, names):
    chat_model(tmp_path, f"{TURNS}{{% if add_generation_prompt %}}{HOSTILE}{{% endif %}}")
    out = audit(f"-t {names} --format {form}").out
    assert "2J" in out
    assert "\x1b" not in out
    assert "\u202e" not in out
    unfenced = re.sub(r"(?ms)^```text$.*?^```$", "", out) if form == "markdown" else out
    assert form not in ("markdown", "html") or "=<script>" not in unfenced


def test_what_nearly_every_tokenizer_has_is_shown_only_on_request(audit):
    usual = ("spellable-special", "partial-utf8", "1234567")
    out = audit("-t gpt2").out
    assert ("spellable-special" in out, "partial-utf8" in out) == (False, False)
    assert "--details" in out
    assert not any(word in audit("-t sound.json,spare.json").out for word in ("0xC0", "1234567"))
    assert all(word in audit("-t gpt2 --details").out for word in usual)
    assert "'<|endoftext|>'" in audit("-t gpt2 --fail-on spellable-special", 1).out
    rows = json.loads(audit("-t gpt2 --format json").out)["results"]
    assert {row["kind"]: row["count"] for row in rows}["spellable-special"] == 1


def test_a_check_whose_file_is_unreadable_is_not_said_to_pass(audit, tmp_path):
    folder = chat_model(tmp_path, TURNS)
    (folder / "generation_config.json").write_text("{")
    out, err = audit("-t model --fail-on faults")
    assert out.startswith("No fault was found in model, but 1 check could not be made.")
    assert "could not be checked, because generation_config.json" in err
    assert "could not be checked" in audit("-t model --fail-on eos-not-turn-end", 1).err


def test_the_verdict_and_each_fault_are_sentences(audit):
    (made := sound(more=["nowhere"], without="B")).add_tokens(["  "])
    made.model.ignore_merges = False  # so no merges make its longer tokens
    made.save("twice.json")
    one = " ".join(audit("-t twice.json").out.split())
    assert re.match(r"twice.json has 2 faults. [\d,]+ tokens are not produced even by ", one)
    assert "1 token duplicates another. 1 token has the same text as another. " in one
    several = audit("-t twice.json,sound.json,broken.json").out
    assert several.startswith("twice.json has 2 faults and broken.json has 1 fault.")


def test_json_and_csv_have_the_same_rows(audit):
    saved = json.loads(audit("-t broken.json --examples 2 --format json").out)
    assert (saved["kind"], [row["kind"] for row in saved["results"]]) == ("audit", KINDS)
    first = saved["results"][0]
    assert (first["tokenizer"], len(first["examples"])) == ("broken.json", 2)
    rows = csv.DictReader(io.StringIO(audit("-t broken.json --examples 2 --format csv").out))
    assert [(json.loads(row["examples"]), row["count"]) for row in rows] == [
        (row["examples"], "" if row["count"] is None else str(row["count"]))
        for row in saved["results"]
    ]


def test_report_opens_a_saved_audit_and_refuses_a_damaged_one(audit, tmp_path):
    chat_model(tmp_path, TURNS)
    audit("-t broken.json,model -o saved.json")
    direct = audit("-t broken.json,model --format markdown").out
    assert "What to change" in direct
    assert audit("saved.json --format markdown", command="report").out == direct
    assert "broken.json has 1 fault." in audit("saved.json", command="report").out
    saved = json.loads((tmp_path / "saved.json").read_text("utf-8"))
    for key, value in (
        *(("examples", [1]), ("outcomes", []), ("count", None), ("verdict", '">')),
        ("chats", [{}] * 99),
    ):
        rows = [saved["results"][0] | {key: value}]
        (tmp_path / "bad.json").write_text(json.dumps(saved | {"results": rows}))
        assert "is damaged" in audit("bad.json", 2, "report").err


def test_an_audit_of_an_earlier_release_is_shown_as_a_new_one_is(audit):
    line = f"{results()['audit']} --format text"
    out = audit(line, command="report").out
    assert "tuned: 27 tokens are not produced even by their own text." in out
    assert "spellable-special" not in out
    assert "spellable-special" in audit(f"{line} --details", command="report").out


def test_a_hub_model_whose_files_can_t_be_fetched_is_unchecked(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(assets.small_hub_cache()))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    row = sb.audit("gpt2").finding("ids-beyond-model")
    assert (row.verdict, row.unchecked) == ("n/a", True)
    assert row.detail == "It could not be checked, because config.json could not be fetched."


def test_a_finding_that_there_is_not_is_our_error():
    result = sb.audit(["char", "whitespace"])
    assert result.finding("digits", "whitespace").tokenizer == "whitespace"
    with pytest.raises(sb.SplitbenchError, match=r"no kind of finding.*unreachable"):
        result.finding("nope")
    with pytest.raises(sb.SplitbenchError, match=r"not audited.*char, whitespace"):
        result.finding("digits", "gpt2")


def test_a_file_that_is_taken_from_its_folder_does_not_pass_for_the_model(audit, tmp_path):
    folder = chat_model(tmp_path, TURNS)
    audit(f"-t {folder / 'tokenizer.json'} -o saved.json")
    for line, command in (f"-t {folder / 'tokenizer.json'}", "audit"), ("saved.json", "report"):
        out, err = audit(line, command=command)
        assert "own file was read for model" in out
        assert not err
    assert "own file" not in audit(f"-t {folder}").out


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("chat_template.jinja", "{% for m in messages %}{% endfor %}", "is a chat template"),
        ("chat_template.jinja", "{{- bos_token }}", "is a chat template"),
        ("generation_config.json", '{"eos_token_id": 2}', "is a generation_config.json"),
    ],
)
def test_one_of_a_models_settings_is_named_for_what_it_is(audit, tmp_path, name, content, said):
    (tmp_path / name).write_text(content)
    assert said in audit(f"-t {name}", 2).err
