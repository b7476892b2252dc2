import pytest

from tfgec.messages import explain


@pytest.mark.parametrize(
    ("error_type", "old", "new", "expected"),
    [
        ("R:VERB:SVA", "go", "goes", 'The verb must agree with its subject: use "goes", not "go".'),
        ("R:NOUN:NUM", "cat", "cats", 'Use the plural "cats" here, not "cat".'),
        ("R:NOUN:NUM", "cats", "cat", 'Use the singular "cat" here, not "cats".'),
        ("R:PREP", "of", "on", 'Use the preposition "on" here, not "of".'),
        ("R:DET", "a", "an", 'Use "an", not "a", before a vowel sound.'),
        ("M:DET", "", "the", 'Add the article "the" before "right".'),
        ("M:DET", "Cat", "The cat", 'Add the article "The" before "Cat".'),
        ("M:PUNCT", "", ",", 'Add a comma after "left".'),
        ("U:PUNCT", ",", "", 'Remove the comma after "left".'),
        ("R:PUNCT", ".", "?", "Use a question mark here, not a full stop."),
        ("U:ADV", "left", "", 'Remove the repeated word "left".'),
        ("R:ORTH", "english", "English", 'Write "English" with a capital letter.'),
        ("R:ORTH", "alot", "a lot", 'Write "a lot" as separate words.'),
        ("R:SPELL", "dont", "don’t", 'Write "don’t" with an apostrophe.'),
        ("R:UNHEARD", "{a}\nb", "c", 'Change "{a} b" to "c".'),
    ],
)
def test_messages(error_type, old, new, expected):
    assert explain(error_type, old, new, "left", "right") == expected


def test_splitting_and_joining_sentences_are_named():
    assert explain("R:PUNCT", ", we", ". We").startswith("Begin a new sentence")
    assert explain("R:PUNCT", ". Which", ", which").startswith("Join the two sentences")


def test_a_capital_is_asked_of_its_own_word_alone():
    assert explain("R:ORTH", "a french", "a French") == 'Write "French" with a capital letter.'


def test_a_misspelt_article_is_explained_as_a_spelling():
    assert "article" not in explain("R:SPELL", "teh", "the")
