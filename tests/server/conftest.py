import asyncio
import contextlib
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.server import lookup
from tests.server.running import Client, wait_until
from tfgec import Corrector, Settings, registry
from tfgec.server import catalog
from tfgec.server.context import Context
from tfgec.server.listener import listening
from tfgec.server.options import Options


@pytest.fixture(scope="module", autouse=True)
def _lookup_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.MODELS, "lookup", lookup.ENTRY)
        patch.setattr(catalog, "POLL_SECONDS", 0.05)
        yield


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    lookup.write_model(root / "lookup/1")
    return root


@pytest.fixture
def own_models(models, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(models, tmp_path / "models")


@pytest.fixture(scope="session")
def run_server():
    """Opens servers in this process. They share one event loop, as gRPC needs."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    @contextlib.contextmanager
    def run(models, system="lookup", server=None, settings=None, **options):
        def open_corrector(folder):
            return Corrector(folder, server, settings=settings or Settings())

        options = Options(**{"grpc_port": 0, "http_port": 0, "threads": 2, **options})
        served = catalog.Catalog(models, system, open_corrector, networks=not server)
        manager = listening(Context(options, served))
        addresses = asyncio.run_coroutine_threadsafe(manager.__aenter__(), loop).result()
        client = Client(addresses.grpc, addresses.http)
        try:
            yield client
        finally:
            client.channel.close()
            asyncio.run_coroutine_threadsafe(manager.__aexit__(None, None, None), loop).result()

    yield run
    loop.call_soon_threadsafe(loop.stop)


@pytest.fixture(scope="module")
def server(_lookup_model, run_server, models):
    with run_server(models) as client:
        yield client


@pytest.fixture
def serve_command(models, tmp_path):
    """`tfgec serve` in a process of its own: a client, with its `process` and `log`."""
    log = tmp_path / "serve.log"
    arguments = ["serve", "--system", "lookup", "--grpc-port", "0", "--http-port", "0", "--models"]
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "tests.server.lookup", *arguments, models],
            stdout=output,
            stderr=output,
            cwd=Path(__file__).parents[2],
        )
    try:
        wait_until(lambda: "/v2" in log.read_text() or process.poll() is not None, 180)
        found = re.search(r"gRPC is on (\S+).*page is at (\S+)/ ", log.read_text(), re.DOTALL)
        assert found, log.read_text()
        client = Client(*found.groups())
        client.process, client.log = process, log
        yield client
    finally:
        process.kill()
        process.wait()
