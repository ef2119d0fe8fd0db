"""A browser without light-dark() is told so. Renaming the function makes this browser one."""

import splitbench as sb
from tests.site.browsers import checked_page

NOTICE = "(element) => getComputedStyle(element, '::before').content"
BROWSERS = "Chrome or Edge 123, Firefox 124, Safari 17.5"


def aged(text):
    return text.replace("light-dark(", "not-yet-known(")


def test_the_site_and_an_embed_say_so(browser, site, live_page):
    assert live_page.locator("body").evaluate(NOTICE) == "none"

    def serve_aged(route):
        path = site.folder / route.request.url.removeprefix(site.url)
        kind = "css" if path.suffix == ".css" else "javascript"
        route.fulfill(body=aged(path.read_text(encoding="utf-8")), content_type=f"text/{kind}")

    with checked_page(browser, service_workers="block") as page:
        page.route("**/app-*/*", serve_aged)
        for address, selector in [("", "body"), ("embed.html#t=char&text=a", "split-bench")]:
            page.goto(site.url + address)
            assert BROWSERS in page.locator(selector).evaluate(NOTICE)


def test_a_written_page_says_so(page):
    written = sb.run_benchmark("char", "a").write("html")
    page.set_content(written)
    assert page.locator("body").evaluate(NOTICE) == "none"
    page.set_content(aged(written))
    assert BROWSERS in page.locator("body").evaluate(NOTICE)
