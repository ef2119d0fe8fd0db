"""Tokenizers from the user's files and folders, as people save them."""

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tests.site.browsers import drop, expect_count, give

TEXT = "lower and lowest, Größe"


@pytest.fixture(scope="module")
def trained():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=265, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(["low lower lowest and slower"], trainer)
    return tokenizer


@pytest.fixture
def folder(trained, tmp_path):
    """As `save_pretrained` leaves it, after a trip through Windows and macOS."""
    folder = tmp_path / "मेरा, v2"
    (folder / "checkpoint").mkdir(parents=True)
    saved = trained.to_str(pretty=True).replace("\n", "\r\n").encode("utf-8-sig")
    (folder / "Tokenizer.JSON").write_bytes(saved)
    for name in ("tokenizer_config.json", "._tokenizer.json", "checkpoint/tokenizer.json"):
        (folder / name).write_text("{}")
    trained.model.save(str(folder))
    return folder


def add(page, label, files):
    page.get_by_role("button", name="Add tokenizer").click()
    give(page, label, files)


def test_a_folder_is_chosen_or_dropped_and_lends_its_name(visit, trained, folder):
    page, tokens = visit(t="char", text=TEXT), len(trained.encode(TEXT))
    add(page, "Choose its folder", folder)
    expect_count(page, "मेरा_ v2", tokens)
    drop(page.locator("#picker"), folder)
    expect_count(page, "मेरा_ v2 (2)", tokens)
    add(page, "Choose a tokenizer file", [path for path in folder.iterdir() if path.is_file()])
    expect_count(page, "Tokenizer.JSON", tokens)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("#picker .chip")).to_have_count(4)


def test_a_wrong_folder_or_file_gets_a_message(visit, folder):
    page = visit(t="char", text=TEXT)
    (folder / "Tokenizer.JSON").unlink()
    add(page, "Choose its folder", folder)
    expect(page.get_by_role("alert")).to_contain_text("v2 holds no tokenizer.json")
    for name in ("a.model", "b.json"):
        with (folder / name).open("wb") as file:
            file.truncate(257 * 2**20)
    give(page, "Choose its folder", folder)
    expect(page.get_by_role("alert")).to_contain_text("several tokenizers")
    give(page, "Choose a tokenizer file", folder / "a.model")
    expect(page.get_by_role("alert")).to_contain_text("a.model is over the limit of 256 MB")
    expect(page.get_by_label("Text", exact=True)).to_have_value(TEXT)


def test_control_codes_and_direction_overrides_in_names_are_spelled_out(visit, trained):
    name = "a\u202enosj.\x1b[31m"
    page = visit(t=name, text=TEXT)
    expect(page.locator("#notices")).to_contain_text(r"a\u202enosj.\x1b[31m")
    file = {"name": name, "mimeType": "", "buffer": trained.to_str().encode()}
    add(page, "Choose a tokenizer file", file)
    expect_count(page, "a_nosj._[31m", len(trained.encode(TEXT)))
    assert not {"\u202e", "\x1b"} & set(page.locator("body").inner_text())
