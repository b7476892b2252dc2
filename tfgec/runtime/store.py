"""Model folders: what they hold, and where the released ones are.

A model folder has `model.json`, its assets as plain files beside it, and its network as stored
weights, an ONNX file or a SavedModel. Releases, run folders and exported versions all are one.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tfgec.downloads import file_digest, staged
from tfgec.errors import TfgecError

FORMAT = 1
MANIFEST = "model.json"
CARD = "README.md"
WEIGHTS = "weights.safetensors"
ONNX = "model.onnx"
SAVED_MODEL = "saved_model.pb"
WARM_UP = "assets.extra/tf_serving_warmup_requests"
TEXT_SIGNATURE = "serving_default"

_NOT_ASSETS = {MANIFEST, CARD, WEIGHTS, ONNX, SAVED_MODEL, "fingerprint.pb"}


@dataclass(frozen=True)
class Manifest:
    """`model` is the `--model` that made a folder, and `name` is what servers call its network.

    `assets` names the folder's assets, so that a file which a user leaves there is never exported.
    Without it, every plain file is one.
    """

    model: str
    name: str
    settings: dict[str, Any]
    assets: list[str] | None = None


def check_name(name: str) -> str:
    """A name becomes a folder and a part of URLs, so it must be a plain one."""
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise TfgecError(f"{name!r} cannot name a model: use letters, digits, '-', '_' and '.'")
    return name


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with staged(folder / MANIFEST) as draft:
        draft.write_text(json.dumps({"format": FORMAT, **asdict(manifest)}, indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise TfgecError(
                f"{folder} has format {fields['format']}, and this tfgec reads format {FORMAT}"
            )
        model, name = str(fields["model"]), check_name(fields["name"])
        return Manifest(model, name, dict(fields["settings"]), fields.get("assets"))
    except (FileNotFoundError, NotADirectoryError):
        raise TfgecError(f"{folder} is not a model folder: it has no {MANIFEST}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise TfgecError(f"{path} is damaged: {error!r}") from error


def releases() -> dict[str, Path]:
    """The folder of each released system, by name."""
    package = Path(__file__).parents[1]
    # A wheel carries saved_models inside the package, and a checkout has it beside.
    root = package if (package / "saved_models").is_dir() else package.parent
    manifests = sorted(root.glob(f"saved_models/*/release/{MANIFEST}"))
    return {path.parents[1].name: path.parent for path in manifests}


def find_model(name_or_dir: str | Path) -> Path:
    """The folder of a released system, or the given folder. A released name wins."""
    released = releases()
    if isinstance(name_or_dir, str) and name_or_dir in released:
        return released[name_or_dir]
    if name_or_dir and Path(name_or_dir).is_dir():
        return Path(name_or_dir)
    raise TfgecError(
        f"there is no system or folder '{name_or_dir}'. Released: {', '.join(released) or 'none'}"
    )


def versions(base: Path) -> dict[int, Path]:
    """The exported versions under `saved_models/NAME`, oldest first. `007` is version 7."""
    return dict(sorted((int(path.name), path) for path in base.glob("*") if path.name.isdecimal()))


def assets(folder: Path) -> list[Path]:
    """The files that a model needs besides its network."""
    listed = read_manifest(folder).assets if (folder / MANIFEST).exists() else None
    files = [path for path in sorted(folder.glob("[!.]*")) if listed is None or path.name in listed]
    return [path for path in files if path.is_file() and path.name not in _NOT_ASSETS]


def model_files(folder: Path) -> list[Path]:
    """Everything that an export is made from."""
    named = [folder / name for name in (MANIFEST, WEIGHTS, ONNX)]
    return [*filter(Path.exists, named), *assets(folder)]


def digest(files: Iterable[Path]) -> str:
    """A short key for what some files hold."""
    return hashlib.sha256("".join(map(file_digest, files)).encode()).hexdigest()[:12]


def content_digest(folder: Path) -> str:
    """The same for a folder and for the versions exported from it."""
    return digest(model_files(folder))


def ids_signature(folder: Path) -> str:
    """The name of the SavedModel signature that takes ids.

    It is named after the assets, so that a server refuses ids made with another vocabulary.
    """
    return f"ids_{digest(assets(folder))}"
