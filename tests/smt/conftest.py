import random
from pathlib import Path

import pytest

from tfgec.cli.main import main
from tfgec.english.lexicon import Lexicon

NOUNS = ["cat", "dog", "bird", "horse", "girl", "boy", "farmer", "teacher", "doctor", "pilot"]
VERBS = ["see", "like", "help", "want", "need", "hear"]
# Learners never write this noun, so only a template can correct it.
UNSEEN = "goat"


@pytest.fixture(scope="package", autouse=True)
def own_arpa_cache(tmp_path_factory):
    """Unpacked test models stay out of the user's cache."""
    folder = tmp_path_factory.mktemp("arpa")

    def cached(name, build):
        if not (path := folder / Path(name).name).exists():
            build(path)
        return path

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tfgec.smt.language_model.cached", cached)
        yield


@pytest.fixture(scope="package")
def lexicon():
    nouns = [f"{noun} {noun}s" for noun in (*NOUNS, UNSEEN)]
    verbs = [f"{verb} {verb}s - - -" for verb in VERBS]
    words = " ".join([*nouns, *verbs, "the two every"]).replace("-", "").split()
    counts = dict.fromkeys(words, 100) | {"two": 10**6}
    return Lexicon(counts, [], {"NOUN": nouns, "VERB": verbs}, {})


def make_pair(rng):
    subject, verb, thing = rng.choice(NOUNS), rng.choice(VERBS), rng.choice(NOUNS)
    endings = ["s" * (rng.random() > 0.2) for _ in range(2)]
    source = f"The {subject} {verb}{endings[0]} two {thing}{endings[1]} ."
    return source, f"The {subject} {verb}s two {thing}s ."


@pytest.fixture(scope="package")
def corpus(tmp_path_factory, lexicon):
    """A folder with a lexicon, pairs with errors of agreement and number, and prose."""
    folder = tmp_path_factory.mktemp("corpus")
    rng = random.Random(0)
    pairs = [make_pair(rng) for _ in range(900)]
    pairs[100] = "My secret is Rumpel Stiltskin .", "My secret name is Rumpel Stiltskin ."
    (folder / "pairs.tsv").write_text("".join(f"{old}\t{new}\n" for old, new in pairs))
    prose = [f"A {noun} sees two {other}s ." for noun in NOUNS for other in (*NOUNS, UNSEEN)]
    (folder / "prose.tok").write_text("\n".join(prose))
    lexicon.save(folder)
    return folder


@pytest.fixture(scope="package")
def train(corpus, tmp_path_factory):
    def run(model, *settings):
        folder = tmp_path_factory.mktemp(model) / "run"
        flags = [flag for setting in settings for flag in ("--set", setting)]
        command = ["train", "--model", model, "--data", str(corpus / "pairs.tsv"), *flags]
        assert main([*command, "--run-dir", str(folder)]) == 0
        return folder

    return run


@pytest.fixture(scope="package")
def smt_settings(corpus):
    return f"lexicon={corpus}", f'prose=["{(corpus / "prose.tok").as_posix()}"]', "rounds=1"


@pytest.fixture(scope="package")
def smt(train, smt_settings):
    return train("smt", *smt_settings)


@pytest.fixture(scope="package")
def nnjm(train, corpus):
    settings = "hidden=[32]", "steps=150", "batch_size=64", "learning_rate=0.01", "validations=1"
    return train("nnjm", f"lexicon={corpus}", *settings)


@pytest.fixture(scope="package")
def nnglm(train):
    settings = "hidden=[32,32,32]", "steps=200", "batch_size=32", "learning_rate=0.01"
    return train("nnglm", *settings, "validations=1", "hypotheses=5")
