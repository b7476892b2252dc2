import pytest

from tests.table_system import corrector
from tfgec import TfgecError

TABLE = {"He have": "He has", "teh": "the", "talk about": "talk", "Then we": "Then , we"}


def correct(text, table=TABLE):
    return corrector(table).correct(text, "markdown")


@pytest.mark.parametrize(
    "text",
    [
        "🎉 He **have** it.",
        "He [have](a.md 'title') it.",
        "He [have][ref] it.\n\n[ref]: a.md\n",
        "> He\n> have it.\n",
        "1. He\r\n   have it.\r\n",
        "# Title\rHe have it.\r",
        "\ufeff# He have it {#id}",
        "- [ ] He <b>have</b> it\n",
        "| a | b |\n|---|---|\n| é \\| x | He have it |\n",
        "He[^1] have it.\n\n[^1]: He have it.\n",
        "He  \nhave it &amp; more.",
        "It is $5 and He have $6.",
        "Text.\n\n---\nHe have it.\n\n---\n",
        '!!! note "teh"\n    He have it.\n',
        "`<!-- tfgec: off -->` He have it.",
    ],
)
def test_prose_is_checked_with_its_sentence_whole(text):
    assert correct(text) == text.replace("have", "has")


@pytest.mark.parametrize(
    "text",
    [
        "```\nHe have teh\n```\n",
        "    He have teh\n",
        "Use `a teh b` and [it](teh) or <http://a.org/ teh>x".replace("/ teh", "/teh"),
        "<div>\nHe have teh\n</div>\n",
        "Press <kbd>teh</kbd> or <a title='teh'>it</a>.",
        "It is $a teh b$ and \\( a teh b \\) and\n$$\nteh\n$$\n",
        "---\ntitle: He have teh\n---\n",
        "+++\r\ntitle = 'He have teh'\r\n+++\r\n",
        "See [teh guide].\n\n[teh guide]: a.md\n",
        "See ![teh](a.png), [[teh page]] and ~~teh~~ it.",
        "We talk *about* it.",
        "We talk\nabout - or around - it.",
    ],
)
def test_the_rest_is_left_alone(text):
    assert correct(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Then** we left.", "**Then**, we left."),
        ("We **talk about** it.", "We **talk** it."),
        ("We talk *about the plan*.", "We talk *the plan*."),
        ("> We talk\n> about it.", "> We talk\n> it."),
        ("**He ha**ve it.", "**He ha**s it."),
        ("Read [guide](a.md) now.", "Read the [guide](a.md) now."),
        ("Pass `int` to it.", "Pass the `int` to it."),
        ("Give an `int` to it.", "Give an `int` to it."),
    ],
)
def test_edits_beside_markup(text, expected):
    assert correct(text, {**TABLE, "guide": "the guide", "Pass": "Pass the", "an": "a"}) == expected


@pytest.mark.parametrize(
    "text",
    [
        "# how to run it now",
        "- how to run it now\n\n- how to run it now\n",
        "| how to run it now |\n|---|\n",
        "```\nx\n```\n\nhow to run it now\n",
        "how to run it now\n\n    x\n",
    ],
)
def test_fragments_get_no_capital_or_full_stop(text):
    table = {"how": "How", "now": "now ."}
    assert correct("how to run it now", table) == "How to run it now."
    assert correct(text, table) == text
    assert correct(text, {"how": "Why", "now": "now ?"}) == text


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_a_comment_switches_checking_off(format):
    text = "He {0} it.\n\n<!-- tfgec: off -->\nHe have it.\n\n<!-- tfgec: on -->\n\nHe {0} it.\n"
    assert corrector(TABLE).correct(text.format("have"), format) == text.format("has")


def test_a_character_that_the_parser_cannot_take_survives():
    assert correct("He saw \0", {"\ufffd": "\ufffd too"}).count("\0") == 1


def test_deep_nesting_is_refused():
    with pytest.raises(TfgecError, match="nested more than 100"):
        correct(">" * 5000 + " He have it.")
