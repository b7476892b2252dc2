"""Everything that a killed run needs to go on, in one file that is replaced atomically."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import keras
import numpy as np

from tfgec.training.recipe import Recipe
from tfgec.training.weights import read_weights, write_weights


@dataclass
class Progress:
    """`stale` counts the validations since the best one."""

    step: int = 0
    best_score: float = -math.inf
    stale: int = 0


def state_of(
    recipe: Recipe, model: keras.Model, optimizer: keras.Optimizer
) -> list[keras.Variable]:
    weights = {id(weight) for weight in model.weights}
    dropout_seeds = [variable for variable in model.variables if id(variable) not in weights]
    return [*recipe.stored_weights(model), *dropout_seeds, *optimizer.variables]


def save(path: Path, state: Sequence[keras.Variable], progress: Progress) -> None:
    values = {str(index): variable.numpy() for index, variable in enumerate(state)}
    write_weights(path, values | {key: np.array(value) for key, value in asdict(progress).items()})


def restore(path: Path, state: Sequence[keras.Variable]) -> Progress:
    values = read_weights(path)
    for index, variable in enumerate(state):
        variable.assign(values[str(index)])
    return Progress(*(values[field.name].item() for field in fields(Progress)))
