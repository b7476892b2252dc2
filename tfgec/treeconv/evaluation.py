"""Measures how often a classifier predicts the prepositions of a well-written text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from tfgec.corpora.conllu import is_conllu, read_conllu
from tfgec.errors import TfgecError
from tfgec.system import System
from tfgec.text.files import decode, read_bytes
from tfgec.text.sentences import split_sentences
from tfgec.text.tokens import tokenize
from tfgec.treeconv.conversion import convert
from tfgec.treeconv.parser import BlindParser
from tfgec.treeconv.system import PrepositionSystem
from tfgec.treeconv.trees import PREPOSITIONS, Tree

# A tree, and where in the file each of its words starts.
Placed = tuple[Tree, Sequence[int]]

_PARSED_TOGETHER = 1024


@dataclass(frozen=True)
class Slot:
    """`start` counts code points in a text file, and words in a CoNLL-U file."""

    start: int
    written: str
    predicted: str


@dataclass(frozen=True)
class Accuracy:
    """A classifier's answers. `parse` is "blind", or "true" if the trees came with the file."""

    parse: str
    slots: list[Slot]

    def as_json(self) -> dict[str, Any]:
        """Give the figures, on a scale of 100, and every slot."""
        totals = Counter(slot.written for slot in self.slots)
        right = Counter(slot.written for slot in self.slots if slot.predicted == slot.written)
        return {
            "accuracy": round(100 * right.total() / totals.total(), 2),
            "parse": self.parse,
            "by_class": {
                word: {
                    "count": totals[word],
                    "accuracy": round(100 * right[word] / totals[word], 2),
                }
                for word in PREPOSITIONS
                if totals[word]
            },
            "slots": [asdict(slot) for slot in self.slots],
        }

    def as_text(self) -> str:
        """Give the figures as a table."""
        figures = self.as_json()
        lines = [f"Accuracy {figures['accuracy']:.2f} on {len(self.slots):,} slots"]
        lines[0] += f" ({self.parse} parse)\n\n{'':8}{'Slots':>8}{'Accuracy':>10}"
        for word, row in figures["by_class"].items():
            lines.append(f"{word:8}{row['count']:8,}{row['accuracy']:10.2f}")
        return "\n".join(lines)


def evaluate_prose(system: System, path: Path, encoding: str | None = None) -> Accuracy:
    """Predict every slot of a text file, a paragraph a line, or of a CoNLL-U file."""
    if not isinstance(system, PrepositionSystem):
        raise TfgecError("--prose needs a preposition classifier, such as --system treeconv")
    if is_conllu(path):
        parse, placed = "true", list(_read_trees(path, encoding))
    else:
        # Line ends stay as they are, so that offsets fit the file.
        text, _ = decode(read_bytes(path), str(path), encoding)
        parse, placed = "blind", list(parse_text(system.parser, text))
    if not (slots := predict_slots(system, placed)):
        raise TfgecError(f"{path}: holds none of the prepositions {', '.join(PREPOSITIONS)}")
    return Accuracy(parse, slots)


def predict_slots(system: PrepositionSystem, placed: Sequence[Placed]) -> list[Slot]:
    """Give the classifier's first choice for each slot."""
    answers = iter(system.classify([tree for tree, _ in placed]).argmax(axis=1))
    return [
        Slot(starts[slot], tree.words[slot].lower(), PREPOSITIONS[next(answers)])
        for tree, starts in placed
        for slot in tree.slots
    ]


def parse_text(parser: BlindParser, text: str) -> Iterator[Placed]:
    """Parse every sentence of a text, holes and headings included."""
    sentences = (
        (tuple(token.word for token in tokens), [line.start() + token.start for token in tokens])
        for line in regex.finditer(r"[^\r\n]+", text)
        for tokens in split_sentences(tokenize(line[0]))
    )
    while batch := list(islice(sentences, _PARSED_TOGETHER)):
        words, starts = zip(*batch, strict=True)
        yield from zip(parser.parse(words), starts, strict=True)


def _read_trees(path: Path, encoding: str | None) -> Iterator[Placed]:
    start = 0
    for document in read_conllu(path, encoding):
        for parse in document:
            yield convert(parse), range(start, start + len(parse))
            start += len(parse)
