"""What is chosen in a file picker: no setting outlives its files, and no file goes unsaid."""

import io
import json
import subprocess
import tarfile
from pathlib import Path
from random import Random
from zipfile import ZipFile

from playwright.sync_api import expect
from tokenizers import Tokenizer

from splitbench.cli.main import main
from tests.commands.count.data import json_lines
from tests.commands.train.corpora import prose
from tests.site.accessibility import serious_findings
from tests.site.browsers import (
    drop,
    expect_share_to_say,
    give,
    go,
    group,
    reference_count,
    saved_from,
)
from tests.site.test_count import expect_as_saved
from tests.site.test_train import set_size, waiting_for_files

OVER_THE_LIMIT = 130 * 2**20
VIDEO = b"\0\0\0\x20ftypisom\0\0\2\0"
TEMPLATE = "{% for m in messages %}<{{ m.role }}>{{ m.content }}\n{% endfor %}"


def write(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())


def enlarge(*names):
    """With zeros, which take no room on the disk."""
    for name in names:
        with Path(name).open("ab") as file:
            file.truncate(OVER_THE_LIMIT)


def press(page, label):
    """In the view. The editor above it may have an Undo of its own."""
    page.locator("section.view").get_by_role("button", name=label, exact=True).click()


def open_tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def listed(page):
    return page.get_by_role("list", name="Chosen files").first.locator("bdi")


def expect_tokens(page, documents, tokens):
    subject = "1 document has" if documents == 1 else f"{documents} documents have"
    expect(page.locator("#view-count")).to_contain_text(f"{subject} {tokens:,} tokens")


def test_settings_go_with_their_files_and_stay_in_their_view(count_view):
    write({"old.csv": 'id,"body, long"\n1,café\n'.encode("cp1252"), "new.txt": "déjà\r\nvu"})
    write({"src/a.py": "x = 1", "src/b.csv": 'text,"body, long"\nnaïve,no\n'.encode("utf-8-sig")})
    page = count_view(t="char")
    give(page, "Choose files", "new.txt")
    expect_tokens(page, 1, 7)
    # The link's settings are for the next files, though others are open.
    go(page, view="count", t="char", column="body, long", **{"with": "by-file,skip-bad"})
    give(page, "Choose files", "old.csv")
    expect(listed(page)).to_have_text(["old.csv"])
    (encoding := page.locator("#view-count").get_by_label("Encoding")).select_option("cp1252")
    page.locator("#view-count").get_by_label("Keep line ends").check()
    expect_tokens(page, 1, 4)

    open_tab(page, "Train")
    expect(page.locator("#view-train").get_by_label("Columns, with")).to_have_value("")
    assert "column" not in expect_share_to_say(page, "Link")
    open_tab(page, "Count")
    expect(column := page.get_by_label("Columns, with")).to_have_value("body, long")
    expect_tokens(page, 1, 4)
    column.fill("id, body")
    expect(page.get_by_role("alert")).to_contain_text('Its columns: id, "body, long".')
    column.fill('id, "body, long"')
    expect_tokens(page, 1, 5)
    column.fill("body, long")
    expect_tokens(page, 1, 4)

    give(page, "Choose a folder", "src")
    expect_tokens(page, 2, 10)
    expect(page.locator("#view-count")).to_contain_text(
        "src replaced old.csv. Settings that were reset: Columns, Skip broken rows and unreadable "
        "files, Encoding, Keep line ends."
    )
    expect(page.get_by_label("A row for each file")).to_be_checked()
    assert serious_findings(page) == []
    press(page, "Undo")
    expect(listed(page)).to_have_text(["old.csv"])
    expect(encoding).to_have_value("cp1252")
    expect_tokens(page, 1, 4)

    give(page, "Choose files", "new.txt")
    expect_tokens(page, 1, 7)
    press(page, "Keep the settings")
    expect(column).to_have_value("body, long")
    column.fill("")
    expect_tokens(page, 1, 10)

    press(page, "Try an example")
    expect(page.locator("#view-count")).to_contain_text("example.jsonl replaced new.txt.")
    expect(encoding).to_have_value("utf-8")
    page.go_back()
    expect_tokens(page, 1, 10)
    press(page, "Remove")
    expect(encoding).to_have_value("utf-8")

    give(page, "Choose files", "new.txt")
    give(page, "Choose files", "src/a.py")
    press(page, "Read both")
    expect_tokens(page, 2, 12)
    press(page, "Remove new.txt")
    expect_tokens(page, 1, 5)
    page.get_by_label("Maximum lengths").fill("1M")
    expect(page.get_by_role("heading", name="Over 1,000,000 tokens")).to_be_visible()


def test_train_adds_files_and_exports_the_slider_s_size(visit, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    german, russian = "wiki2024_de.txt", "wiki2024_ru.txt"
    write({german: "\n".join(prose(1)), russian: "\n".join(prose(2, letters="абвгдео"))})
    write({"mended/" + german: "\n".join(prose(3))})
    page, view = waiting_for_files(visit, size=400)
    go(page, view="train", t="char", size="0.4K", languages="hi")
    expect(languages := group(page, "Languages")).to_contain_text("Hindi")
    give(page, "Choose files", german)
    give(page, "Choose files", russian)
    expect(listed(page)).to_have_text([german, russian])
    expect(languages).to_contain_text("Russian")
    set_size(page, 300)
    expect(view).to_contain_text("trained: 300 tokens")
    assert main(["train", german, russian, "--vocab-size", "300", "-o", "trained"]) == 0
    theirs = json.loads(Path("trained/train.json").read_bytes())
    assert {row["language"] for row in theirs["results"]} >= {"deu_Latn", "rus_Cyrl"}
    ours = json.loads(saved_from(page, "Export Training").read_bytes())
    assert ours["results"] == theirs["results"]
    with ZipFile(saved_from(page, "The tokenizer", "Download the folder")) as archive:
        exported = Tokenizer.from_buffer(archive.read("trained-300/tokenizer.json"))
    assert exported.get_vocab_size() == 300
    assert serious_findings(page) == []

    give(page, "Choose files", "mended/" + german)
    expect(view).to_contain_text(f"The new {german} replaced what had that name.")
    expect(listed(page)).to_have_text([russian, german])
    press(page, "Undo")
    press(page, f"Remove {russian}")
    expect(languages).to_contain_text("German")
    expect(languages).not_to_contain_text("Russian")
    page.get_by_label("Column of languages").fill("lang")
    press(page, "Remove")
    expect(languages).to_contain_text("Hindi")
    expect(page.get_by_label("Column of languages")).to_have_value("")


def test_only_what_the_command_reads_counts_towards_the_limit(count_view, capsys):
    subprocess.run(["git", "init", "-q", "repo"], check=True)
    with ZipFile(weights := io.BytesIO(), "w") as archive:
        archive.writestr("model/data.pkl", b"\x80\2")
        archive.writestr("model/data/0", bytes(2**20))
    write({"noise": Random(0).randbytes(2**21)})
    with tarfile.open("repo/old.tar.gz", "w:gz") as archive:
        archive.add("noise")
    large = {
        "repo/talk.mp4": VIDEO,
        "repo/model.safetensors": b'\x10\0\0\0\0\0\0\0{"a":{}}',
        "repo/backup.7z": b"7z\xbc\xaf\x27\x1c",
        "repo/.git/objects/pack/a.pack": b"PACK",
        "repo/secret.txt": b"x" * 9000,
    }
    write(large | {"repo/model.pt": weights.getvalue(), "repo/.git/info/exclude": "secret.txt"})
    write({"repo/en.txt": "\n".join(prose(1)), "repo/rows.csv": "text,body\none,three"})
    enlarge(*large)

    page = count_view(t="char")
    give(page, "Choose a folder", "repo")
    assert main(["count", "-t", "char", "repo", "--format", "json"]) == 0
    saved = capsys.readouterr().out
    expect_tokens(page, 2, len(Path("repo/en.txt").read_text()) + 3)
    expect_as_saved(page, saved)
    ours = json.loads(saved_from(page, "Export Count").read_bytes())
    assert sorted(ours["warnings"]) == sorted(json.loads(saved)["warnings"])

    open_tab(page, "Train")
    drop(page.locator("#view-train .drop-area"), Path("repo").resolve())
    expect(page.locator("#view-train")).to_contain_text("hold no text (3): repo/model.pt")
    press(page, "Remove")
    go(page, view="check", t="char")
    give(page, "Choose a folder", "repo")
    expect(page.locator("section.view")).to_contain_text("hold no text (3): repo/model.pt")
    press(page, "Remove")

    write({"repo/big.log": b"x" * 9000})
    enlarge("repo/big.log")
    give(count_view(t="char"), "Choose a folder", "repo")
    expect(page.get_by_role("alert")).to_contain_text("larger than the limit of 128 MiB")
    page.get_by_label("Columns, with").fill("body")
    expect_tokens(page, 1, 5)


def test_a_chat_template_has_its_place_in_count(count_view):
    chats = [
        [{"role": "user", "content": text}, {"role": "assistant", "content": "Yes"}]
        for text in ("Hi", "Is the tide high now, or is it still low at the harbour?")
    ]
    lengths = [
        reference_count("gpt2", "".join(f"<{m['role']}>{m['content']}\n" for m in chat))
        for chat in chats
    ]
    write({"tokenizer_config.json": json.dumps({"chat_template": TEMPLATE}), "config.json": "{}"})
    page = count_view(t="gpt2", lengths=lengths[0], over="drop")
    give(page, "Choose files", json_lines("chats.jsonl", [{"messages": one} for one in chats]))
    expect(page.get_by_role("alert")).to_contain_text("or give a template")
    expect(box := page.get_by_label("Chat template")).to_be_visible()
    give(page, "Open a template", "config.json")
    expect(page.locator(".count-more")).to_contain_text("config.json holds no chat template")
    give(page, "Open a template", "tokenizer_config.json")
    expect(box).to_have_value(TEMPLATE)
    expect_tokens(page, 2, sum(lengths))
    with page.expect_download() as download:
        press(page, "Download fitted data")
    assert json.loads(download.value.path().read_bytes()) == {"messages": chats[0]}
    assert "template=" in expect_share_to_say(page, "leaves out your files")
    open_tab(page, "Compare")
    assert "template=" not in expect_share_to_say(page, "Link")
    go(page, t="gpt2", chat=json.dumps(chats[0]))
    expect(page.locator("#view-compare")).to_contain_text('put a "chat_template" in the request')
