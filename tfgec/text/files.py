"""Reads users' files: the one place where bytes become text."""

import codecs
import gzip
import zlib
from pathlib import Path

from tfgec.errors import TfgecError

BOM = "\ufeff"
# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """Read a text file, gzipped or not, with `\\n` for every line end and no byte order mark."""
    text, _ = decode(read_bytes(path), str(path), encoding)
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: str | Path, limit: int | None = None) -> bytes:
    """Read a file, unpacking it if its name ends in `.gz`. Refuse more than `limit` bytes."""
    try:
        with gzip.open(path) if str(path).endswith(".gz") else open(path, "rb") as file:
            data = file.read(-1 if limit is None else limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TfgecError(f"{path}: this gzip file is damaged ({error})") from error
    except OSError as error:
        raise TfgecError(f"{path}: {error.strerror}") from error
    if limit is not None and len(data) > limit:
        raise TfgecError(f"{path}: larger than the limit of {limit >> 20} MB")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Give the text, byte order mark and line ends included, and the encoding that was used.

    Nothing is guessed: the encoding is the one given, or the one a mark declares, or UTF-8.
    """
    marked = (codec for mark, codec in _MARKS.items() if data.startswith(mark))
    if encoding is None or encoding.lower() in {"utf-16", "utf16", "utf-32", "utf32"}:
        encoding = next(marked, encoding or "utf-8")
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise TfgecError(f"{encoding!r} is not the name of a text encoding") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TfgecError(
            f"{name}:{line}: not {encoding.upper()} text (byte 0x{data[error.start]:02x}). Save it"
            " as UTF-8, or name its encoding, such as --encoding cp1252 or --encoding mac-roman"
        ) from error
    if "\0" in text:
        raise TfgecError(
            f"{name}: holds NUL bytes, so it is a binary file, or UTF-16 with no byte order mark"
            " (if so, pass --encoding utf-16-le)"
        )
    return text, encoding
