import keras
import numpy as np
import pytest

from tfgec.treeconv.layers import TreeConv

WIDTH, LABEL_WIDTH = 5, 3
# The root is word 2. Word 1 has one level below it, word 4 two and the root three.
HEADS = [1, 2, None, 4, 2, 6, 4]
SETTINGS = [
    {"depth": 3},
    {"depth": 2, "activation": "tanh", "normalize": True},
    {"depth": 6, "order": "leaves_first"},
    {"depth": 2, "order": "leaves_first", "normalize": True},
]


def sentence(heads, seed=0):
    random = np.random.default_rng(seed)
    adjacency = np.zeros((len(heads), len(heads)), np.float32)
    for child, head in enumerate(heads):
        if head is not None:
            adjacency[child, head], adjacency[head, child] = -1, 1
    states = random.normal(size=(len(heads), WIDTH)).astype(np.float32)
    return states, random.normal(size=(len(heads), LABEL_WIDTH)).astype(np.float32), adjacency


def random_model(settings):
    shapes = (None, WIDTH), (None, LABEL_WIDTH), (None, None)
    states, labels, adjacency = inputs = [keras.Input(shape) for shape in shapes]
    masked = keras.layers.Masking(mask_value=9.0)(states)
    model = keras.Model(inputs, TreeConv(name="tree", **settings)([masked, labels, adjacency]))
    random = np.random.default_rng(1)
    model.set_weights([random.normal(0, 0.5, weight.shape) for weight in model.weights])
    return model


def run(model, *arrays):
    return model([array[None] for array in arrays]).numpy()[0]


def plain_loop(layer, states, labels, heads):
    w = {weight.name: weight.numpy() for weight in layer.weights}
    words = range(len(heads))
    children = [[c for c in words if heads[c] == i] for i in words]
    above = [np.zeros(LABEL_WIDTH) if head is None else labels[head] for head in heads]
    s = [labels[i] @ w["self_kernel"] + w["self_bias"] for i in words]
    d = [np.r_[above[i], labels[i]] @ w["down_kernel"] + w["down_bias"] for i in words]
    u = [np.r_[labels[i], above[i]] @ w["up_kernel"] + w["up_bias"] for i in words]

    def height(i):
        return max((height(c) + 1 for c in children[i]), default=0)

    for k in range(layer.depth):
        before, states = states, states.copy()
        for i in words:
            if layer.order == "leaves_first" and min(height(i), layer.depth - 1) != k:
                continue
            terms = [(s[i], i), *((w["beta"][k] * u[c], c) for c in children[i])]
            if heads[i] is not None:
                terms.append((w["alpha"][k] * d[heads[i]], heads[i]))
            total = sum(gate * before[j] for gate, j in terms)
            if layer.normalize:
                total /= sum(abs(gate) for gate, _ in terms) + 1e-3
            states[i] = layer.activation(total)
    return states


@pytest.mark.parametrize("settings", SETTINGS)
def test_it_computes_the_formula(settings):
    model = random_model(settings)
    states, labels, adjacency = sentence(HEADS)
    expected = plain_loop(model.get_layer("tree"), states, labels, HEADS)
    np.testing.assert_allclose(run(model, states, labels, adjacency), expected, 1e-4, 1e-5)


@pytest.mark.parametrize("settings", SETTINGS)
def test_padding_and_batch_neighbours_change_nothing(settings):
    model = random_model(settings)
    short, long = sentence([1, None, 1]), sentence(HEADS, seed=2)
    # The padding has labels, and claims to be the child of every word.
    padded = np.full_like(long[0], 9), np.ones_like(long[1]), np.ones_like(long[2])
    padded[0][:3], padded[1][:3], padded[2][:3, :3] = short
    output = model([np.stack(pair) for pair in zip(padded, long, strict=True)])
    np.testing.assert_allclose(output[0, :3], run(model, *short), 1e-4, 1e-5)
    np.testing.assert_allclose(output[1], run(model, *long), 1e-4, 1e-5)
    assert not output[0, 3:].numpy().any()


def test_the_mask_is_passed_on():
    states, labels, adjacency = (array[None] for array in sentence([1, None, None]))
    states[0, 2] = 0
    output = TreeConv()(
        [keras.layers.Masking()(states), *map(keras.ops.array, (labels, adjacency))]
    )
    assert output._keras_mask.numpy().tolist() == [[True, True, False]]


def test_keras_round_trip(tmp_path):
    model = random_model(
        {"depth": 2, "activation": "relu", "normalize": True, "order": "leaves_first"}
    )
    model.save(tmp_path / "tree.keras")
    loaded = keras.saving.load_model(tmp_path / "tree.keras")
    np.testing.assert_array_equal(run(loaded, *sentence(HEADS)), run(model, *sentence(HEADS)))


def test_normalised_states_never_grow():
    states, labels, adjacency = sentence(HEADS)
    model = random_model({"depth": 12, "normalize": True})
    assert abs(run(model, states, labels, adjacency)).max() <= abs(states).max()


@pytest.mark.parametrize("settings", [{"depth": 0}, {"order": "root_first"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        TreeConv(**settings)
