"""A served model: the versions that it has loaded, kept in step with its folders."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tfgec.server.refusals import NotFound
from tfgec.server.servable import Servable

logger = logging.getLogger(__name__)

S = TypeVar("S", bound=Servable, covariant=True)

_LONGEST_RETRY_SECONDS = 300.0


@dataclass(frozen=True)
class Version(Generic[S]):
    number: int
    folder: Path
    servable: S


@dataclass(frozen=True)
class Failure:
    """Why a version did not load. It is tried again when its files change, or after a pause."""

    message: str
    files: object
    time: float
    pause: float


class Model(Generic[S]):
    """Holds the newest `keep` versions that load.

    `loaded` and `failed` are replaced whole and never changed, so requests read them with no lock,
    and a request that holds a version finishes on it.
    """

    def __init__(
        self,
        name: str,
        find: Callable[[], Mapping[int, Path]],
        load: Callable[[Path], S],
        keep: int,
    ) -> None:
        self.name = name
        self.loaded: Mapping[int, Version[S]] = {}
        self.failed: Mapping[int, Failure] = {}
        self._find, self._load, self._keep = find, load, keep
        self._refreshing = threading.Lock()

    def version(self, number: int | None = None) -> Version[S]:
        """The given version, or else the newest."""
        loaded = self.loaded
        if number is None and loaded:
            return loaded[max(loaded)]
        if number is not None and number in loaded:
            return loaded[number]
        wanted = f"Latest({self.name})" if number is None else f"Specific({self.name}, {number})"
        raise NotFound(f"Servable not found for request: {wanted}")

    def refresh(self) -> None:
        """Load new versions, then let go of those that they displace."""
        with self._refreshing:
            folders = self._find()
            self.failed = {number: why for number, why in self.failed.items() if number in folders}
            chosen: dict[int, Version[S]] = {}
            for number in sorted(folders, reverse=True):
                if len(chosen) < self._keep and (version := self._open(number, folders[number])):
                    chosen[number] = version
            # With nothing usable on disk, what is in memory is better than nothing.
            self.loaded = chosen or self.loaded

    def _open(self, number: int, folder: Path) -> Version[S] | None:
        if number in self.loaded and self.loaded[number].folder == folder:
            return self.loaded[number]
        files = {
            (path, (stat := path.lstat()).st_size, stat.st_mtime) for path in folder.rglob("*")
        }
        last = self.failed.get(number)
        if last and last.files == files and time.monotonic() < last.time + last.pause:
            return None
        try:
            version = Version(number, folder, self._load(folder))
        except Exception as error:
            # A damaged file can raise anything, and must not end the server.
            message = str(error).strip().partition("\n")[0] or type(error).__name__
            if not last or last.message != message:
                logger.error("Cannot load %s version %d: %s", self.name, number, message)
            pause = min(2 * last.pause, _LONGEST_RETRY_SECONDS) if last else 1.0
            self.failed = {**self.failed, number: Failure(message, files, time.monotonic(), pause)}
            return None
        self.failed = {other: why for other, why in self.failed.items() if other != number}
        logger.info("Loaded %s version %d from %s", self.name, number, folder)
        return version
