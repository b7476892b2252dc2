"""`--model nnglm`."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import keras
import numpy as np
import tensorflow as tf
from pydantic import Field, PositiveInt

from tfgec.nnglm import bags
from tfgec.nnglm.model import build_model
from tfgec.nnglm.task import RESCALING_FILE, LexiconTask, write_rescaling
from tfgec.runtime.predictor import Arrays
from tfgec.smt import data as corpus
from tfgec.smt.network_recipe import RerankerRecipe
from tfgec.smt.word_list import write_words
from tfgec.training.recipe import Tensors, lookup_table

_PAPER = {
    **{"hidden": [1000, 500, 1000], "activation": "sigmoid", "dropout": 0, "copy": False},
    **{"source_size": 33_415, "target_size": 6458, "sum_loss": False, "rescale": False},
    **{"optimizer": "sgd", "learning_rate": 0.02, "warmup": 0, "final_rate": 1, "weight_decay": 0},
    **{"batch_size": 15, "hypotheses": 5},
}


@dataclass(frozen=True, kw_only=True)
class NnglmRecipe(RerankerRecipe):
    """The global lexicon model's settings.

    Attributes:
        hidden: the width of each hidden layer.
        source_size, target_size: the most words in the input, and in the output.
        copy: give a target word a second bias for when it is in the source.
        sum_loss: sum the cross-entropy over the target words, where the paper takes its mean.
        rescale: after training, spread the probabilities out from zero.
        epochs: the passes over the data, unless `steps` is set.
        hypotheses: rerank only this many of each list, or all with 0.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "tiny": {"hidden": [8, 8, 8], "sample_size": 150, "steps": 4, "validations": 1},
        "paper": _PAPER,
        "release": {"quantize": True},
    }

    hidden: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (256, 256, 128)
    activation: Literal["sigmoid", "tanh", "relu"] = "relu"
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    source_size: Annotated[int, Field(gt=2)] = 8000
    target_size: Annotated[int, Field(gt=2)] = 4000
    copy: bool = True
    sum_loss: bool = True
    rescale: bool = True
    batch_size: PositiveInt = 128
    epochs: PositiveInt = 4
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    hypotheses: Annotated[int, Field(ge=0)] = 0

    def prepare(self, data: Sequence[str], folder: Path) -> LexiconTask:
        return self.prepare_from(corpus.read_writers(data, self.sample_size, self.seed), folder)

    def prepare_from(self, writers: Sequence[corpus.Writer], folder: Path) -> LexiconTask:
        """Like `prepare`, for pairs that have been read already."""
        teachers, held_out = corpus.hold_out(writers)
        training = corpus.all_pairs(teachers)
        shared = corpus.shared_words(writers, self.min_writers)
        words = list(bags.RESERVED)
        for side, size in (1, self.target_size), (0, max(self.source_size, self.target_size)):
            counts = Counter(word for pair in training for word in pair[side] if word in shared)
            words = list(dict.fromkeys([*words, *(word for word, _ in counts.most_common())]))[
                :size
            ]
        write_words(folder / bags.WORDS_FILE, words)
        write_rescaling(folder, 1.0, 0.0)
        return LexiconTask(
            bags.Vocabulary(folder, self.target_size),
            training,
            held_out,
            steps=self.steps or self.epochs * -(-len(training) // self.batch_size),
            batch_size=self.batch_size,
            seed=self.seed,
            sum_loss=self.sum_loss,
            rescale=self.rescale,
        )

    def build(self, folder: Path) -> keras.Model:
        vocabulary = bags.Vocabulary(folder, self.target_size)
        return build_model(
            len(vocabulary.words),
            vocabulary.target_size,
            self.hidden,
            activation=self.activation,
            dropout=self.dropout,
            copy=self.copy,
            **json.loads((folder / RESCALING_FILE).read_bytes()),
        )

    def serving_model(self, model: keras.Model) -> keras.Model:
        return keras.Model(model.input, {"log_probabilities": model.output["log_probabilities"]})

    def text_module(self, folder: Path, network: Callable[[Tensors], Tensors]) -> tf.Module:
        vocabulary = bags.Vocabulary(folder, self.target_size)
        module = tf.Module()
        module.table = lookup_table(vocabulary.words, bags.UNKNOWN)
        specs = [tf.TensorSpec((None, None), tf.string, name) for name in ("source", "candidates")]

        @tf.function(input_signature=specs)
        def serve(source: tf.Tensor, candidates: tf.Tensor) -> Tensors:
            # A repeated word counts once: sorted, it stands next to its copy.
            bag = tf.sort(module.table.lookup(source))
            bag = tf.where(bag == tf.pad(bag, [[0, 0], [1, 0]])[:, :-1], bags.PAD, bag)
            ids = module.table.lookup(candidates)
            ids = tf.where(ids < vocabulary.target_size, ids, bags.UNKNOWN)
            return network({"source": bag, "candidates": ids})

        module.serve = serve
        return module

    def example_requests(self, folder: Path) -> tuple[Arrays, Arrays]:
        vocabulary = bags.Vocabulary(folder, self.target_size)
        source, candidates = ["the", "cat", "sit", "on", "the", "xyzzy"], ["the", "a", "sits"]
        ids = {
            "source": bags.padded([vocabulary.source_bag(source)]),
            "candidates": bags.padded([[*map(vocabulary.target_id, candidates)]]),
        }
        return ids, {
            "source": np.array([source], object),
            "candidates": np.array([candidates], object),
        }
