"""`tfgec serve`: the gRPC and HTTP server."""

import argparse
import os
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from tfgec.errors import TfgecError
from tfgec.server.options import Options

KEY_VARIABLE = "TFGEC_API_KEY"
_DEFAULT_MODELS = Path("saved_models")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("models").add_argument
    add(
        "--models",
        type=Path,
        default=_DEFAULT_MODELS,
        metavar="DIR",
        help="serve and watch DIR/NAME/VERSION (default: %(default)s)",
    )
    add("--system", metavar="NAME|DIR", help="the system that corrects text (default: fast)")
    add("--min-confidence", type=float, metavar="P", help="the least confidence of an edit")
    add("--server", metavar="HOST:PORT", help="run the networks there; commas part replicas")

    add = parser.add_argument_group("access").add_argument
    add("--host", default=Options.host, help="the address to listen on (default: %(default)s)")
    for flag, port in ("--grpc-port", Options.grpc_port), ("--http-port", Options.http_port):
        add(flag, type=_between(0, 65535), default=port, metavar="N", help=f"(default: {port})")
    add(
        "--api-key-file",
        type=Path,
        metavar="FILE",
        help=f"require the key in FILE (default: the key in {KEY_VARIABLE}, if it is set)",
    )
    add("--allow-unauthenticated", action="store_true", help="listen beyond loopback with no key")
    for flag, metavar, meaning in [
        ("--allow-host", "NAME", "another name that this server goes by"),
        ("--allow-origin", "ORIGIN", "a site whose pages may call it, as https://example.org"),
    ]:
        add(flag, action="append", default=[], metavar=metavar, help=f"{meaning}; may be repeated")
    add("--tls-cert", type=Path, metavar="FILE", help="a PEM certificate, for TLS on both ports")
    add("--tls-key", type=Path, metavar="FILE", help="its private key")

    add = parser.add_argument_group("limits").add_argument
    for flag, default, meaning in [
        ("--threads", Options.threads, "requests to work on at once (default: one a core)"),
        ("--max-request-bytes", Options.max_request_bytes, "(default: %(default)s)"),
        ("--max-queue", Options.max_queue, "requests running or waiting (default: %(default)s)"),
        ("--grace-seconds", Options.grace_seconds, "to finish, on SIGTERM (default: %(default)s)"),
    ]:
        add(flag, type=_between(1, 2**31 - 1), default=default, metavar="N", help=meaning)


def run(args: argparse.Namespace) -> int:
    if args.models != _DEFAULT_MODELS and not args.models.is_dir():
        raise TfgecError(f"there is no folder {args.models}. `tfgec export --out` makes one.")
    if bool(args.tls_cert) != bool(args.tls_key):
        raise TfgecError("TLS needs both --tls-cert and --tls-key")
    args.api_key = _read_key(args.api_key_file)
    options = Options(**{field.name: getattr(args, field.name) for field in fields(Options)})

    from tfgec.runtime.quiet import load_tensorflow
    from tfgec.server.access import Access

    Access(options).check_ports()
    load_tensorflow()
    from tfgec.server.main import serve

    serve(options, args.models, args.system, args.server, args.min_confidence)
    return 0


def _read_key(path: Path | None) -> str | None:
    from tfgec.text.files import read_text

    key = read_text(path) if path else os.environ.get(KEY_VARIABLE)
    if key is not None and not re.fullmatch("[!-~]+", key.strip()):
        raise TfgecError(f"{path or KEY_VARIABLE} must hold one API key, in ASCII with no spaces")
    return key and key.strip()


def _between(least: int, most: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be between {least} and {most}")
        return int(text)

    return integer
