"""The SVG stripes against a browser's own layout of the same text."""

import random
from itertools import pairwise

import pytest
from tokenizers import Tokenizer, models

import splitbench as sb
from tests.web.page import added, ask
from tools import assets

SENTENCES = [
    "ولد في عام 1990 في القاهرة.",
    "say שלום 12, עולם now!",
    "המחיר (USD 3.50) עלה ב-20% [כן].",
    "قال: hello (world) ١٢٫٥ و 1-2\tثم",
]
# Where each character stands, from left to right, in a paragraph that takes its own direction.
ORDERS = """(texts) => texts.map((text) => {
  const line = document.body.appendChild(document.createElement("pre"));
  line.style.unicodeBidi = "plaintext";
  for (const character of text) line.appendChild(document.createElement("span")).append(character);
  const left = (span) => span.getBoundingClientRect().left;
  return [...line.children].sort((a, b) => left(a) - left(b)).map((span) => span.textContent);
})"""
LABELS = """(boxes) => boxes.map((box) => {
  const [outer, inner] = [box, box.nextElementSibling].map((one) => one.getBoundingClientRect());
  const text = box.nextElementSibling.textContent;
  return { text, spill: Math.max(outer.left - inner.left, inner.right - outer.right) };
})"""
PLACES = """(boxes) => boxes.map((box) => {
  const { left, right } = box.getBoundingClientRect();
  return [left, right, box.textContent];
})"""
UNMARKED = {0xA0: " ", 0x200D: None, 0x200F: None, ord("↵"): None}


def export(key, text, form, *show):
    return ask("compare.text.export", keys=[key], text=text, form=form, show=show)


def drawn(page, tokenizer, text):
    page.set_content(export(tokenizer, text, "svg"))
    return page.eval_on_selector_all("[data-tokenizer] > rect", LABELS)


def test_mixed_directions_stand_as_the_browser_sets_them(page):
    chance = random.Random(1)
    made = ["".join(chance.choices("abאבدر12٣ .,-%$!()[]", k=14)) for _ in range(300)]
    texts = SENTENCES + made
    expected = ["".join(order).replace("\t", "→") for order in page.evaluate(ORDERS, texts)]
    shown = "".join(label["text"] for label in drawn(page, "char", "\n".join(texts)))
    shown = shown.translate(UNMARKED)
    for order in expected:
        assert shown[: len(order)] == order
        shown = shown[len(order) :]


def test_ids_leave_the_order_of_the_text_alone(page, tmp_path):
    texts = ["عام 1876 في", "ש 3.50 ab ש", "ab שלם cd", "ab في, c", "في ١٢٣ و"]
    letters = sorted(set("".join(texts)))
    tokenizer = Tokenizer(models.BPE({one: 100 + n for n, one in enumerate(letters)}, []))
    tokenizer.save(str(tmp_path / "letters.json"))
    for text, order in zip(texts, page.evaluate(ORDERS, texts), strict=True):
        with added("letters", tmp_path / "letters.json"):
            html, svg = (export("letters", text, form, "ids") for form in ("html", "svg"))
        page.set_content(html)
        # A box whose id strays is as wide as all that stands between the two.
        boxes = sorted(page.eval_on_selector_all(".sb-tokens > span", PLACES))
        assert [character for *_, character in boxes] == order
        assert all(one[1] <= after[0] + 0.5 for one, after in pairwise(boxes))

        page.set_content(svg)
        shown = page.locator("[data-tokenizer] > text:not([font-size])").all_text_contents()[1:]
        assert "".join(shown).translate(UNMARKED) == "".join(order)
        assert page.locator("[data-tokenizer] > rect").count() == len(text)


@pytest.mark.parametrize(("before", "shared"), [("שלום", " ץ"), ("ש", " 😀"), ("see مرحبا", " ٢")])
def test_the_bytes_of_a_plain_stripe_read_in_order(page, before, shared):
    (order,) = page.evaluate(ORDERS, [sb.render_stripe_row("gpt2", before + shared).cells])
    shown = "".join(order).replace("|", " ")
    # `shared` is two of GPT-2's tokens, the first of which takes the space.
    assert f"2 {shared.encode().hex(' ')}" in shown


def test_every_script_stays_inside_its_boxes(page):
    text = "ஔவையார் ணௌ மொழிகளை ഔദ്യോഗികം ആഘോഷം क्षत्रिय औ ภาษาไทย 日本語 한국어 👨‍👩‍👧 🇯🇵 القاهرة שלום"
    for tokenizer in ("whitespace", "char"):
        assert [label for label in drawn(page, tokenizer, text) if label["spill"] > 0.5] == []


@pytest.mark.parametrize("show", [[], ["ids"]])
def test_digits_that_take_several_tokens_keep_their_order(page, show):
    text = "في١٢٣و۴۵۶"
    (order,) = page.evaluate(ORDERS, [text])
    with added("gpt2", assets.tokenizer_json("gpt2")):
        page.set_content(export("gpt2", text, "html", *show))
    boxes = sorted(page.eval_on_selector_all(".sb-tokens > span", PLACES))
    assert [character for *_, character in boxes] == order
