"""`tfgec rerank` and `tfgec nbest`, on files as a Moses system leaves them."""

import json

import pytest

from tfgec.cli.main import main

GOLD = "S A cat see .\nA 2 3|||SVA|||sees|||REQUIRED|||-NONE-|||0\n\nS Two dogs .\n"
NBEST = """\
0 ||| A cat see .  ||| LM0= -9 ||| -1
0 ||| A cat sees .  ||| LM0= -5 sub_see~sees= 1 ||| -2
1 |||  ||| LM0= -1 ||| -1
2 ||| Two dogs .  ||| LM0= -4 ||| -1
2 |||  ||| LM0= -20 del_dogs= 1 ||| -9
"""


@pytest.fixture
def rerank(tmp_path, monkeypatch, nnjm):
    monkeypatch.chdir(tmp_path)

    def run(*flags, gold=GOLD, nbest=NBEST):
        files = {"source": "A cat see .\n\nTwo dogs .\n", "nbest": nbest, "gold.m2": gold}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return main(["rerank", "source", "nbest", "--with", str(nnjm), *flags])

    return run


def test_weights_tuned_beside_sparse_features_suit_a_list_with_others(rerank, tmp_path, capfd):
    assert rerank("--tune", "gold.m2", "--save-weights", "weights") == 0
    weights = json.loads((tmp_path / "weights").read_text())["weights"]
    assert weights.keys() == {"LM0", "nnjm", "decoder"}
    capfd.readouterr()
    assert rerank("--weights", "weights", nbest=NBEST.replace("del_dogs", "del_cats")) == 0
    assert capfd.readouterr().out == "A cat sees .\n\nTwo dogs .\n"


@pytest.mark.parametrize(
    ("gold", "line", "found"),
    [
        (GOLD.replace("dogs", "cats"), 3, "'Two cats .'"),
        (GOLD.removesuffix("S Two dogs .\n"), 3, "no more"),
        (f"{GOLD}\nS More .\n", 4, "'More .'"),
    ],
)
def test_gold_for_other_sentences_is_refused_where_it_differs(rerank, capfd, gold, line, found):
    assert rerank("--tune", "gold.m2", gold=gold) == 2
    error = capfd.readouterr().err
    assert f"source:{line}: gold.m2" in error and found in error


def test_only_smt_makes_lists(tmp_path, capfd):
    (tmp_path / "source").write_text("A cat .\n")
    assert main(["nbest", str(tmp_path / "source"), "--system", "fast"]) == 2
    assert "not an smt model" in capfd.readouterr().err
