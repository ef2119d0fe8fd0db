"""What the page asks about the texts that come with the site, and about languages' names."""

import json

from splitbench.errors import SplitbenchError
from splitbench.jobs import site_texts
from splitbench.sources.texts.corpora.base import MemoryCorpus
from splitbench.sources.texts.corpora.plan import make_plan
from splitbench.sources.texts.corpora.udhr import UdhrCorpus
from splitbench.sources.texts.languages import language

_OPENING = (
    *("eng_Latn", "cmn_Hani", "spa_Latn", "hin_Deva", "arb_Arab", "rus_Cyrl"),
    *("jpn_Jpan", "deu_Latn", "fra_Latn", "kor_Hang", "tha_Thai", "python"),
)


def built_in() -> dict[str, object]:
    """The languages of the texts that the site carries, and the ready-made choices of them."""
    keys = (*UdhrCorpus().languages, *site_texts.corpora["code"].languages)
    offer = site_texts.language_offer({key: language(key).name for key in keys})
    return offer | {"opening": _OPENING}


def hold_udhr(data: bytes) -> None:
    """Take the articles that the build extracted, by language."""
    udhr = UdhrCorpus()
    site_texts.corpora[udhr.name] = MemoryCorpus(
        udhr.name, json.loads(data), parallel=True, source=udhr.source, credit=udhr.credit
    )


def resolve(names: list[str], offered: list[str]) -> list[list[str]]:
    """The offered keys that each name stands for, as the command reads it."""
    corpora = [MemoryCorpus("offered", dict.fromkeys(offered, ()))]

    def keys_of(name: str) -> list[str]:
        try:
            return [place.language for place in make_plan(corpora, [name]).places]
        except SplitbenchError:
            return []

    return [[name] if name in offered else keys_of(name) for name in names]
