"""The benchmarks' sentences."""

from pathlib import Path

from tfgec.text.files import read_text
from tfgec.text.sentences import split_sentences
from tfgec.text.tokens import tokenize


def read_sentences(path: Path) -> list[str]:
    """Give each distinct sentence of a file that has a paragraph or a sentence a line."""
    sentences = (
        line[tokens[0].start : tokens[-1].end]
        for line in read_text(path).splitlines()
        for tokens in split_sentences(tokenize(line))
    )
    return list(dict.fromkeys(sentences))
