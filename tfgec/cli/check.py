"""`tfgec check`: lists the errors in text. Exits 0 if it is clean, 1 on findings, 2 on an error."""

import argparse
import sys
from collections import Counter
from typing import TYPE_CHECKING

from tfgec.cli import inputs
from tfgec.cli.terminal import show_findings
from tfgec.messages import title

if TYPE_CHECKING:
    from tfgec.edits import Edit
    from tfgec.text.sources import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print an object a line for each input")


def run(args: argparse.Namespace) -> int:
    counts: Counter[str] = Counter()

    def report(source: "Source", edits: "list[Edit]") -> None:
        if args.json:
            inputs.print_json(source, edits)
        else:
            edits = list(show_findings(source.name, source.document.source, edits, sys.stdout))
        counts.update(edit.type for edit in edits)

    good = inputs.for_each(args, report)
    if counts and not args.json:
        print(f"\n{counts.total()} finding{'s' * (counts.total() > 1)}:")
        for error_type, count in counts.most_common():
            print(f"{count:6}  {error_type:<13} {title(error_type)}")
    elif good and not args.json and sys.stdout.isatty():
        print("No errors found.")
    return 2 if not good else 1 if counts else 0
