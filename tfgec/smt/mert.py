"""Minimum error rate training (Och, 2003): the weights whose best hypotheses score highest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SWEEPS = 3
_LEAST_GAIN = 0.01
_SCALES = np.geomspace(0.05, 20, 27)


@dataclass(frozen=True)
class Lists:
    """N-best lists, filled to one length with copies of their first hypothesis.

    Attributes:
        features: (sentences, hypotheses, features).
        counts: (sentences, hypotheses, 3): true positives, false positives, false negatives.
        real: (sentences, hypotheses): false for the copies.
    """

    features: Floats
    counts: Floats
    real: NDArray[np.bool_]

    def f05(self, weights: Floats) -> float:
        best = (self.features @ weights).argmax(axis=1)
        return float(_f05(self.counts[np.arange(len(best)), best].sum(axis=0)))


def optimise(lists: Lists, start: Floats, runs: int, rng: np.random.Generator) -> Floats:
    """Climb from `start` on several resamples of the sentences, and give the mean result.

    One climb fits the noise of a small tuning set, and the mean of several does so far less.
    """
    sentences = len(lists.counts)
    results = []
    for _ in range(runs):
        drawn = np.bincount(rng.integers(sentences, size=sentences), minlength=sentences)
        used = drawn > 0
        counts = lists.counts[used] * drawn[used, None, None]
        weights = _climb(Lists(lists.features[used], counts, lists.real[used]), start, rng)
        results.append(weights * _spread(lists, start) / _spread(lists, weights))
    mean: Floats = np.mean(results, axis=0)
    return mean


def calibrate(lists: Lists, weights: Floats) -> Floats:
    """Scale the weights so that a softmax over each list best predicts its best hypotheses."""
    scores = np.where(lists.real, lists.features @ weights, -np.inf)
    scores -= scores.max(axis=1, keepdims=True)
    merit = lists.counts[..., 0] - lists.counts[..., 1]
    best = merit == merit.max(axis=1, keepdims=True)

    def likelihood(scale: float) -> float:
        odds = np.exp(scale * scores)
        return float(np.log((odds * best).sum(axis=1) / odds.sum(axis=1) + 1e-4).sum())

    scale: float = max(sorted(_SCALES, key=lambda each: abs(np.log(each))), key=likelihood)
    return np.asarray(weights * scale)


def line_search(scores: Floats, slopes: Floats, counts: Floats) -> tuple[float, float]:
    """Give the step `t` at which the best by `scores + t * slopes` have the best F0.5, and that.

    Each hypothesis is a line in `t`. All the sentences walk along their upper envelopes together,
    from the left, noting where the winner changes.
    """
    rows = np.arange(len(scores))
    winner = np.where(slopes == slopes.min(axis=1, keepdims=True), scores, -np.inf).argmax(axis=1)
    places, changes = [np.array([-np.inf])], [counts[rows, winner].sum(axis=0, keepdims=True)]
    while len(rows):
        at = np.arange(len(rows))
        steeper = slopes - slopes[at, winner, None]
        crossing = np.full_like(scores, np.inf)
        np.divide(scores[at, winner, None] - scores, steeper, crossing, where=steeper > 1e-9)
        following = crossing.argmin(axis=1)
        place = crossing[at, following]
        goes_on = np.isfinite(place)
        places.append(place[goes_on])
        changes.append((counts[rows, following] - counts[rows, winner])[goes_on])
        rows, winner = rows[goes_on], following[goes_on]
        scores, slopes = scores[goes_on], slopes[goes_on]
    order = np.concatenate(places).argsort(kind="stable")
    left = np.concatenate(places)[order]
    right = np.append(left[1:], np.inf)
    values = _f05(np.concatenate(changes)[order].cumsum(axis=0))
    values[right - left < 1e-7] = -1
    # Of equally good stretches, take the one nearest to staying put.
    best = np.lexsort((np.maximum(left, -right), -values))[0]
    low, high = left[best], right[best]
    inset = min((high - low) / 2, 0.1)
    step = np.clip(0, low + inset, high - inset)
    return float(step), float(values[best])


def _climb(lists: Lists, start: Floats, rng: np.random.Generator) -> Floats:
    """Search along each feature in turn, and along as many random directions."""
    size = len(start)
    scales = (lists.features - lists.features[:, :1]).std(axis=(0, 1))
    scales = np.divide(1, scales, np.zeros(size), where=scales > 1e-9)
    weights, reached = start.copy(), lists.f05(start)
    flat = lists.features.reshape(-1, size)
    scores = (flat @ weights).reshape(lists.real.shape)
    for _ in range(_SWEEPS):
        before = reached
        mixed = rng.normal(size=(size, size)) * (rng.random((size, size)) < 4 / size)
        for direction in rng.permutation(np.vstack([np.eye(size), mixed])) * scales:
            slopes = (flat @ direction).reshape(scores.shape)
            step, value = line_search(scores, slopes, lists.counts)
            if value > reached + _LEAST_GAIN:
                weights, scores, reached = weights + step * direction, scores + step * slopes, value
        if reached == before:
            break
    return weights


def _spread(lists: Lists, weights: Floats) -> float:
    return float((lists.features @ weights).std(axis=1).mean()) or 1.0


def _f05(counts: Floats) -> Floats:
    tp, fp, fn = counts.T
    result: Floats = 500 * tp / np.maximum(5 * tp + 4 * fp + fn, 1)
    return result
