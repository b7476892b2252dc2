"""The released `smt` and its networks, as users run them."""

import pytest

from tfgec import Corrector, Settings
from tfgec.english.lexicon import Lexicon
from tfgec.runtime import store
from tfgec.smt import rerank, tables
from tfgec.smt.word_classes import WordClasses

SOURCE = ("She", "have", "many", "friend", "on", "London", ".")
MENDED = ("She", "has", "many", "friends", "in", "London", ".")


@pytest.fixture(scope="module")
def released():
    return Corrector("smt", settings=Settings())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She have many friend in London.", "She has many friends in London."),
        ("It depends of the weather.", "It depends on the weather."),
        ("Zorblax has a small xyzzy.", "Zorblax has a small xyzzy."),
    ],
)
def test_it_corrects(released, text, expected):
    assert released.correct(text) == expected


@pytest.mark.parametrize(
    ("before", "old", "new", "form"),
    [
        ("many", "place", "places", "NNS"),
        ("a", "walks", "walk", "NN"),
        ("he", "phone", "phones", ""),
        ("brother", "want", "wants", ""),
        ("the", "walk", "walked", ""),
    ],
)
def test_a_plural_is_told_from_a_verbs_ending(before, old, new, form):
    classes = WordClasses(Lexicon.load(store.find_model("smt")))
    assert classes.noun_form(before, old, new) == form


def test_a_plural_is_reported_as_one(released):
    assert [edit.type for edit in released.check("She has two cat.")] == ["R:NOUN:NUM"]


def test_each_network_has_a_weight():
    weights = rerank.read_weights(store.find_model("smt") / tables.RERANKER_WEIGHTS)
    assert all(weights[name] for name in rerank.MODELS)


@pytest.mark.parametrize(("model", "pinned"), [("nnglm", [-0.0, -1.8]), ("nnjm", [-16.8, -3.7])])
def test_the_networks_scores_are_pinned(model, pinned):
    scorer = rerank.Reranker([model]).scorers[model]
    assert scorer.score(SOURCE, [SOURCE, MENDED]) == pytest.approx(pinned, abs=0.3)


def test_the_releases_fit_in_a_wheel():
    files = [path for folder in store.releases().values() for path in folder.iterdir()]
    assert sum(path.stat().st_size for path in files) < 95e6
