"""Store the lexemes of the built-in code corpus, so that a survey of it does not wait for Pygments.

Run `python -m tools.lexemes` after a change to the corpus, to the lexing or to Pygments' version.
"""

import json
from pathlib import Path

from splitbench.sources import texts
from splitbench.sources.texts.corpora.code import CodeCorpus
from splitbench.sources.texts.lexemes import STORED, marks_of, stored_key

PATH = Path(texts.__file__).parent / STORED


def generated() -> str:
    corpus = CodeCorpus()
    stored = {
        stored_key(sample): marks_of(sample.documents, sample.language)
        for sample in map(corpus.sample, corpus.languages)
    }
    return json.dumps(stored, indent=0) + "\n"


if __name__ == "__main__":
    PATH.write_text(generated(), encoding="utf-8")
