"""Reads files that are used together, though they may have been saved by different programs."""

from pathlib import Path

from tfgec.text.files import EncodingError, read_text


def read_one_of_set(path: str | Path, encoding: str | None) -> str:
    """Read a file. `encoding` is only for those that are not Unicode, as it would garble others."""
    try:
        return read_text(path)
    except EncodingError:
        return read_text(path, encoding)
