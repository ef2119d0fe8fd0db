"""The page's tabs, from the tags in the comment that opens each site/src/views/<name>/index.js.

`@title` is the tab's text, `@lede` the line above the view and `@place` a number that orders the
tabs. With `@editor`, the view shows the text editor. `@opens audit diff` lists the kinds of saved
result that lead to the view when they are dropped on the page.

`@parameters` lists the settings that the view shows, and its links hold no others. Views that list
one name share its value. Those under `@own` are in its links too, but each view has its own value.
"""

import re
from html import escape
from pathlib import Path

from tools.site.node import SITE

_OPENING_VIEW = "compare"
_TAG = re.compile(r"^ \* @(\w+) *(.*)", re.MULTILINE)


def tab_slots(views: Path = SITE / "src" / "views") -> dict[str, str]:
    """The HTML for the slots `tabs` and `lede` of index.html."""
    tags = {path.parent.name: _tags(path) for path in views.glob("*/index.js")}
    names = sorted(tags, key=lambda name: (int(tags[name]["place"]), name))
    return {
        "tabs": "".join(_tab(name, tags[name]) for name in names),
        "lede": escape(tags[_OPENING_VIEW]["lede"]),
    }


def _tags(path: Path) -> dict[str, str]:
    tags = dict(_TAG.findall(path.read_text(encoding="utf-8").partition("*/")[0]))
    for required in "title", "lede", "place":
        if not tags.get(required):
            raise LookupError(f"The comment that opens {path} has no @{required}.")
    return tags


def _tab(name: str, tags: dict[str, str]) -> str:
    attributes = f'href="#view={name}" data-view="{name}" data-lede="{escape(tags["lede"])}"'
    if "editor" in tags:
        attributes += " data-editor"
    for tag in "opens", "parameters", "own":
        if tag in tags:
            attributes += f' data-{tag}="{escape(tags[tag])}"'
    if name == _OPENING_VIEW:
        attributes += ' aria-current="page"'
    return f"<a {attributes}>{escape(tags['title'])}</a>"
