"""Run a job as a command, as the library's call or as a script, each in a new process."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from splitbench.formats.presets import PRESETS
from tools import assets
from tools.bench.paths.scripts import Figures, Job, read_rows, reference
from tools.bench.paths.texts import documents
from tools.bench.processes import Command, run_python
from tools.environment import ROOT

_CHONKIE = (
    "chonkie==1.7.0 chonkie-core==0.10.2 httpcore==1.0.9 httpx==0.29.0 tenacity==9.2.1 tokie==0.1.4"
)
# They get the rest of what they need from the test group.
_PACKAGES = {
    "ttok": "ttok==1.0",
    "semchunk": "semchunk==4.1.1",
    "semantic_text_splitter": "semantic-text-splitter==0.33.1",
    "chonkie": _CHONKIE,
    "chonkie_tokie": _CHONKIE,
}
_O200K_ADDRESS = b"https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_UNSEEN_DOCUMENTS = 400
_SOURCE_FLAGS = {
    **dict.fromkeys(("compare", "explain", "speed"), "--file"),
    **dict.fromkeys(("survey", "diff", "audit"), "--corpus"),
}
_MORE_FLAGS = {
    "count": ["--format=json"],
    "fit": ["--format=json"],
    "survey": ["--format=json", "--no-cache"],
    "speed": ["--quick"],
}


class Timing(NamedTuple):
    """`call_seconds` leaves out the start and the end of Python. A `note` is only shown."""

    seconds: float
    call_seconds: float
    cpu_seconds: float
    peak_mb: float
    figures: Figures
    note: str = ""


def set_up(scratch: Path) -> None:
    """Empty caches of our own, and tiktoken's filled as ttok's first use would fill it."""
    name = hashlib.sha1(_O200K_ADDRESS).hexdigest()
    (scratch / name).write_bytes(assets.rank_file("o200k").read_bytes())
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(SPLITBENCH_CACHE=str(scratch / "cache"), TIKTOKEN_CACHE_DIR=str(scratch))
    run_python(["-m", "compileall", "-q", ROOT / "splitbench", Path(__file__).parent])


def figures_of(result: str) -> Figures:
    """Of a result's JSON, those that a script computes too."""
    saved = json.loads(result)
    match saved["kind"]:
        case "count":
            (total,) = saved["totals"]
            return {"tokens": total["tokens"], "trained": total.get("trained_tokens", 0)}
        case "fit":
            return {"whole rows": saved["totals"]["whole_rows"]}
        case "survey" | "compare":
            return {"tokens": sum(row["tokens"] for row in saved["results"])}
    return {}


def quality(job: Job) -> str:
    """Of the chunks or the vocabulary that a side has written, which no two sides share."""
    from tokenizers import Tokenizer

    if job.command == "train":
        trained = Tokenizer.from_file(f"{job.output}/tokenizer.json")
        unseen = [text for _, text in deque(documents(), _UNSEEN_DOCUMENTS)]
        return f"{sum(map(len, trained.encode_batch_fast(unseen))):,} tokens for unseen text"
    tokenizer, limit = reference(job.tokenizers[0]), job.options["max_length"]
    lengths = [len(tokenizer.encode(row["text"])) for row in read_rows(job.output)]
    return f"{len(lengths):,} chunks, {sum(length > limit for length in lengths):,} too long"


def _arguments(job: Job) -> Command:
    is_chat = job.command == "compare" and job.source.endswith(".jsonl")
    flag = "--chat" if is_chat else _SOURCE_FLAGS.get(job.command)
    return [
        job.command,
        *(one if job.command == "diff" else f"--tokenizer={one}" for one in job.tokenizers),
        *filter(None, (flag, job.source) if job.source else ()),
        *(["--row=1"] if is_chat else []),
        *(f"--{key.replace('_', '-')}={value}" for key, value in job.options.items()),
        *(["-o", job.output] if job.command in ("fit", "train") else []),
        *_MORE_FLAGS.get(job.command, ()),
    ]


def terminal(job: Job, variables: Mapping[str, str] | None = None) -> Timing:
    arguments = _arguments(job)
    statuses = (0, 1) if job.command == "diff" else (0,)
    run = run_python(["-m", "splitbench", *arguments], variables, statuses)
    figures = figures_of(run.output) if "--format=json" in arguments else {}
    return Timing(run.seconds, run.seconds, run.cpu_seconds, run.peak_mb, figures)


def library(job: Job) -> Timing:
    return _in_child("library", job, {})


def script(name: str, job: Job) -> Timing:
    pins = (pin.split("==") for pin in _PACKAGES.get(name, "").split())
    folders = [ROOT, *(assets.pypi_package(*pin) for pin in pins)]
    if name in ("tiktoken_loop", "bpe_trainer"):
        preset = "llama3" if "llama3" in "".join(job.tokenizers) else "o200k"
        given = {"ranks": str(assets.rank_file(preset)), "pattern": PRESETS[preset].pattern}
        job = job._replace(options=job.options | given)
    variables = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "HF_HUB_OFFLINE": "1"}
    return _in_child(name, job, variables)


def _in_child(side: str, job: Job, variables: Mapping[str, str]) -> Timing:
    run = run_python(["-m", f"{__package__}.child", side, json.dumps(job)], variables)
    call_seconds, answer = json.loads(run.output.splitlines()[-1])
    figures = figures_of(answer) if side == "library" else answer
    return Timing(run.seconds, call_seconds, run.cpu_seconds, run.peak_mb, figures)
