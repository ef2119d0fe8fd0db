"""A PEFT adapter that has no tokenizer of its own, and so uses that of its base model."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, FileSet
from splitbench.formats.folder.config import CONFIG, TEMPLATES, Config
from splitbench.formats.json_object import JsonObject
from splitbench.formats.table import has_tokenizer

ADAPTER = "adapter_config.json"
BORROWED = "it is an adapter with no tokenizer, so that of its base model is used: {}."
_SETTINGS = (CONFIG, "special_tokens_map.json", "added_tokens.json")


def is_adapter(files: FileSet) -> bool:
    """Whether some files, which can be listed, are such an adapter."""
    return bool(files.find(ADAPTER)) and not has_tokenizer(files)


def base_of(files: FileSet, place: str) -> tuple[str, str | None]:
    """The Hub id or path of the base model, and its revision."""
    try:
        config = JsonObject(File(files, files.find(ADAPTER) or ADAPTER).document, "")
        base, revision = (
            config.get(key, str, "") for key in ("base_model_name_or_path", "revision")
        )
    except (SplitbenchError, RecursionError) as error:
        raise SplitbenchError(
            f"Can't load {place}: its {ADAPTER} can't be read: {error}"
        ) from error
    if not base:
        raise SplitbenchError(
            f"{place} is an adapter with no tokenizer, and its {ADAPTER} has no "
            "base_model_name_or_path. Give the base model itself."
        )
    return base, revision or None


def check_chain(adapters: Sequence[str]) -> None:
    """Refuse an adapter that is its own base, however far removed."""
    if adapters[-1] in adapters[:-1]:
        raise SplitbenchError(f"The base models go round in a circle: {' > '.join(adapters)}.")


class Adapted(FileSet):
    """The files of a base model, with an adapter's settings and chat templates in their place."""

    def __init__(self, adapter: FileSet, base: FileSet) -> None:
        self._adapter, self._base = adapter, base

    @property
    def unfetched(self) -> Sequence[str]:  # type: ignore[override]
        return [*self._adapter.unfetched, *self._base.unfetched]

    def holder(self, name: str) -> FileSet:
        """Whose file of that name counts. The templates are all of one or all of the other."""
        if name.startswith(("chat_template.", TEMPLATES)):
            is_adapters = self._has_template
        else:
            is_adapters = name in _SETTINGS and bool(self._adapter.find(name))
        return self._adapter if is_adapters else self._base

    @cached_property
    def _has_template(self) -> bool:
        return bool(Config(File(self._adapter, ADAPTER)).templates)

    def names(self) -> Iterable[str]:
        both = (self._adapter, self._base)
        return sorted(
            name for files in both for name in files.names() if self.holder(name) is files
        )

    def find(self, *names: str) -> str | None:
        return next(filter(None, (self.holder(name).find(name) for name in names)), None)

    def read(self, name: str, size: int | None) -> bytes:
        return self.holder(name).read(name, size)
