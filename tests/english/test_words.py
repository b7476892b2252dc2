import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tfgec.english.lexicon import Lexicon
from tfgec.english.lexicon_builder import build_lexicon
from tfgec.english.operations import apply_operation
from tfgec.english.spelling import Speller, reach


@pytest.mark.parametrize(
    ("operation", "words", "expected"),
    [
        ("FORM:VBZ", "Go", "Goes"),
        ("FORM:VBN", "went", "gone"),
        ("FORM:VBD", "buyed", "bought"),
        ("FORM:NNS", "childs", "children"),
        ("FORM:NN", "informations", "information"),
        ("FORM:NNS", "T-shirt", "T-shirts"),
        ("FORM:RB", "happy", "happily"),
        ("FORM:VBZ", "the", None),
        ("REPLACE:on", "In", "On"),
        ("REPLACE:me", "I", "me"),
        ("REPLACE:i", "me", "I"),
        ("SPLIT", "alot", "a lot"),
        ("SPLIT", "ice-cream", "ice cream"),
        ("APOSTROPHE", "dont", "do n't"),
        ("APOSTROPHE", "im", "I 'm"),
        ("MERGE", "any one", "anyone"),
        ("MERGE", "it 's", "its"),
        ("MERGE", "the cat", None),
        ("SWAP", "always I", "I always"),
    ],
)
def test_operations(lexicon, operation, words, expected):
    word, following = [*words.split(), ""][:2]
    result = apply_operation(operation, word, following, lexicon)
    assert result == (expected and tuple(expected.split()))


@pytest.mark.parametrize(
    "phrase", ["a useful", "an unusual", "an hour", "a house", "a European", "a one-way", "an egg"]
)
def test_the_article_goes_by_sound(lexicon, phrase):
    article, word = phrase.split()
    assert lexicon.article(word) == article


@pytest.mark.parametrize("word", ["SSD", "8", "\ufffc", "x-ray", '"'])
def test_no_article_is_guessed_for_what_is_not_read_as_a_word(lexicon, word):
    assert lexicon.article(word) is None


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("beleive", "believe"), ("diferent", "different"), ("neighbuor", "neighbour")],
)
def test_spelling(lexicon, wrong, right):
    assert Speller(lexicon).suggest(wrong)[0][0] == right


@given(*[st.text("abcs'é", min_size=1, max_size=9)] * 2)
def test_a_listed_word_is_suggested_exactly_when_it_is_within_reach(word, listed):
    speller = Speller(Lexicon({listed: 1000}, [], {}, {}))
    is_near = OSA.distance(word, listed) <= reach(word)
    assert (listed in dict(speller.suggest(word))) == is_near


def test_an_empty_lexicon_suggests_nothing():
    assert Speller(Lexicon({}, [], {}, {})).suggest("beleive") == []


@pytest.mark.parametrize(
    ("word", "is_meant"),
    [("cotenancy", True), ("toolchest", True), ("Zentara", True), ("comittee", False)],
)
def test_an_unlisted_word_may_be_likelier_than_any_spelling(lexicon, word, is_meant):
    speller = Speller(lexicon)
    assert (
        all(score < speller.meant(word) for _, score in speller.suggest(word.lower())) == is_meant
    )


def test_a_lexicon_learns_words_names_and_articles_from_prose(tmp_path):
    build_lexicon([("We", "met", "Zorblat", "at", "a", "unicorn", "frobnicator")] * 4).save(
        tmp_path
    )
    lexicon = Lexicon.load(tmp_path)
    assert "frobnicator" in lexicon
    assert lexicon.is_name("Zorblat")
    assert not lexicon.is_name("Unicorn")
    assert lexicon.article("unicorn") == "a"
    assert lexicon.inflect("mouse", "NNS") == "mice"
