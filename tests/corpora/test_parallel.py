import pytest

from tfgec.corpora.parallel import read_parallel
from tfgec.errors import TfgecError


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


def test_a_source_finds_its_references_and_a_reference_its_source(tmp_path):
    write(tmp_path, {"a.src": "x\ny\n", "a.ref0": "X\nY", "a.ref1": "x\nZ\n\n", "a.b.ref0": "no"})
    assert read_parallel(tmp_path / "a.src") == [("x", "X", "x"), ("y", "Y", "Z")]
    assert read_parallel(tmp_path / "a.ref0") == [("x", "X"), ("y", "Y")]


def test_reads_columns(tmp_path):
    write(tmp_path, {"a.tsv": "x\tX\n\ny\tY\tZ\t\n"})
    assert read_parallel(tmp_path / "a.tsv") == [("x", "X"), ("y", "Y", "Z")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.src": "x\n"}, "found no a.ref0 or .tgt"),
        ({"a.tgt": "x\n"}, "found no a.src"),
        ({"a.src": "x\ny\n", "a.tgt": "x\n"}, "a.tgt has 1 lines but .*a.src has 2"),
        ({"a.src": "", "a.tgt": ""}, "holds no sentences"),
        ({"a.tsv": "corrected\toriginal\nX\tx\n"}, "a.tsv:1: .* must be the first column"),
        ({"a.tsv": "\n"}, "holds no sentences"),
        ({"a.tsv": "x\tX\ny,Y\n"}, "a.tsv:2: expected a sentence, a tab"),
    ],
)
def test_says_what_is_wrong(tmp_path, files, message):
    write(tmp_path, files)
    with pytest.raises(TfgecError, match=message):
        read_parallel(tmp_path / next(iter(files)))


@pytest.mark.parametrize(
    "text",
    [
        '"Hi", "he" say\t"Hi", "he" said\nx\t"X"\n',
        '"""Hi"", ""he"" say"\t"""Hi"", ""he"" said"\nx\t"""X"""\n',
        '"Source"\t"Target"\n"""Hi"", ""he"" say"\t"""Hi"", ""he"" said"\n"x"\t"""X"""\n',
    ],
)
def test_a_spreadsheets_quoting_and_heading_are_not_text(tmp_path, text):
    write(tmp_path, {"a.tsv": text})
    assert read_parallel(tmp_path / "a.tsv") == [
        ('"Hi", "he" say', '"Hi", "he" said'),
        ("x", '"X"'),
    ]
