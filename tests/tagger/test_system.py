"""The decoder, on a network that answers from a table, and the released `fast` as users run it."""

import numpy as np
import pytest

from tfgec import Corrector, Settings
from tfgec.edits import apply_token_edits
from tfgec.system import Sentence
from tfgec.tagger.calibration import Calibration
from tfgec.tagger.model import CHOICES
from tfgec.tagger.pieces import PieceEncoder
from tfgec.tagger.reader import Reader
from tfgec.tagger.system import TaggerSystem
from tfgec.tagger.tags import Tags


class TableNetwork:
    """Maps a word to its tags' probabilities. An insertion's name begins with "+"."""

    def __init__(self, folder, table):
        self.tags, self.calls = Tags.load(folder), 0
        encoder = PieceEncoder(folder)
        self.table = {encoder.encode_word(word)[0]: tags for word, tags in table.items()}

    def predict(self, inputs):
        self.calls += 1
        outputs = {}
        for head, mark in ("operations", ""), ("insertions", "+"):
            names = [mark + name for name in getattr(self.tags, head)]
            odds = np.zeros((*inputs["pieces"].shape, len(names)))
            for index, piece in enumerate(inputs["pieces"][0]):
                for name, probability in self.table.get(piece, {}).items():
                    if name in names:
                        odds[0, index, names.index(name)] = probability
            odds[..., 0] = 1 - odds.sum(-1)
            outputs[head] = np.argsort(-odds, kind="stable")[..., :CHOICES]
            outputs[f"{head}_probability"] = np.take_along_axis(odds, outputs[head], -1)
        return outputs


def correct(folder, table, text, **marks):
    system = TaggerSystem(folder, TableNetwork(folder, table))
    system.calibration = Calibration()
    [edits] = system.check([Sentence(tuple(text.split()), **marks)])
    return " ".join(apply_token_edits(text.split(), edits))


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        ({"go": {"FORM:VBZ": 0.4}}, "He go", "He go"),
        ({"walk": {"FORM:VBD": 0.3, "FORM:VBN": 0.3}}, "He walk", "He walked"),
        ({"buy": {"FORM:VBZ": 0.9}, "buys": {"FORM:VBD": 0.9}}, "He buy it", "He bought it"),
        ({"have": {"REPLACE:had": 0.4, "REPLACE:has": 0.2}}, "He have it", "He has it"),
        ({"have": {"REPLACE:had": 0.9, "REPLACE:has": 0.1}}, "He have it", "He had it"),
        ({"the": {"DELETE": 0.3}}, "See the the cat", "See the cat"),
        ({"is": {"DELETE": 0.9}, "go": {"UNFIXABLE": 0.9}}, "He is go", "He is go"),
        ({"a": {"REPLACE:an": 0.9}}, "It is a unit", "It is a unit"),
        ({"very": {"DELETE": 0.9}}, "a very MP", "a very MP"),
        ({"anti": {"CAPITALISE": 0.9}}, "anti-American views", "Anti-American views"),
        ({"said": {'+"': 0.9}}, "He said no", "He said no"),
        ({"color": {"SPELL": 0.9}}, "The color", "The color"),
        ({"can": {"MERGE": 0.9}}, "I can not", "I can not"),
        ({"environment": {"REPLACE:environmental": 0.9}}, "environment variables", None),
    ],
)
def test_decoding(fast_folder, table, text, expected):
    assert correct(fast_folder, table, text) == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Feed the the cat", "Feed the cat"),
        ("The the cat sat", "The cat sat"),
        ("Salt and and and pepper", "Salt and pepper"),
        ("Go back to to that shop", "Go back to that shop"),
        ("Find someone to talk to to get help", None),
        ("She had had enough of that that day", None),
        ("Take vitamin A a lot", None),
        ("We saw The The live", None),
        ("My my , what a day", None),
    ],
)
def test_a_word_typed_twice_needs_no_tag(fast_folder, text, expected):
    assert correct(fast_folder, {}, text) == (expected or text)


def test_the_networks_reading_of_a_repeat_comes_first(fast_folder):
    table = {"The": {"REPLACE:in": 0.9}}
    assert correct(fast_folder, table, "The the end we won") == "In the end we won"


def test_a_locked_repeat_stays(fast_folder):
    assert correct(fast_folder, {}, "Type a a now", locked=frozenset({1})) == "Type a a now"


def test_locked_words_and_fragments_stay(fast_folder):
    table = {"two": {"CAPITALISE": 0.9}, "egg": {"FORM:NNS": 0.9}, "eggs": {"+.": 0.9}}
    assert correct(fast_folder, table, "two egg", fragment=True) == "two eggs"
    assert correct(fast_folder, table, "two egg", locked=frozenset({1})) == "Two egg"


def test_only_a_sentence_that_changed_is_read_again(fast_folder):
    network = TableNetwork(fast_folder, {"go": {"FORM:VBZ": 0.99}})
    TaggerSystem(fast_folder, network).check([Sentence(("He", "go")), Sentence(("He", "is"))])
    assert network.calls == 3


def test_the_screen_passes_on_only_what_it_doubts(fast_folder):
    network = TableNetwork(fast_folder, {verb: {"FORM:VBZ": 0.99} for verb in ("go", "run")})
    doubts = TableNetwork(fast_folder, {"go": {"FORM:VBD": 0.4}, "run": {"FORM:VBZ": 0.1}})
    system = TaggerSystem(fast_folder, network, Reader(PieceEncoder(fast_folder), doubts))
    sentences = [Sentence(("He", "go")), Sentence(("He", "run"))]
    assert list(map(len, system.check(sentences))) == [1, 0]
    assert network.calls == 2
    assert list(map(len, system.check(sentences, min_confidence=0.1))) == [1, 1]
    assert list(map(len, system.check(sentences, min_confidence=0.6))) == [1, 0]
    assert len(system.check([Sentence(("Feed", "the", "the", "cat"))])[0]) == 1


@pytest.mark.parametrize("threshold", [0, 0.1, 0.4, 0.9, 1])
def test_no_type_reaches_a_threshold_below_its_least_probability(fast_folder, threshold):
    calibration = Calibration.load(fast_folder)
    least = calibration.least_probability(threshold)
    best = max(calibration.confidence(least, kind) for kind in calibration.biases)
    assert least <= 0 or best < threshold
    assert best == pytest.approx(threshold, abs=0.03)


@pytest.fixture(scope="module")
def fast():
    return Corrector("fast", settings=Settings())


@pytest.mark.parametrize(
    ("text", "expected", "error_type"),
    [
        ("My sister live in Leeds.", "My sister lives in Leeds.", "R:VERB:SVA"),
        ("Last year we travel to Peru.", "Last year we traveled to Peru.", "R:VERB:TENSE"),
        ("I enjoy to swim.", "I enjoy swimming.", "R:VERB:FORM"),
        ("We need more informations.", "We need more information.", "R:NOUN:INFL"),
        ("He is good teacher.", "He is a good teacher.", "M:DET"),
        ("It is an usefull tool.", "It is a useful tool.", "R:SPELL"),
        ("She is afraid from dogs.", "She is afraid of dogs.", "R:PREP"),
        ("However we stayed.", "However, we stayed.", "M:PUNCT"),
        ("I speak french at home.", "I speak French at home.", "R:ORTH"),
        ("We learnt alot there.", "We learnt a lot there.", "R:ORTH"),
    ],
)
def test_fast_corrects(fast, text, expected, error_type):
    assert fast.correct(text) == expected
    assert [edit.type for edit in fast.check(text)] == [error_type]


def test_a_sentence_longer_than_the_window_is_checked_to_its_end(fast):
    start = "We saw " + "cats, dogs, cows, " * 50 + "and goats on the farm, and my sister "
    assert fast.correct(start + "want to goes back.").endswith(" to go back.")


def test_many_sentences_at_once_get_the_edits_that_each_gets_alone(fast):
    texts = [f"He {verb} {count} book." for verb in ("have", "has") for count in range(6)]
    assert [result.edits for result in fast.pipe(texts)] == [fast.check(text) for text in texts]
