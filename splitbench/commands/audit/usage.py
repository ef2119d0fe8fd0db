"""Which tokens a corpus uses."""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from itertools import chain, pairwise

from splitbench.commands.audit.findings import CheckResult, Instance, not_applicable
from splitbench.commands.audit.tokens import Inventory
from splitbench.document.figures import counted
from splitbench.engine.prepared import PART_CHARACTERS
from splitbench.engine.stream_encoder import StreamEncoder
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents import Dataset, Diagnostics, Document, LongText


class Usage:
    """The ids that one vocabulary gives for a corpus. Special tokens' spellings are plain text."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._stream = StreamEncoder(inventory.pipeline, False, False)
        self._used: set[int] = set()
        self._tokens = 0
        self._refusal = ""

    def feed(self, block: str, *, first: bool, last: bool) -> None:
        """Take a text, or a part of one."""
        if self._refusal:
            return
        try:
            if first and last:
                ids = self._inventory.pipeline.encode(block, False)
            else:
                ids = self._stream.feed(block) + (self._stream.finish() if last else [])
        except SplitbenchError as error:
            self._refusal = f"It can't encode the corpus: {error}."
            return
        self._used.update(ids)
        self._tokens += len(ids)

    def result(self) -> CheckResult:
        if self._refusal:
            return not_applicable(self._refusal)
        inventory = self._inventory
        size, ordinary = len(inventory.ordinary), inventory.ordinary
        unused = [id_ for id_ in ordinary if id_ not in self._used]
        share = 1 - len(unused) / (size or 1)
        detail = (
            f"The corpus is {counted(self._tokens, 'token')} long. It uses {size - len(unused):,} "
            f"of the vocabulary's {size:,} tokens ({share:.1%}), leaving added tokens aside."
        )
        # A low id is most often a common token, so its absence says the most. Bytes say little.
        unused.sort(key=lambda id_: len(ordinary[id_]) < 3)
        instances = (Instance(inventory.shown(id_), "never occurs", id_) for id_ in unused)
        return CheckResult(len(unused), "note" if unused else "ok", detail, instances, share=share)


def read_corpus(corpus: Dataset, usages: Sequence[Usage]) -> Generator[float, None, str]:
    """Yield the share that is read, and return the hash of its texts."""
    digest, done, total = hashlib.sha256(), 0, corpus.size or 0
    for part in corpus.parts():
        diagnostics, characters = Diagnostics(), 0
        for text in chain.from_iterable(map(Document.texts, part.read(diagnostics))):
            for number, (block, following) in enumerate(pairwise(chain(_blocks(text), [""]))):
                digest.update(block.encode("utf-8", "surrogatepass"))
                for usage in usages:
                    usage.feed(block, first=not number, last=not following)
                characters += len(block)
                yield (done + min(characters, part.size)) / total if total else 0
            digest.update(b"\xff")
        corpus.diagnostics.update(diagnostics)
        done += part.size
    return digest.hexdigest()


def _blocks(text: str | LongText) -> Iterator[str]:
    for chunk in [text] if isinstance(text, str) else text.chunks():
        for start in range(0, len(chunk), PART_CHARACTERS):
            yield chunk[start : start + PART_CHARACTERS]
