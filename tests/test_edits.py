from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tfgec.edits import TokenEdit, align, apply_token_edits

sentences = st.lists(st.sampled_from(["a", "b", "cat", "the", ",", "."]), max_size=12)


@given(sentences, sentences)
def test_aligned_edits_give_the_target(source, target):
    edits = align(source, target)
    assert apply_token_edits(source, edits) == target
    assert all(left.end < right.start for left, right in pairwise(edits))


def test_words_that_stay_are_in_no_edit():
    edits = align(["he", "go", "to", "school"], ["he", "goes", "to", "the", "school"])
    assert edits == [TokenEdit(1, 2, ("goes",)), TokenEdit(3, 3, ("the",))]
