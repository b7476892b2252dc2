"""Reads CoNLL-U, and the ten-column CoNLL-X that SyntaxNet writes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tfgec.errors import TfgecError
from tfgec.text.files import read_text

_COLUMNS = 10
# A range ("2-3") repeats the words that follow, and an empty node ("8.1") is not written.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")


class Word(NamedTuple):
    """One word of a parse. `head` counts from 0, and a root is its own head."""

    form: str
    universal_tag: str
    tag: str
    head: int
    label: str


Parse = list[Word]


def is_conllu(path: Path) -> bool:
    """Tell by a file's name whether it holds parses."""
    return path.name.lower().removesuffix(".gz").endswith((".conllu", ".conll", ".conllx"))


def read_conllu(path: Path, encoding: str | None = None) -> list[list[Parse]]:
    """Read the sentences of each document. A `# newdoc` comment starts a document."""
    documents: list[list[Parse]] = [[]]
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    for filled, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        block = list(group) if filled else []
        if any(re.match(r"#\s*newdoc", line) for _, line in block):
            documents.append([])
        rows = [(number, line) for number, line in block if not line.startswith("#")]
        if numbered := list(_words(rows, path)):
            _check_tree(numbered, path)
            documents[-1].append([word for _, word in numbered])
    if not any(documents):
        raise TfgecError(f"{path}: holds no sentences")
    return [document for document in documents if document]


def _words(rows: Sequence[tuple[int, str]], path: Path) -> Iterator[tuple[int, Word]]:
    index = 0
    for number, line in rows:
        columns = line.rstrip().split("\t")
        if len(columns) != _COLUMNS:
            raise TfgecError(
                f"{path}:{number}: expected {_COLUMNS} columns apart by tabs, not {len(columns)}"
            )
        name, form, _, universal_tag, tag, _, head, label, _, _ = columns
        if _NOT_A_WORD.fullmatch(name):
            continue
        if name != str(index + 1):
            raise TfgecError(f"{path}:{number}: expected word {index + 1}, not {name!r}")
        if not head.isdecimal() or len(head) > 9:
            raise TfgecError(f"{path}:{number}: the head {head!r} is not a word's number")
        yield number, Word(form, universal_tag, tag, int(head) - 1 if int(head) else index, label)
        index += 1


def _check_tree(numbered: Sequence[tuple[int, Word]], path: Path) -> None:
    for number, word in numbered:
        if word.head >= len(numbered):
            raise TfgecError(f"{path}:{number}: the sentence has no word {word.head + 1}")
    rooted = {index for index, (_, word) in enumerate(numbered) if word.head == index}
    for index, (number, _) in enumerate(numbered):
        climbed = set()
        while index not in rooted:
            if index in climbed:
                raise TfgecError(f"{path}:{number}: this word's heads go round in a circle")
            climbed.add(index)
            index = numbered[index][1].head
        rooted |= climbed
