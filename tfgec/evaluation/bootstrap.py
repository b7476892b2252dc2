"""How far a score depends on the choice of sentences, found by resampling them."""

from typing import NamedTuple

import numpy as np

from tfgec.evaluation.scores import Scores

SAMPLES = 1000


class Difference(NamedTuple):
    """One score less another, its 95% interval, and the two-sided p-value of there being none."""

    value: float
    interval: tuple[float, float]
    p_value: float


def interval(scores: Scores, seed: int = 0) -> tuple[float, float]:
    """The score's 95% percentile interval."""
    return _middle(_resample(scores, seed))


def paired_test(first: Scores, second: Scores, seed: int = 0) -> Difference:
    """Compare two outputs for the same gold, on the same resampled sentences."""
    observed = first.value - second.value
    differences = _resample(first, seed) - _resample(second, seed)
    # Moved to centre on zero, the differences show what chance alone would give.
    as_large = int(np.sum(np.abs(differences - observed) >= abs(observed)))
    return Difference(observed, _middle(differences), (as_large + 1) / (SAMPLES + 1))


def _resample(scores: Scores, seed: int) -> np.ndarray:
    rows, formula = scores.statistics, scores.formula
    generator = np.random.default_rng(seed)
    values = []
    for _ in range(SAMPLES):
        times = np.bincount(generator.integers(len(rows), size=len(rows)), minlength=len(rows))
        values.append(formula((times @ rows).tolist()))
    # GLEU is a mean of scores, which lies a little off the score of the mean statistics.
    offset = scores.value - formula(rows.sum(axis=0).tolist())
    return np.array([value + offset for value in values])


def _middle(values: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).clip(-100, 100)
    return float(low), float(high)
