"""The texts that come with the site, and how a page is offered a choice of languages."""

from collections.abc import Mapping

from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.code import CodeCorpus
from splitbench.sources.texts.languages import PRESETS, aliases, language

# By name. The page hands over "udhr" before it asks for anything that reads it.
corpora: dict[str, Corpus] = {"code": CodeCorpus()}


def built_in_texts(keys: list[str]) -> tuple[dict[str, str], list[str]]:
    """Each language's documents as one text, and the credits for them."""
    holders = [corpora["code" if language(key).is_code else "udhr"] for key in keys]
    samples = (corpus.sample(key) for corpus, key in zip(holders, keys, strict=True))
    texts = {sample.language: "\n".join(sample.documents) for sample in samples}
    return texts, [*dict.fromkeys(f"{corpus.name}: {corpus.credit}" for corpus in holders)]


def language_offer(names: Mapping[str, str]) -> dict[str, object]:
    """For the language picker, from each key's name. The `opening` ones are chosen at first."""
    presets = {name: [key for key in keys if key in names] for name, keys in PRESETS.items()}
    return {
        "languages": [
            {"key": key, "name": name, "aliases": aliases(key)} for key, name in names.items()
        ],
        "presets": {name: keys for name, keys in presets.items() if len(keys) > 1},
        "opening": list(names),
    }
