"""Make whatever samples/ lacks, with the release and no other code. README.md says how."""

import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from shutil import copytree
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

import splitbench as sb
from tests.formats import samples
from tests.release import test_command, test_library
from tests.release.released import SAMPLES, TEXTS, described, output, users_folder
from tests.release.test_command import FLAGS, LISTINGS, SAVED, as_json
from tests.release.test_stored import PACKED, STREAMED
from tests.site.browsers import build_site, checked_page, give, group
from tests.site.test_release import ADDRESS, EMBEDS, LINKS, REMEMBERED
from tests.sources.corpora.dataset_hub import DatasetHub, shard
from tools.browsers import launch
from tools.site.server import serving

RELEASE = "09cff9f"
ROOT = SAMPLES.parents[2]
PROSE = [TEXTS[name] for name in ("texts/en.txt", "texts/de.txt", "texts/hi.txt", "lesson.txt")]
# Of the offline cache it takes only names: the content is the site and other people's files.
DUMP = """async () => {
  const done = (job) => new Promise((resolve) => { job.onsuccess = () => resolve(job.result); });
  const spelled = async (blob) =>
    ({ base64: btoa(String.fromCharCode(...new Uint8Array(await blob.arrayBuffer()))) });
  const databases = await indexedDB.databases(), cached = {};
  for (const entry of databases) {
    const database = await done(indexedDB.open(entry.name));
    entry.stores = [];
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      const records = await done(store.getAll());
      for (const record of records) {
        record.file = await spelled(record.file);
        for (const pair of record.companions ?? []) pair[1] = await spelled(pair[1]);
      }
      entry.stores.push({ name, keyPath: store.keyPath, records });
    }
  }
  for (const name of await caches.keys()) {
    const requests = await (await caches.open(name)).keys();
    cached[name] = requests.map(({ url }) => url).filter((url) => /packs|was-active/.test(url));
  }
  return JSON.parse(JSON.stringify({ databases, local: { ...localStorage }, cached }));
}"""


def tokenizers(folder):
    """One of each model and file format, trained by the reference libraries on our own texts."""

    def train(name, model, trainer, **stages):
        tokenizer = Tokenizer(model)
        for stage, value in stages.items():
            setattr(tokenizer, stage, value)
        tokenizer.post_processor = processors.TemplateProcessing("<s> $A", None, [("<s>", 0)])
        tokenizer.train_from_iterator(PROSE, trainer)
        tokenizer.save(str(folder / f"{name}.json"), pretty=False)
        return tokenizer

    (folder / "pair").mkdir(parents=True)
    special = {"special_tokens": ["<s>", "<unk>"], "show_progress": False}
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    train(
        "bpe",
        models.BPE(),
        trainers.BpeTrainer(vocab_size=285, initial_alphabet=alphabet, **special),
        pre_tokenizer=pre_tokenizers.ByteLevel(add_prefix_space=False),
        decoder=decoders.ByteLevel(),
    ).model.save(str(folder / "pair"))
    learned = train(
        "fallback",
        models.BPE(unk_token="<unk>", byte_fallback=True),
        trainers.BpeTrainer(vocab_size=75, **special),
        pre_tokenizer=pre_tokenizers.Metaspace(prepend_scheme="never"),
        decoder=decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()]),
    )
    document = json.loads(learned.to_str())
    document["model"]["vocab"] |= {f"<0x{byte:02X}>": 75 + byte for byte in range(256)}
    Tokenizer.from_str(json.dumps(document)).save(str(folder / "fallback.json"), pretty=False)
    train(
        "unigram",
        models.Unigram(),
        trainers.UnigramTrainer(vocab_size=70, unk_token="<unk>", **special),
        pre_tokenizer=pre_tokenizers.Metaspace(),
        decoder=decoders.Metaspace(),
    )
    train(
        "wordpiece",
        models.WordPiece(unk_token="<unk>"),
        trainers.WordPieceTrainer(vocab_size=95, **special),
        normalizer=normalizers.Lowercase(),
        pre_tokenizer=pre_tokenizers.BertPreTokenizer(),
        decoder=decoders.WordPiece(),
    )
    train(
        "wordlevel",
        models.WordLevel(unk_token="<unk>"),
        trainers.WordLevelTrainer(**special),
        pre_tokenizer=pre_tokenizers.Whitespace(),
    )
    (folder / "ranks.tiktoken").write_bytes(samples.rank_file())
    (folder / "tekken").mkdir()
    (folder / "tekken" / "tekken.json").write_bytes(samples.tekken_file())
    pieces = samples.sentencepiece_model(normalization_rule_name="identity", vocab_size=90)
    (folder / "pieces.model").write_bytes(pieces)


def saved(folder):
    folder.mkdir()
    for name, line in SAVED.items():
        for form in ("json", "csv"):
            _as_a_user(output, f"{line} -o {folder / name}.{form}")


def cache(folder):

    def fill():
        output(SAVED["survey"])
        with DatasetHub() as hub:
            threading.Thread(target=hub.serve_forever, daemon=True).start()
            hub.add("HuggingFaceFW/fineweb-2", "data/deu_Latn/train/0.parquet", shard(PROSE[1:2]))
            assert test_command.start(STREAMED, HF_ENDPOINT=hub.url).wait() == 0
        copytree("cache", folder)

    _as_a_user(fill)


def packs(folder):
    from splitbench.formats.pack.writer import write_pack

    folder.mkdir()
    for name in PACKED:
        (folder / name).write_bytes(write_pack(_as_a_user(sb.load, f"{name}.json")))


def names(path):
    def listing(line, key):
        document = as_json(line)
        return {
            "names": " ".join(row[key] for row in document["results"]),
            "columns": output(f"{line} --format csv").splitlines()[0].split(","),
            "json": document | {"results": document["results"][:17]},
        }

    listings = {line: listing(line, key) for line, key in LISTINGS.items()}
    write_entries(path, {"__all__": sb.__all__, **listings})


def library(path):
    calls = test_library.lines(test_library.CALLS)
    write_entries(path, {call: described(_as_a_user(test_library.answer, call)) for call in calls})


def flags(path):
    write_entries(path, {line: _as_a_user(test_command.shown_by, line) for line in FLAGS})


def site(path):
    """Build the site, press its buttons, and read what it has left in the browser."""

    with tempfile.TemporaryDirectory() as hub, tempfile.TemporaryDirectory() as built:
        copytree(SAMPLES / "tokenizers", files := Path(hub, "acme/model/resolve/v2"))
        (files / "unigram.json").rename(files / "tokenizer.json")
        with (
            serving(Path(hub)) as hub_url,
            serving(Path(built)) as url,
            sync_playwright() as driver,
        ):
            results = SAMPLES / "saved" / "survey.json"
            build_site(Path(built), "--hub", hub_url, "--results", results).check_returncode()
            with checked_page(launch(driver.chromium)) as page:
                page.goto(f"{url}#t=bert")
                found = {"storage": _storage(page), "links": _links(page), "embeds": _embeds(page)}
    write_entries(path, json.loads(json.dumps(found).replace(url, ADDRESS)))


def _storage(page):

    page.wait_for_selector("[data-offline=ready]")
    page.get_by_role("button", name="Dark theme").click()
    for key, (file, pattern) in REMEMBERED.items():
        page.get_by_role("button", name="Add tokenizer").click()
        if "/" in key:
            page.get_by_label("Hub id").fill(key)
            page.keyboard.press("Enter")
        else:
            page.get_by_text("Name and split pattern").click()
            page.get_by_label("Split pattern").fill(pattern or "")
            give(page, "Choose a tokenizer file", SAMPLES / "tokenizers" / file)
        page.wait_for_selector(f'[data-tokenizer="{key}"][data-count]')
    return page.evaluate(DUMP)


def _links(page):

    return {name: offered(page, LINKS[name], "Share", {}, "Link")["Link"] for name in LINKS}


def _embeds(page):

    ways = "Script tag", "Iframe"
    return {name: offered(page, LINKS["compare"], "Embed", EMBEDS[name], *ways) for name in EMBEDS}


def offered(page, parameters, button, choices, *titles):

    page.evaluate("hash => { location.hash = hash }", urlencode(parameters))
    page.get_by_role("button", name=button, exact=True).click()
    for label, choice in choices.items():
        control = page.get_by_role("dialog").get_by_label(label).first
        control.check() if choice is True else control.select_option(choice)
    found = {title: group(page, title).text_content() for title in titles}
    page.keyboard.press("Escape")
    return found


def _as_a_user(function, *arguments):
    with tempfile.TemporaryDirectory() as scratch, users_folder(Path(scratch)):
        return function(*arguments)


def write_entries(path, entries):
    """An entry to a line."""
    lines = (json.dumps({key: entries[key]}, ensure_ascii=False)[1:-1] for key in entries)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


MAKERS = {
    "tokenizers": tokenizers,
    "saved": saved,
    "cache": cache,
    "packs": packs,
    "names.json": names,
    "library.json": library,
    "flags.json": flags,
    "site.json": site,
}


def make_missing(release, folder, makers):
    unchanged = ["git", "diff", "--quiet", release, "--", "splitbench", "site", "tools"]
    if subprocess.call(unchanged, cwd=ROOT) or not Path(sb.__file__).is_relative_to(ROOT):
        sys.exit(f"Only commit {release} makes samples. Run this in a checkout of it.")
    folder.mkdir(exist_ok=True)
    for name, make in makers.items():
        if not (folder / name).exists():
            make(folder / name)


if __name__ == "__main__":
    make_missing(RELEASE, SAMPLES, MAKERS)
