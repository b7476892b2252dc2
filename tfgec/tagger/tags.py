"""The operations and insertions that a tagger can choose from, and sentences labelled with them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from rapidfuzz.distance import OSA

from tfgec.edits import Pair
from tfgec.english import operations as op
from tfgec.english.lexicon import Lexicon
from tfgec.english.spelling import reach
from tfgec.english.steps import Step, StepFinder

FILE_NAME = "tags.json"
_GENERAL_INSERTIONS = ("", op.UNFIXABLE, ",", "the")
# Both lists begin with "no change" and "wrong, but beyond these tags".
UNCHANGED, BEYOND = 0, 1
_MIN_COUNT = 3

# An operation, another that gives the same word, and an insertion.
Label = tuple[int, int, int]


@dataclass
class Tags:
    operations: list[str]
    insertions: list[str]

    @classmethod
    def load(cls, folder: Path) -> "Tags":
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(json.dumps(asdict(self)))

    def joined(self, other: "Tags") -> "Tags":
        """Add another's tags after these, which keep their ids."""
        return Tags(
            list(dict.fromkeys(self.operations + other.operations)),
            list(dict.fromkeys(self.insertions + other.insertions)),
        )

    @classmethod
    def collect(
        cls,
        pairs: Iterable[Pair],
        lexicon: Lexicon,
        operations: int,
        insertions: int,
    ) -> "Tags":
        """Take the general operations, and then the words that corrections bring in most often."""
        finder = StepFinder(lexicon)
        replaced: Counter[str] = Counter()
        inserted: Counter[str] = Counter()
        for source, target in pairs:
            for position, step in finder.find(source, target).items():
                inserted.update(word.lower() for word in step.insertion[:1])
                new = step.operations[0].removeprefix(op.REPLACE)
                if new != step.operations[0] and not _mends_spelling(
                    source[position - 1], new, lexicon
                ):
                    replaced[new] += 1

        def commonest(counts: Counter[str]) -> list[str]:
            usable = (word for word, count in counts.most_common() if count >= _MIN_COUNT)
            return [w for w in usable if w in lexicon or op.is_punctuation(w) or "'" in w]

        replacements = [op.REPLACE + word for word in commonest(replaced)]
        return cls(
            [*op.GENERAL_OPERATIONS, *replacements][:operations],
            list(dict.fromkeys([*_GENERAL_INSERTIONS, *commonest(inserted)]))[:insertions],
        )


class Labeller:
    """Labels the first pass of a correction. What one pass cannot do is left to the next."""

    def __init__(self, tags: Tags, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._finder = StepFinder(lexicon)
        self._operations = {name: index for index, name in enumerate(tags.operations)}
        self._insertions = {word: index for index, word in enumerate(tags.insertions)}
        self._general = {self._operations[name] for name in op.GENERAL_OPERATIONS}
        self._general.remove(self._operations[op.DELETE])

    def label(self, source: Sequence[str], target: Sequence[str]) -> dict[int, Label]:
        """Label each position that changes. Position 0 is the start of the sentence."""
        steps = self._finder.find(source, target) if source != target else {}
        words = ["", *source]
        labels = {at: self._label(words[at], step) for at, step in steps.items()}
        lost = {w for step in steps.values() for w in step.insertion if w not in self._insertions}
        # Half of a rewrite or of a move is worse than none, so the half within reach goes too.
        for position in [*sorted(labels), *sorted(labels, reverse=True)]:
            operation, _, insertion = labels[position]
            before, after = (labels.get(position + side, (0, 0, 0)) for side in (-1, 1))
            spoilt = (
                BEYOND in (before[0], before[2], after[0], insertion) or words[position] in lost
            )
            if spoilt and operation not in self._general and not op.is_punctuation(words[position]):
                labels[position] = BEYOND, BEYOND, insertion
        return labels

    def _label(self, word: str, step: Step) -> Label:
        names = step.operations
        new = names[0].removeprefix(op.REPLACE)
        if new != names[0] and _mends_spelling(word, new, self._lexicon):
            names = (op.SPELL,)
        first, last = (self._operations.get(name, BEYOND) for name in (names[0], names[-1]))
        # A non-word that was corrected to something far from it is still misspelt.
        if new != names[0] and first == BEYOND and word.isalpha() and word not in self._lexicon:
            first = last = self._operations[op.SPELL]
        insertions = [self._insertions.get(new.lower(), BEYOND) for new in step.insertion]
        return first, last, BEYOND if BEYOND in insertions else next(iter(insertions), UNCHANGED)


def _mends_spelling(old: str, new: str, lexicon: Lexicon) -> bool:
    unknown = [part for part in old.split("-") if part.isalpha() and part not in lexicon]
    return bool(unknown) and OSA.distance(old.lower(), new) <= reach(old)
