import random
from functools import cache

import pytest
from rapidfuzz.distance import Levenshtein

from tfgec.corpora.m2 import GoldEdit, GoldSentence
from tfgec.errors import TfgecError
from tfgec.evaluation import m2, maxmatch
from tfgec.evaluation.m2 import M2Scorer


def sentence(text, *annotators):
    annotations = tuple(
        tuple(
            GoldEdit(start, end, tuple(tuple(way.split()) for way in new.split("|")), "T")
            for start, end, new in edits
        )
        for edits in annotators
    )
    return GoldSentence(tuple(text.split()), annotations or ((),))


def counts(gold, *outputs):
    return M2Scorer(gold).score([output.split() for output in outputs]).counts


@pytest.mark.parametrize(
    ("source", "edits", "output", "expected"),
    [
        ("a b c", [(1, 2, "x")], "a x c", (1, 0, 0)),
        ("a b c", [(1, 2, "x|y")], "a y c", (1, 0, 0)),
        ("a b c", [(1, 2, "x")], "a y c", (0, 1, 1)),
        ("a b c", [(1, 2, "x")], "a b c", (0, 0, 1)),
        ("a b c", [(1, 2, "x")], "", (0, 1, 1)),
        ("", [(0, 0, "x")], "x", (1, 0, 0)),
        # An insertion is credited however the annotator drew its span.
        ("into word", [(1, 2, "a word")], "into a word", (1, 0, 0)),
        ("into word", [(1, 1, "a")], "into a word", (1, 0, 0)),
        ("into word", [(1, 1, "a")], "into a a word", (1, 1, 0)),
        # Wrong changes count once when at most two words lie between them.
        ("a b c d e", [], "x b c y e", (0, 1, 0)),
        ("a b c d e", [], "x b c d y", (0, 2, 0)),
        ("a b c d e", [(0, 5, "x b c d y")], "x b c d y", (0, 2, 1)),
        # A word "corrected" to itself is never found.
        ("a b c", [(0, 1, "a"), (2, 3, "x")], "a b x", (1, 0, 1)),
    ],
)
def test_counts(source, edits, output, expected):
    assert counts([sentence(source, edits)], output) == expected


def test_takes_the_annotator_who_helps_the_total_most():
    gold = [sentence("a b", [(0, 1, "x")], [(1, 2, "y")]), sentence("c", [(0, 1, "z")], [])]
    assert counts(gold, "a y", "c") == (1, 0, 0)
    assert counts(gold, "x b", "z") == (2, 0, 0)


def exhaustive(source, output, gold):
    """MaxMatch as its paper defines it, by listing every run of steps."""

    def cheapest(i, j, k, m):
        for cost in (1, 2):
            parts = [(0, 0, i, j), (i, j, k, m), (k, m, None, None), (0, 0, None, None)]
            *pieces, whole = (
                Levenshtein.distance(source[a:c], output[b:d], weights=(1, 1, cost))
                for a, b, c, d in parts
            )
            if sum(pieces) == whole:
                return k <= len(source) and m <= len(output)
        return False

    @cache
    def runs(i, j):
        found = set()
        for k, m in (i + 1, j + 1), (i + 1, j), (i, j + 1):
            if cheapest(i, j, k, m):
                keeps = source[i:k] == output[j:m]
                for a, b, steps, kept in {(k, m, 0, 0), *runs(k, m)}:
                    if kept + keeps <= 2:
                        found.add((a, b, steps + 1, kept + keeps))
        return found

    @cache
    def best(i, j):
        options = []
        for k, m, steps, _ in runs(i, j):
            right, length, wrong = best(k, m)
            if (i, k, " ".join(output[j:m])) in gold:
                options.append((right - 1, length, wrong))
            else:
                options.append((right, length + steps, wrong + (source[i:k] != output[j:m])))
        return min(options, default=(0, 0, 0))

    right, _, wrong = best(0, 0)
    return -right, wrong, len(gold) + right


def test_agrees_with_an_exhaustive_search():
    rng = random.Random(0)
    for _ in range(500):
        source = rng.choices("abcd", k=rng.randint(1, 8))
        output = rng.choices("abcdx", k=rng.randint(0, 8))
        gold = []
        for start in range(0, len(source), 2):
            end = min(start + rng.randint(1, 2), len(source))
            new = output[start : start + rng.randint(0, 2)]
            if new != source[start:end] and rng.random() < 0.7:
                gold.append((start, end, " ".join(new)))
        found = counts([sentence(" ".join(source), gold)], " ".join(output))
        assert found == exhaustive(source, output, gold), (source, output, gold)


def test_a_long_scrambled_line_is_scored():
    words = [f"w{number}" for number in range(400)]
    scrambled = random.Random(0).sample(words[1:], 399)
    gold = [sentence(" ".join(words), [(0, 1, "x")])]
    assert counts(gold, " ".join(["x", *scrambled])).tp == 1


def test_a_line_past_the_limit_is_refused_unless_unchanged():
    text = "a " * (m2.MAX_TOKENS + 1)
    assert counts([sentence(text)], text) == (0, 0, 0)
    with pytest.raises(TfgecError, match="line 1 is too long"):
        counts([sentence(text)], text + "b")


def test_a_lattice_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(maxmatch, "MAX_POINTS", 100)
    with pytest.raises(TfgecError, match="line 2 is too long and too unlike"):
        counts([sentence("a " * 20)] * 2, "a " * 20, "b " * 20)


def test_only_new_outputs_are_aligned(monkeypatch):
    aligned = []
    lattice = m2.Lattice
    monkeypatch.setattr(m2, "Lattice", lambda a, b: aligned.append(b) or lattice(a, b))
    scorer = M2Scorer([sentence("a", [(0, 1, "x")]), sentence("b", [(0, 1, "y")])])
    assert scorer.score([["x"], ["z"]]).value == 50
    assert scorer.score([["x"], ["y"]]).value == 100
    assert sorted(aligned) == [("x",), ("y",), ("z",)]
