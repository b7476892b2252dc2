"""Reads a system's output, and refuses one whose lines or tokens do not fit the gold."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import Indel

from tfgec.corpora.m2 import GoldSentence
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.evaluation.gold import Splitter
from tfgec.text.files import read_one_of_set
from tfgec.text.tokens import CLITIC_PATTERN, plain_form

# The tokens that plain text attaches to the word before them.
_ATTACHED = (re.compile(r"[.,;:!?]"), re.compile(CLITIC_PATTERN, re.IGNORECASE))
_CLOSED_UP = re.compile(r"[^\W\d_]{4}[.,!?]$")


def read_output(
    path: Path,
    gold: Sequence[GoldSentence],
    split: Splitter = str.split,
    encoding: str | None = None,
) -> list[Words]:
    """Read one corrected sentence for each gold sentence."""
    lines = read_one_of_set(path, encoding).removesuffix("\n").split("\n")
    outputs = [tuple(split(line)) for line in lines]
    if not any(outputs):
        raise TfgecError(f"{path}: holds no sentences")
    while len(outputs) > len(gold) and not outputs[-1]:
        outputs.pop()
    if len(outputs) != len(gold):
        raise TfgecError(
            f"{path} has {len(outputs):,} lines but the gold has {len(gold):,} sentences."
            f" {_why_counts_differ(outputs, gold)}"
        )
    sources = [sentence.words for sentence in gold]
    if found := _attached_throughout(sources, outputs, gold):
        raise TfgecError(
            f"{path}:{found[0]}: the output is not tokenised, but the gold is: {found[1]!r} should"
            f" be {found[2]!r}. Correct the gold's own sentences with `tfgec correct --tokenized`,"
            " or tokenise the output as the gold is. With parallel text as gold, --tokenize does so"
        )
    if found := _attached_throughout(outputs, sources, gold):
        raise TfgecError(
            f"{path}:{found[0]}: the output is tokenised, but the gold is not: it has"
            f" {found[1]!r} for {found[2]!r}. With parallel text as gold, pass --tokenize"
        )
    outputs = list(map(_accents_as_in, gold, outputs))
    _warn_of_restyled_quotes(path, outputs, gold)
    return outputs


def is_plain_text(gold: Sequence[GoldSentence]) -> bool:
    """Whether most sentences have punctuation attached to a word, as tokenised ones do not."""
    plain = sum(any(map(_CLOSED_UP.search, sentence.words)) for sentence in gold)
    return plain > len(gold) / 2


def _accents_as_in(gold: GoldSentence, output: Words) -> Words:
    """Unicode has two ways to store "é". A word stored the other way has not been changed."""
    if all(map(str.isascii, output)):
        return output
    known = (word for words in (*gold.references(), gold.words) for word in words)
    stored = {unicodedata.normalize("NFC", word): word for word in known}
    return tuple(stored.get(unicodedata.normalize("NFC", word), word) for word in output)


def _warn_of_restyled_quotes(
    path: Path, outputs: Sequence[Words], gold: Sequence[GoldSentence]
) -> None:
    """The metrics count a straight quote made curly as an edit, which may be a surprise."""
    lines = [
        number
        for number, (words, sentence) in enumerate(zip(outputs, gold, strict=True), 1)
        if any(plain_form(word) in sentence.words for word in set(words) - set(sentence.words))
    ]
    if lines:
        print(
            f"tfgec: {path}:{lines[0]}: curly quotes or invisible characters that the gold lacks"
            f" count as edits (on {len(lines):,} of the lines)",
            file=sys.stderr,
        )


def _why_counts_differ(outputs: Sequence[Words], gold: Sequence[GoldSentence]) -> str:
    if outputs[0][:1] == ("S",) and any("|||" in word for words in outputs for word in words):
        return "It is an M2 file: give the corrected sentences, one a line."
    if sum(map(bool, outputs)) == len(gold):
        return f"It has empty lines, the first at line {outputs.index(()) + 1}: remove them."
    unlike = [
        Indel.normalized_similarity("".join(output), "".join(sentence.words)) < 0.6
        for output, sentence in zip(outputs, gold, strict=False)
    ]
    for index in range(len(unlike)):
        # One unlike line may be a rewrite. Three in a row are out of step.
        if all(unlike[index : index + 3]):
            if index == 0:
                return "They differ from line 1: is there a heading, or is it another test set?"
            return (
                f"They fall out of step near line {index + 1}: a sentence is split, joined or lost."
            )
    return (
        "The output ends early." if len(outputs) < len(gold) else "It has extra lines at its end."
    )


def _attached_throughout(
    apart: Sequence[Words], joined: Sequence[Words], gold: Sequence[GoldSentence]
) -> tuple[int, str, str] | None:
    """If `joined` attaches marks or clitics on most lines where `apart` has them, an example.

    The example is the line's number, the token, and its two parts.
    """
    for pattern in _ATTACHED:
        chances = 0
        examples = []
        for number, (parts, words, sentence) in enumerate(zip(apart, joined, gold, strict=True), 1):
            pairs = {a + b: f"{a} {b}" for a, b in pairwise(parts) if pattern.fullmatch(b)}
            chances += bool(pairs)
            attached = [word for word in words if word in pairs and word not in parts]
            if attached and not _is_correction(attached[0], sentence):
                examples.append((number, attached[0], pairs[attached[0]]))
        # A system may split or attach one token by mistake, which is for the score to judge.
        if len(examples) > chances / 2 and len(examples) >= min(3, len(gold)):
            return examples[0]
    return None


def _is_correction(token: str, sentence: GoldSentence) -> bool:
    """Whether an annotator, too, attached this token or took it apart."""
    return any((token in words) != (token in sentence.words) for words in sentence.references())
