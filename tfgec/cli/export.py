"""`tfgec export`: released networks as SavedModels, or one of them as an ONNX file."""

import argparse
from pathlib import Path

from tfgec.errors import TfgecError
from tfgec.runtime.quiet import load_tensorflow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--system",
        action="append",
        metavar="NAME|DIR",
        help="what to export; may be repeated (default: each release that needs no download)",
    )
    target = parser.add_mutually_exclusive_group()
    target.add_argument(
        "--out",
        type=Path,
        default=Path("saved_models"),
        metavar="DIR",
        help="write DIR/NAME/VERSION and DIR/models.config (default: %(default)s)",
    )
    target.add_argument("--onnx", type=Path, metavar="FILE", help="write an ONNX file instead")


def run(args: argparse.Namespace) -> int:
    from tfgec.runtime import store

    folders = [store.find_model(system) for system in args.system or ()]
    if args.onnx and len(folders) != 1:
        raise TfgecError("--onnx needs one --system")
    if args.onnx and args.onnx.exists():
        raise TfgecError(f"{args.onnx} exists already")

    load_tensorflow()
    from tfgec.training.export import StoredModel
    from tfgec.training.publish import export_version, offline_releases

    if args.onnx:
        StoredModel(folders[0]).write_onnx(args.onnx)
        return 0
    for folder in folders or offline_releases().values():
        print(export_version(folder, args.out))
    return 0
