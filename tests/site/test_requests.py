"""A request in the chat editor: all that counts has a control, and nothing else leaves the page."""

import json
import re
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from playwright.sync_api import expect

from splitbench.commands.compare.chat_inputs import parse_row
from tests.chat.conversations import DIALECTS
from tests.chat.sdk_requests import PRIVATE, PROMPT, REQUESTS, TEMPLATE, templated
from tests.site.accessibility import serious_findings
from tests.site.browsers import PATIENCE_MS, drop, expect_count, reference_count, wait_ready
from tests.site.test_chat import HELLO, press
from tests.site.test_compare import downloaded, text_box
from tests.site.test_engines import engine_page
from tests.site.test_leaving import offered

__all__ = ["engine_page"]

SHOWN = """() => [...document.querySelectorAll(".chat-messages :is(textarea, select)")]
  .filter((box) => box.checkVisibility()).map((box) => box.value).join(" ")"""


def linked_chat(link):
    return parse_qs(urlsplit(link).fragment)["chat"][0]


def strings_in(value):
    """All but the names of types of text, which a text box stands for."""
    if isinstance(value, dict):
        value = [item for item in value.values() if item not in ("text", "input_text")]
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def request_box(page):
    return page.get_by_label("The request's JSON")


def test_a_link_has_all_that_counts_and_only_what_is_shown(visit):
    odd = {"messages": [HELLO[0] | {"weight": "heavy", "metadata": {"by": "ann"}}], "id": PRIVATE}
    for request in [*map(templated, REQUESTS.values()), *DIALECTS.values(), odd]:
        page = visit(t="gpt2", chat=json.dumps(request), column=PRIVATE)
        expect(request_box(page)).to_have_value(json.dumps(request, indent=2, ensure_ascii=False))
        said, link = offered(page, "Share", "Link")
        assert PRIVATE not in link
        assert ("that is not counted" in said) == (PRIVATE in json.dumps(request))
        chat, shown = linked_chat(link), page.evaluate(SHOWN)
        assert parse_row(chat, "") == parse_row(json.dumps(request), "")
        for text in strings_in(json.loads(chat)):
            assert text in shown or json.dumps(text, ensure_ascii=False) in shown


def test_what_is_not_counted_stays_in_the_page(page, site):
    request = json.dumps(templated(REQUESTS["OpenAI"]))
    page.goto(f"{site.url}#{urlencode({'t': 'gpt2', 'chat': request})}")
    expect_count(page, "gpt2", reference_count("gpt2", PROMPT))
    expect(page.get_by_text("never shared: model, user, metadata")).to_be_visible()
    page.wait_for_url(lambda url: PRIVATE not in url)
    said, *snippets = offered(page, "Embed", "Script tag", "Iframe")
    assert "not counted (model, user, metadata)" in said
    exports = [downloaded(page, "Figures", "JSON"), downloaded(page, "Stripes", "HTML")]
    for left in (*snippets, *exports):
        assert "nine" in left
        assert PRIVATE not in left
    page.reload()
    expect(request_box(page)).to_have_value(re.compile(PRIVATE))

    page.get_by_text("Paste or edit the request").click()
    request_box(page).fill(request[:-1])
    said, link = offered(page, "Share", "Link")
    assert "leaves out the chat, which is not the JSON of one request" in said
    assert "mend the chat's JSON" in offered(page, "Embed")[0]
    page.wait_for_url(lambda url: "without=chat" in url)
    assert PRIVATE not in link + page.url


def test_fields_beside_the_messages_can_be_edited_removed_and_brought_back(visit):
    def expect_prompt(tools, system):
        wrapped = tools and [{"type": "function", "function": tool} for tool in tools]
        prompt = f"{json.dumps(wrapped)}{system}<user>{HELLO[0]['content']}"
        expect_count(page, "gpt2", reference_count("gpt2", prompt))
        assert json.loads(downloaded(page, "Figures", "JSON"))["prompts"] == {"gpt2": prompt}

    # JavaScript's own objects would put these keys in the order of their numbers.
    mine = {"name": "mine", "parameters": {"properties": {"b": {}, "2": {}, "1": {}}}}
    request = {"system": "Hi", "messages": HELLO, "functions": [mine], "chat_template": TEMPLATE}
    page = visit(t="gpt2", chat=json.dumps(request))
    page.get_by_label("system", exact=True).fill("Be very brief")
    expect_prompt([mine], "<system>Be very brief")
    press(page, "Add a tool")
    functions = json.loads(page.get_by_label("functions", exact=True).input_value())
    assert [one["name"] for one in functions] == ["mine", "next_ferry"]
    press(page, "Remove system")
    expect_prompt(functions, "")
    press(page, "Remove functions")
    expect_prompt(None, "")
    assert not serious_findings(page)
    press(page, "Undo")
    press(page, "Undo")
    expect_prompt(functions, "<system>Be very brief")


def test_a_dropped_file_loses_no_chat_and_a_data_set_shows_each_row(visit, tmp_path):
    page = visit(t="gpt2", chat=json.dumps(HELLO))
    first = page.get_by_label("Message 1", exact=True)
    first.fill("mine")
    (tmp_path / "notes.txt").write_text("[draft] Plain words")
    drop(page.locator("#lede"), tmp_path / "notes.txt")
    expect(text_box(page)).to_have_value("[draft] Plain words")
    press(page, "Switch to a chat")
    expect(first).to_have_value("mine")

    rows = [json.dumps({"messages": [{"role": "user", "content": text}]}) for text in "abc"]
    (tmp_path / "train.jsonl").write_text("\r\n".join(rows) + "\r\n", encoding="utf-8-sig")
    drop(page.locator("#lede"), tmp_path / "train.jsonl")
    expect(first).to_have_value("a")
    for number, text in (2, "b"), (3, "c"):
        page.get_by_label("Row", exact=True).fill(str(number))
        expect(first).to_have_value(text)
    assert "the other rows of train.jsonl" in offered(page, "Share")[0]
    press(page, "Undo")
    expect(first).to_have_value("mine")
    expect(page.get_by_label("Row", exact=True)).to_be_hidden()

    first.fill("edited")
    page.go_back()
    expect(first).to_have_value("mine")
    press(page, "Undo")
    expect(first).to_have_value("edited")

    text_box(visit(t="gpt2")).fill(rows[1])
    press(page, "Switch to a chat")
    expect(first).to_have_value("b")


TYPO = """async ({ selector, text, patience }) => {
  const until = async (find) => {
    for (const end = Date.now() + patience; !find() && Date.now() < end; )
      await new Promise((wake) => setTimeout(wake, 100));
    return find();
  };
  const box = await until(() => document.querySelector(selector));
  document.querySelector("#chat details").open = true;
  box.value = text;
  box.dispatchEvent(new Event("input"));
  const problem = await until(() => box.parentElement.querySelector(".problem:not([hidden])"));
  await until(() => !document.querySelector("#stripes .sb-row"));
  problem.querySelector("button").click();
  const selected = box.value.slice(box.selectionStart, box.selectionEnd);
  return [problem.textContent, selected, document.querySelectorAll("#stripes .sb-row").length];
}"""


def test_every_json_box_gives_the_line_and_column_of_a_typo(engine_page, site):
    chat = json.dumps(templated(REQUESTS["Anthropic"]))
    engine_page.goto(f"{site.url}#{urlencode({'t': 'gpt2', 'chat': chat})}")
    for selector in (
        "[aria-label=tools]",
        "textarea[aria-label^=tool_use]",
        "#chat details textarea",
    ):
        job = {"selector": selector, "text": '[\n{"🦜": x}]', "patience": PATIENCE_MS / 3}
        said, selected, rows = engine_page.evaluate(TYPO, job)
        assert "not valid JSON at line 2, column 7" in said
        assert (selected, rows) == ("x", 0)


def test_no_link_ends_in_a_mark_that_mail_drops(visit):
    for text in ["", *(f"a{mark}" for mark in ".,!?)'*_~-/")]:
        page = visit(t="char", text="before")
        text_box(page).fill(text)
        link = offered(page, "Share", "Link")[1]
        assert link[-1].isalnum()
        assert parse_qs(urlsplit(link).fragment, keep_blank_values=True)["text"] == [text]
    page.wait_for_url(link)
    page = visit(t="char", text="An old link.")
    page.wait_for_url(re.compile("link%2E$"))
    expect(text_box(page)).to_have_value("An old link.")
    address = re.search('src="(.*?)"', offered(page, "Embed", "Iframe")[1])[1]
    assert address[-1].isalnum()
    assert unquote(address).endswith("An old link.")


PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.select();
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def test_a_long_paste_can_be_brought_back_and_a_reload_says_what_it_closed(page, site, tmp_path):
    page.goto(f"{site.url}#t=char&text=typed")
    wait_ready(page)
    text_box(page).evaluate(PASTE, "word " * 20_001)
    (tmp_path / "long.txt").write_text("file " * 30_000)
    ways = [
        (lambda: press(page, "Emoji"), None),
        (lambda: drop(page.locator("#lede"), tmp_path / "long.txt"), 150_000),
        (lambda: press(page, "Close the file"), None),
        (page.go_back, None),
    ]
    for replace, count in ways:
        expect_count(page, "char", 100_005)
        replace()
        expect_count(page, "char", count) if count else expect(text_box(page)).to_be_visible()
        press(page, "Undo")
    expect_count(page, "char", 100_005)
    press(page, "Emoji")
    mode, undo = (
        page.get_by_role("button", name=name).bounding_box() for name in ("Switch to a", "Undo")
    )
    assert undo["x"] - mode["x"] - mode["width"] < 32
    press(page, "Undo")

    page.get_by_role("link", name="Count", exact=True).click()
    expect(page.get_by_role("button", name="Choose files")).to_be_visible()
    drop(page.locator("#lede"), tmp_path / "long.txt")
    expect(page.locator("#view-count")).to_contain_text("150,000")
    page.get_by_role("link", name="Compare", exact=True).click()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    notices = page.locator("#notices")
    expect(notices).to_contain_text("Reloading closed the long pasted text; your files (long.txt)")
    assert asked == ["beforeunload"]
    assert "word word" not in page.evaluate(
        "JSON.stringify([history.state, { ...sessionStorage }])"
    )
    page.reload()
    wait_ready(page)
    expect(notices).to_have_text("")


def test_a_text_from_another_view_is_shown_and_the_chat_is_kept(visit):
    page = visit(t="gpt2", chat=json.dumps(HELLO), view="languages", languages="en,de")
    page.get_by_role("button", name="Browse the cells").press("Enter")
    press(page, "Open in Compare")
    expect(text_box(page)).to_be_visible()
    press(page, "Switch to a chat")
    expect(page.get_by_label("Message 1", exact=True)).to_have_value(HELLO[0]["content"])
