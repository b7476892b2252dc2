"""Times the smt system, and NNGLM's sparse training step against a dense one.

python benchmarks/smt_speed.py GOLD.m2 [--system NAME|DIR]
"""

import argparse
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from tfgec.corpora.m2 import read_m2
from tfgec.runtime import store
from tfgec.runtime.quiet import load_tensorflow
from tfgec.smt.system import SmtSystem
from tfgec.system import Sentence

WORDS_IN_A_BAG = 20


def time_system(folder: Path, sentences: list[Sentence], reranked: bool) -> None:
    began = time.perf_counter()
    system = SmtSystem(folder, reranked=reranked)
    loaded, used = time.perf_counter(), time.process_time()
    system.check(sentences)
    words = sum(len(sentence.words) for sentence in sentences)
    print(
        f"{'Reranked' if reranked else 'Decoder alone'}: loads in {loaded - began:.1f} s, then "
        f"{words / (time.perf_counter() - loaded):,.0f} words a second "
        f"({words / (time.process_time() - used):,.0f} a CPU-second)"
    )


def time_steps(repeats: int) -> None:
    """Both take the paper's sizes, batch and SGD, and the same output layer and loss."""
    load_tensorflow()
    import keras
    import tensorflow as tf

    from tfgec.nnglm.layers import multi_hot
    from tfgec.nnglm.model import build_model
    from tfgec.training.settings import make_recipe, read_config
    from tfgec.training.step import make_optimizer, make_step

    paper = make_recipe("nnglm", read_config("nnglm", "paper"))
    sparse = build_model(paper.source_size, paper.target_size, paper.hidden)
    hidden = [keras.layers.Dense(width, "sigmoid") for width in paper.hidden]
    output = keras.layers.Dense(paper.target_size)
    dense = keras.Sequential([keras.Input((paper.source_size,)), *hidden, output])
    rng = np.random.default_rng(0)
    source, target = (
        tf.constant(rng.choice(size, (paper.batch_size, WORDS_IN_A_BAG), replace=False), tf.int32)
        for size in (paper.source_size, paper.target_size)
    )

    def median_milliseconds(model: keras.Model, forward: Callable[[tf.Tensor], tf.Tensor]) -> float:
        def loss(_: keras.Model, batch: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
            wanted = multi_hot(batch["target"], paper.target_size)
            errors = tf.nn.sigmoid_cross_entropy_with_logits(wanted, forward(batch["source"]))
            return {"loss": tf.reduce_mean(errors)}

        optimizer, task = make_optimizer(paper, model, repeats), SimpleNamespace(loss=loss)
        step = make_step(tf.distribute.get_strategy(), model, optimizer, task, xla=False)
        batch = {"source": source, "target": target}
        return 1000 * statistics.median(
            timeit.repeat(lambda: step(batch), number=1, repeat=repeats)
        )

    fast = median_milliseconds(
        sparse, lambda ids: sparse({"source": ids, "candidates": target})["logits"]
    )
    slow = median_milliseconds(dense, lambda ids: dense(multi_hot(ids, paper.source_size)))
    print(f"NNGLM's step: sparse {fast:.1f} ms, dense {slow:.1f} ms, {slow / fast:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("gold", type=Path, help="an M2 file, for its sentences")
    parser.add_argument("--system", default="smt")
    parser.add_argument("--steps", type=int, default=30, help="how many training steps to time")
    args = parser.parse_args()
    sentences = [Sentence(sentence.words) for sentence in read_m2(args.gold)]
    for reranked in True, False:
        time_system(store.find_model(args.system), sentences, reranked)
    time_steps(args.steps)


if __name__ == "__main__":
    main()
