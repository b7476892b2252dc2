import pytest

from tfgec.evaluation.bootstrap import interval, paired_test
from tfgec.evaluation.scores import Comparison, tally


def scores(right, total=400):
    """One edit a sentence, so that F0.5 is the share of sentences that are right."""
    good, bad = Comparison(["T"], [], []), Comparison([], ["T"], ["T"])
    return tally(([good if index in right else bad] for index in range(total)), lambda _: (0,))


def test_the_interval_of_a_share_is_the_binomial_one():
    assert interval(scores(range(200))) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.6)


def test_pairing_finds_a_steady_gain_that_the_intervals_hide():
    better, worse = scores(range(212)), scores(range(200))
    assert interval(better)[0] < interval(worse)[1]
    difference = paired_test(better, worse)
    assert difference.value == pytest.approx(3)
    assert difference.interval[0] > 0
    assert difference.p_value < 0.01


def test_the_same_gain_on_other_sentences_may_be_chance():
    assert paired_test(scores(range(188, 400)), scores(range(200))).p_value > 0.3


def test_an_output_does_not_differ_from_itself():
    assert paired_test(scores(range(200)), scores(range(200))) == (0, (0, 0), 1)
