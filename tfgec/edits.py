"""Edits to characters and to tokens: applying them, and finding them between two sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

Words = tuple[str, ...]
# A sentence as it was written, and as it was corrected.
Pair = tuple[Words, Words]


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to a text. `start` and `end` count code points of the original."""

    start: int
    end: int
    original: str
    replacement: str
    type: str
    confidence: float
    message: str


@dataclass(frozen=True, slots=True)
class TokenEdit:
    """A change to `words[start:end]` of a tokenised sentence. `type` is ERRANT's name for it."""

    start: int
    end: int
    replacement: tuple[str, ...]
    type: str = ""
    confidence: float = 1.0


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order and do not overlap."""
    parts: list[str] = []
    position = 0
    for edit in edits:
        parts += text[position : edit.start], edit.replacement
        position = edit.end
    return "".join(parts) + text[position:]


def apply_token_edits(words: Sequence[str], edits: Iterable[TokenEdit]) -> list[str]:
    """Apply token edits that are in order and do not overlap."""
    result: list[str] = []
    position = 0
    for edit in edits:
        result += *words[position : edit.start], *edit.replacement
        position = edit.end
    return [*result, *words[position:]]


def align(source: Sequence[str], target: Sequence[str]) -> list[TokenEdit]:
    """Find the edits between two sentences: the gaps in their longest common subsequence."""
    edits = []
    source_end = target_end = 0
    for block in Indel.editops(source, target).as_matching_blocks():
        if (block.a, block.b) != (source_end, target_end):
            edits.append(TokenEdit(source_end, block.a, tuple(target[target_end : block.b])))
        source_end, target_end = block.a + block.size, block.b + block.size
    return edits
