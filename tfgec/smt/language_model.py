"""Stores ARPA language models, and opens them with KenLM."""

import bz2
import re
from collections.abc import Iterable
from pathlib import Path

import kenlm

from tfgec.downloads import cached, file_digest, staged
from tfgec.errors import TfgecError
from tfgec.text.files import read_text


def write_arpa(path: Path, lines: Iterable[str]) -> None:
    """Write a model compressed with bzip2, which Moses reads as it is."""
    with staged(path) as draft, bz2.open(draft, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def copy_arpa(source: Path, target: Path) -> None:
    """Check a model that was made elsewhere, and store it."""
    open_arpa(source)
    with _unpacked(source).open(encoding="utf-8") as lines:
        write_arpa(target, lines)


def open_arpa(path: Path) -> kenlm.Model:
    """Open an ARPA file: plain, `.gz` or `.bz2`."""
    plain = _unpacked(path)
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(plain), config)
    except (OSError, UnicodeDecodeError) as error:
        raise TfgecError(_explain(str(error), path, plain)) from error


def _unpacked(path: Path) -> Path:
    """KenLM's wheel reads only plain files, so the cache holds one for each model."""
    return cached(f"arpa/{file_digest(path)[:16]}.arpa", lambda draft: _unpack(path, draft))


def _unpack(path: Path, plain: Path) -> None:
    if path.suffix != ".bz2":
        plain.write_bytes(f"{read_text(path).strip()}\n".encode())
        return
    try:
        plain.write_bytes(bz2.decompress(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise TfgecError(f"{path} is damaged: {error}") from error


def _explain(message: str, path: Path, plain: Path) -> str:
    """KenLM names its own source code and a byte, where a user needs the cause and a line."""
    byte = re.search(r"(?i)byte:? (\d+)", message)
    # In the header, it names the byte after the line that it could not read.
    offset = int(byte[1]) - ("-gram at byte" not in message) if byte else 0
    line = plain.read_bytes().count(b"\n", 0, max(offset, 0)) + 1
    cause = re.sub(
        r"(?s).*threw \w+(?: because `.*?')?\. |(?: at)? (?i:byte):? \d+|\)$", "", message
    )
    return f"{path}:{line}: not a valid ARPA model: {cause[:200]!r}"
