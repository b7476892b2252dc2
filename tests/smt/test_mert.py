import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tfgec.evaluation.scores import Counts
from tfgec.smt import mert


@pytest.mark.parametrize("seed", range(20))
def test_the_line_search_finds_what_a_fine_grid_finds(seed):
    rng = np.random.default_rng(seed)
    # Whole-number slopes give parallel lines, as counts of edits do.
    scores, slopes = rng.normal(size=(8, 5)), rng.integers(-2, 3, (8, 5)).astype(float)
    counts = rng.integers(0, 4, (8, 5, 3)).astype(float)

    def f05(step):
        return Counts(
            *counts[np.arange(8), (scores + step * slopes).argmax(axis=1)].sum(axis=0)
        ).f05

    step, value = mert.line_search(scores, slopes, counts)
    assert f05(step) == pytest.approx(value)
    assert value >= max(map(f05, np.linspace(-8, 8, 300))) - 1e-9


def test_the_smoothed_scores_gradient_is_its_slope():
    rng = np.random.default_rng(0)
    counts, real = rng.integers(0, 4, (8, 5, 3)).astype(float), np.arange(40).reshape(8, 5) % 7 > 0
    lists, weights = mert.Lists(rng.normal(size=(8, 5, 3)), counts, real), rng.normal(size=3)
    slopes = approx_fprime(weights, lambda each: mert.smoothed_f05(lists, each)[0])
    assert mert.smoothed_f05(lists, weights)[1] == pytest.approx(slopes, abs=1e-4)
    assert mert.smoothed_f05(lists, weights * 1e4)[0] == pytest.approx(
        mert.Lists(np.where(real[..., None], lists.features, -1e3 * weights), counts, real).f05(
            weights
        )
    )


def test_tuning_recovers_the_weights_that_pick_the_right_hypotheses():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(150, 6, 3))
    scores = features @ [2, -1, 0]
    right = scores == scores.max(axis=1, keepdims=True)
    counts = np.stack([right, ~right, ~right], axis=2).astype(float)
    lists = mert.Lists(features, counts, np.ones((150, 6), bool))
    start = np.array([0.1, 1, 1])
    weights = mert.optimise(lists, start, rng)
    assert lists.f05(start) < 30 < 85 < lists.f05(weights)
    assert lists.f05(mert.calibrate(lists, weights)) == lists.f05(weights)
