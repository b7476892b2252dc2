from itertools import islice

import numpy as np
import pytest

from tfgec.corpora.prose import SAMPLE, read_documents
from tfgec.errors import TfgecError
from tfgec.training.settings import make_settings, read_config
from tfgec.treeconv import corpus
from tfgec.treeconv.vocabulary import RESERVED, Vocabulary, read_vectors


def recipe(model="treeconv", config="tiny", **settings):
    return make_settings(model, {**read_config(model, config), **settings})


def write_treebank(path, documents, marked=True):
    """Each document has three sentences, whose first word names it."""
    sentence = "1\t{}\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n2\tof\t_\tADP\tIN\t_\t3\tcase\t_\t_\n"
    sentence += "3\ttea\t_\tNOUN\tNN\t_\t1\tnmod\t_\t_\n\n"
    texts = ("# newdoc\n" * marked + sentence.format(f"d{n}") * 3 for n in range(documents))
    path.write_text("".join(texts))
    return path


def names_in(parts):
    return {word for part in parts for word in part.forest().lexicon} - {"of", "tea"}


def test_no_document_is_on_both_sides_of_the_split(tmp_path):
    training, held_out = corpus.split([write_treebank(tmp_path / "a.conllu", 200)], 0.1)
    assert not names_in(training) & names_in(held_out)
    assert len(names_in(training) | names_in(held_out)) == 200
    assert 10 <= len(names_in(held_out)) <= 30


def test_a_file_with_no_document_bounds_is_still_split(tmp_path):
    write_treebank(tmp_path / "a.conllu", 20, marked=False)
    (tmp_path / "LICENSE.txt").write_text("This is not part of the corpus.")
    training, held_out = corpus.split([tmp_path], 0.1)
    assert len(names_in(training)) > len(names_in(held_out)) > 0
    assert len(names_in(training + held_out)) == 20


def test_a_second_run_does_not_parse(tmp_path, monkeypatch):
    corpus._parser()
    monkeypatch.setenv("TFGEC_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.txt").write_text("\n\n".join(each[0] for each in read_documents(SAMPLE)[:4]))
    first = recipe().prepare([str(tmp_path / "a.txt")], tmp_path)
    monkeypatch.delattr(corpus, "_parser")
    second = recipe().prepare([str(tmp_path / "a.txt")], tmp_path)
    np.testing.assert_array_equal(first.training.heads, second.training.heads)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ("", "holds no text"),
        ("One line of text is all.", "too small"),
        ("Nothing is here now.\n\nNor is anything here.\n\nOr here, it seems.", "too few"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, text, message):
    if text is not None:
        (tmp_path / "a.txt").write_text(text)
    with pytest.raises(TfgecError, match=message):
        recipe().prepare([str(tmp_path / "a.txt")], tmp_path)


@pytest.mark.parametrize("setting", [{"length": 3}, {"held_out": 1}, {"learnt_width": 0}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(TfgecError, match=next(iter(setting))):
        recipe(**setting)


def test_batches_carry_on_from_any_step_and_cover_each_epoch(tmp_path):
    task = recipe(examples=60).prepare([], tmp_path)
    whole = list(islice(task.batches(0), 8))
    for batch, resumed in zip(whole[3:], task.batches(3), strict=False):
        np.testing.assert_array_equal(batch["adjacency"], resumed["adjacency"])
    seen = {tuple(np.trim_zeros(row, "b")) for batch in whole[4:] for row in batch["tags"]}
    assert seen == {tuple(np.trim_zeros(row, "b")) for row in task.training.tags}


def test_the_paper_config_builds_the_papers_network(tmp_path):
    Vocabulary(RESERVED).save(tmp_path)
    model = recipe(config="paper").build(tmp_path)
    assert model.get_layer("hidden").kernel.shape == (116, 13)
    assert model.get_layer("word_tree").alpha.shape == (6,)
    baseline = recipe("baseline", "paper").build(tmp_path)
    shapes = [baseline.get_layer(f"hidden_{n}").kernel.shape for n in range(3)]
    assert shapes == [(116, 26), (26, 26), (26, 26)]


@pytest.mark.parametrize("config", ["paper", "tiny"])
def test_padding_changes_no_prediction(tmp_path, config):
    settings = recipe(config=config, examples=16, validation_examples=1, vocabulary=500)
    task = settings.prepare([], tmp_path)
    model = settings.build(tmp_path)
    task.initialize(model)
    inputs = task.training.inputs()
    padded = {name: np.pad(a, [(0, 0)] + [(0, 5)] * (a.ndim - 1)) for name, a in inputs.items()}
    np.testing.assert_allclose(model(padded)["logits"], model(inputs)["logits"], atol=1e-4)


def test_vectors_are_read_with_numbers_merged_by_shape(tmp_path):
    (tmp_path / "v.txt").write_text("the 1 2\n1984 3 4\n2001 5 6\nof 7 8\ntea 9 9\n")
    vocabulary, vectors = read_vectors(tmp_path / "v.txt", 3)
    rows = vectors[vocabulary.ids(["The", "1066", "of", "tea"])]
    assert rows.tolist() == [[1, 2], [3, 4], [7, 8], [0, 0]]


@pytest.mark.parametrize("line", ["of 7", "of 7 x", "of 7 nan"])
def test_a_bad_vector_is_named_by_line(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"the 1 2\n{line}\n")
    with pytest.raises(TfgecError, match=r"v\.txt:2: expected a word and 2 numbers"):
        read_vectors(tmp_path / "v.txt", 9)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("It depend of luck", "It depends of luck", "It depend of luck"),
        ("He go there at May", "He goes there in May", "He go there in May"),
        ("We discussed about it", "We discussed it", ""),
        ("Go in the room", "Go into the room", ""),
    ],
)
def test_a_learners_sentence_keeps_its_other_errors(source, target, expected):
    assert " ".join(corpus.mended(tuple(source.split()), tuple(target.split()))) == expected


def test_a_run_can_start_from_the_release(tmp_path):
    settings = recipe(config="adapt", examples=16, validation_examples=200)
    task = settings.prepare([], tmp_path)
    model = settings.build(tmp_path)
    task.initialize(model)
    assert task.validate(model).score > 60
