"""The user's cache, and checksummed downloads into it."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from tfgec.errors import TfgecError


def cache_dir() -> Path:
    """The folder named by TFGEC_CACHE, or else the platform's usual one."""
    return Path(os.environ.get("TFGEC_CACHE") or platformdirs.user_cache_dir("tfgec")).expanduser()


def file_digest(path: Path) -> str:
    """A file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Give a path at which to make a file or folder. It becomes `target` whole, or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        draft.replace(target)


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """Give the cache entry `name`, such as "corpora/fce", building it if it is missing.

    `build` makes a file or a folder at the path that it is given. When processes race, one builds
    and the others wait for it.
    """
    target = cache_dir() / name
    if target.exists():
        return target

    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{target}.lock").acquire()
    except OSError as error:
        raise TfgecError(
            f"cannot write to the cache at {cache_dir()} ({error.strerror}). "
            "Set TFGEC_CACHE to a folder that you can write to."
        ) from error
    with lock:
        if not target.exists():
            with staged(target) as draft:
                build(draft)
    return target


def download(url: str, sha256: str | None) -> Path:
    """Give the cached copy of a file, fetching it if need be.

    Pass no checksum only where none is published, and then check what the file holds.
    """
    name = f"downloads/{url.rsplit('/', 1)[-1]}"
    target = cache_dir() / name

    def fetch(draft: Path) -> None:
        _stream(url, draft, target)
        if sha256 and file_digest(draft) != sha256:
            raise TfgecError(f"the file from {url} does not have the SHA-256 {sha256}. Try again.")

    placed_earlier = target.exists()
    cached(name, fetch)
    if placed_earlier and sha256 and file_digest(target) != sha256:
        raise TfgecError(f"{target} does not have the SHA-256 {sha256}. Delete it and try again.")
    return target


def _stream(url: str, draft: Path, target: Path) -> None:
    import requests
    from tqdm import tqdm

    try:
        with requests.get(url, stream=True, timeout=30) as response, draft.open("wb") as file:
            response.raise_for_status()
            size = int(response.headers.get("content-length", 0)) or None
            with tqdm(desc=target.name, total=size, unit="B", unit_scale=True) as progress:
                for chunk in response.iter_content(1 << 16):
                    progress.update(file.write(chunk))
    except requests.RequestException as error:
        cause = error if isinstance(error, requests.HTTPError) else type(error).__name__
        raise TfgecError(
            f"cannot download {url} ({cause}). Fetch it elsewhere and save it as {target}"
        ) from error
