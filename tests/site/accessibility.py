"""axe-core, run in a page."""

from playwright.sync_api import Page

from tools.environment import ROOT


def serious_findings(page: Page) -> list[tuple[str, str]]:
    """Each serious or critical finding's rule, and the markup at fault."""
    # A script tag would break the page's Content-Security-Policy.
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "site/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    return [
        (finding["id"], node["html"])
        for finding in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"]
    ]
