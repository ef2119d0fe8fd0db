"""The batch calls against their slow twins: a call to the pipeline for each text."""

import pytest

import splitbench as sb
from splitbench.engine.words import encode_words, lost_in_texts
from tests.engine.inputs import SMALL_FILES, generated, udhr_in_every_script
from tools.assets import tokenizer_json

FILES = [path for path in SMALL_FILES if path.stem != "unigram-no-unk"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_words_in_a_batch_get_the_ids_that_they_get_alone(path):
    pipeline = sb.load(path).pipeline
    plain = " ".join(generated(150)).split()
    added = [form.format(token.content) for token in pipeline.added for form in ("{}", "a{}.")]
    for words in (plain, [word for word in plain if word.isalnum()], *([w, "a"] for w in added)):
        assert list(encode_words(pipeline, words)) == [pipeline.encode(" " + w) for w in words]


@pytest.mark.parametrize("name", ["bert", "t5"])
def test_loss_by_distinct_words_equals_loss_by_texts(name):
    pipeline = sb.load(tokenizer_json(name)).pipeline
    texts = [*udhr_in_every_script(200), *generated(200)]
    assert lost_in_texts(pipeline, texts) == sum(map(pipeline.lost_characters, texts)) > 0
