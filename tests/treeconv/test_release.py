"""The released model, as a corrector and as a classifier."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tfgec import Corrector
from tfgec.cli.main import main
from tfgec.errors import TfgecError
from tfgec.system import Sentence
from tfgec.systems import load_system
from tfgec.treeconv.evaluation import evaluate_prose


@pytest.fixture(scope="module")
def system():
    return load_system("treeconv")


def sentence(text, **fields):
    return Sentence(tuple(text.split()), **fields)


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("It depends of the weather.", "It depends on the weather."),
        ("She is interested on music.", "She is interested in music."),
        ("At the other hand, it is cheap.", "On the other hand, it is cheap."),
    ],
)
def test_it_corrects(system, text, corrected):
    assert Corrector(system=system).correct(text) == corrected


@pytest.mark.parametrize(
    "text", ["We had a walk before lunch.", "He wants to read a book about Spain.", "Hello.", ""]
)
def test_it_leaves_a_writers_fair_choice_alone(system, text):
    assert Corrector(system=system).check(text) == []


def test_a_locked_word_stays(system):
    assert system.check([sentence("It depends of the weather .", locked=frozenset({2}))]) == [[]]


def test_of_two_close_edits_only_the_surer_is_made(system):
    [edits] = system.check([sentence("It depends of the price of bread .")], min_confidence=0)
    assert [(edit.start, edit.replacement) for edit in edits] == [(2, ("on",))]


def test_neighbours_and_threads_change_nothing(system):
    texts = ["It depends of the weather .", "No .", "We met at noon " + "and talked " * 30 + "."]
    sentences = [sentence(text) for text in texts * 3]
    with ThreadPoolExecutor(3) as threads:
        alone = list(threads.map(lambda each: system.log_probabilities([each])[0], sentences))
    for one, batched in zip(alone, system.log_probabilities(sentences), strict=True):
        assert batched == {slot: pytest.approx(row, abs=1e-4) for slot, row in one.items()}


def test_prose_slots_point_into_the_file_as_it_was_saved(tmp_path, capsys):
    text = "\ufeffA café 😀.\r\n\r\nIt depends on the weather. I want to go to Rome.\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode())
    main(["evaluate", "--system", "treeconv", "--prose", str(tmp_path / "a.txt"), "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [(slot["start"], slot["predicted"]) for slot in report["slots"]] == [
        (text.index("on the"), "on"),
        (text.index("to Rome"), "to"),
    ]
    assert (report["accuracy"], report["parse"]) == (100, "blind")
    assert report["by_class"]["on"] == {"count": 1, "accuracy": 100}


def test_a_treebank_is_marked_as_a_true_parse(system, tmp_path):
    rows = ["1 It PRP 2 nsubj", "2 depends VBZ 0 root", "3 of IN 4 case", "4 luck NN 2 obl"]
    lines = ("{}\t{}\t_\t_\t{}\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in rows)
    (tmp_path / "a.conllu").write_text("".join(lines))
    accuracy = evaluate_prose(system, tmp_path / "a.conllu")
    assert accuracy.as_json()["slots"] == [{"start": 2, "written": "of", "predicted": "on"}]
    assert accuracy.as_text().startswith("Accuracy 0.00 on 1 slots (true parse)")


def test_prose_with_no_slot_is_refused(system, tmp_path):
    (tmp_path / "a.txt").write_text("Nothing to see.")
    with pytest.raises(TfgecError, match="holds none of the prepositions"):
        evaluate_prose(system, tmp_path / "a.txt")
