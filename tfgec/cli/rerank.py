"""`tfgec rerank`: picks the best of each sentence's hypotheses, from Moses or `tfgec nbest`."""

import argparse
import sys
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.errors import TfgecError

if TYPE_CHECKING:
    from tfgec.corpora.m2 import GoldSentence
    from tfgec.edits import Words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="tokenised text, a sentence a line")
    add("nbest", type=Path, help="its hypotheses, as a Moses n-best list")
    add(
        "--with",
        dest="networks",
        required=True,
        nargs="+",
        metavar="NAME|DIR",
        help="the networks that add features: at most one each of nnglm, nnjm and treeconv",
    )
    weights = parser.add_mutually_exclusive_group(required=True)
    weights.add_argument("--tune", metavar="GOLD", help="tune the weights on the source's M2 file")
    weights.add_argument("--weights", type=Path, metavar="FILE", help="use weights tuned earlier")
    add("--save-weights", type=Path, metavar="FILE", help="write the weights as JSON")
    add("--server", metavar="HOST:PORT", help="run the networks there")


def run(args: argparse.Namespace) -> int:
    from tfgec.smt import moses, rerank, tuning

    sources = moses.read_sources(args.source)
    lists = moses.read_nbest(args.nbest, len(sources))
    gold = [each for each in tuning.read_gold(args.tune) if each.words] if args.tune else []
    if args.tune:
        _check_gold(args, sources, gold)
    reranker = rerank.Reranker(args.networks, args.server)
    weights = rerank.read_weights(args.weights, list(reranker.scorers)) if args.weights else {}
    lists = [reranker.annotate(*each) for each in zip(sources, lists, strict=True)]
    start = rerank.first_weights(lists)
    if args.tune:
        worded = [found for words, found in zip(sources, lists, strict=True) if words]
        # Sparse features count through the total score. Another list would have different ones.
        dense = set(start).intersection(*(each.features for found in worded for each in found))
        start = {name: weight for name, weight in start.items() if name in dense}
        tuner = tuning.Tuner(gold)
        weights = tuner.tune(worded, start)
        scores = f"{tuner.f05(worded, start):.2f} to {tuner.f05(worded, weights):.2f}"
        print(f"F0.5 went from {scores}, with {rerank.describe(weights)}", file=sys.stderr)
    if missing := [name for name in weights if name not in start]:
        raise TfgecError(
            f"{args.weights} weighs {', '.join(missing)}, which neither the list nor --with gives"
        )
    if args.save_weights:
        rerank.write_weights(args.save_weights, weights)
    for found in lists:
        sys.stdout.buffer.write(f"{' '.join(rerank.rank(found, weights)[0].words)}\n".encode())
    return 0


def _check_gold(
    args: argparse.Namespace, sources: "list[Words]", gold: "list[GoldSentence]"
) -> None:
    """The gold must have the source's sentences in order, blank lines aside."""
    lines = [(number, words) for number, words in enumerate(sources, 1) if words]
    for line, expected in zip_longest(lines, gold):
        number, words = line or (len(sources) + 1, ())
        if not expected or expected.words != words:
            found = repr(" ".join(expected.words)) if expected else "no more"
            raise TfgecError(
                f"{args.source}:{number}: {args.tune} does not hold the same sentences: "
                f"here it has {found}"
            )
