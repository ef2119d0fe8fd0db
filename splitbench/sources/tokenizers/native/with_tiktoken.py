"""tiktoken, for a byte-level BPE. We run the stages before its last split, normalizers included.

tiktoken ranks tokens where a tokenizer.json ranks pairs, and looks a whole piece up before it
merges. The two agree once the tokens are ranked by the merge that makes them, and those that
merging never makes are left out: `formats.pack.reader` has the reason.
"""

from splitbench.engine.byte_alphabet import ALPHABET, unspell
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import Merger, PairMerger
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.regex.portable import for_fancy_regex
from splitbench.formats.pack.writer import made_by_merging
from splitbench.sources.tokenizers.native.library import Encode, Library, Opened, Plan, UnfitError


class Tiktoken(Library):
    name = "tiktoken"
    worth_loading = 10

    def plan(self, pipeline: Pipeline) -> Plan:
        model, encoder = pipeline.model, pipeline.encoder
        if not isinstance(model, BPE) or type(encoder) is not Encoder or not encoder.back:
            raise UnfitError("it runs only byte-level BPE")
        if model.prefix or model.suffix:
            raise UnfitError("it can't mark the start or end of a word")
        if not all(char in model.ids for char in ALPHABET):
            raise UnfitError("it needs a token for each of the 256 bytes")
        if len(set(model.ids.values())) < len(model.ids):
            raise UnfitError("it needs an id of its own for each token")
        last = encoder.front[-1] if encoder.front else None
        if not isinstance(last, Split) or not last.keeps_only_matches:
            raise UnfitError("it needs a last split whose pieces are the matches of a pattern")
        if not (pattern := for_fancy_regex(last.pattern)):
            raise UnfitError("its regular expressions may read the split pattern another way")
        made, whole = ([*map(model.ids.__getitem__, some)] for some in longer_tokens(model))
        ids = [*map(model.ids.__getitem__, ALPHABET), *made, *whole]
        # Nearly always the ids can serve as ranks, which saves a look-up for each token.
        return Plan(len(encoder.front) - 1, [pattern, ids, made == sorted(made)])

    def open(self, pipeline: Pipeline, plan: Plan) -> Opened:
        tokens = pipeline.model.tokens()
        pattern, ids, as_ranks = plan.tables
        spelled = [unspell(tokens[id_]) for id_ in ids]
        ranks = dict(zip(spelled, ids if as_ranks else range(len(ids)), strict=True))
        encode: Encode = self.module.Encoding(
            "", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        ).encode_ordinary
        if as_ranks:
            return Opened.of(encode)
        return Opened.of(lambda text: [*map(ids.__getitem__, encode(text))])


def longer_tokens(model: BPE) -> tuple[list[str], list[str]]:
    """Those that merging makes, by rank, and those that only a whole piece can be."""
    merger, is_bytes = model.merger, frozenset(ALPHABET).issuperset
    ranks = made_by_merging(model) if isinstance(merger, PairMerger) else merger.ranks
    made = [t for t in sorted(ranks, key=ranks.__getitem__) if len(t) > 1 and is_bytes(t)]
    merge = Merger(ranks).merge_text
    whole = [t for t in model.ids if len(t) > 1 and t not in ranks and is_bytes(t)]
    whole = [token for token in whole if model.takes_whole(token)]
    for token in whole:
        if len(merge(token)) < 3:
            raise UnfitError(f"it would merge two tokens into {token!r:.40}, which no merge does")
    if isinstance(merger, Merger):
        for token in made:
            if not model.takes_whole(token) and len(merge(token)) > 1:
                raise UnfitError(f"it would look up {token!r:.40}, which merging never makes")
    return made, whole
