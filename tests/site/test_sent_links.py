"""A link to the sender's own tokenizer opens with any files that give the same answer."""

import hashlib
import json
import shutil

import pytest
from playwright.sync_api import expect
from transformers import AutoTokenizer

from tests.commands.audit.test_command import chat_model
from tests.commands.audit.test_findings import TURNS
from tests.site.browsers import drop, expect_count, expect_share_to_say, follow, go

TEXT = "the lower road"
CHAT = [{"role": "user", "content": TEXT}, {"role": "assistant", "content": "is wet"}]
# Makes each record what 0.2.0 stored.
AS_BEFORE = """async () => {
  const done = (request) => new Promise((give) => (request.onsuccess = () => give(request.result)));
  const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
  const store = database.transaction("tokenizers", "readwrite").objectStore("tokenizers");
  for (const { fingerprint, mainDigest, tokenizerDigest, ...old } of await done(store.getAll()))
    await done(store.put(old));
  database.close();
}"""


@pytest.fixture
def folder(tmp_path):
    return chat_model(tmp_path, TURNS)


def add(page, path):
    drop(page.locator("#picker"), path)
    expect(page.locator('#picker .chip[data-status="ready"]').last).to_contain_text(path.name)
    expect(page.get_by_role("dialog")).to_have_count(0)


def forget(page):
    go(page, t="char", text=TEXT)
    page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_role("button", name="Forget")).to_have_count(0)
    page.keyboard.press("Escape")


def links_to(page, path):
    """Of a text, a chat and a check. The tokenizer is then forgotten."""
    go(page, t="char", text=TEXT)
    add(page, path)
    text = expect_share_to_say(page, "is asked to add")
    links = [text]
    for view in (f"chat={json.dumps(CHAT)}", "view=check"):
        follow(page, f"{text}&{view}")
        links.append(expect_share_to_say(page, "is asked to add"))
    forget(page)
    return links


def test_the_file_stands_for_its_folder_unless_the_link_needs_more(live_page, folder):
    page, notices = live_page, live_page.locator("#notices")
    reference = AutoTokenizer.from_pretrained(folder)
    text, chat, check = links_to(page, folder)
    follow(page, text)
    expect(notices).to_contain_text("Add the sender's tokenizer.json")
    add(page, folder / "tokenizer.json")
    expect_count(page, "tokenizer.json", len(reference.tokenize(TEXT)))
    expect(notices).to_have_text("")

    forget(page)
    follow(page, f"{check}&check=diff&b=char")
    expect(page.get_by_label("Tokenizer B", exact=True)).to_have_value("char")
    drop(page.locator("#lede"), folder / "tokenizer.json")
    expect(notices).to_contain_text("gives the same ids, but has other files")
    notices.get_by_role("button", name="Use mine").click()
    expect(page.locator("#view-check")).to_contain_text("tokenizer.json and char differ")

    follow(page, chat)
    expect(notices).to_contain_text("“tokenizer.json” gives the same ids, but has no chat template")
    expect(notices).to_contain_text("tokenizer_config.json")
    other = shutil.copytree(folder, folder.with_name("other"))
    (other / "generation_config.json").write_text('{"eos_token_id": 0}')
    add(page, other)
    expect_count(page, "other", len(reference.apply_chat_template(CHAT)["input_ids"]))
    expect(notices).to_have_text("")


def test_a_folder_stands_for_its_file_in_new_and_released_links(live_page, folder):
    page, file = live_page, folder / "tokenizer.json"
    tokens = len(AutoTokenizer.from_pretrained(folder).tokenize(TEXT))
    text, *_ = links_to(page, file)
    released = f"t=tokenizer.json~{hashlib.sha256(file.read_bytes()).hexdigest()[:12]}&text={TEXT}"
    add(page, folder)
    go(page, t="char", text="")
    page.evaluate(AS_BEFORE)
    page.reload()
    for link in (text, released):
        expect_count(go(page, t="char", text="a"), "char", 1)
        expect_count(follow(page, link), folder.name, tokens)
        expect(page.locator("#notices")).to_have_text("")
