"""Minimum error rate training (Och, 2003): the weights whose best hypotheses score highest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

Floats = NDArray[np.float64]

_SWEEPS = 3
# A step that gains less F0.5 than this only fits the noise of a small tuning set.
_LEAST_GAIN = 0.5
# The pull towards the start, for one sentence. It holds a feature that the gold says little of.
_PULL = 15.0
_SMOOTHED_STEPS = 100
_SCALES = np.geomspace(0.05, 20, 27)
# F0.5 is the ratio of these two sums of the true positives, false positives and false negatives.
_GAINS, _COSTS = np.array([500.0, 0, 0]), np.array([5.0, 4, 1])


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


def optimise(lists: Lists, start: Floats, rng: np.random.Generator) -> Floats:
    """Climb a smoothed score from `start`, and then the exact one.

    Exact line searches alone stall where a gain needs several weights to move together.
    """
    return _climb(lists, _climb_smoothed(lists, calibrate(lists, start)), rng)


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


def smoothed_f05(lists: Lists, weights: Floats) -> tuple[float, Floats]:
    """Give the F0.5 of the counts expected under a softmax over each list, and its gradient."""
    shares = softmax(np.where(lists.real, lists.features @ weights, -np.inf), axis=1)
    totals = np.einsum("sh,shc->c", shares, lists.counts)
    value, divisor = float(_f05(totals)), max(totals @ _COSTS, 1)
    merits = lists.counts @ ((_GAINS - value * _COSTS) / divisor)
    pulls = shares * (merits - (shares * merits).sum(axis=1, keepdims=True))
    return value, np.tensordot(pulls, lists.features, 2)


def _climb_smoothed(lists: Lists, start: Floats) -> Floats:
    # A weight moves in units of its feature's usual size, where that is not zero.
    used = np.maximum((lists.features != 0).sum(axis=(0, 1)), 1)
    sizes = np.sqrt((lists.features**2).sum(axis=(0, 1)) / used)
    units = np.divide(1, sizes, np.zeros(len(start)), where=sizes > 1e-9)
    pull = _PULL / len(lists.counts)

    def loss(move: Floats) -> tuple[float, Floats]:
        value, gradient = smoothed_f05(lists, start + move * units)
        return pull * float(move @ move) - value, 2 * pull * move - gradient * units

    options = {"maxiter": _SMOOTHED_STEPS}
    best = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(start + best.x * units)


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


def _f05(counts: Floats) -> Floats:
    return np.asarray(counts @ _GAINS / np.maximum(counts @ _COSTS, 1))
