"""What the user sees of a run: findings in their lines, warnings, and progress."""

import os
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Self, TextIO

if TYPE_CHECKING:
    from tfgec.edits import Edit

_LINE_END = re.compile(r"\r\n?|\n")
# Characters with which a file could move the cursor, recolour the screen or reorder a line.
_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[\t-\r\u2028\u2029]")
_CONTEXT = 45
_BOLD, _RED, _GREEN, _YELLOW = "1", "1;31", "32", "33"


def printable(text: str) -> str:
    """Make text safe to show on one line."""
    return _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write_bytes(data: bytes, encoding: str = "utf-8") -> None:
    """Send a file's bytes as they are, or to a terminal as the text that they hold."""
    if sys.stdout.isatty():
        text = _LINE_END.sub("\n", data.decode(encoding, "replace"))
        sys.stdout.write(_CONTROLS.sub("\ufffd", text))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def show_findings(
    name: str, text: str, edits: "Iterable[Edit]", stream: TextIO
) -> "Iterator[Edit]":
    """Print each edit as `path:line:col` over its line, and then yield it."""
    coloured = (
        stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )

    def paint(words: str, colour: str) -> str:
        return f"\x1b[{colour}m{words}\x1b[0m" if coloured else words

    line, line_start, position = 1, 0, 0
    for edit in edits:
        for line_end in _LINE_END.finditer(text, position, edit.start):
            line, line_start = line + 1, line_end.end()
        position = edit.start
        first = max(line_start, edit.start - _CONTEXT)
        before = "…" * (first > line_start) + printable(text[first : edit.start])
        rest = _LINE_END.split(text[edit.end : edit.end + _CONTEXT + 1])[0]
        after = printable(rest[:_CONTEXT]) + "…" * (len(rest) > _CONTEXT)
        original = printable(edit.original)
        place = f"{printable(name)}:{line}:{edit.start - line_start + 1}:"
        pointer = paint("^" * _width(original), _RED)
        fix = paint(printable(edit.replacement).strip() or "(remove)", _GREEN)
        report = (
            f"{paint(place, _BOLD)} {paint(edit.type, _YELLOW)} {printable(edit.message)}\n"
            f"    {before}{paint(original, _RED)}{after}\n"
            f"    {' ' * _width(before)}{pointer} {fix}\n"
        )
        encoding = stream.encoding or "utf-8"
        stream.write(report.encode(encoding, "replace").decode(encoding))
        yield edit


def _width(text: str) -> int:
    shown = (c for c in text if unicodedata.category(c) not in {"Mn", "Me", "Cf"})
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


class Progress:
    """A bar over the files of a run. It appears on a terminal, once the run has lasted a while."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._done = 0
        self._due = time.monotonic() + 0.5
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance_to(self, share: float) -> None:
        """Show that this share of the present file is done."""
        if self._bar is None and time.monotonic() > self._due and sys.stderr.isatty():
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            self._bar = tqdm(total=self._files, leave=False, bar_format=layout)
        if self._bar is not None:
            self._bar.set_description_str(f"{self._done}/{self._files} files", refresh=False)
            self._bar.update(self._done + share - self._bar.n)

    def finish_file(self) -> None:
        self._done += 1
        self.advance_to(0)

    def hidden(self) -> AbstractContextManager[object]:
        """Take the bar away while something else is printed."""
        return nullcontext() if self._bar is None else self._bar.external_write_mode()
