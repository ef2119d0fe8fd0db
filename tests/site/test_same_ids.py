"""The browser's Python has another Unicode version and 32 bits, and must give the same ids."""

import base64
import gzip
import json
import pkgutil
from pathlib import Path

import pytest

import splitbench as sb
from splitbench import commands, formats, web
from tests.engine.inputs import CONFORMANCE, cases, generated, udhr_in_every_script
from tests.site import ids_in_pyodide
from tests.site.browsers import checked_page
from tools import assets

# The model type, the file or folder that CPython reads, and the site's pack of it if there is one.
MODELS = {
    "BPE": (lambda: assets.hub_folder("gpt2"), "gpt2"),
    "Unigram": (lambda: assets.hub_folder("t5"), "t5"),
    "WordPiece": (lambda: assets.hub_folder("bert"), "bert"),
    "WordLevel": (lambda: CONFORMANCE / "tokenizers" / "wordlevel.json", None),
    "SentencePiece": (lambda: assets.hub_file("t5", "spiece.model"), None),
}
START = """async ([folder, wheel, script]) => {
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: folder, packageBaseUrl: folder });
  const packed = pyodide.toPy(new Uint8Array(await (await fetch(wheel)).arrayBuffer()));
  pyodide.unpackArchive(pyodide.pyimport("lzma").decompress(packed).toJs(), "wheel");
  pyodide.FS.writeFile("script.py", script);
  window.script = pyodide.pyimport("script");
}"""


@pytest.fixture(scope="module")
def python(browser, site):
    (folder,) = site.folder.glob("pyodide-*")
    (wheel,) = site.folder.glob("wheel-*/*.whl.xz")
    addresses = [f"{site.url}{folder.name}/", f"{site.url}{wheel.parent.name}/{wheel.name}"]
    with checked_page(browser) as page:
        page.goto(f"{site.url}credits.html")
        page.evaluate(START, [*addresses, Path(ids_in_pyodide.__file__).read_text()])
        yield page


@pytest.mark.parametrize("model", MODELS)
def test_the_browser_gives_the_ids_of_cpython(python, site, model):
    locate, carried = MODELS[model]
    if not carried:
        served = locate().read_bytes()
    else:
        (pack,) = site.folder.glob(f"packs/{carried}-*")
        served = gzip.decompress(pack.read_bytes())
    texts = [*cases().values(), *udhr_in_every_script(), *generated(200)]
    in_browser = python.evaluate(
        "([data, texts]) => script.ids_of(data, texts)",
        [base64.b64encode(served).decode(), json.dumps(texts)],
    )
    in_cpython = sb.load(locate()).encode_ids_batch(texts)
    answers = zip(texts, json.loads(in_browser), in_cpython, strict=True)
    assert [text[:80] for text, there, here in answers if there != here] == []


def test_the_trimmed_library_has_what_every_view_and_reader_imports(python):
    found = (pkgutil.iter_modules(one.__path__, f"{one.__name__}.") for one in (web, formats))
    shared = [module.name for modules in found for module in modules]
    folders = [path.parent.name for path in Path(commands.__path__[0]).glob("*/page.py")]
    assert "speed" in folders
    names = " ".join([*shared, *(f"{commands.__name__}.{name}.page" for name in folders)])
    assert python.evaluate("(names) => script.import_all(names)", names) == names
