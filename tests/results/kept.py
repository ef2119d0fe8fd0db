"""The kept result files, and ways to make others from them."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
KINDS = ("survey", "speed", "compare")
HOSTILE = "</script><img src=x onerror=\"document.title='hit'\">'+\u202e\x1b[31m<!--"


def path_of(kind):
    return FOLDER / f"{kind}.json"


def document_of(kind):
    return json.loads(path_of(kind).read_bytes())


def with_names(kind, **names):
    return renamed(document_of(kind), **names)


def renamed(document, **names):
    """The document with each string that is a key of `names` replaced by its value."""
    text = json.dumps(document)
    for old, new in names.items():
        text = text.replace(json.dumps(old), json.dumps(new))
    return json.loads(text)


def hostile(kind):
    """Markup for a tokenizer, language, corpus and unit, and names that JavaScript objects have."""
    names = {"gpt2": "constructor", "bert": "__proto__"}
    marked = ("char", "Hindi", "texts", "word", "built-in")
    return with_names(kind, **names, **dict.fromkeys(marked, HOSTILE))


def survey_part(tokenizers=("gpt2", "bert", "char"), languages=None):
    """The kept survey, as if only these had been measured."""
    document = document_of("survey")
    document["results"] = [
        row
        for row in document["results"]
        if row["tokenizer"] in tokenizers and (not languages or row["language"] in languages)
    ]
    document["vocabulary"] = [m for m in document["vocabulary"] if m["tokenizer"] in tokenizers]
    return document


def write(path, document):
    path.write_text(json.dumps(document), encoding="utf-8")
    return path
