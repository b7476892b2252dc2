"""A numbered list of words in a model folder."""

from collections.abc import Iterable
from pathlib import Path

from tfgec.text.files import read_text


def write_words(path: Path, words: Iterable[str]) -> None:
    path.write_text("\n".join(words), encoding="utf-8", newline="\n")


def read_words(path: Path) -> list[str]:
    return read_text(path).split("\n")
