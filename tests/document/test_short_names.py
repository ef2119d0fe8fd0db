"""Long names in charts."""

from xml.etree import ElementTree

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.results import kept
from tests.results.opening import reported


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "chart", "name"),
    [
        *(("survey", chart, "gpt2") for chart in ("heatmap", "bars", "size", "scripts")),
        ("speed", "encode", "char"),
        ("compare", "tokens", "gpt2"),
    ],
)
def test_a_chart_keeps_the_telling_end(tmp_path, kind, chart, name):
    document = kept.with_names(kind, **{name: "HuggingFaceTB/SmolLM3-3B"})
    saved, image = kept.write(tmp_path / "saved.json", document), tmp_path / "chart.svg"
    assert main(["report", str(saved), "--chart", chart, "-o", str(image)]) == 0
    assert any(
        text.startswith("…/SmolLM3-3B") for text in ElementTree.parse(image).getroot().itertext()
    )


@pytest.mark.parametrize(
    ("names", "parts"),
    [
        (["meta-llama/Llama-3.1-8B", "unsloth-ai/Llama-3.1-8B"], ["meta", "unsloth"]),
        (["sweep-of-may-run1/final", "sweep-of-may-run2/final"], ["run1", "run2"]),
        (["tokenizer-bpe-32k-multilingual", "tokenizer-bpe-64k-multilingual"], ["32k", "64k"]),
    ],
)
def test_names_stay_apart(names, parts):
    saved = sb.run_benchmark(dict.fromkeys(names, "char"), "low", iterations=1).to_dict()
    image = ElementTree.fromstring(reported("--format svg", saved=saved))
    labels = [text for text in image.itertext() if "…" in text]
    for short, part in zip(labels, parts, strict=True):
        assert part in short
        assert len(short) <= 20
