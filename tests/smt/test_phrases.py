import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.smt.alignment import link_words
from tfgec.smt.phrases import build_table, extract
from tfgec.smt.word_classes import WordClasses

sentences = st.lists(st.sampled_from(["a", "an", "cat", "cats", "sat", "."]), max_size=25)


@given(sentences, sentences)
def test_links_spell_out_both_sentences(source, target):
    links = link_words(source, target)
    assert [old for old, _ in links if old] == source
    assert [new for _, new in links if new] == target


def test_changed_words_pair_with_those_that_look_like_them():
    links = link_words(["many", "informations"], ["a", "lot", "of", "information"])
    assert links[-1] == ("informations", "information")


def test_extraction_gives_each_consistent_pair():
    assert set(extract([("go", "go"), ("", "to"), ("bed", "bed"), ("now", "")], 2)) == {
        *(("go", "go"), ("go", "go to"), ("bed", "to bed"), ("bed", "bed")),
        *(("bed now", "to bed"), ("bed now", "bed"), ("now", "")),
    }


def table(writers, lexicon, vocabulary=()):
    writers = [[(tuple(a.split()), tuple(b.split())) for a, b in pairs] for pairs in writers]
    entries = build_table(writers, WordClasses(lexicon), vocabulary, longest=3, min_writers=2)
    return {(source, target): scores for source, target, scores in entries}


def test_only_shared_pairs_stay_but_all_count(lexicon):
    found = table(
        [[("he go", "he goes")], [("he go", "he goes")], [("he go", "he went")] * 5], lexicon
    )
    assert ("he go", "he went") not in found
    inverse, _, forward, _ = found["he go", "he goes"]
    assert (inverse, forward) == pytest.approx((2 / (2 + 1), 2 / (7 + 1)))


def test_a_change_to_many_nouns_carries_over_to_an_unseen_one(lexicon):
    writers = [[(f"two {noun}", f"two {noun}s")] for noun in ["cat", "dog", "bird", "boy", "girl"]]
    assert ("goat", "goats") in table(writers, lexicon, ["goat"])
    assert ("goat", "goats") not in table(writers[:2], lexicon, ["goat"])
