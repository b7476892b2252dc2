"""Puts a server together, and runs it until a signal comes."""

import asyncio
import logging
import signal
import sys
from pathlib import Path

from tfgec import systems
from tfgec.corrector import Corrector
from tfgec.runtime import store
from tfgec.server.catalog import Catalog
from tfgec.server.context import Context
from tfgec.server.listener import listening
from tfgec.server.options import Options
from tfgec.settings import Settings, find_settings
from tfgec.system import System

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

logger = logging.getLogger(__name__)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def serve(
    options: Options,
    models: Path,
    system: str | None,
    server: str | None,
    min_confidence: float | None,
) -> None:
    _log_to_stderr()
    settings = find_settings(Path.cwd()) or Settings()

    def open_corrector(folder: Path) -> Corrector:
        opened = _open_system(folder, server)
        return Corrector(opened, min_confidence=min_confidence, settings=settings)

    catalog = Catalog(models, system or systems.default_system(), open_corrector, not server)
    # A short request takes the GIL several times, and by default waits 5 ms each for a long one.
    sys.setswitchinterval(0.0005)
    run_loop(_serve_until_signal(Context(options, catalog)))


def _open_system(folder: Path, server: str | None) -> System:
    # ONNX Runtime is the faster, so a version that can run on it does, SavedModel or not.
    if not server and any((folder / name).exists() for name in (store.ONNX, store.WEIGHTS)):
        return systems.system_on(folder, systems.onnx_predictor(folder))
    return systems.load_system(folder, server)


async def _serve_until_signal(context: Context) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with listening(context) as addresses:
        logger.info("gRPC is on %s", addresses.grpc)
        logger.info("The page is at %s/ and LanguageTool's API at %s/v2", *[addresses.http] * 2)
        await stop.wait()
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        logger.info("Finishing the requests in flight. A second signal stops at once.")


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%F %T"))
    for name in "tfgec", "uvicorn":
        log = logging.getLogger(name)
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        log.propagate = False
