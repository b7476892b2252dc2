import json

import filelock
import numpy as np
import pytest

from tests.toy.recipe import ToyTask
from tests.training.helpers import contents, curve, events
from tfgec.cli.main import main
from tfgec.runtime import store
from tfgec.training import devices, trainer
from tfgec.training.recipe import Validation
from tfgec.training.weights import read_weights


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(monkeypatch):
    """Train the toy with the given settings, skipping the slow export."""
    monkeypatch.setattr(trainer, "export_run", lambda folder: None)

    def run(*flags, **settings):
        assignments = [f"--set={name}={json.dumps(value)}" for name, value in settings.items()]
        return main(["train", "--model", "toy", *map(str, flags), *assignments])

    return run


def interrupt_at(monkeypatch, validation):
    real, calls = ToyTask.validate, []

    def validate(task, model):
        calls.append(None)
        if len(calls) == validation:
            raise KeyboardInterrupt
        return real(task, model)

    monkeypatch.setattr(ToyTask, "validate", validate)


def test_it_learns_on_a_schedule_that_warms_up_and_decays(toy_run):
    loss, rate = curve(toy_run, "train/loss"), curve(toy_run, "train/learning_rate")
    assert loss[40] < loss[1] - 0.2
    assert rate[1] < rate[2] == pytest.approx(0.002)
    assert rate[40] == pytest.approx(0, abs=1e-9)


def test_tensorboard_has_every_view(toy_run):
    logged = events(toy_run)
    assert {"scalars", "histograms", "images", "text", "hparams"} <= set(logged.ActivePlugins())
    assert any("words" in node.name for node in logged.Graph().node)
    assert np.loadtxt(toy_run / "logs/words.tsv").shape == (150, 32)
    assert curve(toy_run, "worst_mistakes")[40] == b"    <b>a *mistake*</b> # on two lines"


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(train, monkeypatch, tmp_path, capsys):
    assert train(dropout=0.5, shapes=2) == 0
    interrupt_at(monkeypatch, 3)
    assert train(dropout=0.5, shapes=2) == 130
    assert train("--resume") == 0
    assert "Resuming at step 20" in capsys.readouterr().err
    whole, resumed = (tmp_path / f"runs/toy-{n}/resume/state.safetensors" for n in (1, 2))
    assert whole.read_bytes() == resumed.read_bytes()


def test_resuming_refuses_other_settings_or_data(train, monkeypatch, tmp_path, capsys):
    (tmp_path / "data.txt").write_text("one")
    interrupt_at(monkeypatch, 2)
    assert train("--data", "data.txt") == 130
    before = contents(tmp_path / "runs")
    assert train("--resume", seed=1) == 2
    assert "other settings or data" in capsys.readouterr().err
    (tmp_path / "data.txt").write_text("two")
    assert train("--resume") == 2
    assert "the data has changed" in capsys.readouterr().err
    assert contents(tmp_path / "runs") == before


def test_it_stops_early_and_keeps_the_best_weights(train, monkeypatch, tmp_path):
    scores, seen = iter([1, 3, 2, 3, 9]), []

    def validate(task, model):
        seen.append(model.get_layer("head").kernel.numpy())
        return Validation({"score": next(scores)})

    monkeypatch.setattr(ToyTask, "validate", validate)
    assert train(validations=10, patience=2) == 0
    assert len(seen) == 4
    kept = read_weights(tmp_path / "runs/toy-1" / store.WEIGHTS)["head/kernel"]
    assert np.array_equal(kept, seen[1])


@pytest.mark.parametrize("settings", [{"optimizer": "sgd"}, {"xla": True, "clip_norm": 1}])
def test_a_weight_learns_at_its_own_rate(train, tmp_path, settings):
    assert train(head_rate=0, steps=4, **settings) == 0
    weights = read_weights(tmp_path / "runs/toy-1" / store.WEIGHTS)
    assert not weights["head/bias"].any()
    assert weights["hidden/bias"].any()


@pytest.mark.parametrize("policy", ["mixed_bfloat16", "mixed_float16"])
def test_it_learns_in_mixed_precision(train, monkeypatch, tmp_path, policy):
    monkeypatch.setattr(devices, "precision_policy", lambda: policy)
    assert train(steps=12, validations=1) == 0
    assert curve(tmp_path / "runs/toy-1", "validation/accuracy")[12] > 90


def test_a_loss_that_diverges_is_an_error(train, capsys):
    assert train(optimizer="sgd", learning_rate=1e38) == 2
    assert "Try a lower learning_rate" in capsys.readouterr().err


def test_a_folder_in_use_is_left_alone(train, toy_run, capsys):
    before = contents(toy_run)
    assert train("--run-dir", toy_run) == 2
    assert "already in use" in capsys.readouterr().err
    with filelock.FileLock(toy_run / ".lock"):
        assert train("--run-dir", toy_run, "--resume") == 2
    assert "still going" in capsys.readouterr().err
    assert contents(toy_run) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data nowhere.txt", "nowhere.txt"),
        ("--set lerning_rate=1", "Did you mean 'learning_rate'?"),
        ("--set steps=many", "steps = 'many'"),
        ("--set warmup=2", "between 0 and 1"),
        ("--set steps", "NAME=VALUE"),
        ("--config huge", "neither a file nor one of toy's configs"),
        ("--resume", "no toy run"),
        ("--resume --run-dir .", "holds no run"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(train, tmp_path, capsys, flags, message):
    assert train(*flags.split()) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
