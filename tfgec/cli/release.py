"""`tfgec release`: a run folder as a compact model folder, to ship or to share."""

import argparse
from pathlib import Path

from tfgec.errors import TfgecError
from tfgec.runtime.quiet import load_tensorflow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="RUN", help="the run folder")
    parser.add_argument("target", type=Path, metavar="OUT", help="the folder to make")
    parser.add_argument(
        "--as",
        dest="form",
        choices=["onnx", "float16", "int8"],
        default="onnx",
        help="an ONNX file that is ready to run (the default), or only the stored weights",
    )
    parser.add_argument("--name", help="the name that servers give its network")


def run(args: argparse.Namespace) -> int:
    from tfgec.runtime import store

    manifest = store.read_manifest(args.source)
    if args.target.exists():
        raise TfgecError(f"{args.target} exists already. Move it away, or name another folder.")
    shipped_as = args.target.resolve().parent.name if args.target.name == "release" else None
    name = store.check_name(args.name or shipped_as or manifest.name)

    load_tensorflow()
    from tfgec.training.export import StoredModel

    precision = None if args.form == "onnx" else args.form
    StoredModel(args.source).write_release(args.target, name, precision)
    size = sum(path.stat().st_size for path in args.target.iterdir())
    print(f"Wrote {args.target} ({size / 1e6:.1f} MB). Describe it in {store.CARD} there.")
    return 0
