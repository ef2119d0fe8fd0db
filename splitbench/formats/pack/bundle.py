"""Several files as one, for the site: a tokenizer that has no quicker form, and its companions."""

import json
from collections.abc import Mapping
from io import BytesIO

from splitbench.errors import SplitbenchError
from splitbench.formats.files import File, InMemory
from splitbench.formats.pack.settings import settings_from_json, settings_to_json
from splitbench.model_settings import ModelSettings

BUNDLE = b"splitbench files\n"
_SETTINGS = "splitbench settings"


def write_bundle(files: Mapping[str, bytes], settings: ModelSettings | None = None) -> bytes:
    """The main file comes first. The `settings` take the place of what these files would give."""
    if settings:
        files = {**files, _SETTINGS: json.dumps(settings_to_json(settings)).encode()}
    sizes = json.dumps({name: len(data) for name, data in files.items()}).encode()
    return b"".join([BUNDLE, sizes, b"\n", *files.values()])


def read_bundle(bundle: File) -> tuple[File, ModelSettings | None]:
    """The main file, among the others, and the settings if it has them."""
    stream = BytesIO(bundle.data[len(BUNDLE) :])
    try:
        sizes = json.loads(stream.readline())
        files = {name: stream.read(size) for name, size in sizes.items()}
        main, *_ = files
        saved = files.pop(_SETTINGS, None)
        settings = settings_from_json(json.loads(saved)) if saved else None
        return File(InMemory(files), main, bundle.pattern, alone=False), settings
    except (ValueError, TypeError, AttributeError) as error:
        raise SplitbenchError("it is a damaged pack, or one from another version") from error
