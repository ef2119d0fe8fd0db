"""Places where a text can be cut in two with no change to its ids, whatever stands around them.

A *seam* is two letters, a space and two letters. It holds if the ids before its space can't depend
on the text after the seam, nor the others on the text before it. Both halves then keep the seam,
and the ids of the seam alone are taken off once. That also cancels what a stage puts around a text.
"""

from functools import reduce

from splitbench.engine.normalizers.rewriters import CharRewriter, Prepend, Replace
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.sentencepiece.normalizer import SentencePieceNormalizer
from splitbench.engine.stage import Rewriter, Stage


def holds(pipeline: Pipeline, seam: str) -> bool:
    """True only if it is proved: no added token touches it, and each stage keeps to one side of
    its space until one is sure to end a piece there."""
    if pipeline.raw_added.may_overlap(seam[1:4]):
        return False
    seam = reduce(_after, pipeline.early_normalizers, seam)
    if not seam or pipeline.normalized_added.may_overlap(seam[1:4]):
        return False
    if isinstance(pipeline.encoder, WordEncoder):
        return seam[2] == " "
    stages = [*pipeline.normalizers, *pipeline.pre_tokenizers]
    for stage in stages[len(pipeline.early_normalizers) :]:
        if seam and isinstance(stage, Split) and _ends_a_piece(stage, seam):
            return True
        seam = _after(seam, stage)
    # A model's cutter parts a letter from a marker if no token has the two together.
    cutter = pipeline.model.cutter()
    return bool(seam and cutter and any(p[0] == seam[2] == "▁" for p in cutter.run([seam])))


def _ends_a_piece(split: Split, seam: str) -> bool:
    joined = any(right != split.invert for _, right in split.joins)
    return not joined and split.pattern.starts_anew(seam[1:3])


def _after(seam: str, stage: Stage) -> str:
    """What the seam is after a stage, or "" if that may depend on the text around it."""
    if not seam or isinstance(stage, Prepend):
        return seam
    letters = seam[:2] + seam[3:]
    if isinstance(stage, CharRewriter):
        written = [*map(stage.apply, seam)]
        return "".join(written) if all(len(one) == 1 for one in written) else ""
    if isinstance(stage, SentencePieceNormalizer):
        return stage.between_words(seam)
    if isinstance(stage, Split):
        return seam if stage.pattern.ignores(seam) else ""
    if isinstance(stage, Replace) and stage.pattern.ignores(letters):
        return replaced if len(replaced := stage.apply(seam)) == len(seam) else ""
    if isinstance(stage, Rewriter) and stage.respects_spaces:
        kept = seam[2] == " " and all(map(stage.passes, letters)) and stage.apply(seam) == seam
        return seam if kept else ""
    return ""
