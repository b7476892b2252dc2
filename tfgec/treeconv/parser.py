"""Chooses a sentence's slots, then parses it without seeing which prepositions fill them."""

import threading
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc
from thinc.api import NumpyOps

from tfgec.edits import Words
from tfgec.spacy_model import load_english
from tfgec.treeconv.trees import DOUBTFUL, Tree, is_slot

# The tagger sees four words each way, so it tags this much text as it would the whole sentence.
_TAGGER_REACH = 4
_NO_SPACE_BEFORE = frozenset(", . ; : ! ? ) ] % 's n't 're 've 'll 'd 'm".split())
_NO_SPACE_AFTER = frozenset("( [ $ £ €".split())


class BlindParser:
    """Parses with "in" in every slot, since a parse of the written word gives that word away."""

    def __init__(self) -> None:
        self._english = load_english(exclude=("attribute_ruler", "lemmatizer", "ner", "senter"))
        self._lock = threading.Lock()
        # NumPy's matrix products make parsing nearly twice as fast as spaCy's own.
        for name in ("tok2vec", "tagger", "parser"):
            for node in self._english.get_pipe(name).model.walk():  # type: ignore[attr-defined]
                node.ops = NumpyOps(use_blis=False)

    def parse(self, sentences: Sequence[Words]) -> list[Tree]:
        """Parse sentences. One with no slot is not worth the time, and gets an empty tree."""
        # The zone forgets new words, which spaCy would otherwise keep for a server's whole life.
        with self._lock, self._english.memory_zone():
            return self.parse_slots(sentences, self.choose_slots(sentences))

    def choose_slots(self, sentences: Sequence[Words]) -> list[tuple[int, ...]]:
        """Find each sentence's slots. Only the doubtful words need tagging for that."""
        doubts = [
            (number, index)
            for number, words in enumerate(sentences)
            for index, word in enumerate(words)
            if word.lower() in DOUBTFUL
        ]
        windows = (
            sentences[number][max(index - _TAGGER_REACH, 0) : index + _TAGGER_REACH + 1]
            for number, index in doubts
        )
        tags = {
            (number, index): doc[min(index, _TAGGER_REACH)].tag_
            for (number, index), doc in zip(doubts, self._run(windows, "tagger"), strict=True)
        }
        return [
            tuple(i for i, word in enumerate(words) if is_slot(word, tags.get((number, i), "")))
            for number, words in enumerate(sentences)
        ]

    def parse_slots(
        self, sentences: Sequence[Words], slots: Sequence[tuple[int, ...]]
    ) -> list[Tree]:
        """Parse sentences whose slots are already chosen."""
        wanted = [number for number in range(len(sentences)) if slots[number]]
        blinded = (_blind(sentences[number], slots[number]) for number in wanted)
        trees = [Tree((), (), (), (), ())] * len(sentences)
        for number, doc in zip(wanted, self._run(blinded, "tagger", "parser"), strict=True):
            trees[number] = Tree(
                words=sentences[number],
                tags=tuple(token.tag_ for token in doc),
                labels=tuple(token.dep_ for token in doc),
                heads=tuple(token.head.i for token in doc),
                slots=slots[number],
            )
        return trees

    def _run(self, sentences: Iterable[Words], *components: str) -> Iterator[Doc]:
        unused = set(self._english.pipe_names) - {"tok2vec", *components}
        return self._english.pipe(map(self._doc, sentences), disable=unused, batch_size=64)

    def _doc(self, words: Words) -> Doc:
        # The model was trained on text with ordinary spacing, and reads it as a feature.
        spaces = [
            word not in _NO_SPACE_AFTER and following not in _NO_SPACE_BEFORE
            for word, following in zip(words, (*words[1:], "."), strict=True)
        ]
        starts: list[bool | int | None] = [index == 0 for index in range(len(words))]
        return Doc(self._english.vocab, list(words), spaces, sent_starts=starts)


def _blind(words: Words, slots: Iterable[int]) -> Words:
    blinded = list(words)
    for slot in slots:
        blinded[slot] = "in" if slot else "In"
    return tuple(blinded)
