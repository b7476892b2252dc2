"""Opens a system by name or folder, with the predictor that suits it."""

import subprocess
import sys
from pathlib import Path

from tfgec.downloads import cached
from tfgec.errors import TfgecError
from tfgec.registry import WITHOUT_NETWORK, model_module
from tfgec.runtime import store
from tfgec.runtime.predictor import Predictor
from tfgec.runtime.quiet import load_tensorflow
from tfgec.system import System


def default_system() -> str:
    return "fast"


def load_system(name_or_dir: str | Path | None = None, server: str | None = None) -> System:
    """Open a released system or a model folder. With `server`, its network runs there."""
    folder = store.find_model(default_system() if name_or_dir is None else name_or_dir)
    model = store.read_manifest(folder).model
    if model in WITHOUT_NETWORK:
        system: System = model_module(model, "system").load(folder, server)
        return system
    return system_on(folder, open_predictor(folder, server))


def system_on(folder: Path, predictor: Predictor) -> System:
    """The system of a model folder, running its network on the given predictor."""
    module = model_module(store.read_manifest(folder).model, "system")
    system: System = module.load(folder, predictor)
    return system


def open_predictor(folder: Path, server: str | None = None) -> Predictor:
    # Each predictor is imported only if it is chosen, as two of them load TensorFlow.
    if server:
        load_tensorflow()
        from tfgec.runtime.remote import RemotePredictor

        return RemotePredictor(
            server, store.read_manifest(folder).name, store.ids_signature(folder)
        )
    if (folder / store.SAVED_MODEL).exists():
        load_tensorflow()
        from tfgec.runtime.saved_model_predictor import SavedModelPredictor

        return SavedModelPredictor(folder)
    return onnx_predictor(folder)


def onnx_predictor(folder: Path) -> Predictor:
    """Run the folder's ONNX file, or one that is exported into the cache on first use."""
    from tfgec.runtime.onnx_predictor import OnnxPredictor

    shipped = folder / store.ONNX
    return OnnxPredictor(shipped if shipped.exists() else _derived(folder, "--onnx", ".onnx"))


def saved_model_folder(folder: Path) -> Path:
    """The folder itself if it is a SavedModel, or one that is exported into the cache."""
    if (folder / store.SAVED_MODEL).exists():
        return folder
    return _derived(folder, "--out") / store.read_manifest(folder).name / "1"


def _derived(folder: Path, export_flag: str, suffix: str = "") -> Path:
    name = store.read_manifest(folder).name
    if not (folder / store.WEIGHTS).exists():
        raise TfgecError(f"{folder} has no weights. If its training was cut short, use --resume.")

    def derive(draft: Path) -> None:
        print(f"Preparing '{name}' for its first use. This is done once.", file=sys.stderr)
        # Another process exports it, so that this one never holds TensorFlow's gigabytes.
        command = ["export", "--system", str(folder.resolve()), export_flag, str(draft)]
        result = subprocess.run(
            [sys.executable, "-P", "-m", "tfgec", *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        if result.returncode:
            raise TfgecError(f"could not prepare '{name}' (exit status {result.returncode})")

    return cached(f"exports/{name}-{store.content_digest(folder)}{suffix}", derive)
