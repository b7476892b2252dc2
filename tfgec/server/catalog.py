"""Every model on a server: the text model, exported networks, and released ones on demand."""

import asyncio
import gc
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tfgec import systems
from tfgec.corrector import Corrector
from tfgec.errors import TfgecError
from tfgec.registry import WITHOUT_NETWORK
from tfgec.runtime import store
from tfgec.server.models import Model
from tfgec.server.network import Network
from tfgec.server.refusals import Invalid, NotFound
from tfgec.server.servable import Servable
from tfgec.server.text_model import TextModel
from tfgec.training.settings import stored_recipe

logger = logging.getLogger(__name__)

TEXT_MODEL = "tfgec"
POLL_SECONDS = 1.0

# Clients whose vocabulary is one version behind go on using the older of the two.
_NETWORK_VERSIONS = 2


class Catalog:
    """Serves `root/NAME/VERSION/` as networks, and `system` as the text model.

    Args:
        system: a name, whose newest version under `root` goes before its release; or a folder.
        open_corrector: makes the text model's corrector from a model folder.
        networks: false when another server runs them.
    """

    def __init__(
        self,
        root: Path,
        system: str,
        open_corrector: Callable[[Path], Corrector],
        networks: bool = True,
    ) -> None:
        self._root = root
        self._serves_networks = networks
        self._networks: dict[str, Model[Network]] = {}
        self._defaults = store.releases()
        self._fixed: str | None = None
        if system not in self._defaults and not self._exported(system):
            folder = store.find_model(system)
            system = self._fixed = store.read_manifest(folder).name
            self._defaults[system] = folder
        self._system = system
        self._on_demand = {
            name
            for name, folder in self._defaults.items()
            if networks and store.read_manifest(folder).model not in WITHOUT_NETWORK
        }
        self.text = Model(
            TEXT_MODEL,
            partial(self._folders, system),
            lambda folder: TextModel(open_corrector(folder)),
            keep=1,
        )
        self.text.refresh()
        if not self.text.loaded:
            raise TfgecError(f"cannot serve '{system}', as no version of it loads")
        self.refresh()

    def models(self) -> list[Model[Servable]]:
        return [self.text, *self._networks.copy().values()]

    async def find(self, name: str) -> Model[Servable]:
        if name == TEXT_MODEL:
            return self.text
        if not name:
            raise Invalid("ModelSpec has no name specified.")
        is_loaded = name in self._networks and self._networks[name].loaded
        if name in self._on_demand and not is_loaded:
            # Exporting takes a while, so it waits until a client wants that network.
            await asyncio.to_thread(self._load_on_demand, name)
        if name not in self._networks:
            served = {TEXT_MODEL, *self._networks, *self._on_demand}
            raise NotFound(
                f"Servable not found for request: Latest({name}). There are: {sorted(served)}."
            )
        return self._networks[name]

    def refresh(self) -> None:
        before = self._folders_in_use()
        self.text.refresh()
        if self._serves_networks:
            for path in sorted(self._root.glob("[!.]*")):
                if path.name != TEXT_MODEL and self._exported(path.name):
                    self._network(path.name).refresh()
        if before - self._folders_in_use():
            gc.collect()  # A graph is full of cycles, and holds its weights until they go.

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await asyncio.to_thread(self.refresh)
            except OSError as error:
                logger.warning("Cannot read %s: %s", self._root, error)

    def _load_on_demand(self, name: str) -> None:
        # No client may start a download: only the user, by naming or exporting the system.
        if (
            name != self._system
            and not self._exported(name)
            and _fetches_base(self._defaults[name])
        ):
            raise NotFound(f"{name} is served only after `tfgec export --system {name}`.")
        self._network(name).refresh()

    def _network(self, name: str) -> Model[Network]:
        if name not in self._networks:
            find = partial(self._folders, name)
            self._networks.setdefault(name, Model(name, find, self._load, _NETWORK_VERSIONS))
        return self._networks[name]

    def _load(self, folder: Path) -> Network:
        is_default = folder in self._defaults.values()
        return Network(systems.saved_model_folder(folder) if is_default else folder)

    def _exported(self, name: str) -> dict[int, Path]:
        return {} if name == self._fixed else store.versions(self._root / name)

    def _folders(self, name: str) -> dict[int, Path]:
        return self._exported(name) or ({1: self._defaults[name]} if name in self._defaults else {})

    def _folders_in_use(self) -> set[tuple[str, Path]]:
        return {(m.name, version.folder) for m in self.models() for version in m.loaded.values()}


def _fetches_base(release: Path) -> bool:
    # A release with an ONNX file holds all its weights, which spares loading Keras to ask.
    return not (release / store.ONNX).exists() and stored_recipe(release).fetches_base
