import gzip

import pytest

from tfgec.corpora.m2 import GoldEdit, read_m2
from tfgec.errors import TfgecError

SAMPLE = """\
S He go to café .
A 1 2|||R:VERB:SVA|||goes||went|||REQUIRED|||-NONE-|||0
A 3 3|||M:DET|||the|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1
A 2 3|||U:PREP|||-NONE-|||REQUIRED|||-NONE-|||2

S Fine .
"""


def read(tmp_path, text):
    path = tmp_path / "gold.m2"
    path.write_text(text, encoding="utf-8")
    return read_m2(path)


def test_keeps_each_annotator_and_alternative(tmp_path):
    first, second = read(tmp_path, SAMPLE)
    assert first.annotations[0][0] == GoldEdit(1, 2, (("goes",), ("went",)), "R:VERB:SVA")
    assert [" ".join(words) for words in first.references()] == [
        "He goes to the café .",
        "He go to café .",
        "He go café .",
    ]
    assert second.references() == (("Fine", "."),)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("windows.m2", SAMPLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("wide.m2", SAMPLE.encode("utf-16")),
        ("dense.m2", SAMPLE.replace("\n\n", "\n").strip().encode()),
        ("padded.m2", SAMPLE.replace("\n", " \n\n").encode()),
        ("packed.m2.gz", gzip.compress(SAMPLE.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_m2(tmp_path / name) == read(tmp_path, SAMPLE)


def test_references_skip_uncorrected_and_overlapping_edits(tmp_path):
    [sentence] = read(
        tmp_path,
        "S a b c d\n"
        "A 3 4|||Um||||||REQUIRED|||-NONE-|||0\n"
        "A 0 2|||X|||x|||REQUIRED|||-NONE-|||0\n"
        "A 1 3|||X|||y|||REQUIRED|||-NONE-|||0\n",
    )
    assert sentence.references() == (("x", "c", "d"),)


def test_a_correction_may_be_a_bar(tmp_path):
    [sentence] = read(tmp_path, "S a b\nA 1 1|||M:PUNCT|||||||REQUIRED|||-NONE-|||0\n")
    assert sentence.references() == (("a", "|", "b"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no sentences"),
        ("He go .\n", r"gold.m2:1: .*expected a sentence"),
        ("A 0 1|||X|||a|||REQUIRED|||-NONE-|||0\n", r"gold.m2:1: .*expected a sentence"),
        ("S a\n\nS b\nA 0 1|||X|||a\n", r"gold.m2:4: .*expected 'A START END"),
        ("S a\nA 0 x|||X|||a|||REQUIRED|||-NONE-|||0\n", r"gold.m2:2: .*expected 'A START END"),
        ("S a\nA 1 2|||X|||a|||REQUIRED|||-NONE-|||0\n", r"gold.m2:2: .*span 1 2 does not fit"),
    ],
)
def test_names_a_bad_line(tmp_path, text, message):
    with pytest.raises(TfgecError, match=message):
        read(tmp_path, text)
