"""Tell by its bytes what a file is, where it is not plain text."""

import codecs
import re
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from splitbench.errors import SplitbenchError


class FileType(NamedTuple):
    """What a file is, and the way to its text. With `has_text`, a count without it lacks some."""

    name: str
    advice: str
    has_text: bool = True

    def refusal(self, file: str) -> str:
        return f"{file} is {self.name}, not plain text. {self.advice}"


_AS_TEXT = "Save it as plain text, or convert it with pandoc."
_AS_TABLE = "Save it as .xlsx or CSV."
_AS_ROWS = "Export its rows as JSON Lines, CSV or Parquet."
_BY_ROW = "It is read only by the row, as a table whose name ends in {}."
_NO_TEXT = "Give a file that holds text."

PDF = FileType("a PDF document", "Extract its text first, as with pdftotext.")
WORD = FileType("a Word document", _AS_TEXT)
OLD_WORD = FileType("a Word document", "Save it as plain text.")
SLIDES = FileType("a PowerPoint presentation", "Export its outline or its notes as plain text.")
OLD_EXCEL = FileType("an Excel workbook in a binary format", _AS_TABLE)
LOCKED = FileType("an Office document with a password", "Save it without the password.")
OFFICE = FileType("an old or locked Office document", "Save it as plain text, .xlsx or CSV.")
ODT = FileType("an OpenDocument text", _AS_TEXT)
ODS = FileType("an OpenDocument spreadsheet", _AS_TABLE)
ODP = FileType("an OpenDocument presentation or drawing", SLIDES.advice)
IWORK = FileType("a Pages, Numbers or Keynote document", "Export it as plain text or CSV.")
RTF = FileType("an RTF document", _AS_TEXT)
EPUB = FileType("an EPUB book", "Convert it with pandoc.")
XLSX = FileType("an Excel workbook", _BY_ROW.format(".xlsx"))
PARQUET = FileType("a Parquet table", _BY_ROW.format(".parquet"))
ARROW = FileType("an Arrow table", _BY_ROW.format(".arrow"))
OTHER_TABLE = FileType("an Avro, ORC or Feather 1 table", _AS_ROWS)
ARCHIVE = FileType("an archive", "Unpack it, and give the files or the folder.", False)
COMPRESSED = FileType(
    "compressed", "Unpack it, or count it under a name that ends in .gz, .bz2, .xz or .zst.", False
)
DATABASE = FileType("an SQLite database", _AS_ROWS, False)
PICTURE = FileType("a picture", _NO_TEXT, False)
RECORDING = FileType("sound or video", _NO_TEXT, False)
POINTER = FileType("a pointer of Git LFS", "Fetch the file itself with `git lfs pull`.")
BINARY = FileType("a binary file", _NO_TEXT, False)

# These may be ASCII from end to end.
_PDF_START = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-\d\.\d[ \t]*[\r\n%]")
_RTF_START = re.compile(rb"(\xef\xbb\xbf)?\{\\rtf\d")
# A text can begin with some of these, so they count only where there are bytes that text has not.
_SIGNATURES = {
    rb"PAR1": PARQUET,
    rb"ARROW1\0\0|\xff\xff\xff\xff...\0.\0\0\0": ARROW,
    rb"Obj\x01|ORC[\0-\x1f]|FEA1\0": OTHER_TABLE,
    rb"7z\xbc\xaf|Rar!\x1a|!<arch>\n|.{257}ustar[ \0]": ARCHIVE,
    rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18": COMPRESSED,
    rb"SQLite format 3\0": DATABASE,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": PICTURE,
    rb"RIFF....(WAVE|AVI )|ID3[\2-\4]|OggS\0|fLaC[\0\x80]|\0...ftyp|\x1aE\xdf\xa3": RECORDING,
    rb"\x7fELF|\x93NUMPY|GGUF[\1-\3]\0|.{4}\0{4}\{\"": BINARY,
    rb".[\x0a-\x0f]\r\n[\0-\3]\0\0\0": BINARY,  # compiled Python, which may be nearly all text
}
_ZIP_MEMBERS = {
    "word/document.xml": WORD,
    "ppt/presentation.xml": SLIDES,
    "xl/workbook.xml": XLSX,
    "xl/workbook.bin": OLD_EXCEL,
    "META-INF/container.xml": EPUB,
    "Index/Document.iwa": IWORK,
}
_ZIP_SUFFIXES = {".docx": WORD, ".pptx": SLIDES, ".xlsx": XLSX, ".epub": EPUB}
_ZIP_SUFFIXES |= {".odt": ODT, ".ods": ODS, ".odp": ODP}
_OPEN_DOCUMENT = re.compile(rb"mimetypeapplication/vnd\.oasis\.opendocument\.(text|spreadsheet|)")
# Installers and thumbnail caches have the container of old Office documents too.
_OLE_SUFFIXES = {".doc": OLD_WORD, ".ppt": SLIDES, ".pps": SLIDES, ".xls": OLD_EXCEL}
_OLE_SUFFIXES |= dict.fromkeys((".docx", ".pptx", ".xlsx", ".xlsm"), LOCKED)
_OLE_SUFFIXES |= dict.fromkeys((".db", ".msi", ".msp", ".suo"), BINARY)
_HOLDS_TEXT = re.compile(
    r"|\.(txt|md|(nd)?json(l|lines)?|[ct]sv|xlsx|parquet|arrow|pdf|docx|zip|tar|gz|bz2|xz|zst)"
)
# Less the bell, the backspace, the spaces and the escape, which a terminal's logs have.
_CONTROLS = bytes([*range(7), *range(14, 27), *range(28, 32)])


def last_suffix(path: str) -> str:
    """As `PurePosixPath` has it, but in lower case and five times as quick."""
    stem, dot, end = path.rpartition("/")[2].rpartition(".")
    return dot + end.lower() if stem and end else ""


def type_of(head: bytes, stream: BinaryIO, name: str, encoding: str = "utf-8") -> FileType | None:
    """None for a text, in whatever encoding. `head` is the start of `stream`.

    No more is read, but for the list of a zip file's members.
    """
    suffix = last_suffix(name)
    if _RTF_START.match(head):
        return RTF
    if head.startswith(b"version https://git-lfs.github.com/spec/"):
        return POINTER if _HOLDS_TEXT.fullmatch(suffix) else BINARY
    if _PDF_START.match(head) or (suffix == ".pdf" and b"%PDF-" in head[:1024]):
        return PDF
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if not controls and not head.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        return None
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip_type(head, stream, suffix)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _OLE_SUFFIXES.get(suffix, OFFICE)
    for start, kind in _SIGNATURES.items():
        if re.match(start, head, re.DOTALL):
            return kind
    if head.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        return None
    if controls <= max(1, len(head) / (100 if b"\0" in head else 20)):
        return None
    if b"\0" not in head and _decoded(head, "utf-8"):
        return None
    tries = (encoding, "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
    return None if any(_is_legible(_decoded(head, each)) for each in tries) else BINARY


def _zip_type(head: bytes, stream: BinaryIO, suffix: str) -> FileType:
    if match := _OPEN_DOCUMENT.match(head, 30):
        return {b"text": ODT, b"spreadsheet": ODS}.get(match[1], ODP)
    members = [head[30 : 30 + int.from_bytes(head[26:28], "little")].decode("latin-1")]
    import zipfile  # It takes 3 ms, which few runs need to spend.

    # The list is at the end, which a damaged file lacks and a page may have left on disk.
    # Then the first member's name has to do.
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, SplitbenchError):
        members = zipfile.ZipFile(stream).namelist()
    known = (_ZIP_MEMBERS[member] for member in members if member in _ZIP_MEMBERS)
    is_weights = any(member.endswith(("/data.pkl", ".npy")) for member in members[:5])
    return next(known, BINARY if is_weights else _ZIP_SUFFIXES.get(suffix, ARCHIVE))


def _decoded(head: bytes, encoding: str) -> str:
    """Nothing if it does not decode. Its last character may be cut."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(head)
    except (UnicodeError, LookupError):
        return ""


def _is_legible(text: str) -> bool:
    """Whether it looks like what people write."""
    # Weights of 16 bits read as UTF-16 are Chinese and Korean, of all sorts and with no pause.
    if len(set(text)) > 500 and len(re.findall(r"[\s。，]", text)) < len(text) / 500:
        return False
    # Python calls joiners and marks of direction unprintable.
    rest = re.sub(r"[\s\x1b\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", text)
    return bool(text) and sum(not each.isprintable() for each in rest) <= len(text) / 50
