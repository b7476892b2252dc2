"""A user's file: what kind it is, its document, and its bytes once edits are made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tfgec.edits import Edit, apply_edits
from tfgec.errors import TfgecError
from tfgec.text.document import Document
from tfgec.text.files import BOM, decode
from tfgec.text.formats import parse

if TYPE_CHECKING:
    from tfgec.text.word.reading import WordFile

MAX_TEXT = 32 << 20
MAX_WORD = 256 << 20
SUFFIXES = {".txt": "text", ".md": "markdown", ".markdown": "markdown", ".docx": "docx"}

_CODE = re.compile(
    r"\.(pyi?|ipynb|[jt]sx?|[ch](pp)?|cs|rs|go|java|rb|php|sh|sql|css|html?|xml|svg|tex"
    r"|jsonl?|ya?ml|toml|ini|cfg|lock|[ct]sv|m2|conllu)"
)
_ZIP = b"PK\x03\x04"
_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_OTHER_KINDS = {
    b"%PDF-": "this is a PDF, which cannot be edited; use the document that it was made from",
    b"{\\rtf": "this is a rich text (RTF) file; save it as .docx or as plain text",
    _OFFICE: "this is an old Office file, such as a .doc; save it as .docx",
    b"\x1f\x8b": "this is a gzip file; unpack it first",
}


@dataclass(frozen=True)
class Source:
    """A file as it was read. It is a Word file if it has `word`, and otherwise text."""

    name: str
    data: bytes
    document: Document
    encoding: str = "utf-8"
    mark: str = ""
    word: "WordFile | None" = None

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """Give the file with the edits made, in the form that it came in."""
        if not edits:
            return self.data
        try:
            if self.word:
                from tfgec.text.word.tracking import track_changes

                return track_changes(self.word, edits)
            text = self.document.source
            if (self.mark + text).encode(self.encoding) != self.data:
                raise TfgecError(f"writing it as {self.encoding} would change more than the edits")
            return (self.mark + apply_edits(text, edits)).encode(self.encoding)
        except (TfgecError, UnicodeEncodeError) as error:
            raise TfgecError(f"{self.name}: {error}") from error


def read_source(file: BinaryIO, name: str, format: str | None, encoding: str | None) -> Source:
    """Read an open file. With no `format`, its name or its first bytes decide."""
    start = file.read(8)
    by_content = "docx" if start.startswith(_ZIP) else "text"
    suffix = Path(name).suffix.lower()
    if not format and _CODE.fullmatch(suffix):
        raise TfgecError(f"{name}: looks like code or data; to check it anyway, pass --format text")
    format = format or SUFFIXES.get(suffix, by_content)
    limit = MAX_WORD if format == "docx" else MAX_TEXT
    data = start + file.read(limit)
    if len(data) > limit:
        raise TfgecError(f"{name}: larger than the limit of {limit >> 20} MB")
    if problem := _wrong_kind(data, format):
        raise TfgecError(f"{name}: {problem}")
    text, encoding = ("", "") if format == "docx" else decode(data, name, encoding)
    try:
        if format == "docx":
            from tfgec.text.word.reading import read_word

            word = read_word(data)
            return Source(name, data, word.document, word=word)
        mark = BOM if text.startswith(BOM) else ""
        return Source(name, data, parse(text.removeprefix(BOM), format), encoding, mark)
    except TfgecError as error:
        raise TfgecError(f"{name}: {error}") from error


def _wrong_kind(data: bytes, format: str) -> str | None:
    if data.startswith(_OFFICE) and _ENCRYPTED in data:
        return "this file is protected by a password; save a copy without one"
    if data.startswith(_ZIP) and format != "docx":
        return "this is a zip archive, not text; if it is a Word file, pass --format docx"
    return next((kind for magic, kind in _OTHER_KINDS.items() if data.startswith(magic)), None)
