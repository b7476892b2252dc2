"""The settings of `--model treeconv` and `--model baseline`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import keras
import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from tfgec.corpora.prose import SAMPLE
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.training.recipe import Recipe, Tensors
from tfgec.training.weights import read_weights
from tfgec.treeconv import corpus, models
from tfgec.treeconv.examples import ALWAYS_KEPT, Examples
from tfgec.treeconv.forest import Forest
from tfgec.treeconv.task import PrepositionTask
from tfgec.treeconv.text_module import TextModule
from tfgec.treeconv.trees import Tree
from tfgec.treeconv.vocabulary import RESERVED, Vocabulary, read_vectors

_PAPER = {"examples": 22_000, "validation_examples": 2_500, "validations": 4}
_RELEASE = {
    "learnt_width": 96,
    "hidden_width": 768,
    "dropout": 0.0,
    "batch_size": 384,
    "learning_rate": 0.002,
    "epochs": 1,
    "held_out": 0.04,
    "validations": 5,
    "patience": 0,
}
_TINY = {"examples": 64, "validation_examples": 32, "vocabulary": 500, "steps": 6, "validations": 2}
_EXAMPLE = Tree(
    words=("It", "depends", "of", "the", "Café", "'s", "1984", "prices", "."),
    tags=("PRP", "VBZ", "IN", "DT", "NNP", "POS", "CD", "NNS", "."),
    labels=("nsubj", "ROOT", "prep", "det", "poss", "case", "nummod", "pobj", "punct"),
    heads=(1, 1, 1, 4, 7, 4, 7, 2, 1),
    slots=(2,),
)
Length = Annotated[int, Field(gt=2 * ALWAYS_KEPT, le=256)]


@dataclass(frozen=True, kw_only=True)
class BaselineRecipe(Recipe):
    """The paper's baseline, and the settings that TreeConv shares with it.

    Attributes:
        examples: train on at most this many slots, or on all with 0.
        validation_examples: validate on at most this many.
        held_out: the share of the documents that is never trained on.
        length: the most words of a sentence that the network sees; the nearest are kept.
        start_from: a model of the same shape, whose words and weights to begin with.
        vectors: a file in GloVe's text format. With none, those of the released model.
        vocabulary: how many of its words to take.
        vector_width: how many of its columns to take. They stay frozen.
        learnt_words: how many of the commonest words also get a vector that is learnt.
        learnt_width: the width of those, which in the wide network is that of every state.
        tag_width: the width of the paper's tag and label embeddings.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": _PAPER, "tiny": _TINY}
    more_data: ClassVar[str] = "--data PROSE.txt TREEBANK.conllu"

    learning_rate: float = 0.005
    epochs: PositiveInt = 4
    batch_size: PositiveInt = 64
    examples: NonNegativeInt = 0
    validation_examples: PositiveInt = 20_000
    held_out: Annotated[float, Field(ge=0.01, le=0.99)] = 0.1
    length: Length = 100
    start_from: str = ""
    vectors: str = ""
    vocabulary: PositiveInt = 50_000
    vector_width: PositiveInt = 50
    learnt_words: Annotated[int, Field(ge=len(RESERVED))] = 20_000
    learnt_width: NonNegativeInt = 0
    tag_width: PositiveInt = 4

    def prepare(self, data: Sequence[str], folder: Path) -> PrepositionTask:
        training_parts, held_parts = corpus.split([*map(Path, data)] or [SAMPLE], self.held_out)
        vocabulary, vectors = self._pretrained()
        vocabulary.save(folder)
        training = corpus.examples_of(training_parts, vocabulary, self.length, self.examples)
        held_out = corpus.examples_of(held_parts, vocabulary, self.length, self.validation_examples)
        steps = self.steps or self.epochs * math.ceil(len(training) / self.batch_size)
        first_weights = None
        if self.start_from:
            first_weights = read_weights(store.find_model(self.start_from) / store.WEIGHTS)
        return PrepositionTask(
            training,
            held_out,
            vocabulary,
            vectors,
            self.batch_size,
            self.seed,
            steps,
            first_weights,
        )

    def build(self, folder: Path) -> keras.Model:
        return models.baseline_model(self._lexicon(folder), self.tag_width)

    def rate_scale(self, weight_path: str) -> float:
        # A word's row is in few batches, so it must move further in each.
        return 3.0 if weight_path.startswith("learnt_vectors") else 1.0

    def serving_model(self, model: keras.Model) -> keras.Model:
        return models.with_log_probabilities(model)

    def text_module(self, folder: Path, network: Callable[[Tensors], Tensors]) -> TextModule:
        return TextModule(Vocabulary.load(folder), network)

    def example_requests(self, folder: Path) -> tuple[Arrays, Arrays]:
        ids = Examples.of(Forest.of([_EXAMPLE]), Vocabulary.load(folder), self.length).inputs()
        strings = {
            name: np.array([getattr(_EXAMPLE, name)], object)
            for name in ("words", "tags", "labels")
        }
        slot = np.array(_EXAMPLE.slots, np.int32)
        return ids, {**strings, "adjacency": ids["adjacency"], "slot": slot}

    def _lexicon(self, folder: Path) -> models.Lexicon:
        words = len(Vocabulary.load(folder).words)
        return models.Lexicon(words, self.vector_width, self.learnt_words, self.learnt_width)

    def _pretrained(self) -> tuple[Vocabulary, NDArray[np.float32]]:
        if self.vectors and not self.start_from:
            vocabulary, vectors = read_vectors(Path(self.vectors), self.vocabulary)
        else:
            source = store.find_model(self.start_from or "treeconv")
            rows = len(RESERVED) + self.vocabulary
            vocabulary = Vocabulary(Vocabulary.load(source).words[:rows])
            vectors = read_weights(source / store.WEIGHTS)[f"{models.VECTORS}/embeddings"][:rows]
        if vectors.shape[1] < self.vector_width:
            raise TfgecError(f"the vectors are {vectors.shape[1]} wide: set vector_width to that")
        return vocabulary, vectors[:, : self.vector_width]


@dataclass(frozen=True, kw_only=True)
class TreeConvRecipe(BaselineRecipe):
    """A classifier with tree convolutions. The defaults suit the shipped sample.

    Attributes:
        network: the paper's, or the wide one of the release.
        depth: the number of tree convolutions; 0 leaves them out.
        activation, normalize, order: as for `TreeConv`.
        hidden_width, dropout: of the wide network's dense layers.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {
            **_PAPER,
            "network": "paper",
            "depth": 6,
            "learnt_width": 0,
            "length": 100,
            "batch_size": 64,
            "epochs": 4,
            "learning_rate": 0.005,
            "weight_decay": 0.0,
        },
        "release": _RELEASE,
        "adapt": {
            **_RELEASE,
            "start_from": "treeconv",
            "steps": 1200,
            "learning_rate": 0.0007,
            "validations": 2,
        },
        "tiny": {**_TINY, "learnt_width": 8, "hidden_width": 16, "depth": 1, "batch_size": 16},
    }
    more_data: ClassVar[str] = "--config release --data PROSE.txt TREEBANK.conllu"

    network: Literal["paper", "wide"] = "wide"
    depth: NonNegativeInt = 2
    activation: Literal["linear", "relu", "tanh", "sigmoid"] = "linear"
    normalize: bool = False
    order: Literal["parallel", "leaves_first"] = "parallel"
    hidden_width: Annotated[int, Field(ge=2)] = 256
    dropout: Annotated[float, Field(ge=0, le=0.99)] = 0.1

    learning_rate: float = 0.003
    weight_decay: float = 0.01
    validations: int = 4
    epochs: PositiveInt = 2
    batch_size: PositiveInt = 128
    length: Length = 20
    learnt_width: NonNegativeInt = 64

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.network == "wide" and not self.learnt_width:
            raise TfgecError("the wide network needs a learnt_width of at least 1")

    def build(self, folder: Path) -> keras.Model:
        lexicon = self._lexicon(folder)
        tree = {"activation": self.activation, "normalize": self.normalize, "order": self.order}
        if self.network == "paper":
            return models.paper_model(lexicon, self.tag_width, self.depth, **tree)
        return models.wide_model(lexicon, self.depth, self.hidden_width, self.dropout, **tree)
