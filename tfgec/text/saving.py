"""Writes users' files so that a full disk or an interruption loses nothing."""

import os
import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tfgec.errors import TfgecError

COPY_TAG = ".corrected"


def replace_contents(path: Path, old: bytes, new: bytes) -> None:
    """Change a file from `old` to `new`, keeping its permissions, its owner and all links to it."""
    if new == old:
        return
    target = path.resolve()
    status = target.stat()
    if not target.is_file() or not status.st_mode & 0o222 or not os.access(target, os.W_OK):
        raise TfgecError(f"{path}: not a file that may be written, so it was left as it is")
    if target.read_bytes() != old:
        raise TfgecError(f"{path}: changed while it was being checked, so it was left as it is")
    with TemporaryDirectory(prefix=".tfgec-", dir=target.parent) as scratch:
        draft = _write(Path(scratch, target.name), new)
        made = draft.stat()
        if status.st_nlink == 1 and (made.st_uid, made.st_gid) == (status.st_uid, status.st_gid):
            shutil.copystat(target, draft)
            os.utime(draft)
            draft.replace(target)
        else:
            _overwrite(target, old, new)


def save_copy(path: Path, data: bytes) -> Path:
    """Write `essay.corrected.docx` beside `essay.docx`, or the next name that is free."""
    tags = (COPY_TAG if number == 1 else f"{COPY_TAG}-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}{tag}{path.suffix}") for tag in tags)
    with TemporaryDirectory(prefix=".tfgec-", dir=path.parent) as scratch:
        draft = _write(Path(scratch, path.name), data)
        draft.chmod(path.stat().st_mode & 0o666 | 0o200)
        return draft.rename(next(name for name in names if not os.path.lexists(name)))


def _write(path: Path, data: bytes, mode: str = "wb") -> Path:
    with path.open(mode) as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
    return path


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    """A rename would cut a hard link or change the owner, so write into the file itself.

    The draft has shown that there is room, and holds the whole result if the power fails.
    """
    try:
        _write(path, new, "r+b")
    except BaseException:
        _write(path, old, "r+b")
        raise
