"""What `correct` and `check` share: their options, and the walk over their files."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.cli.terminal import Progress, warn
from tfgec.errors import TfgecError

if TYPE_CHECKING:
    from tfgec.corrector import Corrector
    from tfgec.edits import Edit
    from tfgec.text.sources import Source

STDIN = "-"
_NAME_ENCODING = ", or pass --encoding (such as cp1252, mac-roman or utf-16-le)"
# Hidden files, Word's lock files, our own copies, other people's packages, and data named .txt.
_SKIPPED = re.compile(
    r"\..*|~\$.*|.*\.corrected(-\d+)?\.docx|node_modules|site-packages|venv|.*\.(egg|dist)-info"
    r"|(.*requirements.*|constraints.*|CMakeLists|robots|LICEN[CS]E.*)\.txt"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add("--system", metavar="NAME|DIR", help="fast (default), accurate, treeconv, smt, or a run")
    add("--min-confidence", type=float, metavar="P", help="from 0 to 1; higher gives fewer edits")
    add("--format", choices=("text", "markdown", "docx"), help="default: by the file's extension")
    add("--tokenized", action="store_true", help="a sentence a line, tokens apart by spaces")
    add("--encoding", metavar="NAME", help="of text that is not UTF-8, such as cp1252")
    add("--ignore", action="append", default=[], metavar="TYPE", help="such as PUNCT; repeatable")
    add("--server", metavar="HOST:PORT", help="run the networks on this server")


def for_each(args: argparse.Namespace, handle: "Callable[[Source, list[Edit]], None]") -> bool:
    """Check each input and hand it on. Report a bad one and go on. Tell whether all were good."""
    from tfgec.corrector import Corrector
    from tfgec.settings import Settings, check_types, find_settings
    from tfgec.text.files import EncodingError

    if args.tokenized and args.format not in {None, "text"}:
        raise TfgecError(f"--tokenized cannot be used with --format {args.format}")
    check_types(args.ignore, "--ignore")
    names = _expand(args.files or [STDIN])
    try:
        settings = find_settings(Path.cwd(), args.encoding) or Settings()
    except EncodingError as error:
        raise TfgecError(f"{error}{_NAME_ENCODING}") from error
    corrector = Corrector(
        args.system, args.server, min_confidence=args.min_confidence, settings=settings
    )
    good = True
    with Progress(len(names)) as progress:
        for name in names:
            try:
                source = _read(name, "tokenized" if args.tokenized else args.format, args.encoding)
                edits = _check(_with_settings(corrector, name, args), source, progress)
                with progress.hidden():
                    handle(source, edits)
            except BrokenPipeError:
                raise
            except (TfgecError, OSError) as error:
                good = False
                message = f"{name}: {error.strerror}" if isinstance(error, OSError) else str(error)
                if isinstance(error, EncodingError):
                    message += _NAME_ENCODING
                with progress.hidden():
                    warn(f"tfgec: {message}")
            progress.finish_file()
    return good


def print_json(source: "Source", edits: "Sequence[Edit]") -> None:
    from tfgec.edits import apply_edits

    corrected = apply_edits(source.document.source, edits)
    print(json.dumps({"path": source.name, "corrected": corrected, "edits": [*map(asdict, edits)]}))


def _expand(arguments: Sequence[str]) -> list[str]:
    """Replace each folder with the documents in it, and name no file twice."""
    names: dict[str, str] = {}
    for argument in arguments:
        is_folder = argument != STDIN and os.path.isdir(argument)  # noqa: PTH112 (never raises)
        found = list(_walk(argument)) if is_folder else [argument]
        if not found:
            raise TfgecError(f"{argument}: this folder has no .txt, .md or .docx file")
        for name in found:
            names.setdefault(os.path.realpath(name), name)
    return list(names.values())


def _walk(folder: str) -> Iterator[str]:
    from tfgec.text.sources import SUFFIXES

    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not _SKIPPED.fullmatch(name))
        for path in sorted(Path(parent, name) for name in files if not _SKIPPED.fullmatch(name)):
            if path.suffix.lower() in SUFFIXES and path.is_file():
                yield str(path)
    # Opening these fails again, and so they are reported like any bad file.
    yield from (error.filename for error in unreadable)


def _read(name: str, format: str | None, encoding: str | None) -> "Source":
    from tfgec.text.sources import read_source

    if name != STDIN:
        with Path(name).open("rb") as file:
            return read_source(file, name, format, encoding)
    if sys.stdin.isatty():
        warn("Type or paste text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return read_source(sys.stdin.buffer, name, format, encoding)


def _with_settings(corrector: "Corrector", name: str, args: argparse.Namespace) -> "Corrector":
    """The settings nearest to a file come before those of the working folder."""
    from tfgec.settings import find_settings

    settings = find_settings(Path(name).parent, args.encoding)
    return corrector.with_options(settings=settings, ignore=args.ignore)


def _check(corrector: "Corrector", source: "Source", progress: Progress) -> "list[Edit]":
    edits = []
    for findings in corrector.pieces(source.document):
        edits += findings.edits
        progress.advance_to(findings.sentences[-1][1] / len(source.document.source))
    return edits
