"""Reads native prose: a paragraph a line, with an empty line between documents."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import regex

from tfgec.errors import TfgecError
from tfgec.text.files import read_text
from tfgec.text.sentences import split_sentences
from tfgec.text.tokens import tokenize

Document = list[str]

SAMPLE = Path(__file__).with_name("wikipedia-sample.txt.gz")
_SHORTEST, _LONGEST = 4, 100
_FINISHED = regex.compile(r"""[.!?]["'’”)]*$""")
# Text taken from a wiki has gaps where measures, names and formulas stood: "a beam of , and".
_HOLE = regex.compile(
    r"""
      \s[,.;:)](?:\s|$) | \(\s*[,;)] | ""
    | \b(?:of|about|at|approximately|the|an?)\s+(?:and|of|in|from|on|with|at(?!\sleast))\s
    | \b(?:is|was|are|were)\s+(?:long|wide|tall|high|deep|thick)(?:,|\sand\b)
    """,
    regex.VERBOSE,
)


def read_documents(path: Path) -> list[Document]:
    """Read a text file, gzipped or not, as documents that are lists of paragraphs."""
    lines = (line.strip() for line in read_text(path).split("\n"))
    documents = [list(group) for filled, group in groupby(lines, key=bool) if filled]
    if not documents:
        raise TfgecError(f"{path} holds no text.")
    return documents


def clean_sentences(paragraphs: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Give the words of each sentence fit to learn from: finished, and with no holes."""
    for paragraph in paragraphs:
        for tokens in split_sentences(tokenize(paragraph)):
            text = paragraph[tokens[0].start : tokens[-1].end]
            fits = _SHORTEST <= len(tokens) <= _LONGEST
            if fits and _FINISHED.search(text) and not _HOLE.search(text):
                yield tuple(token.word for token in tokens)


def lot(document: Document) -> float:
    """Draw a number in [0, 1) from a document's opening, to put it on one side of a split.

    The number is the same in any corpus and any order, so a held-out document stays held out.
    """
    return int.from_bytes(hashlib.sha256(document[0].encode()).digest()[:4]) / 2**32
