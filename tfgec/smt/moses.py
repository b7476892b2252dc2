"""Reads and writes Moses's phrase tables and n-best lists."""

import gzip
import html
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from tfgec.downloads import staged
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.text.files import read_text

T = TypeVar("T")

# What Moses's tokenizer escapes. The ampersand is last, so that nothing is unescaped twice.
_ESCAPES = ("&#124;", "&lt;", "&gt;", "&apos;", "&quot;", "&#91;", "&#93;", "&amp;")
# What `-report-segmentation` puts after each phrase: |0-1|, or enriched, |0-1,wa=...|.
_SEGMENT = re.compile(r"(?<!\S)\|\d+-\d+(?:,wa=[^|]*)?\|(?!\S)")
_FACTORED_WORD = re.compile(r"[^|]+(?:\|[^|]+)+")
# cdec and others write `name=value`, with no space.
_JOINED_VALUE = re.compile(r"=(?=[-+.\d]+(?:[eE][-+]?\d+)?(?!\S))")


class Entry(NamedTuple):
    """A phrase pair, with p(source|target), lex(source|target), p(target|source) and its lex."""

    source: str
    target: str
    scores: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """A corrected sentence, the values of its features, and their weighted sum."""

    words: Words
    features: Mapping[str, float]
    score: float


def write_table(path: Path, entries: Iterable[Entry]) -> None:
    """Write a gzipped table."""
    lines = (
        f"{_escape(source)} ||| {_escape(target)} ||| {' '.join(f'{s:.3g}' for s in scores)}\n"
        for source, target, scores in entries
    )
    with staged(path) as draft:
        draft.write_bytes(gzip.compress("".join(lines).encode(), 6, mtime=0))


def read_table(path: Path) -> list[Entry]:
    """Read a table. Alignments, counts and any scores after the fourth are left out."""
    return list(_parse_lines(path, "phrase table", _parse_entry))


def read_sources(path: Path) -> list[Words]:
    """Read the tokenised sentences that an n-best list numbers, a line each."""
    if not (text := read_text(path).rstrip()):
        raise TfgecError(f"{path}: holds no sentences")
    return [tuple(unescape(line).split()) for line in text.split("\n")]


def format_nbest(index: int, hypotheses: Iterable[Hypothesis]) -> str:
    """The lines of an n-best list for the sentence numbered `index`, from 0."""
    return "".join(
        f"{index} ||| {_escape(' '.join(hypothesis.words))} ||| "
        + "".join(f"{name}= {value:.7g} " for name, value in hypothesis.features.items())
        + f"||| {hypothesis.score:.7g}\n"
        for hypothesis in hypotheses
    )


def read_nbest(path: Path, sentences: int) -> list[list[Hypothesis]]:
    """Read the lists of so many sentences. A feature with several values is numbered: TM0[2].

    Moses lists the same words once for each way of making them. Only the first, its best, is kept.
    """
    lists: list[dict[Words, Hypothesis]] = [{} for _ in range(sentences)]

    def parse(fields: Sequence[str]) -> tuple[int, Hypothesis]:
        if len(fields) < 4 or not fields[0].strip().isdecimal():
            raise ValueError("expected 'NUMBER ||| WORDS ||| FEATURES ||| SCORE'")
        words = tuple(unescape(_SEGMENT.sub("", fields[1])).split())
        # Moses also answers the blank lines that end a source, which `read_sources` leaves out.
        if (index := int(fields[0])) >= sentences and words:
            raise ValueError(f"sentence {index} is not among the source's {sentences}, from 0")
        return index, Hypothesis(words, _parse_features(fields[2]), _finite(fields[3]))

    for index, hypothesis in _parse_lines(path, "n-best list", parse):
        if index < sentences:
            lists[index].setdefault(hypothesis.words, hypothesis)
    if {} in lists:
        raise TfgecError(f"{path}: has no hypothesis for sentence {lists.index({})}, from 0")
    return [list(found.values()) for found in lists]


def unescape(text: str) -> str:
    """Undo what Moses's tokenizer does to special characters, and leave one space between words."""
    if "&" in text:
        for escape in _ESCAPES:
            text = text.replace(escape, html.unescape(escape))
    return " ".join(text.split())


def _parse_lines(path: Path, kind: str, parse: Callable[[Sequence[str]], T]) -> Iterator[T]:
    text = read_text(path)
    if not text.strip():
        raise TfgecError(f"{path}:1: the {kind} is empty")
    first = True
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                fields = line.split("|||")
                yield parse(fields)
                if first:
                    _refuse_other_models(fields)
                    first = False
            except ValueError as error:
                raise TfgecError(f"{path}:{number}: not a valid {kind}: {error}") from error


def _refuse_other_models(fields: Sequence[str]) -> None:
    """Their files have the same fields, and would be read as words that no sentence has."""
    for words in fields[0].split(), _SEGMENT.sub("", fields[1]).split():
        if words and all(map(_FACTORED_WORD.fullmatch, words)):
            raise ValueError(f"factors, as in {words[0]!r}, are not read: give the words alone")
    if fields[0].split()[-1] == "[X]":
        raise ValueError("hierarchical rules, which end in [X], are not read")


def _parse_entry(fields: Sequence[str]) -> Entry:
    if len(fields) < 3 or not fields[0].strip():
        raise ValueError("expected 'SOURCE ||| TARGET ||| SCORES'")
    scores = tuple(map(float, fields[2].split()[:4]))
    if len(scores) < 4 or min(scores) < 0 or not math.isfinite(sum(scores)):
        raise ValueError("expected four probabilities")
    return Entry(unescape(fields[0]), unescape(fields[1]), scores)


def _parse_features(field: str) -> dict[str, float]:
    groups: dict[str, list[float]] = {}
    values = None
    for item in _JOINED_VALUE.sub("= ", field).split():
        if item.endswith(("=", ":")):
            values = groups.setdefault(item[:-1], [])
        elif values is None:
            raise ValueError(f"expected a feature's name, such as 'LM0=', before {item!r}")
        else:
            values.append(_finite(item))
    return {
        f"{name}[{index}]" if len(values) > 1 else name: value
        for name, values in groups.items()
        for index, value in enumerate(values)
    }


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text.strip()!r} is not a finite number")
    return value


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("|", "&#124;")
