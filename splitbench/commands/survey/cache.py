"""Remember finished tasks, so that a rerun does only the rest."""

import json
import unicodedata
from base64 import b64decode, b64encode
from hashlib import shake_256
from importlib.resources import files
from typing import Any

from splitbench.commands.survey.measuring import Outcome, Task
from splitbench.commands.survey.rows import QUOTING_MORPHEMES, QUOTING_SAMPLE
from splitbench.jobs.tokenizers import TokenizerSet
from splitbench.sources.store import Store, digest
from splitbench.sources.texts.lexemes import lexer_of

# The layers that only show figures, and may change without making any stale.
SHOWING = ("cli", "web", "document", "version.py")


class FinishedTasks:
    """Outcomes by what determines them: the code, the tokenizer's content and the sample's.

    A user's own tokenizer object has no content to go by, so its work is never cached. Nor is a
    failure, which may pass.

    A cell's first tokens, its examples and the ids that it uses would give its text away. They are
    stored under a mask that only the same text, and the same morphemes, can make.
    """

    def __init__(self, tokenizers: TokenizerSet, notes: list[str]) -> None:
        self._store = Store("measurements")
        self._notes = notes
        shared = digest(files("splitbench"), (*SHOWING, "commands"))
        # What counts as a letter or a space also depends on Python's own tables.
        self._code = [shared, digest(files(__package__)), unicodedata.unidata_version]
        self._tokenizers = {
            name: identity
            for name, tokenizer in tokenizers.ready.items()
            if (identity := tokenizer.identity())
        }

    def get(self, task: Task) -> Outcome | None:
        """The outcome of an earlier run, if it is intact."""
        stored = self._store.get(self._key(task)) if task.tokenizer in self._tokenizers else None
        return self._unmasked(task, stored) if stored and task.sample else stored

    def put(self, task: Task, outcome: Outcome) -> None:
        """Keep a task's outcome; if that can't be done, add a note."""
        if isinstance(outcome, str) or task.tokenizer not in self._tokenizers:
            return
        stored = self._masked(task, outcome) if task.sample else outcome
        if not self._store.put(self._key(task), stored):
            self._notes.append(self._store.unwritable_note)

    def _masked(self, task: Task, cell: dict[str, Any]) -> dict[str, Any]:
        stored = cell | {"figures": (figures := dict(cell["figures"]))}
        quoting = (key for key in (*QUOTING_SAMPLE, QUOTING_MORPHEMES) if key in figures)
        telling = json.dumps([{key: figures.pop(key) for key in quoting}, stored.pop("used_ids")])
        return stored | {"masked": b64encode(self._flipped(task, telling.encode())).decode()}

    def _unmasked(self, task: Task, stored: dict[str, Any]) -> dict[str, Any]:
        quoted, used_ids = json.loads(self._flipped(task, b64decode(stored.pop("masked"))))
        return stored | {"figures": stored["figures"] | quoted, "used_ids": used_ids}

    def _flipped(self, task: Task, data: bytes) -> bytes:
        """Twice gives `data` back. The sample's SHA-256 is no secret, so the text is the key."""
        stream = shake_256(json.dumps(self._key(task)).encode())
        for document in task.sample.documents if task.sample else ():
            stream.update(b"\xff" + document.encode())
        if task.morphemes:
            stream.update(ascii(task.morphemes.words).encode())
        mask = int.from_bytes(stream.digest(len(data)))
        return (int.from_bytes(data) ^ mask).to_bytes(len(data))

    def _key(self, task: Task) -> object:
        sample = task.sample and [task.sample.language, task.sample.sha256, lexer_of(task.sample)]
        morphemes = task.morphemes and task.morphemes.sha256
        return [self._code, self._tokenizers[task.tokenizer], sample, morphemes]
