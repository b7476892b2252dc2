import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.errors import TfgecError
from tfgec.smt import moses
from tfgec.smt.moses import Entry, Hypothesis

words = st.lists(
    st.sampled_from(["a", "é", "|", "|||", "&", "&amp;", "&#124;", "[", "'s"]), max_size=4
)


@given(words.filter(bool), words)
def test_tables_and_lists_come_back_as_they_were_written(tmp_path_factory, source, target):
    folder = tmp_path_factory.getbasetemp()
    entry = Entry(" ".join(source), " ".join(target), (0.5, 0.25, 1e-7, 1.0))
    moses.write_table(folder / "table.gz", [entry])
    assert moses.read_table(folder / "table.gz") == [entry]
    hypothesis = Hypothesis(tuple(target), {"lm": -1.5, "words": 2.0}, -3.25)
    (folder / "nbest").write_text(moses.format_nbest(0, [hypothesis]), encoding="utf-8")
    assert moses.read_nbest(folder / "nbest", 1) == [[hypothesis]]


def test_it_reads_what_moses_writes(tmp_path):
    path = tmp_path / "file"
    path.write_text("it &apos;s ||| its ||| 0.1 0.2 0.3 0.4 2.718 ||| 0-0 1-0 ||| 9 3 1 ||| |||\n")
    assert moses.read_table(path) == [Entry("it 's", "its", (0.1, 0.2, 0.3, 0.4))]
    path.write_text("0 ||| a b  ||| LM0= -7 TranslationModel0= -1 -2 ||| -0.5 ||| 0-0 1-1\n")
    features = {"LM0": -7, "TranslationModel0[0]": -1, "TranslationModel0[1]": -2}
    assert moses.read_nbest(path, 1) == [[Hypothesis(("a", "b"), features, -0.5)]]


@pytest.mark.parametrize(
    "line",
    [
        "a b",
        "a ||| b ||| 1 1",
        " ||| b ||| 1 1 1 1",
        "a ||| b ||| 1 1 1 nan",
        "a ||| b ||| -1 1 1 1",
    ],
)
def test_a_malformed_table_is_named_with_its_line(tmp_path, line):
    (tmp_path / "table").write_text(f"a ||| a ||| 1 1 1 1\n{line}\n")
    with pytest.raises(TfgecError, match="table:2: not a valid phrase table"):
        moses.read_table(tmp_path / "table")


@pytest.mark.parametrize(
    "line",
    [
        "0 ||| a",
        "x ||| a ||| f= 1 ||| 1",
        "1 ||| a ||| f= 1 ||| 1",
        "0 ||| a ||| 1 ||| 1",
        "0 ||| a ||| f= inf ||| 1",
    ],
)
def test_a_malformed_list_is_named_with_its_line(tmp_path, line):
    (tmp_path / "list").write_text(f"0 ||| a ||| f= 1 ||| 1\n{line}\n")
    with pytest.raises(TfgecError, match="list:2: not a valid n-best list"):
        moses.read_nbest(tmp_path / "list", 1)


def test_a_list_must_cover_every_sentence(tmp_path):
    (tmp_path / "list").write_text("0 ||| a ||| f= 1 ||| 1\n")
    with pytest.raises(TfgecError, match="no hypothesis for sentence 1"):
        moses.read_nbest(tmp_path / "list", 2)


def read_list(tmp_path, text, sentences=1):
    (tmp_path / "list").write_text(text)
    return moses.read_nbest(tmp_path / "list", sentences)


@pytest.mark.parametrize(
    "line",
    [
        "0 ||| it |0-0| &apos;s so |1-2|  ||| LM0= -7 ||| -1",
        "0 ||| it &apos;s so |0-2,wa=0-0 1-1 ,total=-1, LM0= -7|  ||| LM0= -7 ||| -1",
        "0 ||| it &apos;s so  ||| LM0= -7 ||| -1 ||| 0=0 1-2=1-2 ||| 0-0 1-1 2-2 ",
        "0 ||| it 's so ||| LM0: -7 ||| -1",
        "0 ||| it 's so ||| LM0=-7e+00 ||| -1",
    ],
)
def test_a_decoders_options_do_not_change_a_hypothesis(tmp_path, line):
    assert read_list(tmp_path, line) == [[Hypothesis(("it", "'s", "so"), {"LM0": -7}, -1)]]


def test_a_sparse_feature_may_be_named_after_any_word(tmp_path):
    [[found]] = read_list(tmp_path, "0 ||| a ||| wt_x=1= 1 del_:= 2 ins_== 3 ||| 0")
    assert found.features == {"wt_x=1": 1, "del_:": 2, "ins_=": 3}


def test_only_the_best_way_to_make_the_same_words_is_kept(tmp_path):
    text = "".join(f"0 ||| {word} ||| f= 1 ||| {-at}\n" for at, word in enumerate("aaba"))
    [found] = read_list(tmp_path, text)
    assert [(each.words, each.score) for each in found] == [(("a",), 0), (("b",), -2)]


def test_blank_source_lines_may_have_empty_hypotheses(tmp_path):
    (tmp_path / "source").write_text("\na\n\n")
    sources = moses.read_sources(tmp_path / "source")
    text = "".join(f"{at} ||| {word} ||| f= 1 ||| 0\n" for at, word in enumerate(["", "a", ""]))
    lists = read_list(tmp_path, text, len(sources))
    assert [found[0].words for found in lists] == sources == [(), ("a",)]


def test_factored_and_hierarchical_models_are_refused(tmp_path):
    with pytest.raises(TfgecError, match=r"list:1: .*factors"):
        read_list(tmp_path, "0 ||| the|DT cat|NN ||| f= 1 ||| 0")
    for pair, cause in ("a ||| a|DT", "factors"), ("a [X][X] [X] ||| [X][X] [X]", "hierarchical"):
        (tmp_path / "table").write_text(f"{pair} ||| 1 1 1 1\n")
        with pytest.raises(TfgecError, match=f"table:1: .*{cause}"):
            moses.read_table(tmp_path / "table")
