from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.treeconv.examples import ALWAYS_KEPT, Examples
from tfgec.treeconv.forest import Forest
from tfgec.treeconv.parser import BlindParser
from tfgec.treeconv.trees import PREPOSITIONS, Tree
from tfgec.treeconv.vocabulary import RESERVED, SLOT, UNKNOWN, Vocabulary

VOCABULARY = Vocabulary([*RESERVED, *PREPOSITIONS, "0000", *(f"w{'x' * n}" for n in range(60))])


@pytest.fixture(scope="module")
def parser():
    return BlindParser()


def words_of(text):
    return tuple(text.split())


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("I want to go to the shop .", (4,)),
        ("About ten people talked about it .", (4,)),
        ("Before dawn , it had never happened before .", (0,)),
        ("Nothing here .", ()),
    ],
)
def test_only_prepositions_are_slots(parser, text, slots):
    assert parser.parse([words_of(text)])[0].slots == slots


def test_swapping_a_preposition_leaves_the_input_for_its_slot_unchanged(parser):
    words = words_of("After 1984 the book was sent to her by a friend of mine .")
    [slots] = parser.choose_slots([words])
    assert slots == (0, 6, 8, 11)
    for row, slot in enumerate(slots):
        swapped = [(*words[:slot], word, *words[slot + 1 :]) for word in PREPOSITIONS]
        trees = parser.parse_slots([words, *swapped], [slots] * 14)
        examples = Examples.of(Forest.of(trees), VOCABULARY, 12)[row :: len(slots)]
        assert examples.written[1:].tolist() == list(range(13))
        for array in examples.inputs().values():
            assert (array == array[0]).all()


def test_a_parse_does_not_depend_on_its_neighbours(parser):
    sentences = [words_of("She lives at home ."), (), words_of("We spoke to them for an hour .")]
    assert parser.parse(sentences) == [parser.parse([words])[0] for words in sentences]


def test_the_matrix_has_minus_one_at_the_parent_and_one_at_each_child():
    tree = Tree(
        ("Born", "in", "1984"), ("VBN", "IN", "CD"), ("ROOT", "prep", "pobj"), (0, 0, 1), (1,)
    )
    inputs = Examples.of(Forest.of([tree]), VOCABULARY, 20).inputs()
    assert inputs["adjacency"].tolist() == [[[0, 1, 0], [-1, 0, 1], [0, -1, 0]]]
    assert inputs["words"].tolist() == [[UNKNOWN, SLOT, VOCABULARY.words.index("0000")]]
    assert (inputs["tags"][0, 1], inputs["labels"][0, 1]) == (0, 0)


@st.composite
def trees(draw):
    size = draw(st.integers(1, 30))
    order = draw(st.permutations(range(size)))
    heads = {word: order[draw(st.integers(0, max(n - 1, 0)))] for n, word in enumerate(order)}
    slot = draw(st.integers(0, size - 1))
    words = tuple("of" if n == slot else f"w{'x' * n}" for n in range(size))
    return Tree(words, ("NN",) * size, ("dep",) * size, tuple(map(heads.get, range(size))), (slot,))


@given(trees(), trees(), st.integers(2 * ALWAYS_KEPT + 1, 32))
def test_a_cut_keeps_the_nearest_words_with_their_order_and_heads(tree, other, length):
    example = Examples.of(Forest.of([other, tree, other]), VOCABULARY, length)[1:2]
    [slot] = tree.slots
    ids = example.inputs()["words"][0]
    kept = [slot if i == SLOT else tree.words.index(VOCABULARY.words[i]) for i in ids]
    assert kept == sorted(set(kept))
    assert len(kept) == min(length, len(tree.words))
    assert {i for i in range(len(tree.words)) if abs(i - slot) <= ALWAYS_KEPT} <= set(kept)
    for index, column in zip(kept, example.heads[0], strict=False):
        head = tree.heads[index]
        assert column == (kept.index(head) if head != index and head in kept else -1)


def test_a_far_head_is_kept_before_nearer_words():
    size = 25
    words = (*(f"w{'x' * n}" for n in range(size - 1)), "of")
    tree = Tree(words, ("NN",) * size, ("dep",) * size, (0, *range(size - 2), 0), (size - 1,))
    example = Examples.of(Forest.of([tree]), VOCABULARY, 10)
    assert (VOCABULARY.words[example.words[0, 0]], example.heads[0, -1]) == ("w", 0)


@pytest.mark.parametrize("count", [0, 2])
def test_a_saved_forest_gives_the_same_examples(parser, tmp_path, count):
    [tree] = parser.parse([words_of("The café of Łódź opened in 1984 .")])
    forest = Forest.of([tree, replace(tree, slots=(2,))][:count])
    forest.save(tmp_path / "forest.npz")
    loaded = Examples.of(Forest.load(tmp_path / "forest.npz"), VOCABULARY, 9)
    assert len(loaded) == len(forest.slots)
    np.testing.assert_array_equal(loaded.words, Examples.of(forest, VOCABULARY, 9).words)
