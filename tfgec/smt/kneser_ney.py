"""Estimates an n-gram model with interpolated modified Kneser-Ney smoothing, as ARPA text.

It follows Heafield et al. (2013), whose `lmplz` needs a compiler. An n-gram is known by its
index among those of its order, and is stored as the index of its context and its last word.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_MARKERS = "<unk>", "<s>", "</s>"
_UNKNOWN, _START, _END = range(3)
# For counts of one, two and more, where a text is too small to estimate them from.
_USUAL_DISCOUNTS = 0.5, 1.0, 1.5


@dataclass
class _Order:
    """The n-grams of one length. `context` lacks the last word, and `suffix` the first."""

    context: Ints
    word: Ints
    suffix: Ints
    counts: Ints
    kept: NDArray[np.bool_]


def estimate(
    texts: Iterable[Iterable[Sequence[str]]],
    min_texts: Sequence[int],
    size: int = 0,
    digits: int = 6,
) -> Iterator[str]:
    """Give the lines of an ARPA file.

    Args:
        texts: groups of sentences, such as those of each writer.
        min_texts: for each order, how many texts must have an n-gram for it to be kept. The
            probability of the others goes to the shorter n-grams.
        size: if not 0, keep at most this many n-grams of two words or more.
        digits: decimal places of the logarithms. Fewer make a file that compresses better.
    """
    vocabulary, words, owners = _encode(texts)
    orders = list(_count(words, owners, len(vocabulary), min_texts))
    if size:
        _prune(orders, size)
    probabilities, backoffs = _smooth(orders)
    yield "\\data\\\n"
    for length, order in enumerate(orders, 1):
        yield f"ngram {length}={order.kept.sum()}\n"
    shorter = {0: ""}
    for length, order in enumerate(orders, 1):
        yield f"\n\\{length}-grams:\n"
        kept = np.flatnonzero(order.kept)
        ends = zip(order.context[kept].tolist(), order.word[kept].tolist(), strict=True)
        ngrams = [f"{shorter[context]} {vocabulary[word]}" for context, word in ends]
        scores, weights = (
            np.log10(values[length - 1][kept]).round(digits).tolist()
            for values in (probabilities, backoffs)
        )
        for ngram, score, weight in zip(ngrams, scores, weights, strict=True):
            yield f"{score}\t{ngram[1:]}\t{weight}\n" if weight else f"{score}\t{ngram[1:]}\n"
        shorter = dict(zip(kept.tolist(), ngrams, strict=True))
    yield "\n\\end\\\n"


def _encode(texts: Iterable[Iterable[Sequence[str]]]) -> tuple[list[str], Ints, Ints]:
    """Give the vocabulary, the ids of all the words in a row, and the text of each."""
    # A word that is spelt like a marker must not end a sentence.
    ids = defaultdict(count(len(_MARKERS)).__next__, dict.fromkeys(_MARKERS, _UNKNOWN))
    words = array("q")
    ends = [0]
    for sentences in texts:
        for sentence in sentences:
            words.extend((_START, *map(ids.__getitem__, sentence), _END))
        ends.append(len(words))
    return list(ids), np.asarray(words), np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def _count(words: Ints, owners: Ints, size: int, min_texts: Sequence[int]) -> Iterator[_Order]:
    def is_shared(found: Ints, at: Ints, total: int, minimum: int) -> NDArray[np.bool_]:
        pairs = np.sort(owners[at] * total + found)
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
        return np.bincount(distinct % max(total, 1), minlength=total) >= minimum

    # `found` is the n-gram that ends at each position in `at`.
    at, found = np.arange(len(words)), words
    kept = is_shared(found, at, size, min_texts[0])
    kept[: len(_MARKERS)] = True
    nothing = np.zeros(size, np.int64)
    yield _Order(nothing, np.arange(size), nothing, np.bincount(words, minlength=size), kept)
    for minimum in min_texts[1:]:
        grows = (np.diff(at) == 1) & (words[at[1:]] != _START)
        at, contexts, suffixes = at[1:][grows], found[:-1][grows], found[1:][grows]
        keys, found, counts = np.unique(
            contexts * size + words[at], return_inverse=True, return_counts=True
        )
        context, word = np.divmod(keys, size)
        suffix = np.empty_like(keys)
        suffix[found] = suffixes
        kept = kept[context] & kept[suffix] & is_shared(found, at, len(keys), minimum)
        yield _Order(context, word, suffix, counts, kept)


def _smooth(orders: list[_Order]) -> tuple[list[Floats], list[Floats]]:
    """Give the probability of each n-gram, and its back-off weight as a context."""
    probabilities: list[Floats] = []
    backoffs: list[Floats] = []
    shorter = np.array([1 / (orders[0].kept.sum() - 1)])
    for order, longer in zip(orders, [*orders[1:], None], strict=True):
        counts = order.counts
        if longer:
            # Below the top order, count the words seen before an n-gram, if any can be.
            before = np.bincount(longer.suffix, minlength=len(counts))
            counts = np.where(before, before, counts)
        counts = np.where(order.word == _START, 0, counts)
        own = np.where(order.kept, counts - _discounts(counts)[np.minimum(counts, 3)], 0)
        totals = np.maximum(np.bincount(order.context, counts, len(shorter)), 1)
        left = 1 - np.bincount(order.context, own, len(shorter)) / totals
        shorter = own / totals[order.context] + left[order.context] * shorter[order.suffix]
        probabilities.append(shorter)
        backoffs.append(left)
    return probabilities, [*backoffs[1:], np.ones(len(shorter))]


def _prune(orders: list[_Order], size: int) -> None:
    """Keep the n-grams that add most to the text's likelihood (Seymore and Rosenfeld, 1996)."""
    probabilities, backoffs = _smooth(orders)
    gains: list[NDArray[Any]] = [np.zeros(len(orders[0].kept))]
    for shorter, order in enumerate(orders[1:]):
        backed_off = backoffs[shorter][order.context] * probabilities[shorter][order.suffix]
        # One sighting is taken off, as it says little of how often an n-gram will come again.
        gains.append((order.counts - 1) * np.log(probabilities[shorter + 1] / backed_off))
    # An n-gram needs its context and its suffix, so they are worth as much as it is.
    for length in range(len(orders) - 1, 1, -1):
        order = orders[length]
        for part in order.context, order.suffix:
            np.maximum.at(gains[length - 1], part[order.kept], gains[length][order.kept])
    longer = list(zip(orders[1:], gains[1:], strict=True))
    ranked = np.sort(np.concatenate([gain[order.kept] for order, gain in longer]))
    if len(ranked) > size:
        for order, gain in longer:
            order.kept &= gain > ranked[-size - 1]


def _discounts(counts: Ints) -> Floats:
    """What to take from a count of zero, one, two and more."""
    often = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if often.all():
        k = np.arange(1, 4)
        discounts = k - (k + 1) * often[0] / (often[0] + 2 * often[1]) * often[1:] / often[:3]
        if (discounts > 0).all():
            return np.array([0, *discounts])
    return np.array([0, *_USUAL_DISCOUNTS])
