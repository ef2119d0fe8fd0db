"""The stripes that a notebook shows, read back."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import splitbench as sb


@dataclass
class Drawn:
    attributes: dict
    text: str = ""


@dataclass
class Page(HTMLParser):
    """The tags of a fragment, and each row's boxes."""

    html: str
    tags: set = field(default_factory=set)
    boxes: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    inside: bool = False

    def __post_init__(self):
        super().__init__()
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.add(tag)
        assert "style" not in attributes
        if "data-tokenizer" in attributes:
            self.rows.append(attributes)
        if self.inside and tag == "span":
            self.boxes.append(Drawn(attributes))
        self.inside |= attributes.get("class") == "sb-tokens"

    def handle_endtag(self, tag):
        self.inside &= tag != "div"

    def handle_data(self, data):
        if self.inside:
            self.boxes[-1].text += data


def stripes_html(tokenizers, text):
    """What a notebook shows, after its style sheet."""
    return sb.render_comparison(tokenizers, text)._repr_html_().partition("</style>")[2]


def standings(html):
    """Each row's rank, and the remark beside its count."""
    heads = re.findall(r'"Rank">(\d+)<.*?class="sb-remark[^>]*>(.*?)<', html)
    return [(int(rank), remark) for rank, remark in heads]
