"""Reads users' files: the one place where bytes become text."""

import codecs
import gzip
import zlib
from pathlib import Path

from tfgec.errors import TfgecError

BOM = "\ufeff"
# UTF-32 comes before UTF-16, as its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class EncodingError(TfgecError):
    """Bytes that are not text in the expected encoding. A command may add how to name another."""


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """Read a text file, gzipped or not, with `\\n` for every line end and no byte order mark."""
    text, _ = decode(read_bytes(path), str(path), encoding)
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def read_one_of_set(path: str | Path, encoding: str | None) -> str:
    """Read one of several files that different programs may have saved.

    `encoding` is only for those that are not Unicode, as it would garble the others.
    """
    try:
        return read_text(path)
    except EncodingError:
        return read_text(path, encoding)


def read_bytes(path: str | Path) -> bytes:
    """Read a file, unpacking it if its name ends in `.gz`."""
    try:
        with gzip.open(path) if str(path).endswith(".gz") else Path(path).open("rb") as file:
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TfgecError(f"{path}: this gzip file is damaged ({error})") from error
    except OSError as error:
        raise TfgecError(f"{path}: {error.strerror}") from error


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Give the text, byte order mark and line ends included, and the encoding that was used.

    Nothing is guessed: the encoding is the one a mark declares, or the one given, or UTF-8.
    """
    marked = (codec for mark, codec in _MARKS.items() if data.startswith(mark))
    encoding = next(marked, encoding or "utf-8")
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise TfgecError(f"{encoding!r} is not the name of a text encoding") from error
    except UnicodeDecodeError as error:
        if b"\0" in data and encoding == "utf-8":
            raise _binary(name) from error
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"not {encoding.upper()} text (byte 0x{data[error.start]:02x})"
        raise EncodingError(f"{name}:{line}: {cause}; save it as UTF-8") from error
    if "\0" in text:
        raise _binary(name)
    return text, encoding


def _binary(name: str) -> EncodingError:
    cause = "a binary file, or UTF-16 with no byte order mark (it holds NUL bytes)"
    return EncodingError(f"{name}: {cause}; if it is text, save it as UTF-8")
