"""Parsed sentences, and the prepositions, tags and labels that they are made of."""

from dataclasses import dataclass

PREPOSITIONS = (
    *("of", "for", "by", "at", "on", "in", "about"),
    *("to", "from", "with", "before", "after", "during"),
)
# These are often something else: "to go", "about ten", "never before".
DOUBTFUL = frozenset({"to", "about", "before"})
# The Penn tags and ClearNLP labels of spaCy's English models. Released weights rely on the order.
TAGS = tuple(
    "XX $ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS "
    "PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``".split()
)
LABELS = tuple(
    "dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
    "csubj csubjpass dative det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod "
    "oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp".split()
)


@dataclass(frozen=True, slots=True)
class Tree:
    """A sentence with its dependency parse.

    Attributes:
        words: the words as written.
        tags: each word's Penn tag.
        labels: each word's relation to its head.
        heads: the index of each word's head. The root is its own head.
        slots: the indices of the prepositions to predict.
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    labels: tuple[str, ...]
    heads: tuple[int, ...]
    slots: tuple[int, ...]


def is_slot(word: str, tag: str) -> bool:
    """Tell whether a word is one of the 13, used as a preposition where there is any doubt."""
    return word.lower() in PREPOSITIONS and (tag == "IN" or word.lower() not in DOUBTFUL)
