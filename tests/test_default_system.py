"""Real documents, through the default system: errors are mended, and nothing else is touched."""

import pytest

from tfgec import Corrector, Settings

FILLER = "The museum closes at six. " * 400


@pytest.fixture(scope="module")
def corrector():
    return Corrector(settings=Settings())


MENDED = {
    "after emoji": ("🚀🌍 Her uncle have three goats.", "🚀🌍 Her uncle has three goats."),
    "after a combining accent": ("His fiance\u0301e have a car.", "His fiance\u0301e has a car."),
    "beside a full stop": ("We planted five tree.", "We planted five trees."),
    "at the end of a long text": (FILLER + "He have a bike.", FILLER + "He has a bike."),
    "after unknown names": (
        "Oyelaran Kvistgaard have a flat in Tromsø.",
        "Oyelaran Kvistgaard has a flat in Tromsø.",
    ),
    "with the writer's apostrophes": (
        "“That’s odd, but she don’t mind.”",
        "“That’s odd, but she doesn’t mind.”",
    ),
    "across a wrapped line": (
        "The apples on the table\r\nis ripe.\r\n",
        "The apples on the table\r\nare ripe.\r\n",
    ),
    "a spelling": ("We beleive that the story is true.", "We believe that the story is true."),
    "a preposition": ("My son is afraid from spiders.", "My son is afraid of spiders."),
    "a deletion": ("This bag is more heavier than that one.", "This bag is heavier than that one."),
}
MENDED_MARKDOWN = {
    "beside a heading and code": (
        "## First steps\n\n```\nshe walk ot school\n```\n\nThat are the output.\n",
        "## First steps\n\n```\nshe walk ot school\n```\n\nThat is the output.\n",
    ),
    "in emphasis, beside a link": (
        "She *have* seen [the report](files/recieved.md).\n",
        "She *has* seen [the report](files/recieved.md).\n",
    ),
}
KEPT = {
    "joined emoji": "The 👨‍🍳 class starts on Monday.",
    "a soft hyphen": "The govern\xadment changed the law.",
    "a question": "Whose keys are these?",
    "rare words": "Mortgagors and sublessees must pay the fee.",
    "curly apostrophes": "My sister’s train hasn’t arrived.",
    "paths and addresses": "Move setup.cfg from /opt/tools to https://example.com/adn?a=i.",
    "articles by sound": "She has a USB stick, an MRI scan and an honest doctor.",
    "abbreviations": "Wear something warm, e.g. a coat, after 7 p.m. tonight.",
    "British spelling": "The theatre apologised for the colour of the catalogue.",
    "American spelling": "The theater apologized for the color of the catalog.",
    "meant capitals": "Open the JPEG on your iPad tonight.",
    "numbers and units": "The rent fell from £2,400.75 to £2,150 (about 10%).",
    "another language": "Mañana vamos a visitar a nuestros abuelos en el pueblo.",
}
KEPT_MARKDOWN = {
    "an article before code": "Give an `str` to `recieve_all`.",
    "list fragments": "- three onions\n- a pinch of salt\n",
}


@pytest.mark.parametrize("kind", [*MENDED, *MENDED_MARKDOWN])
def test_mended(corrector, kind):
    text, expected = (MENDED | MENDED_MARKDOWN)[kind]
    assert corrector.correct(text, "text" if kind in MENDED else "markdown") == expected


@pytest.mark.parametrize("kind", [*KEPT, *KEPT_MARKDOWN])
def test_kept(corrector, kind):
    text = (KEPT | KEPT_MARKDOWN)[kind]
    assert corrector.check(text, "text" if kind in KEPT else "markdown") == []
