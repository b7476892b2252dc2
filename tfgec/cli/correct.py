"""`tfgec correct`: prints, saves or describes text with its errors corrected."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.cli import inputs
from tfgec.cli.terminal import printable, show_findings, warn, write_bytes
from tfgec.errors import TfgecError

if TYPE_CHECKING:
    from tfgec.edits import Edit
    from tfgec.text.sources import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_arguments(parser)
    output = parser.add_mutually_exclusive_group().add_argument
    output("--in-place", action="store_true", help="rewrite each file that has edits")
    output("--diff", action="store_true", help="print a patch that `git apply` takes")
    output("--json", action="store_true", help="print an object a line for each input")
    parser.add_argument("--interactive", action="store_true", help="ask about each edit")


def run(args: argparse.Namespace) -> int:
    if (args.in_place or args.interactive) and inputs.STDIN in (args.files or [inputs.STDIN]):
        option = "--in-place" if args.in_place else "--interactive"
        raise TfgecError(f"{option} needs a file, and cannot take text from standard input")
    review = _Review()

    def deliver(source: "Source", edits: "list[Edit]") -> None:
        _deliver(args, source, review.choose(source, edits) if args.interactive else edits)

    return 0 if inputs.for_each(args, deliver) else 2


def _deliver(args: argparse.Namespace, source: "Source", edits: "list[Edit]") -> None:
    from tfgec.text.patch import unified_diff
    from tfgec.text.saving import replace_contents, save_copy

    path = Path(source.name)
    summary = f"{len(edits)} {'tracked change' if source.word else 'edit'}{'s' * (len(edits) != 1)}"
    if args.json:
        inputs.print_json(source, edits)
    elif args.diff:
        if b"\0" in source.data:
            raise TfgecError(f"{path}: a patch cannot hold a Word file or UTF-16; leave out --diff")
        write_bytes(unified_diff(path, source.data, source.edited(edits)), source.encoding)
    elif args.in_place:
        replace_contents(path, source.data, source.edited(edits))
        if edits:
            warn(f"{path}: {summary}")
    elif source.word and source.name != inputs.STDIN:
        warn(f"{save_copy(path, source.edited(edits))}: {summary}")
    elif source.word and sys.stdout.isatty():
        raise TfgecError("a Word file cannot be shown on a terminal; redirect it to a file")
    else:
        if args.files not in ([], [source.name]) and not args.tokenized:
            write_bytes(f"\n==> {printable(source.name)} <==\n".encode())
        write_bytes(source.edited(edits), source.encoding)


class _Review:
    """Asks about each edit, until the user answers for all that remain."""

    def __init__(self) -> None:
        self._answer = ""

    def choose(self, source: "Source", edits: "list[Edit]") -> "list[Edit]":
        shown = show_findings(source.name, source.document.source, edits, sys.stderr)
        chosen = []
        for edit in edits:
            if self._answer not in {"a", "q"}:
                next(shown)
                self._answer = _ask()
            if self._answer in {"y", "a"}:
                chosen.append(edit)
        return chosen


def _ask() -> str:
    while True:
        print("Make this edit? [y]es, [n]o, [a]ll the rest, [q]uit: ", end="", file=sys.stderr)
        sys.stderr.flush()
        answer = (sys.stdin.readline() or "q").strip().lower()
        if answer in {"y", "yes", "n", "no", "a", "all", "q", "quit"}:
            return answer[0]
