"""The tables that say whether the cuts fall where the meaning does."""

from collections.abc import Iterable, Iterator, Sequence

from splitbench.commands.survey.metrics import METRICS
from splitbench.commands.survey.rows import Row
from splitbench.document.blocks import Block, Fold, Heading, Notes, Term, Terms
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.errors import Remedy
from splitbench.sources.texts.lexemes import LEXED_CHARACTERS

_ROWS_ON_SCREEN = 12
_LABELS = (Column("language_name", "Language"), Column("tokenizer", "Tokenizer"))
_EXAMPLES = {
    "morpheme_examples": "Morphemes and tokens",
    "lexeme_examples": "Tokens across lexemes",
    "identifier_examples": "Split identifiers",
    "operator_examples": "Split operators",
}
_MORPHEMES = (
    "Recall: of the boundaries between morphemes, those that are cut. Precision: of the cuts, "
    "those that are such a boundary. Cutting everywhere gives full recall. Words of one token are "
    "left out."
)
_LEXEMES = (
    "A lexeme is aligned if its tokens hold nothing else, but for whitespace before it. Comments "
    "and strings have none, and operators are those of several characters."
)
_UNRANKED = "These figures don't change the ranking."


def morphemes_section(rows: Sequence[Row]) -> Iterator[Block]:
    # A language has the same words in every corpus.
    cells = {(row.language, row.tokenizer): row for row in rows if row.morpheme_words is not None}
    if not (rows := [*cells.values()]):
        return
    columns = [
        Column("morpheme_words", "Words", ",d"),
        Column("whole_words", "One token", ",d"),
        Column("morpheme_recall", "Recall", ".1%"),
        Column("morpheme_precision", "Precision", ".1%"),
        Column("morpheme_examples", "Examples", missing="", exact=True, clip=True),
    ]
    yield Heading("Cuts between morphemes", name="morphemes")
    yield _table("Morphemes", rows, columns, "morphemes")
    is_withheld = any(row.morpheme_words and not row.morpheme_examples for row in rows)
    yield Notes([f"{_MORPHEMES} {_UNRANKED}", *_remarks(rows, is_withheld)])


def lexemes_section(rows: Sequence[Row]) -> Iterator[Block]:
    if not (rows := [row for row in rows if row.lexemes]):
        return
    metrics = [
        METRICS[key] for key in ("lexeme_alignment", "identifier_split_rate", "operator_split_rate")
    ]
    corpus = [Column("corpus", "Corpus")] if len({row.corpus for row in rows}) > 1 else []
    figures = [Column(one.key, one.label, one.format) for one in metrics]
    examples = [
        Column(one.examples, _EXAMPLES[one.examples], missing="", exact=True, clip=True)
        for one in metrics
    ]
    notes = [f"{_LEXEMES} {_UNRANKED}"]
    if any((row.characters or 0) > LEXED_CHARACTERS for row in rows):
        notes.append(f"Of a large sample, at most {LEXED_CHARACTERS:,} characters are lexed.")
    is_withheld = any(row.identifier_split_rate and not row.identifier_examples for row in rows)
    yield Heading("Cuts around the lexemes of code", name="lexemes")
    yield _table(
        "Lexemes", rows, [*corpus, Column("lexemes", "Lexemes", ",d"), *figures], "lexemes"
    )
    yield Notes([*notes, *_remarks(rows, is_withheld)])
    if quoting := [row for row in rows if any(getattr(row, one.key) for one in examples)]:
        yield Fold("Examples", [_table("Examples of cuts", quoting, [*corpus, *examples])])


def cell_examples(rows: Iterable[Row]) -> Terms:
    """Each tokenizer's figures on one sample, with their examples."""
    terms = []
    for fields in map(vars, rows):
        figures = [
            f"{metric.label} {fields[key]:{metric.format}}"
            for key, metric in METRICS.items()
            if metric.examples and fields.get(key) is not None
        ]
        examples = [(title, fields[key]) for key, title in _EXAMPLES.items() if fields.get(key)]
        if figures:
            terms.append(Term(f"{fields['tokenizer']}: {', '.join(figures)}", examples))
    return Terms(terms)


def _table(title: str, rows: Sequence[Row], columns: Sequence[Column], name: str = "") -> Table:
    lines = [
        vars(row) | {"tokenizer": row.tokenizer + LOSSY_MARK * row.lossy}
        for cells in grouped(rows, lambda row: (row.corpus, row.language)).values()
        for row in cells
    ]
    columns = [*_LABELS, *columns]
    return Table(columns, lines, name, title, labels=2, rows_on_screen=_ROWS_ON_SCREEN).filled()


def _remarks(rows: Sequence[Row], is_withheld: bool) -> Iterator[str]:
    if any(row.lossy for row in rows):
        yield LOSSY_NOTE
    if is_withheld:
        yield Remedy.PREVIEW
