import pytest

from tfgec.corpora.prose import clean_sentences, read_documents
from tfgec.errors import TfgecError


def test_empty_lines_part_documents(tmp_path):
    (tmp_path / "prose.txt").write_bytes(b"\xef\xbb\xbfOne.\r\nTwo. \r\n \r\n\r\nThree.")
    assert read_documents(tmp_path / "prose.txt") == [["One.", "Two."], ["Three."]]


def test_a_blank_file_is_refused(tmp_path):
    (tmp_path / "prose.txt").write_text(" \n\n")
    with pytest.raises(TfgecError, match="holds no text"):
        read_documents(tmp_path / "prose.txt")


@pytest.mark.parametrize(
    "faulty",
    [
        "She reached a top speed of .",
        "The club (, ) plays in Leeds.",
        "The temperature was about and rising.",
        "The hull is long and wide.",
        "Early life and education",
    ],
)
def test_holes_and_headings_are_dropped(faulty):
    kept = list(clean_sentences([f"It holds a crew of at least six. {faulty}"]))
    assert kept == [("It", "holds", "a", "crew", "of", "at", "least", "six", ".")]
