"""Opens the two ports, serves until told to stop, and then finishes the requests in flight."""

import asyncio
import contextlib
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

import grpc
import uvicorn

from tfgec.errors import TfgecError
from tfgec.server import grpc_api
from tfgec.server.context import Context
from tfgec.server.http_app import create_app


@dataclass(frozen=True)
class Addresses:
    grpc: str
    http: str


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, which has gRPC to stop as well."""
        yield


@contextlib.asynccontextmanager
async def listening(context: Context) -> AsyncIterator[Addresses]:
    options, address = context.options, context.access.address
    host = f"[{address}]" if address.version == 6 else str(address)
    http_server = _create_http_server(context)
    with context.access.listen(options.http_port) as http_socket:
        http_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        grpc_server, health = await grpc_api.create_server(context)
        grpc_port = _add_port(grpc_server, context, f"{host}:{options.grpc_port}")
        await grpc_server.start()
        http = asyncio.create_task(http_server.serve([http_socket]))
        watcher = asyncio.create_task(context.catalog.watch())
        scheme = "https" if options.tls_cert else "http"
        try:
            yield Addresses(
                f"{host}:{grpc_port}", f"{scheme}://{host}:{http_socket.getsockname()[1]}"
            )
        finally:
            watcher.cancel()
            await health.enter_graceful_shutdown()
            http_server.should_exit = True
            await asyncio.gather(http, grpc_server.stop(options.grace_seconds))
            context.workers.close()


def _create_http_server(context: Context) -> uvicorn.Server:
    options = context.options
    config = uvicorn.Config(
        create_app(context),
        access_log=False,  # A query string can hold the text.
        log_config=None,
        log_level="error",
        # Java clients offer an upgrade to HTTP/2, and the faster httptools then drops their body.
        http="h11",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=options.grace_seconds,
        ssl_certfile=options.tls_cert,
        ssl_keyfile=options.tls_key,
    )
    try:
        config.load()
    except (ssl.SSLError, OSError) as error:
        files = f"{options.tls_cert} and {options.tls_key}"
        raise TfgecError(f"{files} are not a PEM certificate and its key: {error}") from None
    return _HttpServer(config)


def _add_port(server: grpc.aio.Server, context: Context, target: str) -> int:
    options = context.options
    if options.tls_cert and options.tls_key:
        pair = options.tls_key.read_bytes(), options.tls_cert.read_bytes()
        return int(server.add_secure_port(target, grpc.ssl_server_credentials([pair])))
    return int(server.add_insecure_port(target))
