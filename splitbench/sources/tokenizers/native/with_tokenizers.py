"""Hugging Face `tokenizers`, for a tokenizer.json."""

import json
from typing import Any

from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.models.base import Model
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import PairMerger
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.regex import Pattern
from splitbench.engine.regex.parser import parse
from splitbench.engine.unicode.charset import CharSet
from splitbench.engine.unicode.tables import charset
from splitbench.errors import SplitbenchError
from splitbench.sources.tokenizers.native.library import Library, Opened, Plan, UnfitError

# The releases that the tests compare our engine with.
_KNOWN = ("0.23.", "1.0.")


class HuggingFaceTokenizers(Library):
    name = "tokenizers"
    worth_loading = 80

    @property
    def is_quicker(self) -> bool:
        return not self.version.startswith("0.")

    def plan(self, pipeline: Pipeline) -> Plan:
        if not self.version.startswith(_KNOWN):
            raise UnfitError("only its releases 0.23 and 1.0 have been compared")
        if pipeline.first_piece_probe():
            raise UnfitError("it can't be told which piece is the first of a text")
        if pipeline.recipe is None:
            raise UnfitError("it reads only a tokenizer.json")
        if pipeline.recipe.get("version") == "2.0" and not self.is_quicker:
            raise UnfitError("it can't read format 2.0")
        stages = (*pipeline.normalizers, *pipeline.pre_tokenizers)
        patterns = (getattr(s, "pattern", None) for s in stages if s.name in ("Split", "Replace"))
        if self.is_quicker and not all(map(_is_read_alike, filter(None, patterns))):
            raise UnfitError("its regular expressions read a pattern another way")
        ids, unspells = pipeline.model.ids, self.is_quicker and pipeline.vocabulary.byte_level
        if unspells and len({*map(unspell, ids)}) < len(ids):
            raise UnfitError("it confuses tokens that spell the same bytes")
        return Plan(0, None)

    def open(self, pipeline: Pipeline, plan: Plan) -> Opened:
        recipe = dict(pipeline.recipe or {})
        recipe |= dict.fromkeys(("truncation", "padding", "post_processor", "decoder"))
        recipe["model"] = recipe["model"] | _tables(pipeline.model)
        if pipeline.early_normalizers:
            recipe["normalizer"] = None
        tokenizer = self.module.Tokenizer.from_str(json.dumps(recipe))
        if self.is_quicker:
            encode = tokenizer.compile().encode
            return Opened.of(lambda text: encode(text, add_special_tokens=False).ids)
        # Only the batch call can be told to leave out the offsets.
        batch = tokenizer.encode_batch_fast
        return Opened.of(lambda text: batch([text], add_special_tokens=False)[0].ids)

    @property
    def doubtful(self) -> CharSet:
        """Its releases know different versions of Unicode, of which 9.0 is the oldest."""
        return ~charset("form_known")


def _is_read_alike(pattern: Pattern) -> bool:
    """From 1.0 on, the library only imitates Oniguruma."""
    if pattern.syntax != "oniguruma":
        return True
    try:
        return parse(pattern.source, "oniguruma") == parse(pattern.source, "fancy-oniguruma")
    except SplitbenchError:
        return False


def _tables(model: Model) -> dict[str, Any]:
    """What a recipe leaves out of the file's model."""
    tokens = model.tokens()
    if isinstance(model, Unigram):
        return {"vocab": [*zip(tokens.values(), model.scores_by_id, strict=True)]}
    if not isinstance(model, BPE):
        return {"vocab": dict(model.ids)}
    if not isinstance(model.merger, PairMerger) or len(tokens) < len(model.ids):
        raise UnfitError("it needs the list of merges, and an id of its own for each token")
    return {"vocab": dict(model.ids), "merges": model.merger.pairs(tokens)}
