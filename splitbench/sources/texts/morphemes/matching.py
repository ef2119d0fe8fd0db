"""Which of the surveyed languages the words of each file belong to."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.documents import Diagnostics, Reading
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.listing import Entry, Listing, held_entries
from splitbench.sources.texts.documents.tables import KINDS
from splitbench.sources.texts.languages import (
    DEFAULT_NATURAL,
    describe,
    find_language,
    language,
    listed_keys,
    unknown_language,
)
from splitbench.sources.texts.morphemes import Morphemes, Parts
from splitbench.sources.texts.morphemes.layouts import LAYOUTS, entries
from splitbench.sources.texts.textfile import MIB, check_size

_LIMIT = 64 * MIB
# Words that begin file names, and are languages' codes too: my_words.tsv is not Burmese.
_NO_CODES = ("my", "no", "is", "be", "am", "so", "or", "new", "all", "mix", "top", "run")
_LATIN_END = "\u0250"


class MorphemeFile(NamedTuple):
    """`label` is the language that the user gave it. A folder may hold other files too."""

    file: InputFile
    label: str = ""
    in_folder: bool = False


def morphemes_for(
    given: Any, surveyed: Collection[str], encoding: str
) -> tuple[dict[str, Morphemes], list[str]]:
    """As `by_language`, for what a caller gives. It is an error if none of that is of use."""
    if isinstance(given, Mapping) and all(isinstance(one, Morphemes) for one in given.values()):
        return dict(given), []  # A page has read its files already.
    found, notes = by_language(_files(given), surveyed, encoding, surveyed)
    if not found:
        raise SplitbenchError("There are no morphemes for any surveyed language.", *notes)
    return found, notes


def by_language(
    files: Iterable[MorphemeFile], surveyed: Collection[str], encoding: str, chosen: Iterable[str]
) -> tuple[dict[str, Morphemes], list[str]]:
    """The surveyed languages' words, and notes on the files that were not used.

    A file that names no language is in the `chosen` one, if only one of those is no code.
    """
    natural = [key for key in chosen if not language(key).is_code]
    only = natural[0] if len(natural) == 1 else None
    found: dict[str, dict[str, tuple[str, _Tally]]] = defaultdict(dict)
    unused = Diagnostics()
    for one in files:
        name = one.file.name
        try:
            tallies = _read(one, surveyed, encoding, only)
        except SplitbenchError as error:
            if not one.in_folder:
                raise
            unused.add("Not used for morphemes: {}", error.message)
            continue
        digest = _sha256(one.file)
        for key, tally in tallies.items():
            if key not in surveyed:
                remark = "Morphemes not used, as their language is not surveyed ({count}): {}."
                unused.add(remark, f"{describe(key):.60} in {name}")
            elif not tally.words:
                remark = "Morphemes not used, as no word is in parts that spell it: {}."
                unused.add(remark, f"{describe(key):.60} in {name}")
            elif digest in found[key]:
                unused.add("Morphemes given twice, and used once: {}.", name)
            else:
                found[key][digest] = name, tally
    return {key: _together(key, read) for key, read in found.items()}, [*unused]


class _Tally(NamedTuple):
    words: list[Parts]
    left_out: Counter[str]


def _together(key: str, read: Mapping[str, tuple[str, _Tally]]) -> Morphemes:
    """From each file's name and words, by its hash."""
    notes = [
        Message(
            f"Morphemes of {language(key).name}: {len(tally.words):,} words from {name}.",
            _left_out(tally.left_out),
        )
        for name, tally in read.values()
    ]
    files = [{"name": name, "sha256": digest} for digest, (name, _) in read.items()]
    return Morphemes(chain(*(tally.words for _, tally in read.values())), files, [*notes])


def _files(given: Any) -> Iterator[MorphemeFile]:
    """Of files, folders and patterns: one, several or by language."""
    if isinstance(given, Mapping):
        pairs = [(str(label), path) for label, path in given.items()]
    else:
        is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
        pairs = [*map(_labelled, given if is_several else [given])]
    listing = Listing(Reading(), Diagnostics(), pass_over=_is_hidden)
    for label, path in pairs:
        if not isinstance(path, str | os.PathLike):
            raise SplitbenchError(f"Morphemes come from a file or a folder, not {path!r:.60}.")
        whole = os.path.expanduser(path)  # noqa: PTH111 (can raise)
        yield from _among(listing.entries([whole]), label)


def held_files(files: Iterable[InputFile], label: str) -> Iterator[MorphemeFile]:
    """Of a page's files, those that the command would take."""
    return _among(held_entries(files, Diagnostics(), _is_hidden), label)


def _among(listed: Iterable[Entry], label: str) -> Iterator[MorphemeFile]:
    for entry in listed:
        if not entry.in_folder or entry.file.suffix in (*KINDS, ".txt"):
            yield MorphemeFile(entry.file, label, entry.in_folder)


def _is_hidden(name: str) -> bool:
    return name.startswith(".")


def _labelled(given: Any) -> tuple[str, Any]:
    """`LANGUAGE=FILE` as the two. A path that exists is never taken apart."""
    if not isinstance(given, str) or "=" not in given or os.path.lexists(given):
        return "", given
    label, _, path = given.partition("=")
    return label, path


def _read(
    one: MorphemeFile, surveyed: Collection[str], encoding: str, only: str | None
) -> dict[str, _Tally]:
    """By the language that the user gave, or else a row's own, the name's or the only one."""
    name = one.file.name
    check_size(one.file.size, name, _LIMIT)
    key_of = cache(partial(_key_of, surveyed=surveyed))
    if one.label and not key_of(one.label):
        raise unknown_language(one.label, surveyed)
    given, named = key_of(one.label), _named_in(PurePosixPath(name), surveyed)
    tallies: dict[str, _Tally] = defaultdict(lambda: _Tally([], Counter()))
    for label, parts in entries(one.file, encoding):
        tally = tallies[given or key_of(label) or named or label]
        if isinstance(parts, str):
            tally.left_out[parts] += 1
        else:
            tally.words.append(parts)
    if not any(tally.words for tally in tallies.values()):
        left_out = sum((tally.left_out for tally in tallies.values()), Counter[str]())
        raise SplitbenchError(f"{name} has no word in parts.", _left_out(left_out), LAYOUTS)
    if unnamed := tallies.pop("", None):
        if tallies and not unnamed.words:  # Broken rows name no language.
            next(iter(tallies.values())).left_out.update(unnamed.left_out)
        elif tallies or not only:
            raise SplitbenchError(
                f"Neither the name nor a column of {name} says which language its words are in.",
                Remedy.MORPHEME_LANGUAGE,
            )
        else:
            return {only: unnamed}
    return {key if given else _in_script(key, tally.words): tally for key, tally in tallies.items()}


def _key_of(label: str, surveyed: Collection[str]) -> str | None:
    """MorphScore has keys of its own, such as `pes_arab`."""
    own = next((key for key in surveyed if key.casefold() == label.casefold()), None)
    with_script = re.fullmatch(r"([a-z]{3})_[a-z]{4}", label, re.IGNORECASE)
    code = with_script[1] if with_script and with_script[1] not in _NO_CODES else ""
    return own or find_language(label) or find_language(code)


def _named_in(path: PurePosixPath, surveyed: Collection[str]) -> str | None:
    """As in german_data.csv, eng.word.dev.tsv, morphemes-de.txt and turkish/words.tsv."""
    stem = path.name.partition(".")[0]
    words = [word for word in re.split(r"[\W_]+", path.stem) if word]
    runs = (
        "_".join(words[start : start + length])
        for length in (3, 2, 1)
        for start in range(len(words) - length + 1)
    )
    for label in chain([stem], runs, [path.parent.name]):
        key = _key_of(label, surveyed)
        if not key or language(key).is_code:
            continue
        # Among other words, few letters are taken for the code of a common language only.
        is_common = key in DEFAULT_NATURAL and label.lower() not in _NO_CODES
        if label == stem or len(label) > 3 or is_common:
            return key
    return None


def _in_script(key: str, words: Sequence[Parts]) -> str:
    """MorphScore's Serbian is in Latin letters, where that name stands for the Cyrillic."""
    latin = f"{key[:3]}_Latn"
    is_latin = words and all(parts[0][0] < _LATIN_END for parts in islice(words, 100))
    return latin if is_latin and language(key).script and latin in listed_keys() else key


def _left_out(counts: Counter[str]) -> str:
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in counts.items())
    return f"Left out: {reasons}." if reasons else ""


def _sha256(file: InputFile) -> str:
    with file.open_stored() as stream:
        return sha256(stream.read()).hexdigest()
