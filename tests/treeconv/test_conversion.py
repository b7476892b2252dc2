from hypothesis import given
from hypothesis import strategies as st

from tfgec.corpora.conllu import Word
from tfgec.treeconv.conversion import convert


def converted(text):
    """Words are `form/tag/head/label`, with heads from 0. A lower-case tag is a universal one."""
    rows = [word.split("/") for word in text.split()]
    tree = convert(
        [
            Word(form, tag.upper(), "_" if tag.islower() else tag, int(head), label)
            for form, tag, head, label in rows
        ]
    )
    arcs = zip(tree.words, tree.labels, tree.heads, strict=True)
    return " ".join(f"{word}/{label}/{tree.words[head]}" for word, label, head in arcs), tree.slots


def test_a_preposition_rises_above_its_noun():
    assert converted("It/PRP/1/nsubj depends/VBZ/1/root on/IN/3/case luck/NN/1/obl") == (
        "It/nsubj/depends depends/ROOT/depends on/prep/depends luck/pobj/on",
        (2,),
    )


def test_a_copula_rises_above_its_predicate():
    assert converted("She/pron/3/nsubj is/aux/3/cop in/adp/3/case Rome/propn/3/root") == (
        "She/nsubj/is is/ROOT/is in/prep/is Rome/pobj/in",
        (2,),
    )


def test_a_gerund_hangs_under_its_preposition_and_an_infinitive_is_no_slot():
    assert converted(
        "Try/VB/0/root to/TO/2/mark learn/VB/0/xcomp by/IN/4/mark doing/VBG/2/advcl"
    ) == ("Try/ROOT/Try to/aux/learn learn/xcomp/Try by/prep/learn doing/pcomp/by", (3,))


def test_an_agent_looks_like_any_other_phrase():
    agent = converted("Made/VBN/0/root by/IN/2/case hand/NN/0/obl:agent")
    assert agent == converted("Made/VBN/0/root by/IN/2/case hand/NN/0/obl")
    assert agent == converted("Made/VBN/0/ROOT by/IN/0/agent hand/NN/1/pobj")


def test_a_possessive_stays_and_a_conjunction_moves():
    assert converted(
        "Ann/NNP/2/nmod:poss 's/POS/0/case cat/NN/2/root and/CC/4/cc dog/NN/2/conj"
    ) == ("Ann/poss/cat 's/case/Ann cat/ROOT/cat and/cc/cat dog/conj/cat", ())


def test_syntaxnet_parses_keep_their_shape():
    assert converted("Go/VB/0/ROOT to/TO/0/prep city/NN/3/nn hall/NN/1/pobj") == (
        "Go/ROOT/Go to/prep/Go city/compound/hall hall/pobj/to",
        (1,),
    )


@given(st.data())
def test_any_tree_stays_a_tree(data):
    order = data.draw(st.permutations(range(8)))
    heads = {word: order[data.draw(st.integers(0, max(n - 1, 0)))] for n, word in enumerate(order)}
    labels = st.sampled_from(["case", "cop", "mark", "cc", "conj", "nsubj"])
    tags = st.sampled_from(["IN", "VBG"])
    tree = convert(
        [Word("in", "_", data.draw(tags), heads[n], data.draw(labels)) for n in range(8)]
    )
    tops = range(8)
    for _ in range(8):
        tops = [tree.heads[index] for index in tops]
    assert len(set(tops)) == 1
