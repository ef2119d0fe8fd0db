"""What `vocab` is asked, and how it answers: an overview, a search, or the text of some ids."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY

from splitbench.commands.vocab.index import (
    VocabularyIndex,
    build_all,
    check_script,
    overlaps,
    parse_ids,
)
from splitbench.commands.vocab.result import VocabResult
from splitbench.commands.vocab.rows import DecodedRow, VocabRow
from splitbench.jobs.flags import typed_text
from splitbench.jobs.options import JobOptions, option
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.tokenizers.prepare import TokenizerSpecs

_LISTED_TOKENS = 30
_OVERVIEW_TOKENS = 5
_FILTERS = "listing tokens; the filters combine"


class VocabOptions(JobOptions):
    tokenizers: TokenizerSpecs
    _: KW_ONLY
    search: str = option(
        default="",
        group=_FILTERS,
        type=typed_text,
        metavar="TEXT",
        help="that hold TEXT in any letter case, the closest first; also a spelling such as "
        r"##ing, an escape such as \n, or ids",
    )
    id: str = option(
        default="",
        group=_FILTERS,
        type=typed_text,
        metavar="IDS",
        help="with these ids, as in 9906,1917",
    )
    script: str = option(
        default="", group=_FILTERS, type=typed_text, help="in a script, such as Cyrillic or Han"
    )
    longest: bool = option(default=False, group=_FILTERS, help="the longest first, in bytes")
    shared: bool = option(
        default=False, group=_FILTERS, exclusive="pair", help="that both of two vocabularies have"
    )
    only: bool = option(
        default=False,
        group=_FILTERS,
        exclusive="pair",
        help="that only one of two vocabularies has",
    )
    limit: int | None = option(
        default=None,
        least=0,
        group=_FILTERS,
        help=f"tokens to list for each tokenizer; 0 for all (default: {_LISTED_TOKENS})",
    )
    decode: str | None = option(
        default=None, type=typed_text, metavar="IDS", help="turn these ids back into text"
    )

    @property
    def lists_tokens(self) -> bool:
        filters = (self.search, self.id, self.script, self.longest, self.shared, self.only)
        return any(filters) or self.limit is not None


def vocab_steps(options: VocabOptions) -> Steps[VocabResult]:
    yield Progress(0, label="loading")
    tokenizers = TokenizerSet(options.tokenizers, options.pattern)
    indexes = [*map(VocabularyIndex, tokenizers)]
    rows: list[VocabRow] = []
    matches = {}
    if options.decode is not None:
        ids = parse_ids(options.decode)
        rows += (DecodedRow(tokenizer=one.name, text=one.text_of(ids)) for one in tokenizers)
    if options.lists_tokens:
        yield from build_all(indexes)
        limit = _LISTED_TOKENS if options.limit is None else options.limit or None
        for index, places in _searches(indexes, options):
            rows += index.entries(places[:limit])
            matches[index.tokenizer.name] = len(places)
    elif options.decode is None:
        yield from build_all(indexes)
        rows += _overview(indexes)
    signature = make_signature(tokenizers, options=options.signature())
    return VocabResult(signature=signature, rows=rows, found=matches or None)


def _searches(
    indexes: Sequence[VocabularyIndex], options: VocabOptions
) -> Iterator[tuple[VocabularyIndex, Sequence[int]]]:
    if options.script:
        check_script(options.script, indexes)
    for index, other in zip(indexes, reversed(indexes), strict=True):
        places = index.search(
            options.search,
            ids=parse_ids(options.id),
            script=options.script,
            longest=options.longest,
            shared_with=other if options.shared else None,
            absent_from=other if options.only else None,
        )
        yield index, places


def _overview(indexes: Sequence[VocabularyIndex]) -> Iterator[VocabRow]:
    for index in indexes:
        yield from index.scripts()
    for index in indexes:
        yield from index.entries(index.search(longest=True)[:_OVERVIEW_TOKENS])
    yield from overlaps(indexes)
