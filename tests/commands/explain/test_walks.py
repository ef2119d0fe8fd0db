"""Each walk, as a reader sees it, ends on the tokens that the reference library gives."""

import json
import random
from itertools import chain, pairwise

import pytest
import sentencepiece
import tiktoken
import tokenizers
from tiktoken.load import load_tiktoken_bpe

import splitbench as sb
from splitbench.commands.explain.result import Explanations
from splitbench.document.blocks import sections, unfolded
from splitbench.document.display import PLAINLY
from splitbench.document.walkthrough.blocks import Cases, Steps
from tests.commands.explain.test_saved import SAVED_BY_020, TOKENIZERS
from tests.commands.explain.test_steps import FILES, file
from tests.engine import inputs
from tests.engine.alphabet import spell
from tests.formats.split_patterns import PATTERNS
from tests.release.released import SAMPLES
from tests.teaching import twins

WORDS = ["café", "unbelievably", "שלום", "مرحبا", "विश्वविद्यालय", "👍🏽", "の" * 40, "qz" * 45]


def texts(count=40):
    chance = random.Random(0)
    phrases = [" ".join(chance.choices(WORDS, k=3)) for _ in range(10)]
    return [*WORDS, *phrases, *inputs.generated(count, WORDS[:6], seed=3)]


def walks(result):
    """For each tokenizer, its pieces in order, each as the last state of its walk."""
    shown = sections(result.blocks(PLAINLY))
    for explanation, section in zip(result.explanations, shown, strict=True):
        last = {}
        cases = [block.items for block in unfolded(section) if isinstance(block, Cases)]
        for case in chain.from_iterable(cases):
            (steps,) = (block for block in case.blocks if isinstance(block, Steps))
            state = steps.states[-1]
            assert not (state.more_before or state.more_after)
            assert not any(token.pending for token in state.tokens)
            outcome = tuple(token.spelling for token in case.outcome)
            last[case.given.spelling, outcome] = [token.spelling for token in state.tokens]
        yield [
            token
            for piece in explanation.pieces
            for token in (piece.tokens if piece.added else last[piece.text, piece.tokens])
        ]


def reference(name, path):
    """A function from a text to its tokens."""
    if name == "ranks":
        ranks = load_tiktoken_bpe(str(path))
        encoding = tiktoken.Encoding(
            "", pat_str=PATTERNS["r50k"], mergeable_ranks=ranks, special_tokens={}
        )
        return lambda text: [*map(spell, encoding.decode_tokens_bytes(encoding.encode(text)))]
    if name.startswith("sentencepiece"):
        model = sentencepiece.SentencePieceProcessor(model_file=str(path))
        return lambda text: model.id_to_piece(model.encode(text))
    theirs = tokenizers.Tokenizer.from_file(str(path))
    theirs.no_truncation()
    theirs.no_padding()
    # Its `id_to_token` would give an added token as normalizing respells it.
    spelled = {id_: token for token, id_ in theirs.get_vocab().items()}
    return lambda text: [*map(spelled.get, theirs.encode(text, add_special_tokens=False).ids)]


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_of_a_pretrained_tokenizer(name):
    ours, theirs = sb.load(str(file(name))), reference(name, file(name))
    for text in texts():
        assert [*walks(sb.explain(ours, text))] == [theirs(text)], ascii(text)


def test_of_the_teaching_tokenizers():
    for corpus, text in pairwise(texts()):
        corpus += text[::2]
        bpe, unigram = sb.NaiveBpeTokenizer(8), sb.ToyUnigramTokenizer(3, 30)
        bpe.train(corpus)
        unigram.train(corpus)
        merges, scores = twins.bpe_merges(corpus, 8), twins.unigram_scores(corpus, 3, 30)
        assert [*walks(sb.explain(bpe, text))] == [twins.bpe_encode(merges, text)]
        assert [*walks(sb.explain(unigram, text))] == [twins.unigram_encode(scores, text)]


@pytest.mark.parametrize("path", [SAMPLES / "saved" / "explain.json", SAVED_BY_020])
def test_of_an_earlier_release(path):
    saved = Explanations.from_dict(json.loads(path.read_bytes()))
    assert any(piece.runner_up for one in saved.explanations for piece in one.pieces)
    for one, tokens in zip(saved.explanations, walks(saved), strict=True):
        if one.tokenizer == "naive-bpe":
            assert tokens == twins.bpe_encode(twins.bpe_merges(one.text), one.text)
        else:
            assert tokens == reference(one.tokenizer, TOKENIZERS / one.tokenizer)(one.text)
