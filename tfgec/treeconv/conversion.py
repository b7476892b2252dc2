"""Converts Universal Dependencies and Stanford parses to spaCy's scheme, which the models read."""

from tfgec.corpora.conllu import Parse
from tfgec.text.tokens import plain_form
from tfgec.treeconv.trees import PREPOSITIONS, Tree, is_slot

# A label that is not here loses its subtype, and is looked up again or kept.
_LABELS = {
    "acl:relcl": "relcl", "advcl:relcl": "relcl", "aux:pass": "auxpass", "cc:preconj": "preconj",
    "compound:prt": "prt", "csubj:pass": "csubjpass", "det:predet": "predet", "discourse": "intj",
    "flat": "compound", "iobj": "dative", "list": "appos", "name": "compound",
    "nmod:desc": "compound", "nmod:npmod": "npadvmod", "nmod:poss": "poss", "nmod:tmod": "npadvmod",
    "nmod:unmarked": "npadvmod", "nsubj:pass": "nsubjpass", "obj": "dobj", "obl": "npadvmod",
    "root": "ROOT", "vocative": "npadvmod",
    # Stanford's, which SyntaxNet's English model writes.
    "infmod": "relcl", "nn": "compound", "num": "nummod", "number": "compound", "partmod": "acl",
    "possessive": "case", "rcmod": "relcl", "tmod": "npadvmod", "vmod": "acl",
}  # fmt: skip
# For files that have only universal tags.
_TAGS = {
    "ADJ": "JJ", "ADP": "IN", "ADV": "RB", "AUX": "VBZ", "CCONJ": "CC", "CONJ": "CC", "DET": "DT",
    "INTJ": "UH", "NOUN": "NN", "NUM": "CD", "PART": "TO", "PRON": "PRP", "PROPN": "NNP",
    "PUNCT": ",", "SCONJ": "IN", "SYM": "SYM", "VERB": "VB",
}  # fmt: skip
# What belongs to a clause as a whole, and so moves with the head when that becomes "be".
_CLAUSAL = frozenset(
    "advcl advmod aux cc ccomp csubj expl intj mark neg nsubj parataxis punct".split()
)


def convert(parse: Parse) -> Tree:
    """Give a parse the shape and labels that spaCy would. One that has them stays as it is."""
    draft = _Draft(parse)
    for index, word in enumerate(parse):
        if word.label == "cop":
            draft.raise_copula(index)
    for index in range(len(parse)):
        draft.move_conjunction(index)
    for index in range(len(parse)):
        draft.raise_preposition(index)
    return draft.tree()


class _Draft:
    """A tree under repair."""

    def __init__(self, parse: Parse) -> None:
        self.words = [plain_form(word.form) for word in parse]
        self.tags = [_TAGS.get(w.universal_tag, "XX") if w.tag == "_" else w.tag for w in parse]
        self.labels = [_relabel(word.label) for word in parse]
        # UD calls an infinitive's "to" a marker, and spaCy an auxiliary.
        for index, tag in enumerate(self.tags):
            if (tag, self.labels[index]) == ("TO", "mark"):
                self.labels[index] = "aux"
        self.heads = [word.head for word in parse]
        self.children: list[set[int]] = [set() for _ in parse]
        for index, head in enumerate(self.heads):
            if head != index:
                self.children[head].add(index)

    def raise_copula(self, verb: int) -> None:
        """In "she is in Rome", UD's head is "Rome" and spaCy's is "is"."""
        predicate = self.heads[verb]
        if predicate == verb:
            return
        self._swap(verb, "acomp" if self.tags[predicate].startswith("JJ") else "attr")
        for child in list(self.children[predicate]):
            if child < verb or self.labels[child] in _CLAUSAL:
                self._attach(child, verb)

    def move_conjunction(self, index: int) -> None:
        """UD hangs "and" under the conjunct after it, and spaCy under the one before."""
        head = self.heads[index]
        if self.labels[index] == "cc" and self.labels[head] == "conj" and head > index:
            self._attach(index, self.heads[head])

    def raise_preposition(self, index: int) -> None:
        """UD hangs a preposition under its noun or gerund, and spaCy the other way round."""
        head, label, tag = self.heads[index], self.labels[index], self.tags[index]
        is_case = label == "case" and tag != "POS"
        if head != index and (is_case or (label, tag, self.tags[head]) == ("mark", "IN", "VBG")):
            self._swap(index, "pobj" if is_case else "pcomp")
            if self.labels[index] not in {"ROOT", "conj"}:
                self.labels[index] = "prep"

    def tree(self) -> Tree:
        # The Penn Treebank tags every "to" alike, so there the label tells the preposition.
        tags = tuple(
            "IN" if label == "prep" and word.lower() in PREPOSITIONS else tag
            for word, tag, label in zip(self.words, self.tags, self.labels, strict=True)
        )
        slots = tuple(index for index, word in enumerate(self.words) if is_slot(word, tags[index]))
        # Only "by" can be an agent, and only "to" or "for" a dative: these would give it away.
        labels = tuple(
            "prep" if tag == "IN" and label in {"agent", "dative"} else label
            for tag, label in zip(tags, self.labels, strict=True)
        )
        return Tree(tuple(self.words), tags, labels, tuple(self.heads), slots)

    def _swap(self, index: int, label_below: str) -> None:
        """Put a word in its head's place, with the head as its child."""
        head = self.heads[index]
        self._attach(index, index if self.heads[head] == head else self.heads[head])
        self._attach(head, index)
        self.labels[index], self.labels[head] = self.labels[head], label_below

    def _attach(self, index: int, head: int) -> None:
        self.children[self.heads[index]].discard(index)
        self.heads[index] = head
        if head != index:
            self.children[head].add(index)


def _relabel(label: str) -> str:
    plain = label.partition(":")[0]
    return _LABELS.get(label) or _LABELS.get(plain, plain)
