import re

import pytest

from tfgec.english.error_types import error_type


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She [have>has] a dog", "R:VERB:SVA"),
        ("They [was>were] late", "R:VERB:SVA"),
        ("It [is>was] late", "R:VERB:TENSE"),
        ("He can [goes>go]", "R:VERB:FORM"),
        ("We [have went>went] there", "U:VERB:TENSE"),
        ("We [buyed>bought] it", "R:VERB:INFL"),
        ("two [child>children]", "R:NOUN:NUM"),
        ("the [dogs>dog 's] bowl", "R:NOUN:POSS"),
        ("I [wont>wo n't] go", "R:ORTH"),
        ("good [in>at] it", "R:PREP"),
        ("[People>The people] here", "M:DET"),
        ("It is [a aple>an apple]", "R:SPELL"),
        ("It is [a>an] apple", "R:DET"),
        ("Well [>,] no", "M:PUNCT"),
        ("I want [>to] go", "M:VERB:FORM"),
        ("discuss [about>] it", "U:PREP"),
        ("in [england>England]", "R:ORTH"),
        ("[always I>I always] go", "R:WO"),
        ("She sings [beautiful>beautifully]", "R:MORPH"),
    ],
)
def test_names(lexicon, marked, expected):
    before, old, new, after = (part.split() for part in re.split(r"[\[>\]]", marked))
    start = len(before)
    assert error_type([*before, *old, *after], start, start + len(old), new, lexicon) == expected
