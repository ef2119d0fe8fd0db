"""Write a training's folder, unless something of the user's would be lost or stop being used."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.formats.files import File
from splitbench.formats.folder.config import OVERRIDING, TEMPLATES
from splitbench.formats.table import FORMATS, HUB_NAMES, SUFFIX
from splitbench.jobs.saved import read_saved
from splitbench.jobs.upgrade import trained_hashes
from splitbench.sources.files import check_folder, write_together
from splitbench.sources.tokenizers.folder import TRAINING_RECORD, Folder
from splitbench.sources.tokenizers.trained import NAMES, hashes

_WEIGHTS = re.compile(
    r"\.(safetensors|pth?|ckpt|gguf|onnx|h5|keras|nemo)$|"
    r"(model|weights|consolidated).*\.(bin|msgpack|npz)$|^adapter_config\.json$",
    re.IGNORECASE,
)
_MODEL_SETTING = re.compile(rb'"(model_type|architectures|tokenizer_class|vocab_size)"\s*:')
_NAMES_SHOWN = 5


def check(folder: Path, inputs: frozenset[str] = frozenset()) -> None:
    """Refuse a folder in which anything but an unchanged training would be replaced or shadowed.

    `inputs` has the real paths of the files that this training was made from or measured against.
    """
    check_folder(folder, NAMES)
    if not folder.is_dir():
        return
    present = [name for name in NAMES if os.path.lexists(folder / name)]
    try:
        used = [name for name in present if os.path.realpath(folder / name) in inputs]
        _refuse(folder, used, "which this training reads")
        recorded = _recorded(folder)
        _refuse(folder, present if recorded is None else [], "which no training wrote")
        changed = [name for name in present if not _is_intact(folder / name, recorded or {})]
        _refuse(folder, changed, "which is not as the earlier training left it")
        _refuse(
            folder, [*_models(folder, bool(present))], "of a model that needs its own tokenizer"
        )
        _refuse(folder, [*_other_tokenizers(folder)], "which belongs to another tokenizer")
    except OSError as error:
        raise SplitbenchError(
            f"Cannot see what {folder} holds: {error.strerror}. Write to another folder."
        ) from error


def places(folder: Path | None) -> frozenset[str]:
    """The real paths of the files that are written."""
    return frozenset(os.path.realpath(folder / name) for name in NAMES) if folder else frozenset()


def write(folder: Path, files: Mapping[str, bytes], inputs: frozenset[str]) -> None:
    check(folder, inputs)
    # An earlier training may have had a rank file where this one has none.
    write_together(folder, files, without=set(NAMES) - files.keys())


def _refuse(folder: Path, names: list[str], why: str) -> None:
    if names:
        shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if names[_NAMES_SHOWN:] else "")
        raise SplitbenchError(f"{folder} already holds {shown}, {why}. Write to another folder.")


def _recorded(folder: Path) -> Mapping[str, object] | None:
    """The hashes of the files that an earlier training wrote here, or None if there was none."""
    try:
        saved = read_saved(folder / TRAINING_RECORD)
    except SplitbenchError:
        return None
    return trained_hashes(saved["signature"], folder) if saved["kind"] == "train" else None


def _is_intact(path: Path, recorded: Mapping[str, object]) -> bool:
    if path.is_symlink():  # to write through it would change another folder
        return False
    if path.name == TRAINING_RECORD:
        return True
    return hashes({path.name: path.read_bytes()}).items() <= recorded.items()


def _models(folder: Path, has_tokenizer: bool) -> Iterator[str]:
    """A trainer leaves its checkpoints in folders beside the tokenizer."""
    for path in sorted([*folder.iterdir(), *(folder.glob("*/*") if has_tokenizer else ())]):
        if _WEIGHTS.search(path.name):
            yield path.relative_to(folder).as_posix()
    if (config := folder / "config.json").is_file() and _MODEL_SETTING.search(config.read_bytes()):
        yield config.name


def _other_tokenizers(folder: Path) -> Iterator[str]:
    """A tokenizer.json is preferred to every other format, so it would take the place of these."""
    yield from (name for name in (*OVERRIDING, TEMPLATES) if os.path.lexists(folder / name))
    files = Folder(folder)
    for name in files.names():
        if name in NAMES or name.startswith(".") or not SUFFIX.search(name):
            continue
        if name.lower() in HUB_NAMES or any(row.seems(File(files, name)) for row in FORMATS):
            yield name
