"""Texts that a program hands over by language: in a dict, or in a pandas DataFrame or Series."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus, MemoryCorpus, check_aligned
from splitbench.sources.texts.languages import describe, find_language


def is_by_name(given: Any) -> bool:
    """Whether it is a mapping, or a table or a column whose labels are names and not numbers."""
    labels = given.keys() if hasattr(given, "keys") and hasattr(given, "items") else ()
    return isinstance(given, Mapping) or any(isinstance(label, str) for label in labels)


def corpus_from_texts(given: Mapping[str, Any], *, parallel: bool) -> Corpus:
    """Missing documents are left out with a note: in a parallel corpus, from every language."""
    by_language: dict[str, list[str | None]] = defaultdict(list)
    for name, texts in given.items():
        if not isinstance(name, str):
            raise SplitbenchError(f"{name!r:.60} is no name of a language.", Remedy.OWN_TEXTS)
        # A table would give the names of its columns.
        several = isinstance(texts, Iterable) and getattr(texts, "ndim", 1) == 1
        texts = texts if several and not isinstance(texts, str | bytes) else [texts]
        by_language[find_language(name) or name] += (_document(text, name) for text in texts)
    if parallel and by_language:
        check_aligned({key: len(texts) for key, texts in by_language.items()}, "documents")
    gaps = [
        (key, at) for key in by_language for at, text in enumerate(by_language[key]) if text is None
    ]
    unaligned = {at for _, at in gaps if parallel}
    documents = {
        key: [text for at, text in enumerate(texts) if text is not None and at not in unaligned]
        for key, texts in by_language.items()
    }
    corpus = MemoryCorpus("texts", documents, parallel=parallel)
    if counts := Counter(describe(key) for key, _ in gaps):
        where = ", ".join(f"{count:,} in {name}" for name, count in counts.items())
        also = ", with their translations" if parallel else ""
        corpus.notes.append(f"Missing documents (None or NaN) were left out{also}: {where}.")
    return corpus


def _document(value: object, name: str) -> str | None:
    if not isinstance(value, str):
        if str(value) in ("None", "nan", "<NA>", "NaT"):
            return None
        raise SplitbenchError(
            f"A document of {name!r:.60} must be a string, not {type(value).__name__}."
        )
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise SplitbenchError(
            f"A document of {name!r:.60} holds half of a surrogate pair, which is not text."
        ) from error
    return value
