"""The Python libraries that the page fetches, as an archive each, only when it needs them."""

from functools import cache
from importlib.metadata import distribution
from modulefinder import ModuleFinder
from pathlib import Path, PurePath
from typing import NamedTuple

from splitbench.sources.texts.lexing import LANGUAGES
from tools.site.archives import Files, unzipped, zipped
from tools.site.bytecode import compiled, stdlib_files_in_use
from tools.site.cache import Cache
from tools.site.runtime import STOCK, stdlib_imports
from tools.site.wheels import Wheel


class Library(NamedTuple):
    """Its packages, and the standard modules that reading their imports does not find."""

    name: str
    packages: tuple[str, ...]
    standard_modules: tuple[str, ...]
    only: tuple[str, ...] = ()  # if any, it has just these modules and what they import


# What reads git's rules and compressed files is small, and comes with Jinja.
JINJA = Library(
    "Jinja", ("jinja2", "markupsafe", "pathspec"), ("gzip", "bz2", "lzma", "compression.zstd")
)
OPENPYXL = Library(
    "openpyxl", ("openpyxl", "et_xmlfile"), ("xml.etree.ElementTree", "xml.parsers.expat")
)
# All its lexers would take ten times the room.
PYGMENTS = Library(
    "Pygments",
    ("pygments",),
    (),
    tuple(f"pygments.lexers.{lexer.partition('.')[0]}" for lexer, _ in LANGUAGES.values()),
)
LIBRARIES = (JINJA, OPENPYXL, PYGMENTS)


def wheels_of(library: Library) -> list[Wheel]:
    """The versions that the build runs on. Without its compiled part, MarkupSafe is pure Python."""
    wheels = []
    for name in library.packages:
        installed = distribution(name)
        paths = [p for p in installed.files or () if p.suffix == ".py" or "LICEN" in p.name]
        if library.only:
            used = _modules_in_use(name, library.only)
            paths = [p for p in paths if p.suffix != ".py" or _module_at(p) in used]
        files = {path.as_posix(): path.read_binary() for path in paths}
        wheels.append(Wheel(f"{name}-{installed.version}-py3-none-any.whl", zipped(files)))
    return wheels


def archive_of(library: Library, standard: bytes, store: Cache) -> bytes:
    """Its modules, and those of the standard library that the page's, `standard`, lacks."""
    wheels = wheels_of(library)

    def make() -> bytes:
        stock = unzipped((STOCK / "python_stdlib.zip").read_bytes())
        imports = {*library.standard_modules, *(n for one in wheels for n in stdlib_imports(one))}
        carried = {name.removesuffix("c") for name in unzipped(standard)}
        files: Files = {n: stock[n] for n in {*stdlib_files_in_use(sorted(imports))} - carried}
        for wheel in wheels:
            files |= {n: data for n, data in unzipped(wheel.data).items() if n.endswith(".py")}
        return zipped(compiled(files, docstrings=False))

    return store.get(library.name, make, [standard, Path(__file__), *(one.data for one in wheels)])


@cache
def _modules_in_use(package: str, modules: tuple[str, ...]) -> set[str]:
    """These, and all of the package that they import, even inside a function."""
    folder = distribution(package).locate_file("")
    finder = ModuleFinder([str(folder)])
    for module in modules:
        finder.import_hook(module)
    return set(finder.modules)


def _module_at(path: PurePath) -> str:
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")
