"""A GGUF's `ModelSettings`, with the tokens at which llama.cpp ends a generation."""

from contextlib import suppress

from splitbench.errors import SplitbenchError
from splitbench.formats.gguf.metadata import EMBEDDING
from splitbench.formats.gguf.tokens import INFILLING, PREFIX, GgufTokens
from splitbench.model_settings import GGUF, ModelSettings, Setting

_INFILLING_STOPS = ("fim_pad", "fim_rep", "fim_sep")


def settings_of(table: GgufTokens) -> ModelSettings:
    window = _of_architecture(table, "context_length")
    rows = table.metadata.embedding_rows
    return ModelSettings(
        bos=_own(table, "bos"),
        eos=_own(table, "eos"),
        pad=_own(table, "padding"),
        stops=_stops(table),
        vocab_size=Setting(rows, GGUF, EMBEDDING)
        if rows
        else _of_architecture(table, "vocab_size"),
        window=window.value if window else None,
        window_source=window.source if window else "",
        files=(GGUF,),
    )


def _own(table: GgufTokens, name: str) -> Setting[int] | None:
    # For byte-level BPE llama.cpp assumes 11, which is a comma in most vocabularies.
    id_ = table.declared(name) if table.kind == "gpt2" else table.special(name)
    return None if id_ is None else _setting(table, name, id_)


def _setting(table: GgufTokens, name: str, id_: int) -> Setting[int]:
    return Setting(id_, GGUF, f"{PREFIX}{name}_token_id", assumed=table.declared(name) is None)


def _stops(table: GgufTokens) -> tuple[Setting[int], ...]:
    """The ids that the file names, then those that llama.cpp knows by their spelling."""
    named = {name: table.special(name) for name in ("eos", "eot", "eom", *_INFILLING_STOPS)}
    stops = [_setting(table, name, id_) for name, id_ in named.items() if id_ is not None]
    spelled = [token for token in table.endings() if token in table.ids]
    for name in _INFILLING_STOPS:
        if named[name] is None:
            spelled += [token for token in INFILLING[name].split() if token in table.ids][:1]
    stops += [Setting(table.ids[token], GGUF, f"{PREFIX}tokens", assumed=True) for token in spelled]
    by_id: dict[int, Setting[int]] = {}
    for stop in stops:
        if table.tokens[stop.value] not in table.false_endings():
            by_id.setdefault(stop.value, stop)
    return tuple(by_id.values())


def _of_architecture(table: GgufTokens, name: str) -> Setting[int] | None:
    with suppress(SplitbenchError):  # no id depends on it
        key = f"{table.metadata.get('general.architecture', str, '')}.{name}"
        if (value := table.metadata.get(key, int, 0)) > 0:
            return Setting(value, GGUF, key)
    return None
