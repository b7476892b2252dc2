"""The text that the phrase table, the language models and both rerankers learn from."""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from tfgec.corpora import learner, prose
from tfgec.corpora.essays import read_essays_by_writer
from tfgec.corpora.synthetic import add_errors
from tfgec.edits import Pair, Words
from tfgec.english import lexicon
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.text.files import read_text

Writer = list[Pair]

# Where a file names no writers, this many pairs in a row pass for one. Few essays are longer.
_PAIRS_PER_WRITER = 60
_HELD_OUT_EVERY = 30


def read_writers(data: Sequence[str], sample_size: int, seed: int) -> list[Writer]:
    """Read `--data` as each writer's pairs. With none, put errors into the shipped sample."""
    if not data:
        print(
            "No --data: training on the shipped Wikipedia sample with synthetic errors. "
            "That tries the method, and makes no useful corrector.",
            file=sys.stderr,
        )
        rng = random.Random(seed)
        sentences = islice(read_prose([]), sample_size)
        return _in_blocks([(add_errors(words, rng), words) for words in sentences])
    writers: dict[str, Writer] = {}
    for path in (path for name in data for path in learner.locate(name)):
        if learner.file_kind(path) in {".json", ".jsonl"}:
            found = read_essays_by_writer(path)
        else:
            blocks = _in_blocks(learner.read_pairs(path))
            found = [(f"{path.resolve()}:{index}", block) for index, block in enumerate(blocks)]
        for name, pairs in found:
            writers.setdefault(name, []).extend(pairs)
    return [pairs for pairs in writers.values() if pairs]


def hold_out(writers: Sequence[Writer]) -> tuple[list[Writer], list[Pair]]:
    """Give the writers to train on, and the pairs of a few others to validate on."""
    if len(writers) < 2:
        raise TfgecError(
            "too little data to hold any out: give the essays of two writers, "
            f"or more than {_PAIRS_PER_WRITER} pairs of sentences"
        )
    training = [pairs for index, pairs in enumerate(writers) if index % _HELD_OUT_EVERY]
    return training, all_pairs(writers[::_HELD_OUT_EVERY])


def all_pairs(writers: Sequence[Writer]) -> list[Pair]:
    return [pair for pairs in writers for pair in pairs]


def shared_words(writers: Sequence[Writer], min_writers: int) -> set[str]:
    """The words that several writers have, which therefore give none of them away."""
    counts = Counter(
        word
        for pairs in writers
        for word in {word for pair in pairs for side in pair for word in side}
    )
    return {word for word, count in counts.items() if count >= min_writers}


def read_prose(paths: Sequence[str]) -> Iterator[Words]:
    """Give the sentences of native prose, or of the shipped sample. `.tok` files are tokenised."""
    for path in map(Path, paths) if paths else [prose.SAMPLE]:
        if learner.file_kind(path) == ".tok":
            if not (text := read_text(path)).strip():
                raise TfgecError(f"{path}: holds no sentences")
            yield from filter(None, (tuple(line.split()) for line in text.split("\n")))
        else:
            for document in prose.read_documents(path):
                yield from prose.clean_sentences(document)


def provide_lexicon(source: str, folder: Path) -> lexicon.Lexicon:
    """Copy the lexicon of a released system or of a folder into `folder`, or an empty one."""
    words = lexicon.Lexicon({}, [], {}, {})
    if source:
        words = lexicon.Lexicon.load(store.find_model(source))
    words.save(folder)
    return words


def _in_blocks(pairs: list[Pair]) -> list[Writer]:
    return [pairs[at : at + _PAIRS_PER_WRITER] for at in range(0, len(pairs), _PAIRS_PER_WRITER)]
