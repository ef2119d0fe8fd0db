"""Explain a pretrained tokenizer: added tokens, normalizing, pieces, then its model's steps."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from splitbench.commands.explain.explanation import Change, Explanation, Piece, Step
from splitbench.commands.explain.searches import longest_match_steps, merge_steps, search_lattice
from splitbench.engine.delegating import DelegatingModel
from splitbench.engine.models.base import Model
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.models.wordpiece import WordPiece
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.sentencepiece.bpe import SentencePieceBPE
from splitbench.engine.sentencepiece.unigram import SentencePieceUnigram
from splitbench.engine.stage import Placed, Stage, place_all

_START = "start from single characters"
_START_BYTES = "start from single bytes"


def explain_pretrained(tokenizer: PretrainedTokenizer, text: str) -> Explanation:
    pipeline = tokenizer.pipeline
    ids = tuple(tokenizer.encode_ids(text))
    normalizers = pipeline.normalizers[len(pipeline.early_normalizers) :]
    cutter = pipeline.model.cutter()
    splitters: list[Stage] = [*pipeline.pre_tokenizers, *([cutter] if cutter else [])]
    normal: list[Placed] = []
    pieces: list[Piece] = []
    for part, id_ in pipeline.placed_parts(text):
        if id_ is None:
            normalized = place_all(normalizers, part)
            normal += normalized
            for whole in normalized:
                for piece in place_all(splitters, whole):
                    pieces += _model_pieces(pipeline, piece, text)
        else:
            normal.append(part)
            step = Step("an added token, found before the model", (pipeline.vocabulary.token(id_),))
            pieces.append(Piece(part.text, _source(part, text), (step,), added=True))
    return Explanation(
        tokenizer.name,
        pipeline.model.kind,
        text,
        tuple(pieces),
        changes=tuple(_changes(normal, text)),
        ids=ids,
        byte_level=pipeline.vocabulary.byte_level,
        byte_fallback=pipeline.model.byte_fallback,
    )


def _source(piece: Placed, text: str) -> str:
    return text[piece.starts[0] : piece.ends[-1]]


def _changes(normal: Sequence[Placed], text: str) -> Iterator[Change]:
    done = 0
    chars = (c for part in normal for c in zip(part.starts, part.ends, part.text, strict=True))
    for (start, end), group in groupby(chars, lambda char: char[:2]):
        new = "".join(char for _, _, char in group)
        if start > done:
            yield Change(done, start, "")
        if new != text[max(start, done) : end]:
            yield Change(max(start, done), max(end, done), new)
        done = max(done, end)
    if done < len(text):
        yield Change(done, len(text), "")


def _model_pieces(pipeline: Pipeline, piece: Placed, text: str) -> Iterator[Piece]:
    """One piece; several for SentencePiece's Unigram, whose piece is shown word by word."""
    model, token = pipeline.model, pipeline.vocabulary.token
    placed = model.place(piece.text)
    if not isinstance(model, Unigram | SentencePieceUnigram):
        result = tuple(token(id_) for id_, _, _ in placed)
        note = _START_BYTES if pipeline.vocabulary.byte_level else _START
        moves = _steps(model, piece.text, result, note)
        yield Piece(piece.text, _source(piece, text), tuple(moves))
        return
    spans: Iterable[tuple[int, int]] = [(0, len(piece.text))]
    if isinstance(model, SentencePieceUnigram) and model.words:
        spans = model.words.spans(piece.text)
    plus = _plus_float32 if isinstance(model, SentencePieceUnigram) else float.__add__
    total = 0.0
    for start, end in spans:
        word = piece.cut(start, end)
        searched, total = search_lattice(word.text, model.trie, base=total, plus=plus)
        steps = [*searched.steps]
        known = (model.ids.get(t, model.unknown_id) != model.unknown_id for t in searched.tokens)
        if not all(known) or searched.unknown:
            result = tuple(token(id_) for id_, first, _ in placed if start <= first < end)
            steps += _stand_ins(model, steps[-1], result)
        yield replace(searched, source=_source(word, text), steps=tuple(steps))


def _plus_float32(total: float, score: float) -> float:
    return array("f", [total + score])[0]


def _stand_ins(model: Model, last: Step, result: tuple[str, ...], more: str = "") -> list[Step]:
    note = f"what is no token becomes {_stand_in(model)}{more}"
    return [] if last.tokens == result else [Step(note, result)]


def _stand_in(model: Model) -> str:
    return "bytes" if model.byte_fallback else "the unknown token"


def _steps(model: Model, piece: str, result: tuple[str, ...], start: str) -> list[Step]:
    """`result` is what the model gave. It is used only to name what stands in for unknown text."""
    if isinstance(model, BPE):
        return _bpe_steps(model, piece, start)
    if isinstance(model, SentencePieceBPE):
        merges = merge_steps(piece, lambda left, right: model.merger.ranks.get(left + right))
        steps = [Step(start, tuple(piece)), *merges]
        return steps + _stand_ins(model, steps[-1], result, "; user-defined ones stay whole")
    if isinstance(model, WordPiece):
        if len(piece) <= model.max_word_length:
            return longest_match_steps(piece, model.ids, model.prefix, result[0])
        return [Step(f"a word of more than {model.max_word_length} characters is unknown", result)]
    if isinstance(model, DelegatingModel):
        return [Step(f"the code of {model.kind} cuts it, and shows no steps", result)]
    if piece in model.ids:
        return [Step("the piece is a token", (piece,))]
    return [Step("the piece is no token, so it is unknown", result)]


def _bpe_steps(model: BPE, piece: str, note: str) -> list[Step]:
    symbols = tuple(token for token, _, _ in model.symbols(piece))
    if dropped := len(model.dropped(piece)):
        note += f"; drop {dropped} for which there is no token"
    elif "".join(symbols) != piece and not (model.prefix or model.suffix):
        note += f"; one that is no token becomes {_stand_in(model)}"
    steps = [Step(note, symbols), *merge_steps(symbols, model.rank, model.prefix)]
    if model.ignore_merges and piece in model.ids and steps[-1].tokens != (piece,):
        return [Step("the piece is a token, so this model does not merge it", (piece,), 0)]
    return steps
