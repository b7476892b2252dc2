import numpy as np
import pytest
from scipy.special import expit

from tfgec.nnglm.bags import padded
from tfgec.nnglm.model import build_model
from tfgec.nnglm.task import fit_rescaling
from tfgec.training.settings import make_recipe, read_config


@pytest.mark.parametrize("copy", [False, True])
def test_the_sparse_model_equals_the_papers_dense_equations(copy):
    rng = np.random.default_rng(0)
    model = build_model(30, 12, [10, 5, 10], copy=copy)
    model.set_weights([rng.normal(size=weight.shape) for weight in model.weights])
    weights = {weight.path: weight.numpy() for weight in model.weights}
    bags, candidates = [[3, 7, 11, 29], [5], []], np.array([[3, 4, 11], [5, 5, 1], [2, 3, 4]])

    bag = np.array([np.isin(np.arange(30), ids) for ids in bags], float)
    a = bag
    for layer in "hidden_1", "hidden_2", "hidden_3":
        a = expit(a @ weights[f"{layer}/kernel"] + weights[f"{layer}/bias"])
    copied = bag[:, :12] * weights.get("words/copy_bias", 0)
    dense = expit(a @ weights["words/kernel"].T + weights["words/bias"] + copied)

    outputs = model({"source": padded(bags), "candidates": candidates.astype(np.int32)})
    np.testing.assert_allclose(expit(outputs["logits"]), dense, atol=1e-5)
    expected = np.take_along_axis(dense, candidates, axis=1)
    np.testing.assert_allclose(np.exp(outputs["log_probabilities"]), expected, atol=1e-5)


def test_the_paper_config_trains_by_the_papers_loss(tmp_path):
    recipe = make_recipe("nnglm", {**read_config("nnglm", "paper"), "sample_size": 130})
    task = recipe.prepare([], tmp_path)
    model, batch = recipe.build(tmp_path), next(task.batches(0))
    p = expit(model(dict(batch))["logits"].numpy().astype(float))
    wanted = np.array([np.isin(np.arange(p.shape[1]), ids[ids > 0]) for ids in batch["candidates"]])
    assert len(p) == 15
    expected = -np.mean(wanted * np.log(p) + ~wanted * np.log(1 - p))
    assert float(task.loss(model, batch)["loss"]) == pytest.approx(expected, rel=1e-4)


def test_rescaling_moves_the_even_odds_to_between_present_and_absent_words():
    rng = np.random.default_rng(0)
    scale, offset = fit_rescaling(rng.normal(-3, 2, 5000), rng.normal(-9, 2, 50_000))
    assert -offset / scale == pytest.approx(-6, abs=0.1)
