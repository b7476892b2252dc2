"""The layouts of plain text: mail, lists, tables and code."""

import pytest

from tests.table_system import corrector


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_quoted_sentence_is_read_whole_and_keeps_its_angles(end):
    text = "Al wrote:\n> > The keys\n> > {} about here.\n> so look\n>\n> again\nok".replace(
        "\n", end
    )
    fixer = corrector({"keys is about": "keys are"})
    result = next(fixer.pipe([text.format("is")]))
    assert result.corrected == text.format("are").replace("about ", "")
    assert len(result.sentences) == 5


@pytest.mark.parametrize(
    "text",
    [
        "Buy:\nrice\ngreen tea\nmore rice\n",
        "Kind regards,\nAda Rice\nHead of Research\n",
        "Ada Rice\nHead Chef",
        "dish\tmade of\nrisotto\tstock, wine and a lot of rice\npilaf\tspices and rice\n",
        "dish      made of\nrisotto   stock, wine and a lot of rice\n",
    ],
)
def test_lists_signatures_and_tables_are_not_run_together(text):
    fixer = corrector({"rice green": "rice , green", "Rice Head": "Rice , Head", "rice": "rice ."})
    assert fixer.check(text) == []


def test_a_narrow_paragraph_is_no_list():
    fixer = corrector({"hall is": "hall are"})
    assert (
        fixer.correct("The boxes\nin the hall\nis heavy.") == "The boxes\nin the hall\nare heavy."
    )


@pytest.mark.parametrize(
    ("code", "format"),
    [
        ("$ echo he have it", "text"),
        (">>> he have it", "text"),
        ("Type this::\n\n    he have it\n\n      he have it", "text"),
        (".. code:: sh\n\n    he have it", "text"),
        ("import have from './a';\nexport const it = have;", "markdown"),
    ],
)
def test_code_is_left_alone_and_the_prose_after_it_is_not(code, format):
    fixer = corrector({"have": "has"})
    assert fixer.correct(f"{code}\n\nHe have it.", format) == f"{code}\n\nHe has it."


@pytest.mark.parametrize("cut", ["-\n", "-\r\n  ", "\xad\n"])
def test_the_halves_of_a_hyphenated_word_are_not_respelt(cut):
    text = f"They won the compe{cut}tition."
    assert corrector({"tition": "tuition", "compe": "come"}).correct(text) == text


def test_a_wrapped_sentence_with_tabs_is_no_table():
    assert corrector({"hall is": "hall are"}).check("The boxes\tin the hall\nis\theavy.")
