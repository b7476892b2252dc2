"""What can be set about a server. The defaults are those of `tfgec serve`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    """`tfgec serve --help` explains each field. A port of 0 takes any free one."""

    host: str = "127.0.0.1"
    grpc_port: int = 8500
    http_port: int = 8501
    api_key: str | None = field(default=None, repr=False)
    allow_unauthenticated: bool = False
    allow_host: Sequence[str] = ()
    allow_origin: Sequence[str] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    threads: int | None = None
    max_request_bytes: int = 4 * 2**20
    max_queue: int = 256
    grace_seconds: int = 120
