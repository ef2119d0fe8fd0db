"""The batch calls against their slow twins: a call to the pipeline for each text."""

from pathlib import Path

import pytest

import splitbench as sb
from splitbench.engine.prepared import encode_words, lost_in_texts
from tests.engine.inputs import SMALL_FILES, generated, udhr_in_every_script
from tools.assets import tokenizer_json

FILES = [path for path in SMALL_FILES if path.stem != "unigram-no-unk"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_words_in_a_batch_get_the_ids_that_they_get_alone(path):
    pipeline = sb.load(path).pipeline
    plain = " ".join(generated(150)).split()
    added = [form.format(token.content) for token in pipeline.added for form in ("{}", "a{}.")]
    for words in (plain, [word for word in plain if word.isalnum()], *([w, "a"] for w in added)):
        for word, ids in zip(words, encode_words(pipeline, words), strict=True):
            assert [*ids] == pipeline.encode(" " + word), ascii(word)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["bert", "t5", *FILES], ids=lambda file: Path(file).stem)
def test_loss_by_distinct_words_equals_loss_by_texts(file):
    pipeline = sb.load(file if file in FILES else tokenizer_json(file)).pipeline
    added = [token.content for token in pipeline.added[:3]]
    texts = [*udhr_in_every_script(60), *generated(200, added)]
    losses = [*map(pipeline.lost_characters, texts)]
    for text, lost in zip(texts, losses, strict=True):
        assert lost_in_texts(pipeline, [text]) == lost, ascii(text)
    assert lost_in_texts(pipeline, texts * 2) == 2 * sum(losses)
    assert sum(losses) or file in FILES
