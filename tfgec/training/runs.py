"""Run folders: a model folder, with what is needed to carry its training on."""

import itertools
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import filelock

from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.training.recipe import Settings
from tfgec.training.settings import make_settings

RUNS = Path("runs")
LOGS = "logs"
SAVED_MODEL = "saved_model"
CHECKPOINT = "resume/state.safetensors"
_RECORD = "resume/run.json"
_LOCK = ".lock"


@dataclass(frozen=True)
class Run:
    """One training run. `resumed_assets` is the digest of a resumed run's assets and data."""

    model: str
    settings: Settings
    data: tuple[str, ...]
    folder: Path
    resumed_assets: str | None = None

    def check_free(self) -> None:
        """Refuse to start a new run in a folder that holds anything."""
        if self.resumed_assets or not self.folder.exists():
            return
        if any(path.name != _LOCK for path in self.folder.iterdir()):
            raise TfgecError(
                f"{self.folder} is already in use. Choose another --run-dir, "
                "or carry its run on with --resume."
            )

    @contextmanager
    def claimed(self, assets: Sequence[Path] = ()) -> Iterator[None]:
        """Hold the folder against other processes, and give a new run the prepared assets."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.folder / _LOCK).acquire(blocking=False)
        except filelock.Timeout:
            raise TfgecError(f"{self.folder} is in use by a run that is still going") from None
        with lock:
            self.check_free()
            digest = store.digest([*assets, *self._data_files()])
            if self.resumed_assets is None:
                self._start(assets, digest)
            elif self.resumed_assets != digest:
                raise TfgecError(f"the data has changed since {self.folder} began: start a new run")
            begun = set(self.folder.iterdir())
            try:
                yield
            except TfgecError:
                # Bad input stopped a new run before it made anything, so leave the folder free.
                if self.resumed_assets is None and set(self.folder.iterdir()) == begun:
                    shutil.rmtree((self.folder / _RECORD).parent)
                    for path in [self.folder / store.MANIFEST, *store.assets(self.folder)]:
                        path.unlink()
                raise

    def store_assets(self, assets: Sequence[Path]) -> None:
        copy_files(assets, self.folder)
        names = [path.name for path in assets] or None
        manifest = store.Manifest(self.model, self.model, asdict(self.settings), names)
        store.write_manifest(self.folder, manifest)

    def _data_files(self) -> list[Path]:
        paths = (path for name in map(Path, self.data) for path in (name, *sorted(name.glob("*"))))
        return [path for path in paths if path.is_file()]

    def _start(self, assets: Sequence[Path], digest: str) -> None:
        self.store_assets(assets)
        (self.folder / _RECORD).parent.mkdir()
        (self.folder / _RECORD).write_text(json.dumps({"data": self.data, "assets": digest}))


def copy_files(files: Sequence[Path], target: Path) -> None:
    for path in files:
        shutil.copyfile(path, target / path.name)


def next_folder(model: str) -> Path:
    folders = (RUNS / f"{model}-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def latest_folder(model: str) -> Path:
    records = list(RUNS.glob(f"{model}-*/{_RECORD}"))
    if not records:
        raise TfgecError(f"there is no {model} run under {RUNS} to resume: name one with --run-dir")
    return max(records, key=lambda path: path.stat().st_mtime).parents[1]


def reopen(folder: Path) -> Run:
    """The run in a folder, with the settings and data that it began with."""
    if not (folder / _RECORD).exists():
        raise TfgecError(f"{folder} holds no run to resume")
    manifest = store.read_manifest(folder)
    record = json.loads((folder / _RECORD).read_bytes())
    settings = make_settings(manifest.model, manifest.settings)
    return Run(manifest.model, settings, tuple(record["data"]), folder, record["assets"])
