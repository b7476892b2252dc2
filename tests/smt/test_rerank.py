import pytest

from tfgec.cli.main import main
from tfgec.smt import moses
from tfgec.smt.rerank import Reranker

NOUNS = ["cat", "dog", "bird", "horse", "girl", "boy"]
SOURCES = [f"The {noun} sees two {other} ." for noun in NOUNS for other in NOUNS if noun != other]
TARGETS = [source.replace(" .", "s .") for source in SOURCES]


@pytest.fixture
def files(tmp_path):
    """Sources, their gold, and a list from a decoder that always prefers the wrong hypothesis."""
    (tmp_path / "source").write_text("\n".join(SOURCES))
    pairs = list(zip(SOURCES, TARGETS, strict=True))
    (tmp_path / "gold.tsv").write_text("".join(f"{old}\t{new}\n" for old, new in pairs))
    lines = (
        f"{index} ||| {text} ||| LM0= 1 ||| 0\n"
        for index, (old, new) in enumerate(pairs)
        for text in (old, new)
    )
    (tmp_path / "nbest").write_text("".join(lines))
    return {name: str(tmp_path / name) for name in ("source", "gold.tsv", "nbest", "weights")}


@pytest.mark.parametrize("model", ["nnglm", "nnjm"])
def test_a_network_learns_to_prefer_the_correction(request, model):
    scorer = Reranker([str(request.getfixturevalue(model))]).scorers[model]
    source, right = tuple(SOURCES[0].split()), tuple(TARGETS[0].split())
    other = (*right[:4], "pilots", ".")
    scores = scorer.score(source, [source, right, other, ()])
    assert scores[1] > scores[2]
    # A bag of words cannot tell which of the two nouns follows the number.
    assert scores[1] > scores[0] or model == "nnglm"
    assert scorer.score(source, [right]) == pytest.approx(scores[1:2], abs=1e-4)


def test_the_global_model_may_limit_the_list(nnglm):
    found = [moses.Hypothesis(("cat",) * length, {}, 0) for length in range(9)]
    assert len(Reranker([str(nnglm)]).annotate(("cat",), found)) == 5


def test_tuned_weights_mend_a_moses_list_and_can_be_reused(files, nnjm, nnglm, capfd):
    command = ["rerank", files["source"], files["nbest"], "--with", str(nnjm)]
    capfd.readouterr()
    assert main([*command, "--tune", files["gold.tsv"], "--save-weights", files["weights"]]) == 0
    output, report = capfd.readouterr()
    assert output.splitlines() == TARGETS
    assert "from 0.00 to 100.00" in report and "nnjm " in report
    assert main([*command, "--weights", files["weights"]]) == 0
    assert capfd.readouterr().out == output
    assert main([*command, str(nnglm), "--weights", files["weights"]]) == 2
    assert "lacks 'nnglm'" in capfd.readouterr().err


def test_the_decoders_list_is_in_moses_format(files, smt, capfd, tmp_path):
    capfd.readouterr()
    assert main(["nbest", files["source"], "--system", str(smt), "--size", "2"]) == 0
    (tmp_path / "out").write_text(capfd.readouterr().out)
    lists = moses.read_nbest(tmp_path / "out", len(SOURCES))
    assert [" ".join(found[0].words) for found in lists] == TARGETS
    assert max(map(len, lists)) <= 2
