"""Every view does its main job in each browser engine. Their details are tested in Chromium."""

from urllib.parse import urlencode

import pytest

from tests.site.browsers import PATIENCE_MS, checked_page, reference_count
from tests.site.webkitgtk import driven_page
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools.browsers import find, launch
from tools.site.node import SITE

VIEWS = sorted(path.parent.name for path in SITE.glob("src/views/*/index.js"))
TEXT = "Tokenizers cut naïve text: नमस्ते 世界 👋"

# Follows a link, and gives what the function FIGURE reads off the view once that is as expected.
LOOK = """async ({ hash, view, expected, patience }) => {
  location.hash = hash;
  const one = (selector) => document.querySelector(`[data-state=ready] #view-${view} ${selector}`);
  let found;
  for (const end = Date.now() + patience; found !== expected && Date.now() < end; ) {
    await new Promise((wake) => setTimeout(wake, 100));
    found = (FIGURE)();
  }
  return [found, document.body.innerText];
}"""
STRIPES = "() => +one('[data-tokenizer=gpt2]')?.dataset.count"
TRAINED = "() => one('[aria-label=Curve] svg') && +one('[data-tokenizer=trained]')?.dataset.count"
HEAT = """() => [...(one("[aria-label='Heat map']")?.querySelectorAll("text") ?? [])]
  .map((text) => text.textContent).find((text) => /^[0-9,]+ [*]$/.test(text))"""
FOUND = "() => one('[aria-label=Tokens] tbody td')?.textContent"
AUDITED = """() =>
  +/partial-utf8 in gpt2 .note.: ([0-9]+)/.exec(one("> .stack")?.textContent)?.[1]"""
# Whatever the speed, a rate times its latency is the tokens of one call.
TIMED = """() => {
  if (!one(".speed-runs")) return one("button.primary:not([aria-disabled])")?.click();
  const table = one("[aria-label='Decode'] svg") && one("[aria-label='decode table'] table");
  const heads = [...(table?.rows[0].cells ?? [])].map((head) => head.dataset.key);
  const row = [...(table?.rows ?? [])].find((row) => row.textContent.includes("1 kB"));
  const value = (key) => row?.cells[heads.indexOf(key)].dataset.value;
  return Math.round((value("tokens_per_second") * value("latency_ms")) / 1000);
}"""
COUNTED = f"""() => {{
  const chooser = one("input[multiple]");
  if (chooser && !one(".file-names")) {{
    const files = new DataTransfer();
    files.items.add(new File([JSON.stringify({{ text: "{TEXT}" }})], "a.jsonl"));
    chooser.files = files.files;
    chooser.dispatchEvent(new Event("change"));
  }}
  return +one("[aria-label='Count summary'] [data-value]")?.dataset.value;
}}"""


def jobs():
    """For each view: its parameters, how to read a figure off it, and what that must be."""
    hindi = udhr_corpus().sample("hin_Deva").documents
    return {
        # Land and Bartolo count as many tokens of partial UTF-8.
        "check": ({}, AUDITED, 216),
        "compare": ({"text": TEXT}, STRIPES, reference_count("gpt2", TEXT)),
        "count": ({}, COUNTED, reference_count("gpt2", TEXT)),
        "explain": ({"text": TEXT}, STRIPES, reference_count("gpt2", TEXT)),
        # The site has no figures for char until this browser has measured them. A star marks it.
        "languages": (
            {"t": "gpt2,char", "languages": "hi", "heatmap": "tokens"},
            HEAT,
            f"{sum(map(len, hindi)):,} *",
        ),
        "speed": ({"t": "char", "scenarios": "decode"}, TIMED, 1000),
        # Before the first merge, each byte is a token.
        "train": ({"text": TEXT, "size": 300, "at": 256}, TRAINED, len(TEXT.encode())),
        "vocabulary": ({"find": "Hello"}, FOUND, "15496"),
    }


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def engine_page(request, playwright):
    kind = getattr(playwright, request.param)
    if kind.name == "webkit" and (program := find(kind)) not in (None, kind.executable_path):
        with driven_page(program) as page:
            yield page
    else:
        with launch(kind) as browser, checked_page(browser) as page:
            yield page


def test_every_view_shows_a_right_figure(engine_page, site):
    known = jobs()
    assert sorted(known) == VIEWS, "Each view needs a job here."
    engine_page.goto(f"{site.url}#t=gpt2")
    for view, (parameters, figure, expected) in known.items():
        fragment = urlencode({"view": view, "t": "gpt2"} | parameters)
        job = {"hash": fragment, "view": view, "expected": expected, "patience": PATIENCE_MS * 0.9}
        found, page_text = engine_page.evaluate(LOOK.replace("FIGURE", figure), job)
        assert found == expected, f"{view}: {page_text}"
