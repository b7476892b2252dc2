"""Trains TreeConv's variants and scores each on Wikipedia articles that none of them has seen.

    python benchmarks/treeconv_ablations.py PROSE_DIR [NAME ...]

PROSE_DIR holds `wikipedia-*.txt.gz` and any other prose. A variant whose run folder is finished is
only scored again. The test articles are also written to `test.txt`, for `tfgec evaluate --prose`.
"""

import argparse
import contextlib
import statistics
import sys
import time
from pathlib import Path

from tfgec.cli.main import main as tfgec
from tfgec.corpora.prose import lot, read_documents
from tfgec.runtime import store
from tfgec.systems import load_system
from tfgec.treeconv.evaluation import parse_text, predict_slots
from tfgec.treeconv.parser import BlindParser

# Both configs hold these lots out, and their validation examples end before them.
TEST_LOTS = 0.02, 0.04
SEEDS = range(3)
# These see the 24 nearest words, which trains several times faster. "short" is their reference.
OPEN_ENDS = {
    "short": "",
    "normalize": "normalize=true",
    "leaves-first": "order=leaves_first",
    "relu": "activation=relu",
    "tanh": "activation=tanh",
    "sigmoid": "activation=sigmoid",
    "width-25": "vector_width=25",
    "width-100": "learnt_width=50",
}
VARIANTS = {
    **{f"paper-{seed}": ("treeconv", "paper", f"seed={seed}") for seed in SEEDS},
    **{f"baseline-{seed}": ("baseline", "paper", f"seed={seed}") for seed in SEEDS},
    **{name: ("treeconv", "paper", f"length=24 {each}") for name, each in OPEN_ENDS.items()},
    "release": ("treeconv", "release", "seed=0"),
    "release-no-trees": ("treeconv", "release", "depth=0"),
}


def train(name, args):
    model, config, settings = VARIANTS[name]
    data = sorted(args.prose.glob("wikipedia-*")) if config == "paper" else [args.prose]
    command = ["train", "--model", model, "--config", config, "--run-dir", args.runs / name]
    command += [f"--set={each}" for each in (*settings.split(), f"vectors={args.vectors}")]
    command += ["--data", *data]
    if (args.runs / name / store.MANIFEST).exists():
        command.append("--resume")
    began, cpu = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(sys.stderr):
        if status := tfgec([str(part) for part in command]):
            sys.exit(status)
    return f"{time.perf_counter() - began:.0f} s, {time.process_time() - cpu:.0f} CPU-seconds"


def held_out_articles(prose):
    documents = (
        each for path in sorted(prose.glob("wikipedia-*")) for each in read_documents(path)
    )
    chosen = (each for each in documents if TEST_LOTS[0] <= lot(each) < TEST_LOTS[1])
    return "\n\n".join("\n".join(each) for each in chosen) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("prose", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(VARIANTS))
    parser.add_argument("--runs", type=Path, default=Path("runs/ablations"))
    parser.add_argument("--vectors", default="", help="a GloVe file (default: the release's)")
    args = parser.parse_args()
    if unknown := set(args.names) - set(VARIANTS):
        parser.error(f"no such variant: {', '.join(unknown)}")

    text = held_out_articles(args.prose)
    args.runs.mkdir(parents=True, exist_ok=True)
    (args.runs / "test.txt").write_text(text, encoding="utf-8")
    placed = list(parse_text(BlindParser(), text))
    scores = {}
    for name in args.names or VARIANTS:
        finished = (args.runs / name / store.ONNX).exists()
        cost = "trained earlier" if finished else train(name, args)
        slots = predict_slots(load_system(args.runs / name), placed)
        scores[name] = 100 * statistics.mean(slot.predicted == slot.written for slot in slots)
        print(f"{name:18}{scores[name]:6.2f} on {len(slots):,} slots  {cost}", flush=True)
    for model in "paper", "baseline":
        seeds = [scores[name] for name in scores if name.startswith(f"{model}-")]
        if len(seeds) > 1:
            print(f"{model:18}{statistics.mean(seeds):6.2f} ± {statistics.stdev(seeds):.2f}")


if __name__ == "__main__":
    main()
