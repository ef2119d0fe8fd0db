"""Each view's link holds its own settings alone, and the other views keep theirs."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.site.browsers import expect_share_to_say

TEXT = {"text": "a note"}
PRICE = {"price": "3"}
CONTEXT = {"context": "900"}
LANGUAGES = {"languages": "hindi"}
SHOWN = {
    "Count": PRICE
    | {"lengths": "70", "batch": "4", "template": "{{ messages }}", "prefix": "passage: "}
    | {"over": "split", "overlap": "2", "fit": "char", "format": "csv"},
    "Languages": PRICE | CONTEXT | LANGUAGES | {"weights": "hindi:3", "versus": "char"},
    "Speed": {"scenarios": "decode", "thorough": "1", "synthetic": "1"},
    "Explain": TEXT,
    "Vocabulary": {"inside": "char", "find": "a name", "ids": "97", "order": "longest"},
    "Check": {"check": "diff", "a": "char", "b": "char"},
    "Train": TEXT
    | LANGUAGES
    | {"size": "300", "split": "gpt2", "special": "<mine>", "weigh": "hindi=2", "held": "10"},
    "Compare": TEXT | PRICE | CONTEXT | {"show": "ids"},
}


def tab(page, title):
    return page.locator("#views").get_by_role("link", name=title, exact=True)


def expect_view(page, title):
    expect(tab(page, title)).to_have_attribute("aria-current", "page")


def settings_in(fragment):
    return {name: value for name, value in parse_qsl(fragment) if name not in ("view", "t")}


def linked(page, title):
    """The settings of a view, on which its tab, the address and Share must agree."""
    tab(page, title).focus()
    offered = tab(page, title).get_attribute("href")
    tab(page, title).click()
    expect_view(page, title)
    shared = settings_in(expect_share_to_say(page, "Link"))
    assert settings_in(urlsplit(offered).fragment) == shared
    page.wait_for_url(lambda url: settings_in(urlsplit(url).fragment) == shared)
    return shared


def test_a_link_holds_what_its_view_shows_and_no_more(visit):
    everything = {name: value for shown in SHOWN.values() for name, value in shown.items()}
    page = visit(t="char", train="unheeded", merges=7, unknown="stray", **everything)
    assert set(page.locator("#views a").all_inner_texts()) == SHOWN.keys()
    for title, shown in SHOWN.items():
        assert linked(page, title) == shown, title
    page.reload()
    for title, shown in SHOWN.items():
        assert linked(page, title) == shown, title


def test_tabs_back_and_a_reload_keep_each_views_settings(visit):
    page = visit(t="char", view="count", column="body", lengths=70)
    of_count = {"column": "body", "lengths": "70"}
    expect_view(page, "Count")
    assert linked(page, "Check") == {}
    tab(page, "Count").click()
    page.get_by_label("Columns, with commas between").fill("title")
    page.get_by_label("Maximum lengths in tokens").fill("")
    page.wait_for_url(lambda url: "title" in url and "lengths" not in url)
    page.go_back()
    expect_view(page, "Check")
    assert linked(page, "Check") == {}
    assert linked(page, "Count") == {"column": "title"}
    for title in "Check", "Count":
        page.go_back()
        expect_view(page, title)
    assert linked(page, "Count") == of_count

    assert linked(page, "Check") == {}
    page.reload()
    assert linked(page, "Count") == of_count
    assert linked(page, "Speed") == {}
    # Another link starts afresh, and Back leads out of it again.
    page.evaluate("location.hash = 't=char&view=vocabulary'")
    expect_view(page, "Vocabulary")
    assert linked(page, "Count") == {}
    for title in "Vocabulary", "Speed":
        page.go_back()
        expect_view(page, title)
    assert linked(page, "Count") == of_count
