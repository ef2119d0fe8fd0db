"""The snippets of docs/embedding.md, in real documentation sites on another origin."""

import math
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest
from markdown import markdown
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.golden.cases import CASES
from tests.site.browsers import checked_page, expect_count, reference_count
from tools.environment import ROOT
from tools.site.server import PagesServer, serving

GOLDEN = {case.name: case for case in CASES}
PANGRAM = GOLDEN["pangram"]
MANUAL = (ROOT / "docs" / "embedding.md").read_text(encoding="utf-8")


@pytest.fixture
def snippets(site):
    """The manual's code blocks, by the word after their language."""
    manual = MANUAL.replace("https://you.github.io/splitbench/", site.url)
    return dict(re.findall(r"(?ms)^```\w+ (\S+)\n(.*?)\n```", manual))


@contextmanager
def host_page(folder, body, policy=None):
    (folder / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
    with PagesServer(folder, prefix="/blog/") as host:
        if policy:
            sources = " ".join(policy.split())
            host.headers["Content-Security-Policy"] = (
                f"default-src 'none'; img-src 'self'; {sources}"
            )
        yield host.url


def build_mkdocs(folder, snippets):
    # This theme would fetch its highlighter from another host.
    settings = "site_name: Lesson\ntheme: {name: mkdocs, highlightjs: false}\n"
    (folder / "mkdocs.yml").write_text(settings + snippets["mkdocs.yml"])
    (folder / "docs").mkdir()
    (folder / "docs" / "index.md").write_text(f"# Lesson\n\n{snippets['mkdocs-page']}\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=folder, check=True)


def build_sphinx(folder, snippets):
    (folder / "conf.py").write_text(snippets["conf.py"])
    (folder / "index.rst").write_text(f"Lesson\n======\n\n{snippets['sphinx-page']}\n")
    subprocess.run([sys.executable, "-m", "sphinx", "-qW", ".", "site"], cwd=folder, check=True)


def drawn(element):
    element.scroll_into_view_if_needed()
    expect(element).to_have_attribute("data-state", re.compile("ready|failed"))
    assert element.get_attribute("data-state") == "ready", element.locator(".notice").inner_text()
    return element


def expect_stripes(scope, keys):
    """SmolLM3's row by `tokenizers`, and those of `keys` by the golden files."""
    expect_count(scope, "smollm3", reference_count("smollm3", PANGRAM.text))
    for block in PANGRAM.stripes.split("\n\n"):
        heading, cells, _ = block.splitlines()
        key = heading.split()[0]
        if key in keys:
            expect_count(scope, key, PANGRAM.figures[key]["tokens"])
            boxes = scope.locator(f'[data-tokenizer="{key}"] .sb-tokens > span')
            assert "".join(f"[{text}]" for text in boxes.all_text_contents()) == cells


def expect_table(element, case):
    figures = case.figures["char"]
    words = f"{figures['avg_tokens_per_word']:.2f}", f"{figures['fragmented_word_ratio']:.1%}"
    model = ["smollm3", str(reference_count("smollm3", case.text))]
    cells = "tbody tr:first-child > :nth-child(-n + 2), tbody tr + tr > :nth-child(-n + 4)"
    expect(element.locator(cells)).to_have_text([*model, "char", str(figures["tokens"]), *words])


@pytest.mark.parametrize("build", [build_mkdocs, build_sphinx])
def test_a_documentation_site_shows_the_golden_output(page, snippets, tmp_path, build):
    build(tmp_path, snippets)
    workers = []
    page.on("worker", lambda worker: workers.append(worker.url))
    with serving(tmp_path / "site") as url:
        page.goto(url)
        stripes, table, explanation, chat = page.locator("split-bench").all()
        expect_stripes(drawn(stripes), ["whitespace", "char", "naive-bpe", "toy-unigram"])
        expect_table(drawn(table), PANGRAM)
        table.get_by_label("Text").fill(GOLDEN["scripts"].text)
        expect_table(table, GOLDEN["scripts"])
        expect(drawn(explanation).locator(".output")).to_contain_text("bel")
        prompt = "<|endoftext|><|user|>\nHello\n"
        expect_count(drawn(chat), "olmo2", reference_count("olmo2", prompt))
    assert len([url for url in workers if url.startswith("blob:")]) == 1


def test_the_element_waits_its_turn_and_keeps_to_itself(page, snippets, tmp_path):
    with host_page(
        tmp_path, f"<p>Far above</p>{snippets['element']}", snippets["element-policy"]
    ) as url:
        page.set_viewport_size({"width": 800, "height": 20})
        page.goto(url)
        page.evaluate("customElements.whenDefined('split-bench').then(() => {})")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        element = page.locator("split-bench")
        assert (page.workers, element.inner_text()) == ([], PANGRAM.text)
        page.set_viewport_size({"width": 800, "height": 600})
        expect_stripes(drawn(element), ["char"])

        box, name = element.locator(".box"), element.locator(".sb-name").first
        expect(box).to_have_css("background-color", "rgb(255, 255, 255)")
        page.evaluate("""() => {
          const sheet = new CSSStyleSheet();
          sheet.replaceSync("* { color: oklch(0.95 0 0); text-transform: uppercase }");
          document.adoptedStyleSheets = [sheet];
          document.querySelector("p").className = "sb-0";
        }""")
        expect(box).to_have_css("color-scheme", "dark")
        expect(name).to_have_css("text-transform", "none")
        expect(page.locator("body > p")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        element.evaluate("(element) => element.setAttribute('theme', 'light')")
        expect(box).to_have_css("color-scheme", "light")

        markup = "<img src=x onerror=alert(1)>"
        element.evaluate("(element, text) => { element.textContent = text; }", markup)
        expect(element.locator('[data-tokenizer="char"] .sb-tokens')).to_have_text(markup)
        element.evaluate("(element) => element.setAttribute('tokenizers', 'gtp2')")
        expect(element.get_by_role("status")).to_contain_text("does not carry the tokenizer “gtp2”")
        assert element.inner_text() == markup.upper()
        assert page.evaluate("indexedDB.databases()") == []

        page.evaluate("(html) => { document.body.innerHTML = html }", snippets["lesson"])
        check_lesson(*map(drawn, element.all()))


def check_lesson(two_merges, five_merges):
    """Worked by hand: w+e occurs four times in the training text, and then l+o three times."""
    expect(two_merges.locator("tbody td:nth-child(2)")).to_have_text(["[w] + [e]", "[l] + [o]"])
    expect(five_merges.locator("tbody tr")).to_have_count(5)
    latest = two_merges.locator(".sb-steps > li:visible").last.locator(".sb-chip")
    expect(latest).to_have_text(["s", "lo", "we", "r", "end"])
    two_merges.get_by_role("button", name="Back").click()
    expect(latest).to_have_text(["s", "l", "o", "we", "r", "end"])


def test_a_view_that_does_not_exist_is_named(page, site):
    for settings, said in (
        ("view=pie", "There is no view 'pie'. Choose from stripes, table, explain."),
        ("view=explain&chat", "There is no view 'explain' of a chat. Choose from stripes, table."),
    ):
        page.goto("about:blank")
        page.goto(f"{site.url}embed.html#t=char&text=a&{settings}")
        expect(page.get_by_role("status")).to_contain_text(f"For the page's author: {said}")


def test_the_element_reads_without_javascript(browser, snippets, tmp_path):
    with (
        host_page(tmp_path, snippets["element"]) as url,
        checked_page(browser, java_script_enabled=False) as page,
    ):
        page.goto(url)
        expect(page.get_by_text(PANGRAM.text)).to_be_visible()


def test_the_iframe_sizes_itself_under_a_strict_policy(page, snippets, tmp_path):
    with host_page(tmp_path, snippets["iframe"], snippets["iframe-policy"]) as url:
        page.goto(url)
        frame = page.frame_locator("iframe")
        expect_stripes(drawn(frame.locator("split-bench")), ["char"])
        heights = set()
        for width in (1000, 390):
            page.set_viewport_size({"width": width, "height": 900})
            expect(frame.locator("html")).to_have_js_property("offsetWidth", width - 16)
            needed = frame.locator("html").evaluate("(html) => html.getBoundingClientRect().height")
            expect(page.locator("iframe")).to_have_css("height", f"{math.ceil(needed)}px")
            heights.add(needed)
    assert len(heights) == 2


def test_the_embed_button_writes_these_snippets(visit, page, snippets, tmp_path):
    def offered(text, t="smollm3,char", **settings):
        site = visit(t=t, text=text, **settings)
        expect(site.get_by_label("Text", exact=True)).to_have_value(text)
        site.get_by_role("button", name="Embed").click()
        found = [site.get_by_role("group", name=way).inner_text() for way in ("Script", "Iframe")]
        site.keyboard.press("Escape")
        return found

    assert offered(PANGRAM.text) == [snippets["element"], snippets["iframe"]]

    awkward = 'a *b* &lt; "c"\n\n    </split-bench>\t_d_'
    (tmp_path / "post.html").write_text(markdown(offered(awkward, "gpt2,naive-bpe", merges=7)[0]))
    # From a file, where a worker has to be started in yet another way.
    page.goto((tmp_path / "post.html").as_uri())
    expect(page.locator("split-bench")).to_have_attribute("merges", "7")
    assert page.locator("split-bench").evaluate("(element) => element.textContent") == awkward
    expect_count(drawn(page.locator("split-bench")), "gpt2", reference_count("gpt2", awkward))


def test_static_files_need_no_script(page, snippets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in snippets["static"].splitlines():
        assert main(shlex.split(command)[1:]) == 0
    with host_page(tmp_path, '<img src="tokens.svg">', "style-src 'unsafe-inline'") as url:
        page.goto(url)
        assert page.locator("img").evaluate("(image) => image.naturalWidth") > 0
        page.goto(f"{url}tokens.html")
        expect_stripes(page, ["char"])
