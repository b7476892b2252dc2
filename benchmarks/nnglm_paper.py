"""Repeats the NNGLM paper's experiment: its Figures 2 to 5 as plots, and its Table 4.

    python benchmarks/nnglm_paper.py --tune CONLL13.m2 --test CONLL14.m2

The figures train the `paper` config on W&I and FCE, and each finished curve is kept in the cache.
The table compares the rerankers of an smt system, by default the released one.
"""

import argparse
import hashlib
import json
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from tfgec.corpora.m2 import read_m2
from tfgec.downloads import cached
from tfgec.evaluation.bootstrap import paired_test
from tfgec.evaluation.m2 import M2Scorer
from tfgec.runtime import store
from tfgec.runtime.quiet import load_tensorflow
from tfgec.smt import data, rerank, tables
from tfgec.smt.moses import Hypothesis
from tfgec.smt.system import SmtSystem
from tfgec.smt.tuning import Tuner
from tfgec.system import Sentence

# Each figure changes one setting of a network with one hidden layer, as the paper does.
FIGURES = {
    "learning-rate": ("Figure 2: learning rate", "learning_rate", [0.02, 0.1, 0.5]),
    "batch-size": ("Figure 3: batch size", "batch_size", [8, 15, 30, 60]),
    "width": ("Figure 4: hidden units", "hidden", [(250,), (500,), (1000,), (2000,)]),
    "depth": ("Figure 5: hidden layers", "hidden", [(1000,), (1000, 500), (1000, 500, 1000)]),
}
# The mean makes each gradient thousands of times smaller, so the two show different things.
LOSSES = {"Mean over words, as in the paper": False, "Sum over words": True}
ROWS = {
    "SMT, weights tuned again": (),
    "with NNGLM": ("nnglm",),
    "with NNJM": ("nnjm",),
    "with TreeConv": ("treeconv",),
    "with all three": rerank.MODELS,
}
POINTS_ON_A_CURVE = 5
PAIRS_MEASURED = 500


@cache
def draw_writers(corpora: tuple[str, ...], pairs: int) -> list[data.Writer]:
    """Draw writers until there are enough pairs to train on, with some held out."""
    writers = data.read_writers(corpora, 0, 0)
    random.Random(0).shuffle(writers)
    sizes = range(2, len(writers) + 1, 10)
    enough = (n for n in sizes if sum(map(len, data.hold_out(writers[:n])[0])) >= pairs)
    return writers[: next(enough, len(writers))]


def train_curve(args: argparse.Namespace, changes: dict[str, object]) -> list[list[float]]:
    """Give the pairs seen, the training error and the held-out error, along one run."""
    load_tensorflow()
    import keras
    import tensorflow as tf

    from tfgec.training.settings import make_recipe, read_config
    from tfgec.training.step import make_optimizer, make_step

    recipe = make_recipe("nnglm", {**read_config("nnglm", "paper"), **changes})
    keras.utils.set_random_seed(recipe.seed)
    with tempfile.TemporaryDirectory() as folder:
        task = recipe.prepare_from(draw_writers(tuple(args.data), args.pairs), Path(folder))
        model = recipe.build(Path(folder))
    optimizer = make_optimizer(recipe, model, task.steps)
    step = make_step(tf.distribute.get_strategy(), model, optimizer, task, xla=False)
    batches, between = task.batches(0), -(-task.steps // POINTS_ON_A_CURVE)
    samples = [
        random.Random(0).choices(bags, k=PAIRS_MEASURED) for bags in (task.training, task.held_out)
    ]
    curve = []
    for point in range(1, POINTS_ON_A_CURVE + 1):
        for batch in islice(batches, between):
            step(batch)
        curve.append(
            [point * between * recipe.batch_size, *(task.error(model, s) for s in samples)]
        )
    return curve


def curve(args: argparse.Namespace, **changes: object) -> list[list[float]]:
    usual = {"hidden": (1000,), "batch_size": 15, "learning_rate": 0.02, "epochs": args.epochs}
    changes = usual | changes
    key = hashlib.sha256(repr((args.data, args.pairs, changes)).encode()).hexdigest()[:12]
    path = cached(
        f"nnglm-paper/{key}.json",
        lambda draft: draft.write_text(json.dumps(train_curve(args, changes))),
    )
    return json.loads(path.read_text())


def draw_figures(args: argparse.Namespace) -> None:
    from figures import save_svg
    from matplotlib.figure import Figure

    args.out.mkdir(parents=True, exist_ok=True)
    print("| Figure | Loss | Value | Training error | Held-out error |\n|---|---|---|---|---|")
    for name, (title, setting, values) in FIGURES.items():
        figure = Figure(figsize=(9, 3.2), layout="constrained")
        figure.suptitle(title)
        figure.supylabel("E: held out, and training (dotted)", fontsize="medium")
        for axes, (loss, summed) in zip(figure.subplots(1, 2), LOSSES.items(), strict=True):
            for value in values:
                label = "-".join(map(str, value)) if isinstance(value, tuple) else str(value)
                points = curve(args, sum_loss=summed, **{setting: value})
                seen, training, held_out = zip(*points, strict=True)
                [line] = axes.plot(seen, held_out, marker="o", markersize=3, label=label)
                axes.plot(seen, training, ":", color=line.get_color())
                errors = f"{training[-1]:.4f} | {held_out[-1]:.4f}"
                print(f"| {title} | {loss} | {label} | {errors} |", flush=True)
            axes.set(title=loss, xlabel="Pairs seen")
            axes.legend()
        save_svg(figure, args.out / f"nnglm-{name}.svg", name)


def print_table(args: argparse.Namespace) -> None:
    folder = store.find_model(args.system)
    system = SmtSystem(folder, reranked=False)
    reranker = rerank.Reranker(store.read_manifest(folder).settings["rerankers"])
    tuning, test = read_m2(args.tune), read_m2(args.test)
    tuning_lists, test_lists = (
        [
            reranker.annotate(g.words, system.decoder.decode(Sentence(g.words), system.size))
            for g in gold
        ]
        for gold in (tuning, test)
    )
    tuner, scorer = Tuner(tuning), M2Scorer(test)
    baseline = scorer.score([found[0].words for found in test_lists])

    def print_row(name: str, weights: dict[str, float], size: int | None = None) -> None:
        scores = scorer.score([rerank.rank(found[:size], weights)[0].words for found in test_lists])
        gain, (low, high), _ = paired_test(scores, baseline)
        figures = scores.counts.precision, scores.counts.recall, scores.value
        cells = [name, *(f"{figure:.2f}" for figure in figures)]
        cells += f"{gain:+.2f} ({low:+.2f} to {high:+.2f})", rerank.describe(weights)
        print(f"| {' | '.join(cells)} |", flush=True)

    def tune(models: Sequence[str], size: int | None = None) -> dict[str, float]:
        lists = [[only(models, each) for each in found[:size]] for found in tuning_lists]
        return tuner.tune(lists, rerank.first_weights(lists))

    print("| System | P | R | F0.5 | Gain (95% interval) | Weights |\n|---|---|---|---|---|---|")
    print_row("SMT", {rerank.DECODER: 1.0})
    if "nnglm" in reranker.scorers:
        print_row("with NNGLM, on the five best", tune(["nnglm"], 5), 5)
    for name, models in ROWS.items():
        if {*models} == reranker.scorers.keys():
            print_row(name, rerank.read_weights(folder / tables.RERANKER_WEIGHTS))
        elif {*models} < reranker.scorers.keys():
            print_row(name, tune(models))


def only(models: Sequence[str], hypothesis: Hypothesis) -> Hypothesis:
    """Drop the scores of the other networks."""
    dropped = {*rerank.MODELS} - {*models}
    kept = {name: value for name, value in hypothesis.features.items() if name not in dropped}
    return replace(hypothesis, features=kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    add = parser.add_argument
    add("--tune", type=Path, help="CoNLL-13, as M2")
    add("--test", type=Path, help="CoNLL-14, as M2")
    add("--system", default="smt", help="the smt model for the table")
    add("--data", nargs="+", default=["wi", "fce"], help="the corpora for the figures")
    add("--pairs", type=int, default=20_000, help="the pairs that each curve trains on")
    add("--epochs", type=int, default=2, help="the passes over them")
    add("--out", type=Path, default=Path("docs/figures"), help="the folder for the plots")
    add("--only", choices=["figures", "table"])
    args = parser.parse_args()
    if args.only != "figures":
        if not (args.tune and args.test):
            parser.error("the table needs --tune and --test")
        print_table(args)
    if args.only != "table":
        draw_figures(args)


if __name__ == "__main__":
    main()
