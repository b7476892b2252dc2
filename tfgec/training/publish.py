"""Numbered versions under a base path, as TF Serving looks for them."""

import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from tensorflow_serving.config import model_server_config_pb2

from tfgec.downloads import staged
from tfgec.registry import WITHOUT_NETWORK
from tfgec.runtime import store
from tfgec.training.export import StoredModel
from tfgec.training.settings import stored_recipe

MODEL_CONFIG = "models.config"
# Where the files under serving/ mount the base path in the server's container.
_MOUNT = "/models"


def publish(saved_model: Path, root: Path) -> Path:
    """Copy a SavedModel to the next `root/NAME/VERSION`, which appears whole or not at all."""
    base = root / store.read_manifest(saved_model).name
    base.mkdir(parents=True, exist_ok=True)
    with FileLock(root / ".lock"):
        version = base / str(max(store.versions(base), default=0) + 1)
        with staged(version) as draft:
            shutil.copytree(saved_model, draft)
        _write_model_config(root)
    return version


def export_version(folder: Path, root: Path) -> Path:
    """Give the version that holds a model folder's network, exporting it if there is none.

    So exporting twice never displaces a version that was published in between.
    """
    base = root / store.read_manifest(folder).name
    source = store.content_digest(folder)
    for version in store.versions(base).values():
        if store.content_digest(version) == source:
            return version
    with tempfile.TemporaryDirectory(prefix="tfgec-") as scratch:
        saved_model = Path(scratch, "saved_model")
        StoredModel(folder).write_saved_model(saved_model)
        return publish(saved_model, root)


def offline_releases() -> dict[str, Path]:
    """The released networks that can be exported with no download. It tells of the others."""
    offline = {}
    for name, folder in store.releases().items():
        if store.read_manifest(folder).model in WITHOUT_NETWORK:
            continue
        if stored_recipe(folder).fetches_base:
            print(f"{name} needs a download: export it with --system {name}", file=sys.stderr)
        else:
            offline[name] = folder
    return offline


def _write_model_config(root: Path) -> None:
    config = model_server_config_pb2.ModelServerConfig()
    for base in sorted(root.iterdir()):
        if store.versions(base):
            entry = config.model_config_list.config.add(
                name=base.name, base_path=f"{_MOUNT}/{base.name}", model_platform="tensorflow"
            )
            # Clients that still have the previous version's vocabulary keep working.
            entry.model_version_policy.latest.num_versions = 2
    with staged(root / MODEL_CONFIG) as draft:
        draft.write_text(str(config), "utf-8")
