from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.edits import TokenEdit, apply_token_edits
from tfgec.system import Sentence
from tfgec.tagger.draft import Change, Draft
from tfgec.tagger.repairs import repairs

words = st.lists(st.sampled_from("abc,"), max_size=2).map(tuple)


@given(st.lists(st.sampled_from("abc,"), max_size=8), st.data())
def test_the_changes_of_several_passes_lead_from_the_original_to_the_draft(original, data):
    draft = Draft(Sentence(tuple(original)))
    for _ in range(3):
        cuts = sorted(data.draw(st.lists(st.integers(0, len(draft.words)), max_size=6)))
        spans = zip(cuts[::2], cuts[1::2], strict=False)
        draft.apply(
            [Change(*s, data.draw(words), 1, alone=data.draw(st.booleans())) for s in spans]
        )
    found = list(draft.changes())
    edits = [TokenEdit(change.start, change.end, change.words) for change, _ in found]
    assert apply_token_edits(original, edits) == draft.words
    assert all(left.start <= left.end <= right.start for left, right in pairwise(edits))
    assert all(tuple(draft.words[i] for i in at) == change.words for change, at in found)


def test_changes_that_touch_are_one_but_a_comma_stands_alone():
    draft = Draft(Sentence(("So", "is", "go", "home")))
    draft.apply([Change(1, 1, (",",), 0.9, alone=True), Change(1, 2, (), 0.6)])
    draft.apply([Change(2, 3, ("goes",), 0.8)])
    found = [(c.start, c.end, c.words, c.confidence) for c, _ in draft.changes()]
    assert found == [(1, 1, (",",), 0.9), (1, 3, ("goes",), 0.6)]


@pytest.mark.parametrize(
    ("original", "start", "end", "new", "expected"),
    [
        ("It is an helpful tool", 3, 4, "useful", "It is a useful tool"),
        ("It is a very old tool", 3, 4, "", "It is an old tool"),
        ("Vitamin A are good", 2, 3, "is", "Vitamin A is good"),
        ("Plan A improve it", 2, 3, "improves", "Plan A improves it"),
        ("It took hour", 2, 2, "a", "It took an hour"),
        ("The people agree", 0, 1, "", "People agree"),
        ("Sun rises", 0, 0, "the", "The sun rises"),
        ("Thames flows", 0, 0, "the", "The Thames flows"),
        ("It rains , we stay", 2, 3, ".", "It rains . We stay"),
        ("I could n't go", 1, 2, "can", "I ca n't go"),
        ("I wo n't go", 2, 3, "", "I will go"),
        ("I do n't sure", 1, 2, "am", "I am not sure"),
    ],
)
def test_what_must_follow_from_a_change_is_part_of_it(lexicon, original, start, end, new, expected):
    draft = Draft(Sentence(tuple(original.split())))
    draft.apply([Change(start, end, tuple(new.split()), 0.7)])
    draft.apply(list(repairs(draft, lexicon)))
    assert " ".join(draft.words) == expected
    assert [change.confidence for change, _ in draft.changes()] == [0.7]
