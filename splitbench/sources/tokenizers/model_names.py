"""What a model's name stands for, however it is typed. The command and the site both ask here."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Literal

from splitbench.formats.encodings import ENCODINGS
from splitbench.formats.table import SUFFIX
from splitbench.sources.tokenizers import openai_names
from splitbench.sources.tokenizers.catalog import CATALOG, CatalogEntry

# For each rank file, an entry whose vocabulary holds its tokens under the same ids.
_HOLDERS = {"r50k": "gpt2", "p50k": "gpt2", "cl100k": "olmo2", "o200k": "gpt-oss"}
# What a chat model's repository adds to the model's bare name.
_TRIMMINGS = re.compile(r"^meta-|-(instruct|it|chat|chat-hf)$", re.IGNORECASE)
# What Ollama adds to a name that changes no token.
_OLLAMA_TAG = re.compile(r":latest$|-(q\d(_\w+)?|b?fp?16)$", re.IGNORECASE)
_CLOSED = {
    "claude|(sonnet|opus|haiku)(-?\\d|$)": ("Claude", "Anthropic's API can count them."),
    "gemini": ("Gemini", "Google's API can count them; its SDK counts some versions as gemma3."),
    r"grok-?[3-9]": ("Grok 3 and later", "xAI's API can count them."),
}


def resolve(name: str) -> CatalogEntry | None:
    """The entry that `name` stands for, which may be made for it.

    A bare name means the chat model. A base model has `-base`, or its repository's very spelling.

    >>> resolve("llama3.1:70b").hub_id, resolve("llama3.1:70b-base").hub_id
    ('meta-llama/Llama-3.1-70B-Instruct', 'meta-llama/Llama-3.1-70B')
    >>> {resolve(name).hub_id for name in ("llama3.1:latest", "llama3.1:8b-instruct-q4_K_M")}
    {'meta-llama/Llama-3.1-8B-Instruct'}
    >>> resolve("GPT-4o-mini").encoding
    'o200k_base'
    """
    if name in CATALOG:
        return CATALOG[name]
    if "/" in name or SUFFIX.search(name):
        return None
    known = _bases().get(name) or _known().get(_folded(name))
    known = known or _known().get(_folded(_OLLAMA_TAG.sub("", name)))
    if not (model := openai_names.recognized(name)):
        return known
    if not known:
        return _openai(*model)
    # A repository that tiktoken names too keeps its template, and gets tiktoken's special tokens.
    return replace(known, encoding=known.encoding or model[1])


def search(words: str) -> list[CatalogEntry]:
    """The catalog or, given words, every model that they name or are part of a name of."""
    if not words.strip():
        return [*CATALOG.values()]
    found = [*filter(None, [resolve(words.strip())])]
    for entry in _known().values():
        repository = entry.hub_id if entry.chat == "own" else ""
        if mentions(words, entry.name, entry.title, repository, *entry.aliases):
            found.append(entry)
    return [*{entry.name: entry for entry in found}.values()]


def mentions(words: str, *names: str) -> bool:
    """Whether each word is part of one of `names`."""
    parts = (_folded(word).strip("-") for word in words.split())
    return all(any(part in _folded(name) for name in names) for part in parts)


def hub_ids(entry: CatalogEntry) -> list[str]:
    """The repositories of which any one will do, its own first."""
    if not entry.encoding or entry.chat == "own":
        return [entry.hub_id]
    return [*dict.fromkeys([entry.hub_id, _holder(entry.encoding).hub_id])]


def why_refused(name: str) -> str | None:
    """What to say of a name that covers several tokenizers, or one that only its maker has."""
    if family := member_of(name):
        choices = [family.name, *(_TRIMMINGS.sub("", one).lower() for one in family.relatives)]
        return (
            f"The models called {family.family} have different tokenizers. "
            f"Choose one: {', '.join(choices)}."
        )
    for pattern, (model, remedy) in _CLOSED.items():
        if re.match(rf"((anthropic|google|x-ai)[/.])?({pattern})[^/]*$", name.strip().lower()):
            return (
                f"The tokenizer of {model} is not public, so splitbench can't count its tokens, "
                f"and it gives no estimate. {remedy}"
            )
    return None


def member_of(family: str) -> CatalogEntry | None:
    """The catalog's entry for one of the models that share this name."""
    named = (entry for entry in CATALOG.values() if entry.family)
    return next((one for one in named if _folded(one.family or "") == _folded(family)), None)


def repositories_behind(tokenizers: Iterable[Mapping[str, Any]]) -> list[str]:
    """A clause for each of a signature's `tokenizers` whose name doesn't tell its repository.

    >>> repositories_behind([{"name": "olmo3", "source": "allenai/Olmo-3-7B-Instruct"}])
    ['olmo3 is allenai/Olmo-3-7B-Instruct']
    """
    clauses = []
    for one in tokenizers:
        name, source = one["name"], str(one.get("source"))
        if is_listed(source.partition("@")[0]) and not f"/{source}".endswith(f"/{name}"):
            clauses.append(f"{name} is {source}")
    return clauses


def with_owner(repository: str) -> str:
    """The Hub id of one of the Hub's oldest models, which files still name without an owner.

    >>> with_owner("gpt2"), with_owner("bert"), with_owner("me/gpt2")
    ('openai-community/gpt2', 'bert', 'me/gpt2')
    """
    entry = resolve(repository)
    return entry.hub_id if entry and entry.hub_id.endswith(f"/{repository}") else repository


def is_listed(hub_id: str) -> bool:
    """Whether some name stands for this repository."""
    return any(entry.hub_id == hub_id for entry in _known().values())


def family_of(name: str) -> CatalogEntry | None:
    """The entry with the longest name that `name` begins with, up to a separator."""
    starts = [name[: found.start()] for found in re.finditer("[-_ :]", name)]
    return next(filter(None, (_known().get(_folded(start)) for start in reversed(starts))), None)


def _folded(name: str) -> str:
    """Without case and separators, but for one that keeps two numbers apart."""
    return re.sub(r"(?<=\D)-(?=.)|-(?=\D)", "", re.sub("[_ :]", "-", name.lower()))


@cache
def _known() -> dict[str, CatalogEntry]:
    known: dict[str, CatalogEntry] = {}
    for name, entry in _names():
        known.setdefault(_folded(name), entry)
    return known


def _names() -> Iterator[tuple[str, CatalogEntry]]:
    """Where two share a name, the first has it."""
    yield from CATALOG.items()
    models = []
    for entry in CATALOG.values():
        yield from ((alias, entry) for alias in entry.aliases)
        models.append((entry.hub_id.partition("/")[2], entry))
        models += [(name, _relative(entry, name, name)) for name in entry.relatives]
    yield from models
    yield from ((_TRIMMINGS.sub("", name), model) for name, model in models)
    for repository, base in _bases().items():
        yield from ((name, base) for name in (base.name, f"{repository}-base", repository))
    for entry in CATALOG.values():
        for repository in entry.bases[:1]:
            for name in (entry.name, *entry.aliases):
                yield f"{name}-base", _bases()[repository]
    for encoding, names in openai_names.MODELS.items():
        yield from ((name, _openai(name, encoding)) for name in (encoding, *names))


@cache
def _bases() -> dict[str, CatalogEntry]:
    """The base models, by their repositories' names."""
    return {
        name: _relative(entry, name, _TRIMMINGS.sub("", name).removesuffix("-hf") + "-base")
        for entry in CATALOG.values()
        for name in entry.bases
    }


def _relative(entry: CatalogEntry, repository: str, name: str) -> CatalogEntry:
    hub_id = f"{entry.hub_id.partition('/')[0]}/{repository}"
    relative = CatalogEntry(name.lower(), repository, hub_id, "see its page", entry.gated, False)
    return replace(relative, filename=entry.filename, pattern=entry.pattern)


def _openai(name: str, encoding: str) -> CatalogEntry:
    holder = replace(_holder(encoding), aliases=(), relatives=(), bases=())
    chat: Literal["hosted", "none"] = "hosted" if openai_names.is_chat_model(name) else "none"
    return replace(holder, name=name, title=f"OpenAI's {encoding}", encoding=encoding, chat=chat)


def _holder(encoding: str) -> CatalogEntry:
    return CATALOG[_HOLDERS[ENCODINGS[encoding].preset]]
