import math

import pytest

from tfgec.evaluation.gleu import GleuScorer
from tfgec.evaluation.gold import load_gold


@pytest.fixture
def gleu(tmp_path):
    def gleu(output, *row):
        (tmp_path / "gold.tsv").write_text("\t".join(row))
        return GleuScorer(load_gold(tmp_path / "gold.tsv")).score([output.split()]).value

    return gleu


def test_a_reference_scores_100(gleu):
    assert gleu("a b c d x", "a b c d e", "a b c d x") == pytest.approx(100)


def test_an_error_left_in_costs_more_than_a_wrong_correction(gleu):
    row = "a b c d e f g", "a b c d e f x"
    assert gleu("a b c d e f y", *row) == pytest.approx(
        100 * (6 / 7 * 5 / 6 * 4 / 5 * 3 / 4) ** 0.25
    )
    assert gleu("a b c d e f g", *row) == pytest.approx(
        100 * (5 / 7 * 4 / 6 * 3 / 5 * 2 / 4) ** 0.25
    )


def test_a_short_output_is_penalised(gleu):
    assert gleu("a b c d", "a b c d e", "a b c d e") == pytest.approx(100 * math.exp(1 - 5 / 4))
    assert gleu("", "a b c d e", "a b c d e") == 0


def test_references_are_drawn_evenly(gleu):
    assert gleu("a b c d", "x", "a b c d", "e f g h") == pytest.approx(50, abs=5)
