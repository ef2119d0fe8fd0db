"""Stripes as HTML, for saved pages, notebooks, the site and its embeds.

The markup has no script and no inline style, so it passes a strict Content-Security-Policy.
stripes.css gives it its look. A row's text content is the text itself, hidden characters escaped.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache, partial
from html import escape
from typing import NamedTuple

from splitbench.document.escape import for_html, for_terminal
from splitbench.document.stripes.boxes import Box, stripe_boxes
from splitbench.document.stripes.differences import cut_alike
from splitbench.document.stripes.standing import Placing, Score, standings
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.tokenizer import Tokenizer

# Arabic, Syriac, N'Ko, Mandaic, Mongolian and Adlam: padding would break the join of two letters.
_JOINING = re.compile("[\u0620-\u077f\u07ca-\u07ff\u0840-\u08ff\u1820-\u18af\U0001e900-\U0001e94b]")
# A box with more characters than this may break across lines.
_LONG = 16
_SPACE = re.compile(r"(\s)")
_ALWAYS_MARKED = {"\n": "sb-newline", "\t": "sb-tab"}
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "arabic", "EN": "number", "AN": "number"}
_DIRECTIONS |= {"CS": "separator", "ES": "separator"}
_LEGEND = {
    "cut-off": (Box("token", "abc", ("",), cut="cut-off"), "cut off: past the model's limit"),
    "partly-cut-off": (
        Box("shared", "語", ("", ""), cut="partly-cut-off"),
        "the limit falls among these tokens",
    ),
    "trained": (Box("token", "abc", ("",), trained=(True,)), "trained: the loss falls on it"),
    "partly-trained": (
        Box("shared", "語", ("", ""), trained=(False, True)),
        "only some of these tokens are trained",
    ),
    "template": (Box("token", "abc", ("",), template=True), "written by the chat template"),
    "shared": (Box("shared", "語", ("", "", "")), "several tokens share these characters"),
    "unknown": (Box("unknown", "abc", ("",)), "became the unknown token"),
    "dropped": (Box("dropped", "abc", ()), "is in no token"),
    "damaged": (Box("damaged", "abc", ("",)), "does not come back whole from its tokens"),
    "empty": (Box("token", "", ("",)), "a token for no text, such as a word's end"),
    "special": (Box("special", "", ("<s>",)), "a special token, which the model's input adds"),
}


class Look(NamedTuple):
    """What a box shows besides its text. `titles` puts the details in a native tooltip.

    Given for whole rows, `faded` applies only to the boxes that all of them cut alike.
    """

    whitespace: bool = False
    ids: bool = False
    bytes: bool = False
    titles: bool = False
    faded: bool = False

    @classmethod
    def of(cls, show: Container[str]) -> "Look":
        """From the names of the site's switches."""
        return cls(
            "whitespace" in show, "ids" in show, "bytes" in show, faded="differences" in show
        )


BARE = Look()


def stripes_html(tokenizers: Iterable[Tokenizer], text: str) -> str:
    """How each tokenizer cuts `text`, as a fragment that needs `stripes_css`."""
    return rows_html([whole_stripe(prepare(tokenizer), text) for tokenizer in tokenizers])


def rows_html(stripes: Sequence[Stripe], look: Look = BARE, *, ranked: bool = False) -> str:
    """As `stripes_html`, for stripes that are already cut. `ranked` puts the best first."""
    drawn = drawn_stripes(stripes, look)
    if ranked:
        drawn.sort(key=lambda row: row.standing.rank)
    draw = [box_drawer(look._replace(titles=True, faded=faded)) for faded in (False, True)]
    rows = "\n".join(
        row_html(name, standing, "".join(draw[faded[i]](box) for i, box in enumerate(boxes)))
        for name, standing, boxes, faded in drawn
    )
    return f'<div class="sb-stripes">{rows}{legend_html(row.boxes for row in drawn)}</div>'


class DrawnStripe(NamedTuple):
    name: str
    standing: Placing
    boxes: list[Box]
    faded: list[bool]


def drawn_stripes(stripes: Sequence[Stripe], look: Look = BARE) -> list[DrawnStripe]:
    rows = list(map(stripe_boxes, stripes))
    scores = [*map(score_of, stripes)]
    names = [stripe.name for stripe in stripes]
    starts = [stripe.cells[0].start if stripe.cells else 0 for stripe in stripes]
    plain = [[False] * len(boxes) for boxes in rows]
    faded = cut_alike(zip(rows, starts, strict=True)) if look.faded else plain
    return list(map(DrawnStripe, names, standings(scores), rows, faded))


def score_of(stripe: Stripe) -> Score:
    return Score(stripe.token_count, stripe.loss, stripe.teaching, stripe.note)


def row_html(name: str, standing: Placing | None, boxes: str = "") -> str:
    """One tokenizer's row around the markup of its boxes. No standing means not counted yet."""
    count = f' data-count="{standing.score.tokens}"' if standing else ""
    return (
        f'<div class="sb-row" data-tokenizer="{for_html(name)}"{count}>'
        f'<div class="sb-head">{_head(name, standing)}</div>'
        f'<div class="sb-tokens" translate="no">{boxes}</div></div>'
    )


@lru_cache(maxsize=4)
def box_drawer(look: Look) -> Callable[[Box], str]:
    """A function from a box to its `<span>`, which remembers its answers."""
    return lru_cache(maxsize=1 << 14)(partial(_box_html, look))


def legend_of(rows: Iterable[Sequence[Box]]) -> list[tuple[Box, str]]:
    """A sample and its meaning for each unusual kind of box among `rows`."""
    kinds = set().union(*map(_legend_kinds, set().union(*rows)))
    return [entry for kind, entry in _LEGEND.items() if kind in kinds]


def legend_html(rows: Iterable[Sequence[Box]]) -> str:
    entries = "".join(
        f'<span><span class="sb-sample" aria-hidden="true">{_box_html(BARE, sample)}</span>'
        f"{meaning}</span>"
        for sample, meaning in legend_of(rows)
    )
    return f'<div class="sb-legend">{entries}</div>'


def _head(name: str, standing: Placing | None) -> str:
    title = f'<bdi class="sb-name">{for_html(name)}</bdi>'
    if standing is None:
        return f'{title} <span class="sb-count">counting…</span>'
    score = standing.score
    mood = " sb-lossy" if score.lossy else " sb-best" if standing.rank == 1 else ""
    unit = "token" if score.tokens == 1 else "tokens"
    # A line breaks between the note's clauses sooner than inside one.
    clauses = ";</span> <span>".join(map(for_html, score.note.split("; ")))
    note = f'<span class="sb-note"><span>{clauses}</span></span>' if score.note else ""
    return (
        f'<span class="sb-rank{mood}" title="Rank">{standing.rank}</span> {title} '
        f'<span class="sb-count"><b>{score.tokens:,}</b> {unit}</span> '
        f'<span class="sb-remark{mood}">{standing.remark}</span>'
        f'<svg class="sb-bar{mood}" aria-hidden="true">'
        f'<rect width="{standing.length:.1%}" height="100%"/></svg>{note}'
    )


def _box_html(look: Look, box: Box) -> str:
    """Whatever is not part of the text is an attribute that the CSS draws."""
    note, content = box_note(box, look), _text_html(box.text, look.whitespace)
    if note and "\n" in content:
        # At the box's end the note would land on the next line.
        content, note = content.replace("\n", f'<i data-note="{note}"></i>\n', 1), ""
    after = _direction_before(note, box.text) if note or len(box.tokens) > 1 else ""
    attributes = {
        "class": " ".join(_classes(box, note, look)),
        "role": _role(box),
        "aria-label": box.says,
        "data-n": str(len(box.tokens)) if len(box.tokens) > 1 else "",
        "data-label": box.label,
        # A plain space would end the number that the note continues.
        "data-note": note.replace(" ", "\xa0") if after == "number" else note,
        "data-after": after,
        "title": _title(box) if look.titles else "",
    }
    written = "".join(f' {name}="{for_html(value)}"' for name, value in attributes.items() if value)
    return f"<span{written}>{content}</span>"


def _role(box: Box) -> str:
    """A screen reader names the limit, and calls the others deleted or highlighted."""
    if box.kind == "limit":
        return "img"
    if box.cut == "cut-off":
        return "deletion"
    return "mark" if box.training else ""


def _direction_before(note: str, text: str) -> str:
    """How a box's text ends, so that the CSS can keep notes and badges from reordering it."""
    kinds = map(unicodedata.bidirectional, reversed(text))
    after = _DIRECTIONS.get(next((kind for kind in kinds if kind != "NSM"), ""), "")
    return "" if after in ("number", "separator") and re.search("[^0-9 ]", note) else after


def _classes(box: Box, note: str, look: Look) -> Iterable[str]:
    if box.kind == "dropped" and box.text.isspace():
        yield "sb-gap"
    elif box.kind in ("unknown", "dropped", "damaged", "special", "limit"):
        yield f"sb-{box.kind}"
    elif box.template:
        yield "sb-template"
    else:
        yield f"sb-{box.colour}" if box.text else "sb-empty"
    if box.training:
        yield f"sb-{box.training}"
    if box.cut:
        yield f"sb-{box.cut}"
    if _JOINING.search(box.text):
        yield "sb-joined"
    if len(for_terminal(box.text)) + len(note) // 2 > _LONG:
        yield "sb-long"
    if look.faded:
        yield "sb-faded"


@lru_cache(maxsize=1 << 14)
def _legend_kinds(box: Box) -> tuple[str, str, str]:
    return _legend_kind(box), box.training, box.cut


def _legend_kind(box: Box) -> str:
    if box.kind == "dropped" and box.text.isspace():
        return ""
    if box.kind == "token" and box.template:
        return "template"
    if box.kind == "token" and not box.text:
        return "empty"
    return box.kind


def _text_html(text: str, whitespace: bool) -> str:
    """The text goes to `for_terminal` in runs: it leaves a joiner alone between what it joins."""
    parts = _SPACE.split(text)
    parts[::2] = map(_run_html, parts[::2])
    parts[1::2] = [_space_html(space, whitespace) for space in parts[1::2]]
    return "".join(parts)


def _run_html(run: str) -> str:
    shown = for_terminal(run)
    return escape(run) if shown == run else f'<i class="sb-escape">{escape(shown)}</i>'


def _space_html(space: str, marked: bool) -> str:
    if space in _ALWAYS_MARKED:
        return f'<i class="{_ALWAYS_MARKED[space]}">{space}</i>'
    if marked and for_terminal(space) == space:
        return f'<i class="{"sb-space" if space == " " else "sb-odd-space"}">{space}</i>'
    return _run_html(space)


def _ids(box: Box) -> str:
    return " ".join(map(str, box.ids))


def box_note(box: Box, look: Look) -> str:
    parts = (look.ids and _ids(box), look.bytes and box.kind == "shared" and box.split)
    return " · ".join(part for part in parts if part)


def _title(box: Box) -> str:
    if not box.tokens:
        return box.says or "in no token"
    ids = _ids(box)
    strings = " ".join(box.tokens)
    parts = (strings.strip(), ids and f"id {ids}", box.text and f"bytes {box.hex}")
    words = _training_words(box), box.cut.replace("-", " ")
    return " · ".join(part for part in (*parts, *words) if part)


def _training_words(box: Box) -> str:
    if box.training == "partly-trained":
        return f"{sum(box.trained)} of {len(box.trained)} trained"
    return box.training or ("not trained" if box.trained else "")
