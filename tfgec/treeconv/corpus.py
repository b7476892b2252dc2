"""Reads training corpora as parsed parts, and splits them by document."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tqdm import tqdm

from tfgec import spacy_model
from tfgec.corpora.conllu import Parse, is_conllu, read_conllu
from tfgec.corpora.learner import CORPORA, file_kind, read_pairs
from tfgec.corpora.prose import clean_sentences, lot, read_documents
from tfgec.downloads import cached
from tfgec.edits import Words, align
from tfgec.errors import TfgecError
from tfgec.treeconv.conversion import convert
from tfgec.treeconv.examples import Examples
from tfgec.treeconv.forest import Forest
from tfgec.treeconv.trees import PREPOSITIONS
from tfgec.treeconv.vocabulary import Vocabulary

if TYPE_CHECKING:
    from tfgec.treeconv.parser import BlindParser

T = TypeVar("T")

# Raise the number when the tokens, the sentence filter, the slots or the parse change.
_CACHE = f"parses/1-{spacy_model.VERSION}"
_GROUPS = 100
_FEWEST_RUNS, _LONGEST_RUN = 20, 50


@dataclass(frozen=True)
class Part:
    """The documents of one file whose lots fall in one group, parsed when they are asked for."""

    group: int
    forest: Callable[[], Forest]


def split(paths: Sequence[Path], held_out: float) -> tuple[list[Part], list[Part]]:
    """Give the parts to train on and those held out, which have the lowest lots.

    A corpus that is named twice counts twice.
    """
    read = {
        path: [part for file in _files(path) for part in _parts(file)]
        for path in dict.fromkeys(paths)
    }
    parts = [part for path in paths for part in read[path]]
    parts.sort(key=lambda part: part.group)
    groups = sorted({part.group for part in parts})
    if len(groups) < 2:
        raise TfgecError("the corpus is too small: it needs more paragraphs, to hold some out")
    first_trained = groups[min(math.ceil(held_out * len(groups)), len(groups) - 1)]
    held = sum(part.group < first_trained for part in parts)
    return parts[held:], parts[:held]


def examples_of(parts: Sequence[Part], vocabulary: Vocabulary, length: int, limit: int) -> Examples:
    """Make the first `limit` examples, or all with 0, parsing no more than that needs."""
    found: list[Examples] = []
    for part in tqdm(parts, "Parsing", unit="part", leave=False, disable=None):
        found.append(Examples.of(part.forest(), vocabulary, length))
        if 0 < limit <= sum(map(len, found)):
            break
    examples = Examples.join(found)[: limit or None]
    if not len(examples):
        raise TfgecError(
            "the corpus has too few whole sentences with a preposition to train and validate on. "
            "It should be ordinary, untokenised English, a paragraph a line"
        )
    return examples


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.glob("[!.]*"))
        if is_conllu(file) or file.name.lower().endswith((".txt", ".txt.gz"))
    ]
    if not files:
        raise TfgecError(f"{path}: holds no .txt or .conllu files")
    # A treebank's folder has its licence as a text file.
    return [file for file in files if is_conllu(file)] or files


def _parts(path: Path) -> Iterator[Part]:
    if is_conllu(path):
        parses = _groups(read_conllu(path), lambda parse: " ".join(word.form for word in parse))
        return (Part(group, partial(_converted, each)) for group, each in parses.items())
    if str(path) in CORPORA or file_kind(path) == ".m2":
        lines = ["\t".join(words) for pair in read_pairs(path) if (words := mended(*pair))]
        runs = _groups([lines], str) if lines else {}
        return (Part(group, partial(_parsed, each, _split_at_tabs)) for group, each in runs.items())
    paragraphs = _groups(read_documents(path), str)
    return (
        Part(group, partial(_parsed, each, clean_sentences)) for group, each in paragraphs.items()
    )


def _groups(documents: list[list[T]], text_of: Callable[[T], str]) -> dict[int, list[T]]:
    if len(documents) == 1:
        # With no bounds to go by, runs of neighbours are the nearest thing to documents.
        whole = documents[0]
        size = min(math.ceil(len(whole) / _FEWEST_RUNS), _LONGEST_RUN)
        documents = [whole[start : start + size] for start in range(0, len(whole), size)]
    groups: dict[int, list[T]] = defaultdict(list)
    for document in documents:
        groups[int(lot([text_of(document[0])]) * _GROUPS)] += document
    return groups


def _converted(parses: Sequence[Parse]) -> Forest:
    return Forest.of([convert(parse) for parse in parses])


def _parsed(
    lines: Sequence[str], sentences_in: Callable[[Sequence[str]], Iterable[Words]]
) -> Forest:
    def parse(path: Path) -> None:
        trees = _parser().parse(list(sentences_in(lines)))
        Forest.of([tree for tree in trees if tree.slots]).save(path)

    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]
    return Forest.load(cached(f"{_CACHE}/{digest}.npz", parse))


def _split_at_tabs(lines: Sequence[str]) -> Iterator[Words]:
    return (tuple(line.split("\t")) for line in lines)


def mended(source: Words, target: Words) -> Words:
    """Give a learner's sentence with only its prepositions corrected.

    The other errors stay, as they will in the text to correct. If a preposition needed more than
    a swap for another, the sentence teaches nothing sure, and is given empty.
    """
    words = list(source)
    for edit in align(source, target):
        old = source[edit.start : edit.end]
        if any(word.lower() in PREPOSITIONS for word in old):
            if len(old) != 1 or " ".join(edit.replacement).lower() not in PREPOSITIONS:
                return ()
            words[edit.start] = edit.replacement[0]
    return tuple(words)


@cache
def _parser() -> "BlindParser":
    # A run on cached parses need not load spaCy.
    from tfgec.treeconv.parser import BlindParser

    return BlindParser()
