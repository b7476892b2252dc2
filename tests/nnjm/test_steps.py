import pytest

from tfgec.english.lexicon import Lexicon
from tfgec.nnjm import steps
from tfgec.smt.word_list import write_words

WORDS = [*steps.RESERVED_WORDS, "a", "cat", "cats", "sat", "the"]
STEPS = [*steps.RESERVED_STEPS, "FORM:NNS", "INSERT:the"]


@pytest.fixture
def encode(tmp_path):
    write_words(tmp_path / steps.WORDS_FILE, WORDS)
    write_words(tmp_path / steps.STEPS_FILE, STEPS)
    Lexicon({"cat": 1, "cats": 1}, [], {"NOUN": ["cat cats"]}, {}).save(tmp_path)
    encoder = steps.Encoder(tmp_path, steps.Window(left=1, right=1, history=2))
    return lambda *pairs: encoder.encode((old.split(), new.split()) for old, new in pairs)


def described(found):
    return [
        (STEPS[label], " ".join(WORDS[word] or "_" for word in window))
        for label, window in zip(found.labels, found.windows(slice(None)), strict=True)
    ]


def test_a_step_sees_the_source_around_it_and_the_target_before_it(encode):
    assert described(encode(("cat sat a", "the cats sat"))) == [
        ("INSERT:the", "_ cat sat _ _"),
        ("FORM:NNS", "_ cat sat _ the"),
        ("KEEP", "cat sat a the cats"),
        ("DELETE", "sat a _ cats sat"),
        ("KEEP", "a _ _ cats sat"),
    ]


def test_rare_words_and_steps_fall_back_to_their_kinds(encode):
    found = described(encode(("Zed xyzzy 42", "Zed plugh 42")))
    assert found[1] == ("REPLACE:", "<Name> <unknown> <number> _ <Name>")


def test_pairs_do_not_see_each_other(encode):
    pairs = ("a cat", "the cat sat"), ("", ""), ("sat", "")
    together = encode(*pairs)
    assert described(together) == [step for pair in pairs for step in described(encode(pair))]
    assert together.starts.tolist() == [0, 4, 5]
