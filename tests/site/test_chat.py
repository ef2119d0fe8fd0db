"""Chats in the page: the prompts are those of `transformers`, and leave the page as shown."""

import json
import re
from copy import deepcopy
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from tests.chat.conversations import CONVERSATIONS, DIALECTS, STANDARD
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_count, go, reference_count, wait_ready
from tests.site.test_compare import column, downloaded, text_box
from tests.site.test_embedding import drawn
from tests.site.test_leaving import NOTE, ROWS, offered, rows_of
from tests.site.test_offline import clear_http_cache, visit_and_store
from tools import assets
from tools.site.server import PagesServer

HELLO = [{"role": "user", "content": "Hello </script> *there*"}]


@pytest.fixture(scope="module")
def length():
    assets.tokenizer_json("smollm2")
    config = assets.hub_file("smollm2", "tokenizer_config.json")
    reference = AutoTokenizer.from_pretrained(config.parent)
    return lambda messages, **options: len(
        reference.apply_chat_template(messages, return_dict=False, **options)
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def unfold_request(page):
    """An earlier test in the same page may have left it open."""
    page.locator("#chat details").evaluate("fold => fold.open = true")


def test_a_sample_of_llama_cpp_s_templates_renders_as_in_transformers(visit):
    special = {"bos_token": "<s>", "eos_token": "</s>"}
    file = str(assets.tokenizer_json("gpt2"))
    reference, compared = PreTrainedTokenizerFast(tokenizer_file=file, **special), 0
    paths = sorted((assets.llama_cpp_models() / "templates").glob("*.jinja"))
    for path in paths[::5]:
        template, chat = path.read_text(encoding="utf-8"), CONVERSATIONS["empty call"]
        messages = deepcopy(chat["messages"])
        if path.stem.endswith("functionary-medium-v3.2"):  # it needs the arguments as JSON text
            function = messages[1]["tool_calls"][0]["function"]
            function["arguments"] = json.dumps(function["arguments"], ensure_ascii=False)
        try:
            expected = reference.apply_chat_template(
                messages, chat["tools"], chat_template=template, tokenize=False
            )
        except Exception:
            expected = None
        body = chat | {"chat_template": template, "chat_template_kwargs": special}
        page = visit(t="gpt2", chat=json.dumps(body))
        if expected is None:
            expect(page.get_by_text("gpt2: its chat template")).to_be_visible()
            continue
        expect(column(page, 2)).to_have_text([f"{reference_count('gpt2', expected):,}"])
        assert json.loads(downloaded(page, "Figures", "JSON"))["prompts"] == {"gpt2": expected}
        compared += 1
    assert compared >= 12


def test_the_editor_changes_the_prompt_and_loses_neither_text_nor_chat(visit, length, tmp_path):
    page = visit(t="smollm2,char", text=NOTE)
    press(page, "Switch to a chat")
    expect(page.get_by_text("char: it has no chat template")).to_be_visible()
    press(page, "Remove message 3")
    press(page, "Remove message 1")
    page.get_by_label("Start the reply").check()
    page.get_by_label("Message 1", exact=True).fill(HELLO[0]["content"])
    expect_count(page, "smollm2", length(HELLO, add_generation_prompt=True))
    press(page, "Add a message")
    page.keyboard.type("42")
    page.get_by_label("Role of message 2").select_option("tool")
    page.get_by_label("Start the reply").uncheck()
    messages = [*HELLO, {"role": "tool", "content": "42"}]
    expect_count(page, "smollm2", length(messages))
    press(page, "Add a tool")
    assert not serious_findings(page)
    assert "next_ferry" in (link := offered(page, "Share", "Link")[1])
    assert "private" not in link

    press(page, "Back to the text")
    expect(text_box(page)).to_have_value(NOTE)
    assert "ferry" not in offered(page, "Share", "Link")[1]
    press(page, "Switch to a chat")
    expect_count(page, "smollm2", length(messages))

    unfold_request(page)
    page.get_by_label("The request's JSON").fill('[\n{"role"}]')
    expect(page.get_by_text("not valid JSON at line 2, column 8")).to_be_visible()
    expect(page.locator("#stripes .sb-row")).to_have_count(0)
    (tmp_path / "request.json").write_text(json.dumps({"messages": HELLO}), encoding="utf-8-sig")
    drop(page.locator("#stripes-card"), tmp_path / "request.json")
    expect_count(page, "smollm2", length(HELLO))


def test_an_edit_leaves_the_request_s_numbers_as_they_were_written(visit):
    numbers = '[{"low": 0.0, "high": 1e2, "id": 12345678901234567891, "say": "1.0 \\" 2.0"}]'
    template = "{{ tools | tojson }}{{ messages[0].content }}"
    body = json.dumps({"messages": HELLO, "chat_template": template, "tools": None})
    page = visit(t="gpt2", chat=body.replace("null", numbers))
    expect(page.get_by_label("tools", exact=True)).to_have_value(re.compile('"low": 0\\.0,'))
    page.get_by_label("Message 1", exact=True).fill("Hi")
    prompt = json.dumps(json.loads(numbers)) + "Hi"
    expect(column(page, 2)).to_have_text([str(reference_count("gpt2", prompt))])
    assert json.loads(downloaded(page, "Figures", "JSON"))["prompts"] == {"gpt2": prompt}


def test_the_editor_takes_a_data_set_s_row_and_loses_none_of_it(visit, length, tmp_path):
    sharegpt = DIALECTS["ShareGPT"]
    row = {"id": 7, "conversations": sharegpt["messages"], "tools": sharegpt["tools"]}
    messages = [{"content": ""} | message for message in STANDARD["messages"]]
    page = visit(t="smollm2", chat=json.dumps(row))
    expect_count(page, "smollm2", length(messages))
    expect(page.get_by_text("left out of its prompt, and so of the count: tools")).to_be_visible()
    expect(page.get_by_role("columnheader", name="dropped")).to_be_visible()
    page.get_by_label("Message 2", exact=True).fill("When is it?")
    press(page, "Add a message")
    page.keyboard.type("Thanks")
    messages[1] = {"role": "user", "content": "When is it?"}
    expect_count(page, "smollm2", length([*messages, {"role": "user", "content": "Thanks"}]))
    turns = [*row["conversations"], {"from": "human", "value": "Thanks"}]
    turns[1] = {"from": "human", "value": "When is it?"}
    request = page.get_by_label("The request's JSON")
    assert json.loads(request.input_value()) == row | {"conversations": turns}

    longer = [*HELLO, {"role": "assistant", "content": "Not today, thank you"}]
    pair = {"prompt": HELLO, "chosen": "Hi", "rejected": longer[1]["content"]}
    (tmp_path / "row.json").write_text(json.dumps(pair))
    drop(page.locator("#stripes-card"), tmp_path / "row.json")
    expect_count(page, "smollm2", length(longer))
    expect(page.get_by_text("the longer of the row's sides")).to_be_visible()
    assert json.loads(request.input_value()) == pair
    expect(page.get_by_role("button", name="Add a message")).to_be_hidden()
    unfold_request(page)
    request.fill(json.dumps([pair, pair]))
    expect(page.get_by_text("has several rows. Keep only the one")).to_be_visible()


def test_links_embeds_and_exports_hold_the_chat(visit, page, length):
    screen = visit(t="smollm2,char", chat=json.dumps(HELLO), show="ids")
    expect_count(screen, "smollm2", length(HELLO))
    rows = screen.locator("#stripes").evaluate(ROWS)
    said = [box for box in rows["smollm2"][1:] if "sb-template" not in box[1]]
    assert "".join(box[0] for box in said) == "Hello &lt;/script&gt; *there*"
    assert rows_of(screen, downloaded(screen, "Stripes", "HTML")) == rows
    assert f'data-count="{length(HELLO)}"' in downloaded(screen, "Stripes", "SVG")
    page.goto(offered(screen, "Share", "Link")[1])
    wait_ready(page)
    assert page.locator("#stripes").evaluate(ROWS) == rows
    words, element, iframe = offered(screen, "Embed", "Script tag", "Iframe")
    assert "make no prompt of the chat, and are left out: char." in words
    assert '<split-bench tokenizers="smollm2" chat ' in element
    page.goto(re.search('src="(.*?)"', iframe)[1].replace("&amp;", "&"))
    assert drawn(page.locator("split-bench")).evaluate(ROWS) == rows
    page.locator("split-bench").evaluate("element => element.setAttribute('view', 'table')")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(str(length(HELLO)))


def test_a_turn_that_is_taken_out_of_training_stays_so_in_links_and_embeds(visit, page, tmp_path):
    def expect_trained(scope, text):
        boxes = scope.locator(".sb-tokens").get_by_role("mark")
        expect(boxes).to_have_count(reference_count("olmo2", text))
        assert "".join(boxes.all_text_contents()) == text

    screen = visit(t="olmo2")
    press(screen, "Switch to a chat")
    expect_trained(screen, "At nine, from the north pier.<|endoftext|>")
    expect(screen.get_by_label("Train on message 2")).to_be_hidden()
    assert not serious_findings(screen)

    replies = [{"from": "gpt", "value": "No", "weight": 0.0}, {"from": "gpt", "value": "Yes"}]
    turns = [turn for reply in replies for turn in ({"from": "human", "value": "Well?"}, reply)]
    (tmp_path / "row.json").write_text(json.dumps({"conversations": turns}))
    drop(screen.locator("#stripes-card"), tmp_path / "row.json")
    expect_trained(screen, "Yes<|endoftext|>")
    expect(screen.get_by_label("Train on message 2")).not_to_be_checked()
    screen.get_by_label("Message 4", exact=True).fill("Yes, now")
    expect_trained(screen, "Yes, now<|endoftext|>")
    screen.get_by_label("Train on message 4").uncheck()
    expect(screen.get_by_text("none trained")).to_be_visible()
    screen.get_by_label("Train on message 2").check()
    expect_trained(screen, "No<|endoftext|>")
    expect(column(screen, 5)).to_have_text(["2"])

    page.goto(offered(screen, "Share", "Link")[1])
    expect_trained(page, "No<|endoftext|>")
    expect(page.get_by_label("Train on message 4")).not_to_be_checked()
    iframe = offered(screen, "Embed", "Iframe")[1]
    page.goto(re.search('src="(.*?)"', iframe)[1].replace("&amp;", "&"))
    expect_trained(drawn(page.locator("split-bench")), "No<|endoftext|>")


def test_jinja_comes_with_the_first_chat_and_then_works_offline(page, site_folder, length):
    state = {"t": "smollm2", "chat": json.dumps(HELLO)}
    with PagesServer(site_folder) as server:
        visit_and_store(page, f"{server.url}#t=smollm2")
        assert not [name for name, _ in server.sent if "jinja" in name]
        expect_count(go(page, **state), "smollm2", length(HELLO))
        [path] = {name for name, _ in server.sent if "jinja" in name}
        stored = "async (url) => { while (!(await caches.match(url))) await scheduler.yield() }"
        page.evaluate(stored, server.url + path)
    clear_http_cache(page)
    page.goto(f"{server.url}?again#{urlencode(state)}")
    expect_count(page, "smollm2", length(HELLO))
    expect(page.get_by_label("Message 1", exact=True)).to_have_value(HELLO[0]["content"])
