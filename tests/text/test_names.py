import pytest

from tfgec.edits import TokenEdit
from tfgec.system import Sentence
from tfgec.text.names import SingularNames

NAMED = "Tables is a tool. We built Tables last year. Tables has users."


@pytest.mark.parametrize(
    ("prose", "forbidden"),
    [
        (NAMED, True),
        ("Tables is useful. Tables has legs.", False),
        ("I think Tables is useful.", False),
        (f"{NAMED} Tables are cheap.", False),
    ],
)
def test_a_name_that_is_always_singular_keeps_its_verb(prose, forbidden):
    edit = TokenEdit(2, 3, ("support",), "R:VERB:SVA")
    sentence = Sentence(("Tables", "now", "supports", "it"))
    assert SingularNames(prose).forbid(edit, sentence) == forbidden


def test_its_verb_may_still_be_made_singular():
    edit = TokenEdit(1, 2, ("has",), "R:VERB:SVA")
    assert not SingularNames(NAMED).forbid(edit, Sentence(("Tables", "have", "users")))
