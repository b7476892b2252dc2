"""Reads the JSON of W&I and FCE: whole essays with character edits, cut here into sentence pairs.

Each line is `{"text": ..., "edits": [[annotator, [[start, end, correction], ...]], ...]}`.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tfgec.edits import Pair, Words
from tfgec.errors import TfgecError
from tfgec.text.files import read_text
from tfgec.text.sentences import split_sentences
from tfgec.text.tokens import tokenize

# Start, end and correction, which is None where the annotator marked an error and gave none.
CharacterEdit = tuple[int, int, str | None]


class _Sentence(NamedTuple):
    start: int
    end: int
    words: Words


class _Change(NamedTuple):
    """Where an edit lies in the essay, and where its correction lies in the corrected essay."""

    start: int
    end: int
    new_start: int
    new_end: int


def read_essays(path: str | Path) -> list[Pair]:
    """Give tokenised (source, corrected) pairs, once for each annotator."""
    return [pair for _, pairs in read_essays_by_writer(path) for pair in pairs]


def read_essays_by_writer(path: str | Path) -> list[tuple[str, list[Pair]]]:
    """Give each essay's writer and pairs. An essay that names no writer counts as a new one's."""
    essays = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            essay = json.loads(line)
            text, annotations = _parse(essay)
        except (ValueError, RecursionError) as error:
            raise TfgecError(f"{path}:{number}: not an essay as a line of JSON: {error}") from error
        writer = essay.get("userid") or essay.get("id") or f"{Path(path).name}:{number}"
        pairs = [pair for edits in annotations or [[]] for pair in sentence_pairs(text, edits)]
        essays.append((str(writer), pairs))
    if not any(pairs for _, pairs in essays):
        raise TfgecError(f"{path}: holds no sentences")
    return essays


def sentence_pairs(text: str, edits: Sequence[CharacterEdit]) -> Iterator[Pair]:
    """Cut an essay and its correction wherever both end a sentence.

    So sentences that an edit joins, splits or runs across stay in one pair. A sentence whose only
    errors have no correction is left out, as it would pass for a correct one.
    """
    corrected, changes = _correct(text, edits)
    sources, targets = _sentences(text), _sentences(corrected)
    uncorrected = sorted(start for start, _, correction in edits if correction is None)
    cuts = [(0, 0), *_shared_cuts(sources, targets, changes), (len(sources), len(targets))]
    for (first, new_first), (last, new_last) in pairwise(cuts):
        source = tuple(word for part in sources[first:last] for word in part.words)
        target = tuple(word for part in targets[new_first:new_last] for word in part.words)
        if source and target:
            start, end = sources[first].start, sources[last - 1].end
            if source != target or bisect_left(uncorrected, start) == bisect_left(uncorrected, end):
                yield source, target


def _parse(essay: Any) -> tuple[str, list[list[CharacterEdit]]]:
    match essay:
        case {"text": str(text), "edits": list(annotations)}:
            return text, [_parse_edits(annotation, len(text)) for annotation in annotations]
    raise ValueError('expected an object with "text" and "edits"')


def _parse_edits(annotation: Any, length: int) -> list[CharacterEdit]:
    match annotation:
        case [_, list(edits)]:
            return [_parse_edit(edit, length) for edit in edits]
    raise ValueError('expected "edits" to be a list of [annotator, [edit, ...]]')


def _parse_edit(edit: Any, length: int) -> CharacterEdit:
    match edit:
        case [int(start), int(end), str() | None as correction, *_]:
            if not 0 <= start <= end <= length:
                raise ValueError(f"the span {start} {end} does not fit {length} characters")
            return start, end, correction
    raise ValueError("expected each edit to be [start, end, correction]")


def _correct(text: str, edits: Sequence[CharacterEdit]) -> tuple[str, list[_Change]]:
    """Apply the edits. Of those that overlap, the first applies."""
    parts: list[str] = []
    changes: list[_Change] = []
    position = length = 0
    previous = ""
    for start, end, correction in sorted(edits, key=lambda edit: edit[:2]):
        if correction is None or start < position:
            continue
        kept = text[position:start]
        previous = (previous + kept)[-1:]
        correction = _spaced(previous, text[start:end], correction, text[end : end + 1])
        length += len(kept)
        changes.append(_Change(start, end, length, length + len(correction)))
        parts += kept, correction
        previous = (previous + correction)[-1:]
        position, length = end, length + len(correction)
    return "".join(parts) + text[position:], changes


def _spaced(before: str, original: str, correction: str, after: str) -> str:
    """Supply the space that annotators often leave out between a new word and its neighbour."""
    if original.isspace():
        return correction
    if before.isalnum() and (correction + after)[:1].isalnum() and not _in_word(original[:1]):
        correction = " " + correction
    if after.isalnum() and (before + correction)[-1:].isalnum() and not _in_word(original[-1:]):
        correction += " "
    return correction


def _in_word(character: str) -> bool:
    return character.isalnum() or character in {"'", "’", "-"}


def _sentences(text: str) -> list[_Sentence]:
    sentences = []
    offset = 0
    for paragraph in text.split("\n"):
        for tokens in split_sentences(tokenize(paragraph)):
            words = tuple(token.word for token in tokens)
            sentences.append(_Sentence(offset + tokens[0].start, offset + tokens[-1].end, words))
        offset += len(paragraph) + 1
    return sentences


def _shared_cuts(
    sources: list[_Sentence], targets: list[_Sentence], changes: list[_Change]
) -> Iterator[tuple[int, int]]:
    """Give (i, j) wherever source sentence i and corrected sentence j begin at the same place."""
    j = 1
    for i, (left, right) in enumerate(pairwise(sources), 1):
        gap = _corrected_gap(left.end, right.start, changes)
        if gap is None:
            continue
        while j < len(targets) and targets[j].start < gap[0]:
            j += 1
        if j < len(targets) and targets[j - 1].end <= gap[1]:
            yield i, j
            j += 1


def _corrected_gap(start: int, end: int, changes: list[_Change]) -> tuple[int, int] | None:
    """Where the gap between two sentences went, with the edits that touch it.

    None if an edit takes in words on both sides.
    """
    first = bisect_left(changes, start, key=lambda change: change.end)
    last = bisect_right(changes, end, key=lambda change: change.start)
    touching = changes[first:last]
    if any(change.start < start and change.end > end for change in touching):
        return None
    low = start + (changes[first - 1].new_end - changes[first - 1].end if first else 0)
    high = end + (changes[last - 1].new_end - changes[last - 1].end if last else 0)
    if touching:
        # An edit that only borders on the gap stays whole on its own side.
        before, after = touching[0], touching[-1]
        if before.start < start:
            low = before.new_end if before.end == start else before.new_start
        if after.end > end:
            high = after.new_start if after.start == end else after.new_end
    return low, high
