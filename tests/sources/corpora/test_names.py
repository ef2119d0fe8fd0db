"""The language in a file's name, for a survey and for training alike."""

import gzip

import pytest

from splitbench.commands.train.languages import languages_of
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.listing import Entry
from tests.sources.corpora.samples import read

DE, EN, RU = "deu_Latn", "eng_Latn", "rus_Cyrl"
STATED = [
    {"wiki2024_de.txt": DE, "wiki2024_ru.txt": RU},
    {"de_wiki.txt": DE, "ru_news.txt": RU, "Tickets-EN.txt": EN},
    {"de_tickets.txt": DE, "it_tickets.txt": "ita_Latn", "yo_tickets.txt": "yor_Latn"},
    {"train.de": DE, "train.cs": "ces_Latn", "train.pl": "pol_Latn"},
    {"train.de.gz": DE, "dev.rus_Cyrl": RU},
    {"news.2024.ru.txt": RU, "news.de.2024.txt": DE},
    {"mine_deu_Latn_v2.txt": DE, "shop.pt-BR.old.txt": "por_Latn", "ui_zh-TW.txt": "cmn_Hant"},
    {"dewiki-20240101.txt": DE, "ruwiki-20240301.txt": RU},
    {"shop_hi_001.txt": "hin_Deva", "shop_ta_002.txt": "tam_Taml"},
    {"german_news.txt": DE, "Reviews Russian.txt": RU, "Reviews English.txt": EN},
    {"20231101.de/a.txt": DE, "20231101.uk/a.txt": "ukr_Cyrl"},
    {"en-de/train.en.txt": EN, "en-de/train.de.txt": DE, "german/a_ru.txt": RU}
    | {"german/a_de.txt": DE},
    {"en/news_uk.txt": EN, "en/news_fr.txt": EN, "en/model_pt.txt": EN, "de/a.txt": DE},
    {"json/wiki_de.txt": DE, "json/wiki_ru.txt": RU},
    {"zh-tw/a.txt": "cmn_Hant", "ar-sa/a.txt": "arb_Arab", "cs-cz/a.txt": "ces_Latn"},
    {"he_il.txt": "heb_Hebr", "uk_ua.txt": "ukr_Cyrl", "yo-ng.txt": "yor_Latn"},
    {"wiki_de.txt": DE, "download.py": "python"},
    {"europarl.de-en.de": DE, "europarl.de-en.en": EN},
    {"pt-br.txt": "por_Latn", "it_IT.txt": "ita_Latn"},
    {"en/french_history.txt": EN, "en/german_history.txt": EN, "de/a.txt": DE},
    {"main.cs": "c-sharp", "main.pl": "perl", "Parser.cs": "c-sharp"},
]
LABELS = [
    "user_id order_no say_hi do_it",
    "user_id user_no",
    "de_bello_gallico tour_de_france el_quijote french_revolution nail_polish",
    "to_do my_cv en-de train.de-en src tgt",
    "notes_ml notes_cs notes_hr",
    "ben_notes dan_notes sales_jan sales_feb sales_mar",
    "sales_uk sales_us sales_ca",
    "wiki2024_legal wiki2024_sport raw_Data_set",
    " ".join(f"part_d{letter}" for letter in "abcdefgh"),
]


def both(tmp_path, names):
    """Each file's language in a survey, and in training."""
    root = tmp_path / "corpus"
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        data = name.encode()
        (root / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    surveyed = {name: key for key, texts in read(root).items() for name in texts}
    trained = languages_of([Entry(InputFile.at(root / name), top=str(root)) for name in names])
    return surveyed, dict(zip(names, (trained[str(root / name)] for name in names), strict=True))


@pytest.mark.parametrize("expected", STATED, ids=lambda files: next(iter(files)))
def test_a_name_states_its_language(tmp_path, expected):
    assert both(tmp_path, expected) == (expected, expected)


@pytest.mark.parametrize("stems", LABELS)
def test_a_word_that_only_looks_like_a_language_leaves_each_file_its_own_label(tmp_path, stems):
    expected = {f"{stem}.txt": stem for stem in stems.split()}
    assert both(tmp_path, expected) == (expected, expected)


def test_a_survey_of_a_source_tree_takes_no_language_from_a_word_of_a_name(tmp_path):
    expected = {f"app/{letter}.py": "python" for letter in "abcdef"}
    expected |= {"tests/test_de/notes.md": "markdown", "docs/ru/a.md": RU}
    skipped = ["LICENSE_de.txt", "app/stopwords_fr.txt", "app/stopwords_it.txt"]
    assert both(tmp_path, [*expected, *skipped])[0] == expected


def test_the_surveyed_folder_outranks_a_word_of_a_name(tmp_path):
    names = ["model_pt.txt", "news_fr.txt", "news_uk.txt"]
    (root := tmp_path / "en").mkdir()
    for name in names:
        (root / name).write_text(name)
    assert read(root) == {EN: names}


def test_training_joins_files_that_differ_only_in_their_numbers(tmp_path):
    expected = {"part-1.txt": "part", "part2.txt": "part", "2024-01-log.txt": "log"}
    expected |= {"c4-00000-of-00002-a1f.txt": "c4", "c4-00001-of-00002-9be.txt": "c4"}
    assert both(tmp_path, expected)[1] == expected
