"""The page reads a model's settings as the command does, also on the next visit."""

import hashlib
import json
import shutil

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

import splitbench as sb
from tests.commands.diff.changes import real, saved
from tests.site.browsers import drop, expect_share_to_say, go, group
from tests.site.test_checks import expect_to_suit_everyone, exported

# Makes each record what 0.2.0 stored: it read no generation_config.json.
AS_BEFORE = """async () => {
  const done = (request) => new Promise((give) => (request.onsuccess = () => give(request.result)));
  const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
  const store = database.transaction("tokenizers", "readwrite").objectStore("tokenizers");
  for (const stored of await done(store.getAll())) {
    const { unfetched, tokenizerDigest, mainDigest, fingerprint, ...record } = stored;
    record.companions = record.companions.filter(([name]) => !name.startsWith("generation"));
    await done(store.put({ ...record, digest: tokenizerDigest }));
  }
  database.close();
}"""


@pytest.fixture
def folders(tmp_path):
    (base := tmp_path / "base").mkdir()
    saved(real("gpt2"), base / "tokenizer.json")
    saved({"eos_token_id": 0}, base / "config.json")
    tuned = shutil.copytree(base, tmp_path / "tuned")
    saved({"eos_token_id": [0, 13]}, base / "generation_config.json")
    saved({"eos_token_id": 0}, tuned / "generation_config.json")
    tokenizer = Tokenizer.from_file(str(tuned / "tokenizer.json"))
    tokenizer.enable_truncation(16)
    tokenizer.save(str(tuned / "tokenizer.json"))
    return base, tuned


def test_a_diff_of_two_dropped_folders(visit, folders):
    page = visit(view="check", check="diff", t="char")
    view = page.locator("#view-check")
    drop(group(page, "Kind of check"), *folders)
    theirs = json.loads(sb.diff(*folders).write("json"))["results"]
    for _ in range(2):
        expect(view).to_contain_text("base and tuned differ in their stop ids and saved truncation")
        assert exported(page, "Diff")["results"] == theirs
        page.reload()
    expect(view).to_contain_text("16 ids: [")
    expect_to_suit_everyone(page)

    # A link of 0.2.0 names a folder by the files that were read then.
    content = b"".join((folders[0] / f).read_bytes() for f in ("tokenizer.json", "config.json"))
    older = f"base~{hashlib.sha256(content).hexdigest()[:12]}"
    assert older not in expect_share_to_say(page, "is asked to add")
    go(page, view="check", check="diff", t=f"tuned,{older}", a="tuned", b=older)
    expect(view).to_contain_text("tuned and base differ in their stop ids")

    go(page, view="check", check="diff", t="char")
    page.evaluate(AS_BEFORE)
    page.reload()
    go(page, view="check", check="diff", t="base,tuned", a="base", b="tuned")
    expect(view).to_contain_text("base and tuned differ in their saved truncation.")
    expect(view).to_contain_text("generation_config.json of base is not known to this browser")


def test_a_carried_tokenizer_has_its_models_settings(visit):
    page = visit(view="check", check="diff", t="gpt2,bert")
    expect(page.locator("#view-check")).to_contain_text("and in their BOS id, EOS id and pad")
