"""`tfgec rerank`: picks the best of each sentence's hypotheses, from Moses or `tfgec nbest`."""

import argparse
import sys
from pathlib import Path

from tfgec.errors import TfgecError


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
    gold = tuning.read_gold(args.tune) if args.tune else []
    if args.tune and [sentence.words for sentence in gold] != sources:
        raise TfgecError(f"{args.tune} does not hold the same sentences as {args.source}")
    reranker = rerank.Reranker(args.networks, args.server)
    weights = rerank.read_weights(args.weights, list(reranker.scorers)) if args.weights else {}
    lists = [reranker.annotate(*each) for each in zip(sources, lists, strict=True)]
    start = rerank.first_weights(lists)
    if args.tune:
        tuner = tuning.Tuner(gold)
        weights = tuner.tune(lists, start)
        scores = f"{tuner.f05(lists, start):.2f} to {tuner.f05(lists, weights):.2f}"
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
