"""Remember finished jobs, so that a rerun does only the rest."""

import json
import unicodedata
from base64 import b64decode, b64encode
from hashlib import shake_256
from importlib.resources import files
from typing import Any

from splitbench.jobs.tokenizers import SurveyTokenizers
from splitbench.measure.survey.jobs import Job, Outcome
from splitbench.sources.store import Store, digest

# The layers that only show figures, and may change without making any stale.
SHOWING = ("cli", "render", "views", "web.py", "version.py")


class FinishedJobs:
    """Outcomes by what determines them: the code, the tokenizer's content and the sample's.

    A user's own tokenizer object has no content to go by, so its work is never cached. Nor is a
    failure, which may pass.

    A cell's first tokens and the ids that it uses would give its text away. They are stored under a
    mask that only the same text can make.
    """

    def __init__(self, tokenizers: SurveyTokenizers, notes: list[str]) -> None:
        self._store = Store("measurements")
        self._notes = notes
        # What counts as a letter or a space also depends on Python's own tables.
        self._code = [digest(files("splitbench"), SHOWING), unicodedata.unidata_version]
        self._tokenizers = {
            name: identity
            for name, tokenizer in tokenizers.ready.items()
            if (identity := tokenizer.identity())
        }

    def get(self, job: Job) -> Outcome | None:
        """The outcome of an earlier run, if it is intact."""
        stored = self._store.get(self._key(job)) if job.tokenizer in self._tokenizers else None
        return self._unmasked(job, stored) if stored and job.sample else stored

    def put(self, job: Job, outcome: Outcome) -> None:
        """Keep a job's outcome; if that can't be done, add a note."""
        if isinstance(outcome, str) or job.tokenizer not in self._tokenizers:
            return
        stored = self._masked(job, outcome) if job.sample else outcome
        if not self._store.put(self._key(job), stored):
            self._notes.append(self._store.unwritable_note)

    def _masked(self, job: Job, cell: dict[str, Any]) -> dict[str, Any]:
        stored = cell | {"figures": dict(cell["figures"])}
        telling = json.dumps([stored["figures"].pop("preview"), stored.pop("used_ids")])
        return stored | {"masked": b64encode(self._flipped(job, telling.encode())).decode()}

    def _unmasked(self, job: Job, stored: dict[str, Any]) -> dict[str, Any]:
        preview, used_ids = json.loads(self._flipped(job, b64decode(stored.pop("masked"))))
        return stored | {"figures": stored["figures"] | {"preview": preview}, "used_ids": used_ids}

    def _flipped(self, job: Job, data: bytes) -> bytes:
        """Twice gives `data` back. The sample's SHA-256 is no secret, so the text is the key."""
        stream = shake_256(json.dumps(self._key(job)).encode())
        for document in job.sample.documents if job.sample else ():
            stream.update(b"\xff" + document.encode())
        mask = int.from_bytes(stream.digest(len(data)))
        return (int.from_bytes(data) ^ mask).to_bytes(len(data))

    def _key(self, job: Job) -> object:
        sample = job.sample and [job.sample.language, job.sample.sha256]
        return [self._code, self._tokenizers[job.tokenizer], sample]
