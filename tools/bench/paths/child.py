"""Time a script or the library's call in this process, with its imports and its loading."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from tools.bench.paths import scripts
from tools.bench.paths.scripts import Job

LIBRARY_COMMANDS = (
    "compare",
    "count",
    "fit",
    "survey",
    "speed",
    "explain",
    "diff",
    "audit",
    "train",
)


def _library(job: Job) -> Any:
    import splitbench as sb

    tokenizers, source, options = job.tokenizers, job.source, job.options
    match job.command:
        case "compare":
            whole = Path(source).read_text("utf-8")
            passes = 5 if len(whole) <= 100_000 else 1  # as the command takes
            return sb.run_benchmark(tokenizers, whole, iterations=passes)
        case "count":
            return sb.count(tokenizers, source, **options)
        case "fit":
            scripts.write_rows(job, rows := sb.fit(tokenizers, source, **options))
            return rows.result
        case "survey":
            return sb.run_survey(tokenizers, source, cache=False, **options)
        case "speed":
            text = Path(source).read_text("utf-8") if source else None
            return sb.run_speed(tokenizers, text=text, quick=True, **options)
        case "explain":
            return sb.explain(tokenizers[0], Path(source).read_text("utf-8"))
        case "diff":
            return sb.diff(tokenizers[0], tokenizers[1], corpus=source or None)
        case "audit":
            return sb.audit(tokenizers, source or None)
        case "train":
            return sb.train(source, output=job.output, **options)
    raise ValueError(f"the library has no {job.command}")


if __name__ == "__main__":
    side, job = sys.argv[1], Job(*json.loads(sys.argv[2]))
    start = time.perf_counter()
    answer = _library(job) if side == "library" else getattr(scripts, side)(job)
    seconds = time.perf_counter() - start
    print(json.dumps([seconds, answer.write("json") if side == "library" else answer]))
