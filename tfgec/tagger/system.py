"""The edit tagger as a corrector: a few passes of reading a sentence and mending it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

from tfgec.edits import TokenEdit
from tfgec.english.error_types import error_type
from tfgec.runtime.predictor import Predictor
from tfgec.system import Sentence
from tfgec.tagger.calibration import Calibration
from tfgec.tagger.draft import Change, Draft
from tfgec.tagger.pieces import PieceEncoder
from tfgec.tagger.proposals import Proposer
from tfgec.tagger.reader import Reader, Reading
from tfgec.tagger.repairs import repairs

PASSES = 3
# A change that touches a surer one is part of the same correction, and needs less confidence.
_COMPANION = 0.7
# An edit is withdrawn if the network finds the words that it wrote less sound than this.
_MIN_SOUNDNESS = 0.3
_SENTENCES_A_TASK = 4


class TaggerSystem:
    """Corrects with a trained tagger. Given many sentences, it uses every core."""

    def __init__(self, folder: Path, predictor: Predictor) -> None:
        self.calibration = Calibration.load(folder)
        self._reader = Reader(PieceEncoder(folder), predictor)
        self._proposer = Proposer(folder, self._reader)

    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        threshold = self.calibration.threshold if min_confidence is None else min_confidence
        check_all = partial(self._check_all, threshold=threshold)
        if len(sentences) <= _SENTENCES_A_TASK:
            return check_all(sentences)
        starts = range(0, len(sentences), _SENTENCES_A_TASK)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            done = pool.map(check_all, (sentences[i : i + _SENTENCES_A_TASK] for i in starts))
            return list(chain.from_iterable(done))

    def _check_all(self, sentences: Sequence[Sentence], threshold: float) -> list[list[TokenEdit]]:
        return [self._check(sentence, threshold) for sentence in sentences]

    def _check(self, sentence: Sentence, threshold: float) -> list[TokenEdit]:
        draft = Draft(sentence)
        reading = self._reader.read(draft.words)
        for number in range(PASSES):
            changes = self._choose(draft, reading, threshold)
            if not changes:
                return self._edits(draft, reading) if number else []
            draft.apply(changes)
            draft.apply(list(repairs(draft, self._proposer.lexicon)))
            reading = self._reader.read(draft.words)
        return self._edits(draft, reading)

    def _choose(self, draft: Draft, reading: Reading, threshold: float) -> list[Change]:
        changes = []
        for change in self._proposer.propose(draft, reading):
            confidence = self.calibration.confidence(
                change.confidence, self._type(draft.words, change)
            )
            changes.append(replace(change, confidence=confidence))
        for index, (left, right) in enumerate(pairwise(list(changes))):
            surest = max(left.confidence, right.confidence)
            together = left.end == right.start and not (left.alone or right.alone)
            if together and min(left.confidence, right.confidence) >= _COMPANION * threshold:
                mean = max((left.confidence + right.confidence) / 2, min(surest, threshold))
                changes[index : index + 2] = [
                    replace(part, confidence=max(part.confidence, mean))
                    for part in changes[index : index + 2]
                ]
        chosen: list[Change] = []
        for change in changes:
            if change.confidence >= threshold and (not chosen or chosen[-1].end <= change.start):
                chosen.append(change)
        return chosen

    def _edits(self, draft: Draft, reading: Reading) -> list[TokenEdit]:
        """Keep the changes that left nothing half done, going by a reading of the result."""
        soundness = reading.soundness()
        return [
            TokenEdit(
                change.start,
                change.end,
                change.words,
                self._type(draft.sentence.words, change),
                change.confidence,
            )
            for change, written in draft.changes()
            if change.alone
            or soundness[written.start : written.stop + 1 + (not written)].min() >= _MIN_SOUNDNESS
        ]

    def _type(self, words: Sequence[str], change: Change) -> str:
        lexicon = self._proposer.lexicon
        return error_type(words, change.start, change.end, change.words, lexicon, change.form)


def load(folder: Path, predictor: Predictor) -> TaggerSystem:
    return TaggerSystem(folder, predictor)
