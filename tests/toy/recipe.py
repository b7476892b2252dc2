"""Learns which of three classes each word is in."""

import itertools
import os
import signal
from dataclasses import dataclass

import keras
import numpy as np
import tensorflow as tf

from tfgec.text.files import read_text
from tfgec.training.recipe import Recipe, Task, Validation, lookup_table

WORDS = [f"w{number}" for number in range(150)]
CLASSES = ["red", "green", "blue"]


class ToyTask(Task):
    def __init__(self, recipe):
        self.recipe, self.steps = recipe, recipe.steps

    def batches(self, start):
        for step in itertools.count(start):
            random = np.random.default_rng([self.recipe.seed, step])
            ids = random.integers(len(WORDS), size=(16, 5 + step % self.recipe.shapes))
            yield {"ids": ids.astype("int32")}

    def loss(self, model, batch):
        logits = model(batch, training=True)["logits"]
        losses = keras.losses.sparse_categorical_crossentropy(batch["ids"] % 3, logits, True)
        return {"loss": keras.ops.mean(losses), "rows": keras.ops.shape(logits)[0]}

    def validate(self, model):
        self.validated = getattr(self, "validated", 0) + 1
        if os.environ.get("TOY_DIES_AT") == str(self.validated):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        ids = np.arange(len(WORDS), dtype="int32")
        predicted = model.predict_on_batch({"ids": ids[None]})["logits"][0].argmax(-1)
        counts = np.zeros((3, 3), int)
        np.add.at(counts, (ids % 3, predicted), 1)
        return Validation(
            {"accuracy": 100 * counts.trace() / counts.sum()},
            confusion=(CLASSES, counts),
            mistakes=["<b>a *mistake*</b>\n# on two lines"],
            embeddings={"words": (WORDS, model.get_layer("words").get_weights()[0])},
        )


@dataclass(frozen=True, kw_only=True)
class ToyRecipe(Recipe):
    steps: int = 40
    learning_rate: float = 0.02
    validations: int = 4
    patience: int = 0
    dropout: float = 0.0
    shapes: int = 1
    head_rate: float = 1.0

    def prepare(self, data, folder):
        extra = [word for path in data for word in read_text(path).split()]
        (folder / "words.txt").write_text("\n".join(WORDS + extra))
        return ToyTask(self)

    def build(self, folder):
        ids = keras.Input((None,), dtype="int32", name="ids")
        x = keras.layers.Embedding(len(WORDS), 32, name="words")(ids)
        x = keras.layers.Dense(128, "tanh", name="hidden")(x)
        x = keras.layers.Dropout(self.dropout)(x)
        outputs = {"logits": keras.layers.Dense(3, name="head")(x)}
        outputs["unserved"] = keras.layers.Dense(1, name="unserved")(x)
        return keras.Model({"ids": ids}, outputs)

    def rate_scale(self, weight_path):
        return self.head_rate if weight_path.startswith("head/") else 1.0

    def serving_model(self, model):
        return keras.Model(model.input, {"logits": model.output["logits"]})

    def text_module(self, folder, network):
        words = (folder / "words.txt").read_text().split()
        module = tf.Module()
        module.table = lookup_table(words, 0)
        module.serve = tf.function(
            lambda words: network({"ids": module.table.lookup(words)}),
            input_signature=[tf.TensorSpec([None, None], tf.string, "words")],
        )
        return module

    def example_requests(self, folder):
        ids = np.array([[3, 1, 4], [1, 5, 9]], "int32")
        return {"ids": ids}, {"words": np.array(WORDS, object)[ids]}
