"""One table as LaTeX's floats, each with the caption and the notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from splitbench.document.escape import for_terminal
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, TEACHING_MARK, TEACHING_NOTE
from splitbench.document.latex.characters import (
    UNSPELLED,
    UNSPELLED_DEFINITION,
    UNSPELLED_NOTE,
    for_latex,
    is_spelled,
    lines,
    prose,
    width,
)
from splitbench.document.latex.layout import COLUMN_WIDTH, GAP, PAGE_WIDTH, Line, Part, parts
from splitbench.document.table import Table

# What LaTeX's shortest standard page holds in the table's type, less the rules and the spaces.
_PAGE_LINES = 40
_MOST_NOTE_LINES = 18
_LONGEST_CAPTION = 6 * PAGE_WIDTH
_LONGEST_TITLE = PAGE_WIDTH
_CAPTION_SCALE = 1.3  # A caption is in the type of the text, which is larger.
_MARKS = {LOSSY_MARK: LOSSY_NOTE, TEACHING_MARK: f"{TEACHING_MARK.strip()} {TEACHING_NOTE}"}
_NOTES_GO_ON = "The notes go on in the text."


def floats(table: Table, caption: str, notes: Sequence[str], label: str) -> Iterator[str]:
    """The first float has the `label`. Notes that leave no room for rows follow as paragraphs."""
    caption, notes = for_terminal(caption), [*map(for_terminal, notes)]
    if width(caption) > _LONGEST_CAPTION:
        caption, notes = f"{lines(caption, PAGE_WIDTH)[0].rstrip()}…", [caption, *notes]
    table, long_titles = _with_short_titles(table)
    notes = [*_unexplained(table, caption, notes), *long_titles, *notes]
    kept = len(notes)
    while _height(notes[:kept], PAGE_WIDTH) > _MOST_NOTE_LINES:
        kept = min(kept, _MOST_NOTE_LINES + 1) - 1
    under = [*notes[:kept], _NOTES_GO_ON] if notes[kept:] else notes
    found = [*parts(table, _lines_left(caption, under, PAGE_WIDTH))]
    for number, part in enumerate(found, 1):
        title = f"{caption} (part {number} of {len(found)})" if found[1:] else caption
        own = [note for note in under if not _explains_nothing(note, part)]
        yield _float(part, title, own, f"{label}-part-{number}" if number > 1 else label)
    if notes[kept:]:
        yield paragraphs([prose(note) for note in notes[kept:]])


def paragraphs(texts: Sequence[str], style: str = "") -> str:
    """Texts that are escaped already, in small type and outside any float."""
    body = "".join(f"{text}\\par\n" for text in texts)
    return f"{{\\par\\footnotesize\\raggedright{style}\n{_defined(body)}}}"


def _with_short_titles(table: Table) -> tuple[Table, list[str]]:
    """A title that would fill every page of the table is given in a note."""
    columns = [*table.columns]
    notes: list[str] = []
    for at, column in enumerate(columns):
        if width(title := for_terminal(column.title)) > _LONGEST_TITLE:
            columns[at] = replace(column, title=f"({len(notes) + 1})")
            notes.append(f"{columns[at].title} {title}")
    return replace(table, columns=columns), notes


def _unexplained(table: Table, caption: str, notes: Sequence[str]) -> Iterator[str]:
    """A result explains a mark once, but each of its tables may be taken alone."""
    plain = [column for column in table.columns if not (column.exact or column.boxed)]
    texts = [column.title for column in table.columns]
    texts += (column.show(row) for column in plain for row in table.rows)
    marked = [text for text in texts if " " in text]
    for mark, note in _MARKS.items():
        is_explained = any(one.startswith(f"{mark.strip()} ") for one in notes)
        if not is_explained and any(mark.strip() in text.split(" ") for text in marked):
            yield note
    texts += (one.show(row) for one in table.columns if one not in plain for row in table.rows)
    if not all(is_spelled(for_terminal(text)) for text in (caption, *notes, *texts)):
        yield UNSPELLED_NOTE


def _explains_nothing(note: str, part: Part) -> bool:
    """Whether it is about a mark that only other parts or tables have."""
    words = {word for line in (*part.head, *part.body) for cell in line for word in cell.split()}
    return any(note == meaning and mark.strip() not in words for mark, meaning in _MARKS.items())


def _height(texts: Sequence[str], most: float) -> int:
    return sum(len(lines(text, most)) for text in texts)


def _lines_left(caption: str, notes: Sequence[str], most: float) -> int:
    captions = _height([f"Table 10: {caption} (part 10 of 10)"], most / _CAPTION_SCALE)
    return _PAGE_LINES - round(captions * _CAPTION_SCALE) - _height(notes, most)


def _float(part: Part, caption: str, notes: Sequence[str], label: str) -> str:
    """In a paper of two columns it spans both, unless it fits into one."""
    is_short = len(part.head) + len(part.body) <= _lines_left(caption, notes, COLUMN_WIDTH)
    kind = "table" if part.width <= COLUMN_WIDTH and is_short else "table*"
    size = "footnotesize" if part.width <= PAGE_WIDTH else "scriptsize"
    sides = "".join("r" if numeric else "l" for numeric in part.numeric)
    inside = [
        r"\centering",
        rf"\caption{{{prose(caption)}}}",
        rf"\label{{{label}}}",
        rf"\smallskip\{size}\frenchspacing\setlength{{\tabcolsep}}{{{GAP / 2}em}}",
        rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
        r"\toprule",
        *map(_line, part.head),
        r"\midrule",
        *map(_line, part.body),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    if notes:
        inside += [r"\par\smallskip\raggedright", *(rf"{prose(note)}\par" for note in notes)]
    body = _defined("\n".join(inside))
    return f"\\begin{{{kind}}}[htbp]\n{body}\n\\end{{{kind}}}"


def _line(cells: Line) -> str:
    """After the end of a line or a rule, a bracket or a star would be read as its option."""
    line = " & ".join(for_latex(cell.removesuffix(" ")) for cell in cells)
    return rf"{{}}{line} \\" if line.startswith(("[", "*")) else rf"{line} \\"


def _defined(body: str) -> str:
    """Each part that may be pasted alone has the definition that it needs."""
    return f"{UNSPELLED_DEFINITION}\n{body}" if UNSPELLED in body else body
