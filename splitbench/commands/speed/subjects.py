"""What is timed: the tokenizers given and their cut vocabularies, or the built-in ones."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from splitbench.commands.speed import synthetic
from splitbench.commands.speed.loading import NO_FILE, TimedTokenizer
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError
from splitbench.formats.convert import Content, NotConvertibleError, cut
from splitbench.formats.detect import read_tokenizer
from splitbench.formats.files import File
from splitbench.formats.gguf.metadata import Metadata
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.tokenizers.names import exists
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, prepare
from splitbench.tokenizer import Prepared

DEFAULT_VOCAB_SIZES = (1_000, 10_000, 50_000, 128_000)


def check_vocab_sizes(sizes: Sequence[int]) -> list[int]:
    """The sizes, each once and in rising order."""
    for size in sizes:
        if type(size) is not int or not synthetic.SMALLEST <= size <= synthetic.LARGEST:
            raise SplitbenchError(
                f"A vocabulary size must be a whole number from {synthetic.SMALLEST} to "
                f"{synthetic.LARGEST:,}, not {size!r}. Write them like 1000,10000."
            )
    return sorted(set(sizes))


def given_subjects(specs: TokenizerSpecs, pattern: str | None) -> list[TimedTokenizer]:
    """Load each of `specs`, under a name of its own."""
    return [TimedTokenizer(one, _file_of(one, pattern)) for one in TokenizerSet(specs, pattern)]


def _file_of(tokenizer: Prepared, pattern: str | None) -> Content | None:
    """The file that `tokenizer` was loaded from, if it is still there and unchanged."""
    from splitbench.sources.tokenizers.folder import Folder
    from splitbench.sources.tokenizers.load import locate

    if not isinstance(tokenizer.tokenizer, PretrainedTokenizer):
        return None
    file = tokenizer.tokenizer.provenance
    try:
        path = locate(Path(file.source) if exists(file.source) else file.source)
        on_disk = File(Folder(path.parent), path.name)
        data = Metadata(on_disk.read).data if file.format == "gguf" else on_disk.data
    except SplitbenchError:
        return None
    unchanged = hashlib.sha256(data).hexdigest() == (file.file_sha256 or file.sha256)
    return Content(data, file.format, pattern) if unchanged else None


def synthetic_subject(size: int) -> TimedTokenizer:
    """The synthetic vocabulary of `size` tokens, read from a file as any other would be."""
    data = json.dumps(synthetic.synthetic_bpe(size)).encode()
    entry = describe_synthetic(size)
    return _read(entry["name"], entry["source"], Content(data, entry["format"]))


def describe_synthetic(size: int) -> dict[str, str]:
    """What a signature can say of it before it is made."""
    return {"name": f"synthetic-{size}", "source": "built-in", "format": "tokenizer.json"}


def with_cuts(
    subjects: Sequence[TimedTokenizer], sizes: Sequence[int], warn: Callable[[str], None]
) -> Iterator[TimedTokenizer]:
    """Each subject whole, then cut to each of `sizes` that is smaller than it."""
    for subject in subjects:
        yield subject
        for size in sizes:
            try:
                yield _cut(subject, size)
            except (NotConvertibleError, SplitbenchError) as reason:
                why = str(reason).rstrip(".")
                warn(f"{subject.tokenizer.name} is not cut to {size:,} tokens: {why}.")


def _cut(subject: TimedTokenizer, size: int) -> TimedTokenizer:
    prepared, file = subject
    tokenizer = prepared.tokenizer
    if not isinstance(tokenizer, PretrainedTokenizer) or tokenizer.pipeline.model.kind != "BPE":
        raise NotConvertibleError("it is no pretrained BPE")
    if size >= tokenizer.vocab_size:
        raise NotConvertibleError(f"it has {tokenizer.vocab_size:,}")
    if file is None:
        raise NotConvertibleError(NO_FILE)
    return _read(f"{prepared.name}[:{size}]", tokenizer.provenance.source, cut(file, size))


def _read(name: str, source: str, file: Content) -> TimedTokenizer:
    tokenizer = read_tokenizer(file.data, name=name, source=source, pattern=file.pattern)
    return TimedTokenizer(prepare(tokenizer), file)
