"""The languages that a survey knows by name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.document.blocks import Block, Paragraph
from splitbench.document.display import Display
from splitbench.document.table import Column, Table
from splitbench.jobs.result import Result, rows_field
from splitbench.sources.texts import languages
from splitbench.version import __version__

_TITLES = {"key": "Key", "name": "Name", "corpus": "Offline in", "also": "Also"}


@dataclass(frozen=True)
class ListedLanguage:
    key: str
    name: str
    corpus: str
    also: str


@dataclass(frozen=True, repr=False, kw_only=True)
class LanguageList(Result):
    kind = "languages"
    title = "Languages"

    rows: Sequence[ListedLanguage] = rows_field()

    def blocks(self, display: Display) -> Iterator[Block]:
        columns = [Column(key, title) for key, title in _TITLES.items()]
        yield Table(columns, self.to_rows(), title=self.title)
        yield Paragraph(f"Presets: {', '.join(languages.PRESETS)}, all")


def list_languages() -> LanguageList:
    corpora = dict.fromkeys(languages.udhr_codes(), "udhr")
    corpora |= dict.fromkeys(languages.CODE_LANGUAGES, "code")
    rows = [
        ListedLanguage(
            key=key,
            name=languages.language(key).name,
            corpus=corpora.get(key, ""),
            also=", ".join(languages.aliases(key)),
        )
        for key in languages.listed_keys()
    ]
    return LanguageList(signature={"splitbench": __version__}, rows=rows)
