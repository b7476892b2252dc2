"""The edit tagger as a corrector: a few passes of reading a sentence and mending it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tfgec.edits import TokenEdit
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.cores import usable_cores
from tfgec.runtime.predictor import Predictor
from tfgec.system import Sentence
from tfgec.systems import onnx_predictor
from tfgec.tagger.calibration import Calibration, kind_of
from tfgec.tagger.draft import Change, Draft
from tfgec.tagger.pieces import PieceEncoder
from tfgec.tagger.proposals import Proposer
from tfgec.tagger.reader import Reader, Reading
from tfgec.tagger.repairs import repairs
from tfgec.tagger.repeats import has_repeat, repeats

PASSES = 3
# An edit is withdrawn if the network finds the words that it wrote less sound than this.
_MIN_SOUNDNESS = 0.5
# A sentence passes the screen if that would mend a word or a gap with this share of the threshold.
_SCREEN_SHARE = 0.85
# For fewer, the predictor's own threads are quicker than starting others.
_FEWEST_FOR_THREADS = 5


class TaggerSystem:
    """Corrects with a trained tagger. Given many sentences, it uses every core.

    A `screen` is a quicker tagger's reader. A sentence that it finds plainly correct is left,
    and it chooses between spellings.
    """

    def __init__(self, folder: Path, predictor: Predictor, screen: Reader | None = None) -> None:
        self._screen = screen
        self.calibration = Calibration.load(folder)
        self._reader = Reader(PieceEncoder(folder), predictor)
        self._proposer = Proposer(folder, screen or self._reader)

    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        threshold = self.calibration.threshold if min_confidence is None else min_confidence
        check = partial(self._check, threshold=threshold)
        if len(sentences) < _FEWEST_FOR_THREADS:
            return list(map(check, sentences))
        with ThreadPoolExecutor(usable_cores()) as pool:
            return list(pool.map(check, sentences))

    def _check(self, sentence: Sentence, threshold: float) -> list[TokenEdit]:
        if self._screen and not has_repeat(sentence.words):
            doubt = max(map(max, self._screen.read(sentence.words).mendable()))
            # A higher threshold must not hide what this network is sure of and the screen is not.
            if doubt < _SCREEN_SHARE * min(threshold, self.calibration.threshold):
                return []
        draft = Draft(sentence)
        reading = self._reader.read(draft.words)
        for number in range(PASSES):
            changes = self._choose(draft, reading, threshold) or list(repeats(draft, threshold))
            if not changes:
                return self._edits(draft, reading) if number else []
            draft.apply(changes)
            draft.apply(list(repairs(draft, self._proposer.lexicon)))
            reading = self._reader.read(draft.words)
        return self._edits(draft, reading)

    def _choose(self, draft: Draft, reading: Reading, threshold: float) -> list[Change]:
        chosen: list[Change] = []
        least = self.calibration.least_probability(threshold)
        for change in self._proposer.propose(draft, reading, least):
            name = self._proposer.error_type(draft.words, change)
            kind = kind_of(name, draft.words[change.start : change.end], change.words)
            confidence = self.calibration.confidence(change.confidence, kind)
            if confidence >= threshold and (not chosen or chosen[-1].end <= change.start):
                chosen.append(replace(change, confidence=confidence))
        return chosen

    def _edits(self, draft: Draft, reading: Reading) -> list[TokenEdit]:
        """Keep the changes that left nothing half done, going by a reading of the result."""
        soundness = reading.soundness(self._proposer.harmless)
        edits = []
        for change, written in draft.changes():
            name = self._proposer.error_type(draft.sentence.words, change)
            around = soundness[written.start : written.stop + 1 + (not written)]
            if change.alone or name == "R:SPELL" or around.min() >= _MIN_SOUNDNESS:
                span = change.start, change.end
                edits.append(TokenEdit(*span, change.words, name, change.confidence))
        return edits


def load(folder: Path, predictor: Predictor) -> TaggerSystem:
    screen = None
    if name := store.read_manifest(folder).settings.get("screen"):
        other = find_tagger(name)
        screen = Reader(PieceEncoder(other), onnx_predictor(other))
    return TaggerSystem(folder, predictor, screen)


def find_tagger(name: str) -> Path:
    folder = store.find_model(name)
    if store.read_manifest(folder).model != "tagger":
        raise TfgecError(f"{name} is not a tagger")
    return folder
