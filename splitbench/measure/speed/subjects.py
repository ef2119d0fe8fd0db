"""What is timed: the tokenizers given and their cut vocabularies, or the built-in ones."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from splitbench.errors import SplitbenchError
from splitbench.formats.convert import Content, NotConvertibleError, cut
from splitbench.formats.detect import MAX_FILE_BYTES, read_tokenizer
from splitbench.measure.given import TokenizerSpec, loaded
from splitbench.measure.speed import synthetic
from splitbench.measure.speed.entrants import NO_FILE, Subject
from splitbench.sources.textfile import read_bytes
from splitbench.tokenizer import Tokenizer, is_pretrained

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


def given_subjects(specs: Iterable[TokenizerSpec], pattern: str | None) -> list[Subject]:
    """Load each of `specs`, under a name of its own."""
    subjects, seen = [], Counter[str]()
    for spec in specs:
        tokenizer = loaded(spec, pattern)
        seen[name := tokenizer.name] += 1
        name = f"{name} ({seen[name]})" if seen[name] > 1 else name
        subjects.append(Subject(name, tokenizer, _file_of(tokenizer, pattern)))
    return subjects


def _file_of(tokenizer: Tokenizer, pattern: str | None) -> Content | None:
    """The file that `tokenizer` was loaded from, if it is still there and unchanged."""
    from splitbench.sources.load import locate

    if not is_pretrained(tokenizer):
        return None
    origin = tokenizer.origin
    try:
        data = read_bytes(locate(origin.source), limit=MAX_FILE_BYTES)
    except SplitbenchError:
        return None
    unchanged = hashlib.sha256(data).hexdigest() == origin.sha256
    return Content(data, origin.format, pattern) if unchanged else None


def synthetic_subject(size: int) -> Subject:
    """The synthetic vocabulary of `size` tokens, read from a file as any other would be."""
    data = json.dumps(synthetic.synthetic_bpe(size)).encode()
    return _read(f"synthetic-{size}", "built-in", Content(data, "tokenizer.json"))


def with_cuts(
    subjects: Sequence[Subject], sizes: Sequence[int], warn: Callable[[str], None]
) -> Iterator[Subject]:
    """Each subject whole, then cut to each of `sizes` that is smaller than it."""
    for subject in subjects:
        yield subject
        for size in sizes:
            try:
                yield _cut(subject, size)
            except (NotConvertibleError, SplitbenchError) as reason:
                warn(f"{subject.name} is not cut to {size:,} tokens: {reason}".rstrip(".") + ".")


def _cut(subject: Subject, size: int) -> Subject:
    name, tokenizer, file = subject
    if not is_pretrained(tokenizer) or tokenizer.pipeline.model.kind != "BPE":
        raise NotConvertibleError("it is no pretrained BPE")
    if size >= tokenizer.vocab_size:
        raise NotConvertibleError(f"it has {tokenizer.vocab_size:,}")
    if file is None:
        raise NotConvertibleError(NO_FILE)
    return _read(f"{name}[:{size}]", tokenizer.origin.source, cut(file, size))


def _read(name: str, source: str, file: Content) -> Subject:
    tokenizer = read_tokenizer(file.data, name=name, source=source, pattern=file.pattern)
    return Subject(name, tokenizer, file)
