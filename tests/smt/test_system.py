import bz2
import gzip
import json
import shutil

import pytest

from tfgec.cli.main import main
from tfgec.edits import TokenEdit, apply_token_edits
from tfgec.errors import TfgecError
from tfgec.smt import tables
from tfgec.smt.decoder import Beam
from tfgec.smt.moses import Hypothesis
from tfgec.smt.system import _changes
from tfgec.smt.tuning import FIRST_WEIGHTS
from tfgec.system import Sentence
from tfgec.systems import load_system


def sentence(text, **details):
    return Sentence(tuple(text.split()), **details)


def correct(folder, text, **details):
    [edits] = load_system(folder).check([sentence(text, **details)])
    return " ".join(apply_token_edits(text.split(), edits))


def test_it_corrects_what_it_was_taught_with_typed_edits(smt):
    wrong, right, empty = load_system(smt).check(
        [sentence("The cat see two dog ."), sentence("The cat sees two dogs ."), sentence("")]
    )
    assert [(e.start, e.replacement, e.type) for e in wrong] == [
        (2, ("sees",), "R:VERB:SVA"),
        (4, ("dogs",), "R:NOUN:NUM"),
    ]
    assert all(0.5 < edit.confidence <= 1 for edit in wrong)
    assert right == empty == []


def test_it_offers_forms_of_a_word_that_no_learner_wrote(smt):
    found = (
        tables.Tables(smt, Beam())
        .decoder(FIRST_WEIGHTS)
        .decode(sentence("The cat sees two goat ."), 5)
    )
    assert "goats" in {hypothesis.words[4] for hypothesis in found}


def test_locked_and_unknown_words_stay(smt):
    assert (
        correct(smt, "The xyzzy see two dog .", locked=frozenset({2})) == "The xyzzy see two dogs ."
    )


def test_a_moved_word_is_one_edit():
    ranked = [
        Hypothesis(tuple(text.split()), {}, 0) for text in ("I always go", "I go", "I always")
    ]
    [(edit, makers)] = _changes(sentence("I go always"), ranked)
    assert (edit, makers) == (TokenEdit(1, 3, ("always", "go")), {0})


def test_one_writers_words_are_in_no_table(smt):
    texts = [bz2.decompress(path.read_bytes()) for path in smt.glob("*.bz2")]
    texts.append(gzip.decompress((smt / tables.PHRASES).read_bytes()))
    assert len(texts) == 4
    assert not any(b"secret" in text or b"Rumpel" in text for text in texts)


def test_resuming_makes_only_what_is_missing(smt, tmp_path):
    folder = shutil.copytree(smt, tmp_path / "run")
    (folder / tables.RERANKER_WEIGHTS).unlink()
    with pytest.raises(TfgecError, match="--resume"):
        load_system(folder)
    made = (folder / tables.NATIVE).stat().st_mtime_ns
    assert main(["train", "--model", "smt", "--run-dir", str(folder), "--resume"]) == 0
    assert (folder / tables.NATIVE).stat().st_mtime_ns == made
    assert correct(folder, "The cat see two dogs .") == "The cat sees two dogs ."


def test_it_takes_a_table_and_a_model_made_elsewhere(smt, train, smt_settings, tmp_path):
    (tmp_path / "table").write_text(
        "dog ||| dogs ||| 1 1 1 1 ||| 0-0\ndog ||| dog ||| .1 .1 .1 .1\n"
    )
    own = f"phrase_table={tmp_path / 'table'}", f"native_model={smt / tables.LEARNER}"
    folder = train("smt", *smt_settings, *own)
    assert correct(folder, "The cat see two dog .") == "The cat see two dogs ."


def test_with_no_data_it_says_what_it_trains_on(tmp_path, capsys):
    assert main(["train", "--model", "smt", "--config", "tiny", "--run-dir", str(tmp_path)]) == 0
    assert "synthetic errors" in capsys.readouterr().err
    assert correct(tmp_path, "xyzzy plugh") == "xyzzy plugh"


def test_networks_rerank_inside_the_system(train, smt_settings, nnglm, nnjm):
    folder = train("smt", *smt_settings, f"rerankers={json.dumps([str(nnglm), str(nnjm)])}")
    weights = json.loads((folder / tables.RERANKER_WEIGHTS).read_text())["weights"]
    assert {"nnglm", "nnjm"} < weights.keys()
    assert correct(folder, "The cat see two dog .") == "The cat sees two dogs ."


def test_a_reranking_network_is_no_system(nnjm):
    with pytest.raises(TfgecError, match="--system smt"):
        load_system(nnjm)
