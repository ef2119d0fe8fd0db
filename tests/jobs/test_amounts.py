"""The page and the command read an amount alike."""

import json

import pytest

from splitbench.commands.compare.job import CompareOptions
from splitbench.commands.survey.ranking_options import RankingOptions
from tools.site import node

COUNTS = {
    **dict.fromkeys(["1M", "1m", "1 M", "1,000,000", "1e6", "1000k", "1M tokens"], 1_000_000),
    **dict.fromkeys(["128k", "128K", "128,000", "128 000", "128\u202f000", "128_000"], 128_000),
    **dict.fromkeys(["128'000", " 128000 ", "\uff11\uff12\uff18\uff4b", "0.128M"], 128_000),
    "1.5M": 1_500_000,
    "1.001k": 1001,
    **dict.fromkeys(["128.000", "1,5M", "1,500k", "1.5", "1.0001k", "12,34", "k", "1MB", "1kk"]),
}
PRICES = {
    **dict.fromkeys(["$2.50", "2.50 €", "£ 2.5", "2.5"], 2.5),
    "1,250.5": 1250.5,
    "¥2k": 2000,
    ".15": 0.15,
    **dict.fromkeys(["2,50", "2,500", "free", "$", "0x10", "2.5/1M"]),
}
IN_PAGE = """
import { json } from "node:stream/consumers";
import { readAmount } from "./src/runtime/amounts.js";
const [spellings, whole] = await json(process.stdin);
console.log(JSON.stringify(spellings.map((one) => readAmount(one, { whole }).value ?? null)));
"""


@pytest.mark.parametrize(("meant", "whole"), [(COUNTS, True), (PRICES, False)])
def test_in_the_page(meant, whole):
    stdin = json.dumps([[*meant], whole])
    read = json.loads(node.run("node", "--input-type=module", "-e", IN_PAGE, stdin=stdin))
    assert dict(zip(meant, read, strict=True)) == meant


@pytest.mark.parametrize(
    ("options", "name", "meant"),
    [
        (CompareOptions, "--context", COUNTS),
        (RankingOptions, "--context", COUNTS),
        (RankingOptions, "--price", PRICES),
    ],
)
def test_in_the_command(options, name, meant):
    [flag] = [flag for flag in options.flags() if name in flag.names]

    def read(typed):
        try:
            return flag.settings["type"](typed)
        except ValueError:
            return None

    assert {typed: read(typed) for typed in meant} == meant
