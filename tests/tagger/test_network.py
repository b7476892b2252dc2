import keras_hub
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.tagger import pretrained
from tfgec.tagger.model import Architecture, build_served, build_tagger, get_weights, set_weights
from tfgec.tagger.pieces import END, PAD, START, WINDOW, PieceEncoder
from tfgec.tagger.reader import Reader, Reading

FIRST, SECOND = [START, 7, 8, 9, END], [START, 11, 5, END]


def randomised(rank):
    model = build_tagger(Architecture(20, 9, 6, layers=2, width=8, heads=2, inner=12, rank=rank))
    rng = np.random.default_rng(0)
    set_weights(model, {k: rng.normal(0, 0.5, v.shape) for k, v in get_weights(model).items()})
    return model


def run(model, pieces, output="vectors"):
    return model({"pieces": np.array([pieces])})[output].numpy()[0]


def test_a_packed_sentence_reads_as_it_does_alone():
    model = randomised(rank=0)
    packed = run(model, [*FIRST, *SECOND, PAD, START])
    np.testing.assert_allclose(packed[:5], run(model, FIRST), atol=1e-5)
    np.testing.assert_allclose(packed[5:9], run(model, SECOND), atol=1e-5)


def test_merging_the_adapters_keeps_the_answers():
    model = randomised(rank=3)
    odds = np.exp(run(model, FIRST, "operations"))
    served = run(build_served(model), FIRST, "operations_probability")
    np.testing.assert_allclose(served[:, 0], odds.max(1) / odds.sum(1), atol=1e-5)


def test_the_encoder_computes_what_keras_hub_does():
    backbone = keras_hub.models.RobertaBackbone(20, 2, 2, 8, 12, max_sequence_length=WINDOW)
    rng = np.random.default_rng(0)
    backbone.set_weights([rng.normal(0, 0.5, w.shape) for w in backbone.get_weights()])
    model = randomised(rank=0)
    set_weights(model, pretrained.rename_weights(backbone, layers=2, inner=12))
    expected = backbone({"token_ids": np.array([FIRST]), "padding_mask": np.ones((1, 5), bool)})
    np.testing.assert_allclose(run(model, FIRST), expected[0], atol=2e-3)


class Echo:
    """Answers each piece with its own id."""

    def predict(self, inputs):
        assert inputs["pieces"].shape[1] <= WINDOW
        return dict.fromkeys(Reading._fields, inputs["pieces"][..., None])


@given(st.lists(st.sampled_from(["a", "cat", ",", "xqzjvkwxqzjvkwxqz", "é🎉"]), max_size=300))
def test_a_sentence_of_any_length_is_read_to_its_end(fast_folder, words):
    encoder = PieceEncoder(fast_folder)
    pieces, starts = encoder.encode(words)
    reading = Reader(encoder, Echo()).read(words)
    assert reading.operations[:, 0].tolist() == [pieces[start] for start in starts]


def test_the_graph_cuts_words_as_python_does(fast_folder):
    pytest.importorskip("tensorflow_text")
    from tfgec.tagger.text_module import TextModule

    def network(inputs):
        zeros = inputs["pieces"] * 0
        return {"pieces": inputs["pieces"], "operations": zeros, "insertions": zeros}

    words = ["Straße", "ﬁ", "½", "<mask>", "</s>", "n't", "'s", ".", "\ufffc", "👩‍🔬", "é" * 45]
    module = TextModule(fast_folder, network)
    answer = module.serve(np.array([words]))
    pieces, starts = PieceEncoder(fast_folder).encode(words)
    assert answer["pieces"][0].numpy().tolist() == pieces
    assert answer["starts"][0].numpy().tolist() == starts
    assert pieces.count(END) == 1
