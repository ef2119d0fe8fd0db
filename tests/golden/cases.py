"""The golden files, which the Python tests and the browser tests both compare with.

After a change that is meant, `python -m tests.golden.cases` writes them again.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import splitbench as sb

GOLDEN = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    name: str
    text: str
    tokenizers: list[str]

    @property
    def stripes(self) -> str:
        return self.read("stripes.txt")

    @property
    def table(self) -> str:
        return self.read("table.txt")

    @property
    def figures(self) -> dict:
        return json.loads(self.read("figures.json"))

    def read(self, filename: str) -> str:
        return (GOLDEN / self.name / filename).read_bytes().decode()


CASES = [Case(**case) for case in json.loads((GOLDEN / "cases.json").read_bytes())]


def without_timings(table: str) -> str:
    """A summary table with `n/a` for the two rates that end each row."""
    return re.sub(r"(?m)( +\d+| +n/a){2}$", f"{'n/a':>16}{'n/a':>17}", table)


def current_files(case: Case, tokenizers: list) -> dict[str, str]:
    """What the package makes of a case today, by file name."""
    results = sb.run_benchmark(tokenizers, case.text, iterations=1)
    figures = {
        result.name: {
            "tokens": result.token_count,
            "word_count": result.fragmentation.word_count,
            "avg_tokens_per_word": result.fragmentation.avg_tokens_per_word,
            "fragmented_word_ratio": result.fragmentation.fragmented_word_ratio,
            "round_trip": result.correct_round_trip,
        }
        for result in results
    }
    return {
        "stripes.txt": sb.render_comparison(tokenizers, case.text) + "\n",
        "table.txt": without_timings(sb.render_summary_table(results)) + "\n",
        "figures.json": json.dumps(figures, indent=2) + "\n",
    }


if __name__ == "__main__":
    for case in CASES:
        (GOLDEN / case.name).mkdir(exist_ok=True)
        tokenizers = [sb.load(name) for name in case.tokenizers]
        for filename, content in current_files(case, tokenizers).items():
            (GOLDEN / case.name / filename).write_bytes(content.encode())
