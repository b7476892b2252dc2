"""Loads what an output is scored against: an M2 file, a corpus by name, or parallel text."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tfgec.corpora.learner import file_kind, locate
from tfgec.corpora.m2 import GoldEdit, GoldSentence, read_m2
from tfgec.corpora.parallel import Row, attach_clitics, read_aligned, read_parallel, source_of
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.evaluation.errant import MAX_TOKENS, ErrantAnnotator
from tfgec.evaluation.scores import pair_up
from tfgec.text.files import read_one_of_set
from tfgec.text.tokens import tokenize

Splitter = Callable[[str], Sequence[str]]


def load_gold(
    *names: str | Path,
    source: Path | None = None,
    split: Splitter = str.split,
    encoding: str | None = None,
) -> list[GoldSentence]:
    """Read gold sentences. Parallel text gets one edit, of the whole sentence, for each change.

    Several M2 files follow one another. Several files of parallel text are the references of one
    `source`, by default the `NAME.src` beside the first.
    """
    paths = [path for name in names for path in locate(name)]
    if all(is_m2(path, encoding) for path in paths):
        return [sentence for path in paths for sentence in read_m2(path, encoding)]
    for path in paths:
        if file_kind(path) in {".json", ".jsonl"}:
            raise TfgecError(f"{path}: essays are for training. Score against M2 or parallel text")
        if is_m2(path, encoding):
            raise TfgecError(f"{path}: M2 cannot be combined with parallel text")
    if source or len(paths) > 1:
        rows = read_aligned(source or source_of(paths[0]), paths, encoding)
    else:
        rows = read_parallel(paths[0], encoding)
    return [_from_row(row, split) for row in rows]


def split_plain_text(sentence: str) -> list[str]:
    """Tokenise a sentence, keeping each token as it is written."""
    text = attach_clitics(sentence)
    return [text[token.start : token.end] for token in tokenize(text)]


def is_m2(path: Path, encoding: str | None = None) -> bool:
    """Whether a file is M2, by its name or by its lines."""
    if file_kind(path) == ".m2":
        return True
    text = read_one_of_set(path, encoding)
    return text.lstrip().startswith("S ") and "\nA " in text and "|||" in text


def with_errant_edits(
    gold: Sequence[GoldSentence], annotator: ErrantAnnotator
) -> list[GoldSentence]:
    """Replace each annotator's edits with those that ERRANT finds in their corrected sentence."""
    references = [sentence.references() for sentence in gold]
    pair_up(gold, [max(choices, key=len) for choices in references], MAX_TOKENS)
    pairs = [
        (sentence.words, reference)
        for sentence, choices in zip(gold, references, strict=True)
        for reference in choices
    ]
    found = (
        tuple(GoldEdit(edit.start, edit.end, (edit.replacement,), edit.type) for edit in edits)
        for edits in annotator.annotate(pairs)
    )
    return [
        GoldSentence(sentence.words, tuple(next(found) for _ in sentence.annotations))
        for sentence in gold
    ]


def _from_row(row: Row, split: Splitter) -> GoldSentence:
    words, *references = (tuple(split(text)) for text in row)

    def edits(reference: Words) -> tuple[GoldEdit, ...]:
        return () if reference == words else (GoldEdit(0, len(words), (reference,), ""),)

    return GoldSentence(words, tuple(map(edits, references)))
