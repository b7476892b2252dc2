import pytest

from tfgec.corpora.conllu import Word, read_conllu
from tfgec.errors import TfgecError

TEXT = """\
# newdoc id = a
# text = Don't go
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX VB _ 3 aux _ _
2 n't not PART RB _ 3 advmod _ _
3 go go VERB VB _ 0 root _ _
3.1 go go VERB VB _ _ _ 3:conj _

1 # # SYM NN _ 0 root _ _

# newdoc
1 Yes _ INTJ UH _ 0 ROOT _ _
""".replace(" ", "\t")


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "trees.conllu").write_bytes(text.encode(encoding))
    return read_conllu(tmp_path / "trees.conllu")


def test_ranges_and_empty_nodes_are_passed_over(tmp_path):
    first, second = read(tmp_path, TEXT)
    assert [[word.form for word in parse] for parse in first] == [["Do", "n't", "go"], ["#"]]
    assert [word.head for word in first[0]] == [2, 2, 2]
    assert second == [[Word("Yes", "INTJ", "UH", 0, "ROOT")]]


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert read(tmp_path, TEXT.replace("\n", "\r\n").rstrip(), "utf-8-sig") == read(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1\tDo\t", "1 Do ", ":4: expected 10 columns"),
        ("2\tn't", "4\tn't", ":5: expected word 2"),
        ("2\tn't", "-\tn't", ":5: expected word 2"),
        ("3\taux", "_\taux", ":4: the head '_'"),
        ("3\taux", "9\taux", ":4: the sentence has no word 9"),
        ("VB\t_\t0", "VB\t_\t1", ":4: .* circle"),
        (TEXT, "# nothing\n", ": holds no sentences"),
    ],
)
def test_a_fault_is_named_by_file_and_line(tmp_path, old, new, message):
    with pytest.raises(TfgecError, match="trees.conllu" + message):
        read(tmp_path, TEXT.replace(old, new))
