"""One training run of a tagger: its data, its first weights and its objective."""

from __future__ import annotations

import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING

import keras
import numpy as np

from tfgec.corpora.learner import read_pairs
from tfgec.corpora.prose import SAMPLE, clean_sentences, read_documents
from tfgec.corpora.synthetic import add_errors
from tfgec.edits import Pair, Words
from tfgec.english.lexicon import Lexicon
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.tagger import losses
from tfgec.tagger.assets import write_new_assets
from tfgec.tagger.batches import pack
from tfgec.tagger.examples import Examples
from tfgec.tagger.model import HEADS, Weights, get_weights
from tfgec.tagger.pieces import WINDOW, PieceEncoder
from tfgec.tagger.system import find_tagger
from tfgec.tagger.tags import Labeller, Tags
from tfgec.tagger.validation import validate
from tfgec.training.export import StoredModel, stored_values
from tfgec.training.recipe import Task, Tensors, Validation
from tfgec.training.runs import copy_files
from tfgec.training.weights import assign_by_path

if TYPE_CHECKING:
    from tfgec.tagger.recipe import TaggerRecipe

_EPOCHS = 3
_FEWEST_STEPS = 60
_MOST_HELD_OUT = 1000
_TRIAL_SENTENCES = 600
# Each run of this many steps has a seed of its own, so that resuming need not replay the rest.
_STEPS_A_SEED = 50
# A new tag starts out as unlikely as the rare ones that the model already has.
_NEW_TAG_BIAS = -2.0
_INT8_STEPS = 64


class TaggerTask(Task):
    def __init__(self, recipe: TaggerRecipe, data: Sequence[str], folder: Path) -> None:
        self._recipe, self._folder = recipe, folder
        self._teacher: keras.Model | None = None
        corpora = [read_pairs(name) for name in data]
        prose = _read_prose(recipe.prose, recipe.max_sentences)
        corpora = corpora or [_trial_corpus(prose[0], recipe.seed)]
        held_out = read_pairs(recipe.held_out) if recipe.held_out else _set_aside(corpora[0])
        pairs = list(chain.from_iterable(corpora))

        source = recipe.teacher or recipe.start
        if source:
            copy_files(store.assets(find_tagger(source)), folder)
        else:
            write_new_assets(folder, recipe.pieces, recipe.lexicon, prose)
        lexicon = Lexicon.load(folder)
        if not recipe.teacher:
            tags = Tags.collect(pairs, lexicon, recipe.max_operations, recipe.max_insertions)
            (Tags.load(folder).joined(tags) if source else tags).save(folder)

        self._tags, self._encoder = Tags.load(folder), PieceEncoder(folder)
        _check_lengths(self._encoder, pairs, "training")
        _check_lengths(self._encoder, held_out, "held-out")
        self._labeller = Labeller(self._tags, lexicon)
        self._examples = Examples(corpora, prose, lexicon)
        self._held_out = list(pack(held_out, self._encoder, self._labeller, recipe.rows))
        learner_words = recipe.rows * WINDOW * max(recipe.mix.learner, 0.1)
        words = sum(len(source) for source, _ in pairs)
        self.steps = recipe.steps or max(_FEWEST_STEPS, round(_EPOCHS * words / learner_words))

    def initialize(self, model: keras.Model) -> None:
        recipe = self._recipe
        if recipe.start:
            values = stored_values(find_tagger(recipe.start))
            for head in HEADS:
                new = len(getattr(self._tags, head)) - len(values[f"{head}/bias"])
                values[f"{head}/kernel"] = np.pad(values[f"{head}/kernel"], ((0, 0), (0, new)))
                values[f"{head}/bias"] = np.append(values[f"{head}/bias"], [_NEW_TAG_BIAS] * new)
            _dither(values, recipe.seed)
            assign_by_path(recipe.stored_weights(model), values)
        elif recipe.base and not recipe.rank:
            recipe.load_base(model, self._folder)
        if recipe.teacher:
            self._teacher = StoredModel(find_tagger(recipe.teacher)).model
            width = self._teacher.output["vectors"].shape[-1]
            if width != recipe.teacher_width:
                raise TfgecError(f"with {recipe.teacher} as the teacher, set teacher_width={width}")

    def batches(self, start: int) -> Iterator[Arrays]:
        first = start - start % _STEPS_A_SEED
        runs = (self._batches_from(step) for step in count(first, _STEPS_A_SEED))
        return islice(chain.from_iterable(runs), start - first, None)

    def loss(self, model: keras.Model, batch: Tensors) -> Tensors:
        inputs = {"pieces": batch["pieces"]}
        outputs = model(inputs, training=True)
        if self._teacher is None:
            return {"loss": losses.label_loss(outputs, batch)}
        taught = keras.tree.map_structure(keras.ops.stop_gradient, self._teacher(inputs))
        tags = losses.teacher_loss(outputs, taught, batch)
        vectors = losses.imitation_loss(outputs, taught, batch)
        return {"loss": tags + self._recipe.imitation * vectors, "tags": tags, "vectors": vectors}

    def validate(self, model: keras.Model) -> Validation:
        kernel = get_weights(model.get_layer("operations"))["operations/kernel"]
        return validate(model, self._held_out, self._tags, self._encoder, kernel.T)

    def _batches_from(self, step: int) -> Iterator[Arrays]:
        recipe = self._recipe
        rng = random.Random(f"{recipe.seed}/{step}")
        pairs = (self._examples.draw(recipe.mix, step / self.steps, rng) for _ in count())
        if recipe.teacher:
            pairs = ((source, source) for source, _ in pairs)
        return islice(pack(pairs, self._encoder, self._labeller, recipe.rows), _STEPS_A_SEED)


def _dither(weights: Weights, seed: int) -> None:
    """Spread each matrix's values over their int8 steps.

    Weights restored from int8 sit at the middle of their steps. A short run moves them by less than
    half a step, so the next export would round all that it learnt away.
    """
    rng = np.random.default_rng(seed)
    for path, matrix in weights.items():
        if path.endswith("/kernel"):
            step = np.abs(matrix).max(axis=0) / _INT8_STEPS
            weights[path] = matrix + step * rng.uniform(-0.5, 0.5, matrix.shape).astype(np.float32)


def _read_prose(paths: Sequence[str], limit: int) -> list[list[Words]]:
    corpora: dict[str, list[Words]] = defaultdict(list)
    for path in [*map(Path, paths)] or [SAMPLE]:
        sentences = clean_sentences(chain.from_iterable(read_documents(path)))
        # Interning takes a large corpus from gigabytes to a few hundred megabytes.
        found = [tuple(map(sys.intern, words)) for words in islice(sentences, limit or None)]
        if not found:
            raise TfgecError(f"{path} holds no whole sentences")
        corpora[re.sub(r"\d", "", path.name)] += found
    return list(corpora.values())


def _trial_corpus(sentences: Sequence[Words], seed: int) -> list[Pair]:
    print("With no --data, this is a trial on prose with synthetic errors.", file=sys.stderr)
    rng = random.Random(seed)
    return [(add_errors(words, rng), words) for words in sentences[:_TRIAL_SENTENCES]]


def _check_lengths(encoder: PieceEncoder, pairs: Sequence[Pair], use: str) -> None:
    too_long = sum(len(encoder.encode(source)[0]) > WINDOW for source, _ in pairs)
    message = f"{too_long:,} of the {len(pairs):,} {use} sentences have over {WINDOW} pieces"
    if too_long == len(pairs):
        raise TfgecError(f"{message}. Give one sentence a row.")
    if too_long:
        print(f"{message}, and are left out.", file=sys.stderr)


def _set_aside(pairs: list[Pair]) -> list[Pair]:
    """Take out every tenth sentence, with all of its corrections."""
    sources = list(dict.fromkeys(source for source, _ in pairs))
    if len(sources) < 10:
        raise TfgecError(f"training needs at least 10 sentences, and the data has {len(sources)}")
    chosen = set(sources[:: max(10, len(sources) // _MOST_HELD_OUT)])
    held_out = [pair for pair in pairs if pair[0] in chosen]
    pairs[:] = [pair for pair in pairs if pair[0] not in chosen]
    return held_out
