"""Reads M2, the format of the CoNLL and BEA shared tasks: sentences and their annotators' edits."""

from dataclasses import dataclass
from pathlib import Path

from tfgec.edits import TokenEdit, Words, apply_token_edits
from tfgec.errors import TfgecError
from tfgec.text.files import read_one_of_set

# Errors that were marked but not corrected: ERRANT's "unknown" and NUCLE's "unclear meaning".
_UNCORRECTED = frozenset({"UNK", "Um"})


@dataclass(frozen=True, slots=True)
class GoldEdit:
    """An annotator's change to `words[start:end]`. Any one of `corrections` is right."""

    start: int
    end: int
    corrections: tuple[Words, ...]
    type: str


@dataclass(frozen=True, slots=True)
class GoldSentence:
    """A tokenised sentence and the edits of each annotator, of whom there is at least one."""

    words: Words
    annotations: tuple[tuple[GoldEdit, ...], ...]

    def references(self) -> tuple[Words, ...]:
        """The sentence as each annotator left it. Of edits that overlap, the first applies."""
        return tuple(self._apply(edits) for edits in self.annotations)

    def _apply(self, edits: tuple[GoldEdit, ...]) -> Words:
        chosen: list[TokenEdit] = []
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.type not in _UNCORRECTED and (not chosen or edit.start >= chosen[-1].end):
                chosen.append(TokenEdit(edit.start, edit.end, edit.corrections[0]))
        return tuple(apply_token_edits(self.words, chosen))


def read_m2(path: str | Path, encoding: str | None = None) -> list[GoldSentence]:
    """Read an M2 file. A malformed line is named by file and number."""
    blocks: list[tuple[Words, dict[int, list[GoldEdit]]]] = []
    for number, line in enumerate(read_one_of_set(path, encoding).split("\n"), 1):
        if not line.strip():
            continue
        kind, *rest = line.split()
        try:
            if kind == "S":
                blocks.append((tuple(rest), {}))
            elif kind == "A" and blocks:
                words, annotations = blocks[-1]
                annotator, edit = _parse_edit(line.strip()[1:], len(words))
                annotations.setdefault(annotator, []).extend([edit] if edit else [])
            else:
                raise ValueError("expected a sentence ('S ...'), or after one an edit ('A ...')")
        except ValueError as error:
            raise TfgecError(f"{path}:{number}: not valid M2: {error}") from error
    if not blocks:
        raise TfgecError(f"{path}: holds no sentences")
    return [
        GoldSentence(words, tuple(map(tuple, annotations.values())) or ((),))
        for words, annotations in blocks
    ]


def _parse_edit(line: str, length: int) -> tuple[int, GoldEdit | None]:
    """Give the annotator and the edit, or None where the annotator saw nothing to change."""
    try:
        # Split from both ends, as a correction may itself hold bars.
        span, kind, rest = line.split("|||", 2)
        corrections, _, _, name = rest.rsplit("|||", 3)
        start, end = map(int, span.split())
        annotator = int(name)
    except ValueError:
        raise ValueError(
            "expected 'A START END|||TYPE|||CORRECTION|||REQUIRED|||COMMENT|||ANNOTATOR'"
        ) from None
    if kind == "noop" or start == end == -1:
        return annotator, None
    if not 0 <= start <= end <= length:
        raise ValueError(f"the span {start} {end} does not fit a sentence of {length} tokens")
    choices = (() if text == "-NONE-" else tuple(text.split()) for text in corrections.split("||"))
    return annotator, GoldEdit(start, end, tuple(choices), kind)
