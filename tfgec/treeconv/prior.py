"""Weighs the classifier's evidence against the prior that the writer chose well."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

FILE = Path(__file__).with_name("prior.json")


@dataclass(frozen=True)
class Prior:
    """A noisy channel, calibrated. `benchmarks/treeconv_corrector.py --tune` writes its file.

    Attributes:
        confusions: how often learners who needed the row's preposition wrote the column's.
        weights: the logistic regression from `features` to the chance that an edit is right.
        threshold: the least confidence at which to edit.
    """

    confusions: list[list[int]]
    weights: list[float]
    threshold: float

    @classmethod
    def load(cls) -> Self:
        """Read the tuned values that ship with the package."""
        return cls(**json.loads(FILE.read_bytes()))

    def judge(self, evidence: Floats, written: NDArray[np.int32]) -> tuple[NDArray[Any], Floats]:
        """Give each slot's best other preposition, and the chance that it is the right one.

        `evidence` has the classifier's log probabilities, a row for each slot.
        """
        rivals, features = self.features(evidence, written)
        return rivals, np.exp(-np.logaddexp(0, -(features @ self.weights)))

    def features(self, evidence: Floats, written: NDArray[np.int32]) -> tuple[NDArray[Any], Floats]:
        """Give each slot's best other preposition, and a row of what speaks for and against it."""
        counts = np.array(self.confusions) + 0.5
        channel = np.log(counts / counts.sum(axis=1, keepdims=True)).T[written]
        rows = np.arange(len(written))
        posterior = evidence + channel
        posterior[rows, written] = -np.inf
        rivals = posterior.argmax(axis=1)
        columns = (
            evidence[rows, rivals],
            np.exp(evidence[rows, rivals]),
            evidence[rows, written],
            channel[rows, rivals] - channel[rows, written],
            np.ones(len(rows)),
            np.eye(len(counts))[rivals],
            np.eye(len(counts))[written],
        )
        return rivals, np.column_stack(columns)
