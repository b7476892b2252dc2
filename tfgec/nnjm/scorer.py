"""Scores hypotheses with a trained joint model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tfgec.edits import Words
from tfgec.nnjm.steps import Encoder, Window
from tfgec.runtime import store
from tfgec.runtime.predictor import Predictor


class Scorer:
    """Gives log p(hypothesis | source): the sum over the steps that make it."""

    def __init__(self, folder: Path, predictor: Predictor) -> None:
        settings = store.read_manifest(folder).settings
        window = Window(settings["left"], settings["right"], settings["history"])
        self._encoder, self._predictor = Encoder(folder, window), predictor

    def score(self, source: Words, hypotheses: Sequence[Words]) -> list[float]:
        steps = self._encoder.encode((source, words) for words in hypotheses)
        windows = steps.windows(slice(None))
        # Hypotheses differ in a few words, so most of their windows are the same.
        rows = windows.view(np.dtype((np.void, windows[0].nbytes))).ravel()
        _, distinct, inverse = np.unique(rows, return_index=True, return_inverse=True)
        scores = self._predictor.predict({"words": windows[distinct]})["log_probabilities"]
        totals = np.add.reduceat(scores[inverse, steps.labels], steps.starts, dtype=float)
        return list(totals.tolist())
