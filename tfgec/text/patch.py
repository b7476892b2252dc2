"""A unified diff between a file and its corrected form."""

import io
import os
from pathlib import Path

_CONTEXT = 3


def unified_diff(path: Path, old: bytes, new: bytes) -> bytes:
    """Give a patch for `git apply`.

    Edits keep every line break, so lines pair up one to one. That keeps this linear, as a general
    diff is not.
    """
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    hunks: list[range] = []
    for number, (was, now) in enumerate(zip(before, after, strict=True)):
        if was != now:
            start = max(0, number - _CONTEXT)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(len(before), number + _CONTEXT + 1)))
    output = [b"--- %b\n+++ %b\n" % (_name("a", path), _name("b", path))] if hunks else []
    for hunk in hunks:
        extent = b"%d,%d" % (hunk.start + 1, len(hunk))
        output.append(b"@@ -%b +%b @@\n" % (extent, extent))
        for number in hunk:
            was, now = before[number], after[number]
            for line in [b" " + was] if was == now else [b"-" + was, b"+" + now]:
                ending = b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n"
                output.append(line + ending)
    return b"".join(output)


def _name(side: str, path: Path) -> bytes:
    real, here = path.resolve(), Path.cwd().resolve()
    relative = real.relative_to(here if real.is_relative_to(here) else real.anchor)
    name = os.fsencode(f"{side}/{relative.as_posix()}")
    if any(byte < 32 or byte in b'"\\' for byte in name):
        return b'"%b"' % b"".join(b"\\%03o" % byte for byte in name)
    return name + b"\t" if b" " in name else name
