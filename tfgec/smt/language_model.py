"""Stores ARPA language models, and opens them with KenLM."""

import bz2
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

import kenlm

from tfgec.downloads import cached, file_digest, staged
from tfgec.errors import TfgecError
from tfgec.smt.moses import unescape
from tfgec.text.files import BOM, decode, read_bytes, read_text

_DATA = "\\data\\"
_HIGHEST_ORDER = 6
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
_SECTION = re.compile(r"\\(\d+)-grams:")
# A word may hold any other kind of space.
_FIELD = re.compile(r"[^ \t]+")


def write_arpa(path: Path, lines: Iterable[str]) -> None:
    """Write a model compressed with bzip2, which Moses reads as it is."""
    with staged(path) as draft, bz2.open(draft, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def copy_arpa(source: Path, target: Path) -> None:
    """Check a model that was made elsewhere, and store it in the form that KenLM demands."""
    text, _ = decode(_unpack(source), str(source))
    lines = text.removeprefix(BOM).replace("\r\n", "\n").rstrip().split("\n")
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "model.arpa")
        with plain.open("w+", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in _tidy(source, lines))
            file.seek(0)
            _load(source, plain)
            write_arpa(target, file)


def open_arpa(path: Path) -> kenlm.Model:
    """Open an ARPA file: plain, `.gz` or `.bz2`."""
    # KenLM's wheel reads only plain files, so the cache holds one for each model.
    name = f"arpa/{file_digest(path)[:16]}.arpa"
    return _load(path, cached(name, lambda draft: draft.write_bytes(_unpack(path))))


def _unpack(path: Path) -> bytes:
    if path.suffix != ".bz2":
        return f"{read_text(path).rstrip()}\n".encode()
    try:
        return bz2.decompress(read_bytes(path))
    except (OSError, ValueError) as error:
        raise TfgecError(f"{path} is damaged: {error}") from error


def _tidy(path: Path, lines: list[str]) -> Iterator[str]:
    """Give a line for each line, so that KenLM's errors keep their numbers.

    The format allows any text before the data and any spaces between fields, and KenLM does not.
    Words lose Moses's escapes, as those of a phrase table do.
    """
    start = next((at for at, line in enumerate(lines) if line.strip() == _DATA), None)
    if start is None:
        raise _invalid(path, 1, f"it has no line that says {_DATA}")
    for number, line in enumerate(lines[:start], 1):
        if line.strip() in {"iARPA", "qARPA"}:
            raise _invalid(path, number, "convert IRSTLM's format with 'compile-lm --text=yes'")
        yield f"# {line}"
    order, plain_words = 0, _plain_words(lines[start:])
    for number, line in enumerate(lines[start:], start + 1):
        fields = _FIELD.findall(line)
        if section := _SECTION.fullmatch(line.strip()):
            order = int(section[1])
        elif order and fields and not fields[0].startswith("\\"):
            if len(fields) - order not in {1, 2}:
                cause = f"expected a log probability, a {order}-gram and perhaps a back-off weight"
                raise _invalid(path, number, cause)
            words = " ".join(plain_words.get(word, word) for word in fields[1 : order + 1])
            # -99 is the format's usual log of zero, and cannot make a weighted score undefined.
            score = "-99" if fields[0] == "-inf" else fields[0]
            fields = ["\t".join([score, words, *fields[order + 1 :]])]
        elif count := _COUNT.fullmatch(line.strip()):
            if int(count[1]) > _HIGHEST_ORDER:
                raise _invalid(path, number, f"orders above {_HIGHEST_ORDER} are not read")
            if int(count[2]) > len(lines):
                raise _invalid(path, number, f"it has only {len(lines):,} lines: is it cut short?")
        yield " ".join(fields)


def _plain_words(lines: Iterable[str]) -> dict[str, str]:
    """What each escaped word stands for, unless the model has that word too."""
    unigrams = takewhile(lambda line: line.strip() != "\\2-grams:", lines)
    words = {word for line in unigrams for word in _FIELD.findall(line)[1:2]}
    plain = {word: unescape(word) for word in words if "&" in word}
    return {word: new for word, new in plain.items() if new not in words and " " not in new}


def _load(path: Path, plain: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(plain), config)
    except (OSError, UnicodeDecodeError) as error:
        raise _explain(str(error), path, plain) from error


def _explain(message: str, path: Path, plain: Path) -> TfgecError:
    """KenLM names its own source code and a byte, where a user needs the cause and a line."""
    byte = re.search(r"(?i)byte:? (\d+)", message)
    # In the header, it names the byte after the line that it could not read.
    offset = int(byte[1]) - ("-gram at byte" not in message) if byte else 0
    line = plain.read_bytes().count(b"\n", 0, max(offset, 0)) + 1
    message = message.removeprefix(f"Cannot read model '{plain}' (")
    cause = re.sub(
        r"(?s).*threw \w+(?: because `.*?')?\. |(?: at)? (?i:byte):? \d+|\)$", "", message
    )
    return _invalid(path, line, repr(cause[:200]))


def _invalid(path: Path, line: int, cause: str) -> TfgecError:
    return TfgecError(f"{path}:{line}: not a valid ARPA model: {cause}")
