"""Reads parallel text: sentences beside their corrections, a sentence a line."""

import re
from collections.abc import Sequence
from pathlib import Path

from tfgec.errors import TfgecError
from tfgec.text.files import read_one_of_set
from tfgec.text.tokens import CLITIC_PATTERN

# A source sentence, then one or more corrections of it.
Row = tuple[str, ...]

_SOURCE = re.compile(r"\.(?:src|source|orig)(?:\.gz)?$")
_REFERENCE = re.compile(r"\.(?:ref|tgt|trg|target|cor)\d*(?:\.gz)?$")
_WRAPPED = re.compile(r'"(?:[^"]|"")*+"')
_SOURCE_NAMES = "source|src|original|input|text|sentence|incorrect"
_COLUMN_NAME = re.compile(
    rf"{_SOURCE_NAMES}|id|(?:target|tgt|trg|output|correct(?:ed|ion)?|ref(?:erence)?)[ _]?\d*",
    re.IGNORECASE,
)
_LOOSE_CLITIC = re.compile(rf"(?<=\w) (?={CLITIC_PATTERN}(?!\S))", re.IGNORECASE)


def attach_clitics(sentence: str) -> str:
    """Close up "do n't" and "it 's", so that tokenised text tokenises again as plain text does."""
    return _LOOSE_CLITIC.sub("", sentence)


def read_parallel(path: Path, encoding: str | None = None) -> list[Row]:
    """Read `NAME.src` with `NAME.ref0`, `NAME.tgt` and the like, or one file of tabbed columns."""
    if _SOURCE.search(path.name):
        return read_aligned(path, _beside(path, _SOURCE, _REFERENCE, ".ref0 or .tgt"), encoding)
    if _REFERENCE.search(path.name):
        return read_aligned(source_of(path), [path], encoding)
    return _read_columns(path, encoding)


def source_of(reference: Path) -> Path:
    """The `NAME.src` that lies beside a file of corrections."""
    return _beside(reference, _REFERENCE, _SOURCE, ".src")[0]


def read_aligned(
    source: Path, references: Sequence[Path], encoding: str | None = None
) -> list[Row]:
    """Read files that hold the same sentences on the same lines."""
    columns = [_read_lines(path, encoding) for path in (source, *references)]
    if not columns[0]:
        raise TfgecError(f"{source}: holds no sentences")
    for path, lines in zip(references, columns[1:], strict=True):
        if len(lines) != len(columns[0]):
            raise TfgecError(
                f"{path} has {len(lines):,} lines but {source} has {len(columns[0]):,}:"
                " each line must correct the line of the same number"
            )
    return list(zip(*columns, strict=True))


def _read_lines(path: Path, encoding: str | None) -> list[str]:
    """A file's lines, less the empty ones at its end."""
    text = read_one_of_set(path, encoding).rstrip()
    return text.split("\n") if text else []


def _beside(path: Path, own: re.Pattern[str], wanted: re.Pattern[str], ending: str) -> list[Path]:
    if not path.exists():
        raise TfgecError(f"{path}: No such file or directory")
    stem = own.sub("", path.name)
    found = sorted(
        other
        for other in path.parent.iterdir()
        if other.name.startswith(stem) and wanted.match(other.name, len(stem))
    )
    if not found:
        raise TfgecError(f"{path}: found no {stem}{ending} beside it")
    return found


def _read_columns(path: Path, encoding: str | None) -> list[Row]:
    lines = read_one_of_set(path, encoding).split("\n")
    table = [(n, line.rstrip().split("\t")) for n, line in enumerate(lines, 1) if line.strip()]
    # A spreadsheet wraps every cell that holds a quotation mark. Plain text leaves them as written.
    if all(_WRAPPED.fullmatch(cell) for _, cells in table for cell in cells if '"' in cell):
        table = [(number, list(map(_unwrap, cells))) for number, cells in table]
    for number, cells in table:
        if len(cells) < 2 or not all(cell.strip() for cell in cells):
            raise TfgecError(
                f"{path}:{number}: expected a sentence, a tab and its correction."
                " (M2 files end in .m2, and essays with edits in .json.)"
            )
    if table and all(_COLUMN_NAME.fullmatch(cell) for cell in table[0][1]):
        number, names = table.pop(0)
        if not re.fullmatch(_SOURCE_NAMES, names[0], re.IGNORECASE):
            raise TfgecError(f"{path}:{number}: the uncorrected sentences must be the first column")
    if not table:
        raise TfgecError(f"{path}: holds no sentences")
    return [tuple(cells) for _, cells in table]


def _unwrap(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
