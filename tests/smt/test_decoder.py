import math
import random

import pytest

from tfgec.smt import options
from tfgec.smt.decoder import FEATURES, Beam, Decoder
from tfgec.smt.fluency import LanguageModels
from tfgec.smt.kneser_ney import estimate
from tfgec.smt.language_model import open_arpa, write_arpa
from tfgec.smt.moses import Entry
from tfgec.smt.word_classes import WordClasses
from tfgec.system import Sentence

WORDS = ["the", "two", "cat", "cats"]
WIDE = Beam(10_000, math.inf, math.inf)


@pytest.fixture(scope="module")
def models(tmp_path_factory, lexicon):
    rng, classes, opened = random.Random(0), WordClasses(lexicon), []
    for view in str, str, classes.of:
        path = tmp_path_factory.mktemp("model") / "model.bz2"
        text = [[*map(view, rng.choices(WORDS, k=6))] for _ in range(30)]
        write_arpa(path, estimate([text], [1] * 5))
        opened.append(open_arpa(path))
    return LanguageModels(opened, classes)


def derivations(table, words):
    if not words:
        yield []
    for end in range(1, len(words) + 1):
        for option in table.options(words[:end]):
            yield from ([option, *rest] for rest in derivations(table, words[end:]))


@pytest.mark.parametrize("seed", range(25))
def test_the_list_equals_that_of_exhaustive_search(models, lexicon, seed):
    rng = random.Random(seed)

    def phrase(shortest):
        return " ".join(rng.choices(WORDS, k=rng.randint(shortest, 2)))

    entries = [
        Entry(phrase(1), phrase(0), tuple(rng.random() for _ in range(4))) for _ in range(16)
    ]
    table = options.PhraseTable(entries, lexicon)
    weights = {name: rng.uniform(-0.5, 1) for name in FEATURES}
    source = tuple(rng.choices([*WORDS, "xyzzy"], k=rng.randint(0, 5)))

    def weigh(values):
        return sum(weight * value for weight, value in zip(weights.values(), values, strict=True))

    best = {}
    for path in derivations(table, source):
        words = tuple(word for option in path for word in option.words)
        totals = [sum(o.features[index] for o in path) for index in range(len(options.FEATURES))]
        best[words] = max(best.get(words, -math.inf), weigh([*totals, *models.score(words)]))

    found = Decoder(table, models, weights, WIDE).decode(Sentence(source), 40)
    expected = sorted(best.values(), reverse=True)[:40]
    assert [each.score for each in found] == pytest.approx(expected, abs=1e-3)
    assert len({each.words for each in found}) == len(found)
    for each in found:
        assert each.score == pytest.approx(best[each.words], abs=1e-3)
        assert each.score == pytest.approx(weigh(each.features.values()), abs=1e-3)


@pytest.fixture
def eager(models, lexicon):
    """Decodes with weights that make every change that is allowed."""
    changes = {"cat": "Cat", "two cats": "2 kittens", "dog": "dog ."}
    table = options.PhraseTable([Entry(*pair, (1,) * 4) for pair in changes.items()], lexicon)
    weights = dict.fromkeys(FEATURES, 0.0) | {"insertions": 20.0, "substitutions": 20.0}
    decoder = Decoder(table, models, weights, Beam())

    def decode(text, **details):
        return " ".join(decoder.decode(Sentence(tuple(text.split(" ")), **details), 1)[0].words)

    return decode


def test_locked_words_stay(eager):
    assert eager("cat two cats") == "Cat 2 kittens"
    assert eager("cat two cats", locked=frozenset({2})) == "Cat two cats"


def test_a_fragment_gets_no_capital_and_no_full_stop(eager):
    assert eager("cat cat dog") == "Cat Cat dog ."
    assert eager("cat cat dog", fragment=True) == "cat Cat dog"


@pytest.mark.parametrize("word", ["xyzzy", "<s>", "</s>", "\ufffc", "a\0b", "\ud800", "|||", "猫"])
def test_unknown_words_pass_through(eager, word):
    assert eager(f"{word} cat") == f"{word} Cat"
