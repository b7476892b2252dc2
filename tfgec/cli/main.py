"""The tfgec command: picks a subcommand, and turns what goes wrong into a message."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from tfgec.errors import TfgecError

# Each is a module of this package with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "correct": "print text with its errors corrected",
    "check": "list the errors in text",
    "evaluate": "score a system or its output",
    "nbest": "print the smt decoder's best hypotheses as a Moses n-best list",
    "rerank": "rerank a Moses n-best list with NNGLM, NNJM and TreeConv",
    "train": "train a model",
    "export": "write networks as SavedModels for TF Serving",
    "release": "pack a run folder into a compact model folder",
    "serve": "serve over gRPC and HTTP, with a page to write in",
}
_LIBRARY_DEFAULTS = {"TF_CPP_MIN_LOG_LEVEL": "3", "GRPC_VERBOSITY": "ERROR"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    for name, value in _LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes again as it exits, and would report the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (TfgecError, OSError) as error:
        print(f"tfgec: {error}", file=sys.stderr)
        return 2


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("tfgec", version("tfgec"))
        parser.exit()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("tfgec", description="An offline English grammar corrector.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = importlib.import_module(f"tfgec.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)
