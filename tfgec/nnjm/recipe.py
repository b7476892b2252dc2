"""`--model nnjm`."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, ClassVar

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from tfgec.corpora.noise import ErrorModel
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.nnjm import steps
from tfgec.nnjm.model import build_model
from tfgec.nnjm.task import JointTask
from tfgec.runtime.predictor import Arrays
from tfgec.smt import data as corpus
from tfgec.smt.alignment import link_words
from tfgec.smt.network_recipe import RerankerRecipe
from tfgec.smt.word_classes import WordClasses
from tfgec.smt.word_list import read_words, write_words
from tfgec.training.recipe import Task, Tensors, lookup_table
from tfgec.treeconv.vocabulary import read_vectors

_CLASSES_FILE = "classes.txt"
_PRETRAINED_WORDS = 100_000
_VECTOR_SPREAD = 0.3


@dataclass(frozen=True, kw_only=True)
class NnjmRecipe(RerankerRecipe):
    """The joint model's settings.

    Attributes:
        left, right: the source words that a step sees on each side of its own.
        history: the target words that it sees.
        vocabulary_size, step_count: the most words known, and steps told apart.
        learnt_words: how many of the commonest words learn a vector of their own.
        gated: multiply each hidden layer by a linear one, which suits agreement between words.
        lexicon: the system or folder whose lexicon gives word classes and inflections.
        prose: files of native prose. Without any, the shipped sample.
        synthetic: how many of their sentences to train on, with errors like the learners'.
            The learners' corrected sentences are then given such errors too.
        vectors, vector_width: a file of word vectors in GloVe's text format, and their width.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "tiny": {"hidden": [16], "sample_size": 150, "steps": 4, "validations": 1, "lexicon": ""},
        "release": {
            **{"left": 1, "right": 5, "learnt_words": 12_000, "hidden": [384, 224], "gated": True},
            **{"synthetic": 900_000, "steps": 60_000, "patience": 0, "quantize": True},
        },
    }

    left: NonNegativeInt = 2
    right: NonNegativeInt = 4
    history: PositiveInt = 5
    vocabulary_size: PositiveInt = 40_000
    step_count: PositiveInt = 400
    learnt_words: PositiveInt = 3000
    embedding_width: PositiveInt = 32
    hidden: tuple[PositiveInt, ...] = (256, 128)
    gated: bool = False
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    batch_size: PositiveInt = 512
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    lexicon: str = "fast"
    prose: tuple[str, ...] = ()
    synthetic: NonNegativeInt = 0
    vectors: str = ""
    vector_width: PositiveInt = 50

    @property
    def window(self) -> steps.Window:
        return steps.Window(self.left, self.right, self.history)

    def prepare(self, data: Sequence[str], folder: Path) -> Task:
        writers = corpus.read_writers(data, self.sample_size, self.seed)
        teachers, held_out = corpus.hold_out(writers)
        training = corpus.all_pairs(teachers)
        classes = WordClasses(corpus.provide_lexicon(self.lexicon, folder))
        native = list(islice(corpus.read_prose(self.prose), self.synthetic))
        words = self._choose_words(writers, native)
        write_words(folder / steps.WORDS_FILE, words)
        ordinary = words[len(steps.RESERVED_WORDS) :]
        write_words(folder / _CLASSES_FILE, [*steps.RESERVED_WORDS, *map(classes.of, ordinary)])
        write_words(folder / steps.STEPS_FILE, self._choose_steps(writers, classes))
        vectors = self._read_vectors(words) if self.vectors else None

        errors = ErrorModel(training if native else [], classes.lexicon)
        correct = [*native, *(target for _, target in training if target)] if native else []
        rng = random.Random(self.seed)
        encode = steps.Encoder(folder, self.window).encode
        return JointTask(
            encode(training),
            encode((errors.corrupt(sentence, 1.0, rng), sentence) for sentence in correct),
            encode(held_out),
            vectors,
            steps=self.steps,
            batch_size=self.batch_size,
            seed=self.seed,
        )

    def build(self, folder: Path) -> keras.Model:
        _, class_ids = np.unique(read_words(folder / _CLASSES_FILE), return_inverse=True)
        return build_model(
            class_ids.astype(np.int32),
            len(read_words(folder / steps.STEPS_FILE)),
            self.window.width,
            learnt_words=self.learnt_words,
            embedding_width=self.embedding_width,
            vector_width=self.vector_width if self.vectors else 0,
            hidden=self.hidden,
            gated=self.gated,
            dropout=self.dropout,
        )

    def text_module(self, folder: Path, network: Callable[[Tensors], Tensors]) -> tf.Module:
        module = tf.Module()
        module.table = lookup_table(read_words(folder / steps.WORDS_FILE), steps.UNKNOWN)

        @tf.function(input_signature=[tf.TensorSpec((None, self.window.width), tf.string, "words")])
        def serve(words: tf.Tensor) -> Tensors:
            ids = module.table.lookup(words)
            for pattern, kind in ("(?s)[A-Z].*", steps.NAME), ("(?s)[0-9].*", steps.NUMBER):
                fits = (ids == steps.UNKNOWN) & tf.strings.regex_full_match(words, pattern)
                ids = tf.where(fits, kind, ids)
            return network({"words": ids})

        module.serve = serve
        return module

    def example_requests(self, folder: Path) -> tuple[Arrays, Arrays]:
        words = ("Zorblax", "has", "written", "1234567", "xyzzy", "books", ".")
        ids = steps.Encoder(folder, self.window).encode([(words, words)]).windows(slice(None))
        padded = [""] * self.window.width + [*words] + [""] * self.window.width
        rows = [
            padded[at - self.left : at + self.right + 1] + padded[at - self.history : at]
            for at in range(self.window.width, self.window.width + len(words) + 1)
        ]
        return {"words": ids}, {"words": np.array(rows, object)}

    def _choose_words(self, writers: list[corpus.Writer], native: list[Words]) -> list[str]:
        counts = Counter(chain.from_iterable(native))
        shared = corpus.shared_words(writers, self.min_writers)
        sides = (side for pairs in writers for pair in pairs for side in pair)
        counts.update(word for side in sides for word in side if word in shared)
        common = (word for word, _ in counts.most_common(self.vocabulary_size))
        return list(dict.fromkeys([*steps.RESERVED_WORDS, *common]))

    def _choose_steps(self, writers: list[corpus.Writer], classes: WordClasses) -> list[str]:
        counts: Counter[str] = Counter()
        for pairs in writers:
            links = (link for pair in pairs for link in link_words(*pair))
            counts.update(sorted({steps.name_step(a, b, classes) for a, b in links if a != b}))
        common = (name for name, n in counts.most_common(self.step_count) if n >= self.min_writers)
        return list(dict.fromkeys([*steps.RESERVED_STEPS, *common]))

    def _read_vectors(self, words: list[str]) -> NDArray[np.float32]:
        known, vectors = read_vectors(Path(self.vectors), _PRETRAINED_WORDS)
        if vectors.shape[1] != self.vector_width:
            raise TfgecError(f"{self.vectors} needs --set vector_width={vectors.shape[1]}")
        scaled: NDArray[np.float32] = vectors[known.ids(words)] * (_VECTOR_SPREAD / vectors.std())
        return scaled
