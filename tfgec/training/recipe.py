"""What a model tells the trainer and the exporter. Importing this loads no framework."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from numpy.typing import NDArray

from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays

if TYPE_CHECKING:
    import keras
    import tensorflow as tf

Tensors = Mapping[str, Any]
Labelled = tuple[Sequence[str], NDArray[Any]]


@dataclass(frozen=True)
class Validation:
    """How a model does on held-out data.

    Attributes:
        scalars: named figures. The first decides which weights are kept: higher is better.
        confusion: class names, and counts by true class (rows) and predicted class (columns).
        mistakes: the worst mistakes, a line of plain text each.
        embeddings: for the projector, by name: labels and a vector for each.
    """

    scalars: Mapping[str, float]
    confusion: Labelled | None = None
    mistakes: Sequence[str] = ()
    embeddings: Mapping[str, Labelled] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return float(next(iter(self.scalars.values())))


class Task(ABC):
    """One run's data and objective. `steps` is how long the run lasts."""

    steps: int

    def initialize(self, model: keras.Model) -> None:  # noqa: B027
        """Put pretrained values into a newly built model, or build a teacher for it."""

    @abstractmethod
    def batches(self, start: int) -> Iterator[Arrays]:
        """Yield a batch for each step from `start` on, endlessly, fixed by the seed and the step.

        Every array has the examples on its first axis, which replicas divide between them. The
        step is compiled once for each set of shapes, so keep to a few.
        """

    @abstractmethod
    def loss(self, model: keras.Model, batch: Tensors) -> Tensors:
        """Run the model with `training=True`. Give the mean "loss" and any other scalars to log."""

    @abstractmethod
    def validate(self, model: keras.Model) -> Validation:
        """Score the model, which is never a distributed one: `predict_on_batch` is safe."""

    def finish(self, model: keras.Model, folder: Path) -> None:  # noqa: B027
        """Write the assets that depend on the best weights, such as tuned thresholds."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What one `--model` can be told. Its fields are the names that `--set` takes."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}
    # Settings by `--config` name. "tiny" must train offline in a second or two, with no `--data`.
    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    # What the end of a run suggests: a command that uses it, and the flags to train on more.
    usage: ClassVar[str] = "tfgec correct --system {run} FILE"
    more_data: ClassVar[str] = "--data FILE"

    @classmethod
    def default_settings(cls, data: Sequence[str]) -> Mapping[str, Any]:
        """The settings of a run with no `--config`."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Procedure(Settings, ABC):
    """The settings of a model that has no network, and so trains itself."""

    @abstractmethod
    def train(self, data: Sequence[str], folder: Path) -> None:
        """Write the model's assets beside its manifest, carrying on from any that are there."""


@dataclass(frozen=True, kw_only=True)
class Recipe(Settings, ABC):
    """A model's settings, and how to build, feed and serve it. Subclass it as a frozen dataclass.

    Attributes:
        seed: fixes the first weights, dropout and the order of the data.
        steps: the length of the run. With 0, the task chooses it from the size of the data.
        optimizer: AdamW, or plain SGD, which updates only the embedding rows that a batch used.
        learning_rate: the peak rate.
        warmup: the share of the steps over which the rate climbs to its peak.
        final_rate: the share of the peak that is left at the last step, after a cosine decay.
        weight_decay: decoupled decay, on matrices only.
        clip_norm: the largest norm of the whole gradient, or 0 for no limit.
        validations: how many times the run validates and saves a checkpoint.
        patience: stop after this many validations with no gain, or never with 0.
        xla: compile the training step with XLA.
        quantize: make the ONNX file's matrices and embedding tables 8-bit.
    """

    seed: int = 0
    steps: int = 0
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = 1e-3
    warmup: float = 0.05
    final_rate: float = 0.0
    weight_decay: float = 0.0
    clip_norm: float = 0.0
    validations: int = 10
    patience: int = 3
    xla: bool = False
    quantize: bool = False

    def __post_init__(self) -> None:
        # A constrained type would be lost when a subclass declares the field with a new default.
        for name in "learning_rate", "validations":
            if not getattr(self, name) > 0:
                raise TfgecError(f"the setting {name} must be above 0")
        for name in "seed", "steps", "weight_decay", "clip_norm", "patience":
            if not getattr(self, name) >= 0:
                raise TfgecError(f"the setting {name} must be 0 or more")
        for name in "warmup", "final_rate":
            if not 0 <= getattr(self, name) <= 1:
                raise TfgecError(f"the setting {name} must be between 0 and 1")

    @abstractmethod
    def prepare(self, data: Sequence[str], folder: Path) -> Task:
        """Read `--data`, and write the assets (vocabularies and so on) as files in `folder`."""

    @abstractmethod
    def build(self, folder: Path) -> keras.Model:
        """Build the model from the settings and the assets alone.

        Weights are stored by path, so give every layer that has any a name of its own.
        """

    def stored_weights(self, model: keras.Model) -> list[keras.Variable]:
        """The weights that a model folder keeps. `build` must supply the others."""
        return list(model.weights)

    @property
    def fetches_base(self) -> bool:
        """Whether `build` downloads pretrained weights, which needs the user to have asked."""
        return False

    def rate_scale(self, weight_path: str) -> float:
        """The factor on the learning rate for one weight."""
        return 1.0

    def serving_model(self, model: keras.Model) -> keras.Model:
        """The network that predictors run: a functional model from a dict to a dict."""
        return model

    @abstractmethod
    def text_module(self, folder: Path, network: Callable[[Tensors], Tensors]) -> tf.Module:
        """Wrap the served network for clients that send words as strings.

        The module holds its look-up tables as attributes, and `serve`: a `tf.function` with an
        input signature of named tensors, which returns the network's outputs.
        """

    @abstractmethod
    def example_requests(self, folder: Path) -> tuple[Arrays, Arrays]:
        """The same few sentences as inputs of the served network, and of the text module."""


def lookup_table(words: Sequence[str], default: int) -> tf.lookup.StaticHashTable:
    """A table from each word to its number, for a text module."""
    import tensorflow as tf

    numbers = tf.lookup.KeyValueTensorInitializer(words, tf.range(len(words)))
    return tf.lookup.StaticHashTable(numbers, default)
