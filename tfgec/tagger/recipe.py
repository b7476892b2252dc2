"""How to build, train and serve an edit tagger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, ClassVar

import keras
import numpy as np
import tensorflow as tf
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from tfgec.english.operations import GENERAL_OPERATIONS
from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays
from tfgec.tagger import pretrained
from tfgec.tagger.configs import CONFIGS, ROBERTA
from tfgec.tagger.examples import Mix
from tfgec.tagger.model import CHOICES, HEADS, Architecture, build_served, build_tagger, set_weights
from tfgec.tagger.pieces import PAD, PieceEncoder
from tfgec.tagger.system import find_tagger
from tfgec.tagger.tags import Tags
from tfgec.tagger.task import TaggerTask
from tfgec.training.recipe import Recipe, Task, Tensors

_MIX = Mix(learner=0.5, remade=0.1, noisy=0.4, noise_level=0.8)
_EXAMPLES = ("She have a dog .", "They do n't knows the café 's owner .")


@dataclass(frozen=True, kw_only=True)
class TaggerRecipe(Recipe):
    """Settings of a tagger. `--data` names corpora of corrected sentences.

    Attributes:
        base: the pretrained encoder, by its Hugging Face name or its folder. With none, the
            encoder starts from random weights.
        start: a released tagger or a run folder to go on from, with its vocabularies.
        teacher: a tagger whose distributions are learnt in place of the labels.
        screen: a quicker tagger that reads each sentence first, when this one corrects. A
            sentence that it would hardly mend is left, so it must know the same kinds of error.
        pieces: the RoBERTa model whose subword vocabulary a new tagger takes. With none, each
            byte is a piece.
        lexicon: a tagger whose lexicon to reuse. With none, it is built from the prose.
        layers, width, heads, inner: the encoder's sizes. Those of `base` are cut to fit.
        rank: the rank of the adapters on a frozen `base`, or 0 to train every weight.
        freeze_embeddings: leave the table of pieces as it starts, which suits a short run.
        max_operations, max_insertions: how many tags to take from the data.
        prose: files of correct prose. Files whose names differ only in digits are one corpus.
            With none, the shipped Wikipedia sample is used.
        max_sentences: read no more than this from each file of prose, or all with 0.
        held_out: the corpus to validate on. With none, a part of the first `--data` is set aside.
        mix: what the batches are made of.
        rows: rows of 128 pieces in a batch.
        head_rate: the factor on the learning rate for the two heads.
        imitation: the weight of the loss on the teacher's last vectors.
        teacher_width: the width of those vectors.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = CONFIGS
    more_data: ClassVar[str] = "--data CORRECTIONS.m2"

    base: str = ""
    start: str = ""
    teacher: str = ""
    screen: str = ""
    pieces: str = ROBERTA
    lexicon: str = ""
    layers: PositiveInt = 4
    width: PositiveInt = 256
    heads: PositiveInt = 4
    inner: PositiveInt = 1024
    rank: NonNegativeInt = 0
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    freeze_embeddings: bool = False
    max_operations: Annotated[int, Field(ge=len(GENERAL_OPERATIONS))] = 1000
    max_insertions: Annotated[int, Field(ge=CHOICES)] = 320
    prose: tuple[str, ...] = ()
    max_sentences: NonNegativeInt = 0
    held_out: str = ""
    mix: Mix = _MIX
    rows: PositiveInt = 8
    head_rate: NonNegativeFloat = 1.0
    imitation: NonNegativeFloat = 0.3
    teacher_width: PositiveInt = 768
    weight_decay: float = 0.01
    clip_norm: float = 1.0
    quantize: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.mix.learner + self.mix.remade > 1:
            raise TfgecError("the settings mix.learner and mix.remade must add up to 1 at most")
        if self.width % self.heads:
            raise TfgecError("the setting width must be a multiple of heads")
        if self.rank and not self.base:
            raise TfgecError("the setting rank needs a base to adapt")
        if self.mix.spliced and not self.teacher:
            raise TfgecError("spliced sentences have no labels, so mix.spliced needs a teacher")

    @classmethod
    def default_settings(cls, data: Sequence[str]) -> Mapping[str, Any]:
        return CONFIGS["adapt-fast"]

    @property
    def fetches_base(self) -> bool:
        return self.rank > 0

    def sizes(self, folder: Path) -> Architecture:
        tags = Tags.load(folder)
        counts = len(PieceEncoder(folder).vocabulary), len(tags.operations), len(tags.insertions)
        return Architecture(*counts, *(getattr(self, f.name) for f in fields(Architecture)[3:]))

    def prepare(self, data: Sequence[str], folder: Path) -> Task:
        if self.screen:
            find_tagger(self.screen)
        return TaggerTask(self, data, folder)

    def build(self, folder: Path) -> keras.Model:
        model = build_tagger(self.sizes(folder), self.teacher_width if self.teacher else 0)
        if self.rank:
            self.load_base(model, folder)
        return model

    def load_base(self, model: keras.Model, folder: Path) -> None:
        vocabulary = PieceEncoder(folder).vocabulary
        set_weights(model, pretrained.read_weights(self.base, self.sizes(folder), vocabulary))

    def stored_weights(self, model: keras.Model) -> list[keras.Variable]:
        weights = model.trainable_weights if self.rank else model.weights
        return [w for w in weights if not w.path.startswith("imitation/")]

    def rate_scale(self, weight_path: str) -> float:
        return self.head_rate if weight_path.startswith(HEADS) else 1.0

    def serving_model(self, model: keras.Model) -> keras.Model:
        return build_served(model)

    def text_module(self, folder: Path, network: Callable[[Tensors], Tensors]) -> tf.Module:
        from tfgec.tagger.text_module import TextModule  # Windows has no tensorflow-text

        return TextModule(folder, network)

    def example_requests(self, folder: Path) -> tuple[Arrays, Arrays]:
        sentences = [example.split() for example in _EXAMPLES]
        encoder = PieceEncoder(folder)
        pieces = _padded([encoder.encode(words)[0] for words in sentences], PAD)
        words = _padded([[word.encode() for word in words] for words in sentences], b"")
        return {"pieces": np.array(pieces, np.int32)}, {"words": np.array(words, object)}


def _padded(rows: list[list[Any]], filler: Any) -> list[list[Any]]:
    return [row + [filler] * (max(map(len, rows)) - len(row)) for row in rows]
