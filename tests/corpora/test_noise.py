import random

from tfgec.corpora.noise import ErrorModel

WRITTEN = ("It", "depends", "of", "two", "apple", ".")
CORRECT = ("It", "depends", "on", "two", "apples", ".")


def corruptions(lexicon, words, level):
    model, rng = ErrorModel([(WRITTEN, CORRECT)] * 20, lexicon), random.Random(0)
    return {" ".join(model.corrupt(words, level, rng)) for _ in range(100)}


def test_the_learners_errors_come_back(lexicon):
    assert " ".join(WRITTEN) in corruptions(lexicon, CORRECT, 1)


def test_an_inflection_error_carries_over_to_other_nouns(lexicon):
    words = ("It", "depends", "on", "two", "bananas", ".")
    assert any("banana ." in text for text in corruptions(lexicon, words, 1))


def test_level_zero_changes_nothing(lexicon):
    assert corruptions(lexicon, CORRECT, 0) == {" ".join(CORRECT)}
