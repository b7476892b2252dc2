"""`tfgec nbest`: the decoder's hypotheses, before any reranking."""

import argparse
import sys
from pathlib import Path

from tfgec.errors import TfgecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="tokenised text, a sentence a line")
    add("--system", default="smt", metavar="NAME|DIR", help="an smt model (default: the release)")
    add("--size", type=int, metavar="N", help="the most hypotheses for a sentence")


def run(args: argparse.Namespace) -> int:
    from tfgec.runtime import store
    from tfgec.smt.moses import format_nbest, read_sources
    from tfgec.smt.system import SmtSystem
    from tfgec.system import Sentence

    if args.size is not None and args.size < 1:
        raise TfgecError("--size must be 1 or more")
    sources = read_sources(args.source)
    folder = store.find_model(args.system)
    if store.read_manifest(folder).model != "smt":
        raise TfgecError(f"{args.system} is not an smt model, and no other makes n-best lists")
    system = SmtSystem(folder, reranked=False)
    for index, words in enumerate(sources):
        found = system.decoder.decode(Sentence(words), args.size or system.size)
        sys.stdout.buffer.write(format_nbest(index, found).encode())
    return 0
