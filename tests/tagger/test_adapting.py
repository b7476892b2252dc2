from itertools import product

import numpy as np
import pytest

from tfgec import Corrector, Settings
from tfgec.cli.main import main
from tfgec.runtime import store
from tfgec.runtime.onnx_predictor import OnnxPredictor
from tfgec.training.export import StoredModel
from tfgec.training.settings import make_recipe, read_config


def test_fast_learns_a_house_rule_and_keeps_its_grammar(tmp_path):
    subjects, things = ("We", "They", "You", "I", "Users"), ("tool", "form", "map", "key", "list")
    rows = (
        f"{who} leverage the {what}.\t{who} harness the {what}.\n"
        for who, what in product(subjects, things)
    )
    (tmp_path / "style.tsv").write_text("".join(rows))
    settings = ["steps=30", "rows=1", "validations=1", "max_sentences=200", "learning_rate=1e-4"]
    flags = [part for setting in settings for part in ("--set", setting)]
    flags += ["--data", str(tmp_path / "style.tsv"), "--run-dir", str(tmp_path / "run")]
    assert main(["train", "--model", "tagger", *flags]) == 0

    corrector = Corrector(tmp_path / "run", settings=Settings())
    assert corrector.correct("Teachers leverage the board.") == "Teachers harness the board."
    assert corrector.correct("My sister live in Leeds.") == "My sister lives in Leeds."


def test_the_keras_weights_come_back_from_the_released_onnx_file(fast_folder):
    stored = StoredModel(fast_folder)
    ids = dict(stored.recipe.example_requests(fast_folder)[0])
    in_keras, in_onnx = stored.network(ids), OnnxPredictor(fast_folder / store.ONNX).predict(ids)
    best = [np.asarray(each["operations_probability"])[1, :, 0] for each in (in_keras, in_onnx)]
    np.testing.assert_allclose(*best, atol=0.1)


def test_a_student_that_keeps_most_words_is_nearer_its_teacher(tmp_path):
    settings = {"teacher": "fast", "teacher_width": 384}
    recipe = make_recipe("tagger", {**read_config("tagger", "tiny"), **settings})
    task = recipe.prepare((), tmp_path)
    model = recipe.build(tmp_path)
    task.initialize(model)
    batch = next(task.batches(0))
    before = float(task.loss(model, batch)["tags"])
    for head in "operations", "insertions":
        bias = model.get_layer(head).bias
        bias.assign(np.eye(bias.shape[0])[0] * 10)
    assert float(task.loss(model, batch)["tags"]) < before / 4


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("start=treeconv", "not a tagger"),
        ("heads=5", "multiple of heads"),
        ("rank=4", "base"),
        ("max_operations=5", "max_operations"),
        ("dropout=2", "dropout"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, capsys, setting, cause):
    flags = ["--config", "tiny", "--set", setting, "--run-dir", str(tmp_path / "run")]
    assert main(["train", "--model", "tagger", *flags]) == 2
    assert cause in capsys.readouterr().err
