"""Times the scorers: python benchmarks/scorers.py GOLD.m2 OUTPUT [OUTPUT ...]

Each output is scored by a new `tfgec evaluate` process, so the time includes starting, reading and
the bootstrap. Then single lines that are hard to align are scored in this process.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

from tfgec.corpora.m2 import GoldSentence, read_m2
from tfgec.evaluation import errant, m2

HARD_LINES = [
    ("m2", 300, "scrambled"),
    ("m2", m2.MAX_TOKENS, "scrambled"),
    ("m2", 300, "unrelated"),
    ("m2", 1000, "unrelated"),
    ("errant", errant.MAX_TOKENS, "scrambled"),
    ("errant", errant.MAX_REWRITTEN, "unrelated"),
]


def time_command(gold: Path, output: Path, metric: str) -> None:
    options = ["--gold", str(gold), "--hypothesis", str(output), "--metric", metric, "--json"]
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "tfgec", "evaluate", *options])
    seconds = time.perf_counter() - start
    result = json.loads(printed)
    figures = [
        f"{result[key]:.2f}" for key in ("precision", "recall", "f05", "gleu") if key in result
    ]
    print(f"{metric:<7}{output.name:<24}{seconds:6.2f} s   {' '.join(figures)}")


def time_hard_lines(words: list[str]) -> None:
    annotator = errant.ErrantAnnotator()
    annotator.annotate([(("Load",), ("spaCy",))])
    for metric, length, change in HARD_LINES:
        source = words[:length]
        gold = [GoldSentence(tuple(source), ((),))]
        scorer = m2.M2Scorer(gold) if metric == "m2" else errant.ErrantScorer(gold, annotator)
        scrambled = random.Random(0).sample(source, len(source))
        output = scrambled if change == "scrambled" else [f"{word}x" for word in source]
        start = time.perf_counter()
        scorer.score([output])
        label = f"{len(source)} tokens, {change}"
        print(f"{metric:<7}{label:<24}{time.perf_counter() - start:6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("outputs", type=Path, nargs="+")
    args = parser.parse_args()
    for output in args.outputs:
        time_command(args.gold, output, "m2")
    for metric in "errant", "gleu":
        time_command(args.gold, args.outputs[0], metric)
    time_hard_lines([word for sentence in read_m2(args.gold) for word in sentence.words])


if __name__ == "__main__":
    main()
