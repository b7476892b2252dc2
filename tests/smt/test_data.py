import pytest

from tfgec.errors import TfgecError
from tfgec.smt.data import read_prose


def test_tokenised_prose_is_taken_as_it_is_and_may_not_be_empty(tmp_path):
    path = tmp_path / "prose.tok"
    path.write_bytes(b"It 's  so .\r\n\r\ncannot\r\n")
    assert list(read_prose([str(path)])) == [("It", "'s", "so", "."), ("cannot",)]
    path.write_text("\n")
    with pytest.raises(TfgecError, match=r"prose\.tok: holds no sentences"):
        list(read_prose([str(path)]))
