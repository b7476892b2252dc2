"""Turns the network's probabilities into confidences that mean the same for every error type."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

FILE_NAME = "calibration.json"
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Calibration:
    """`sigmoid(slope * logit(p) + bias + biases[kind])` estimates how often an edit is right.

    One `threshold` on that confidence is thus a threshold of its own for each error type.
    """

    threshold: float = 0.5
    slope: float = 1.0
    bias: float = 0.0
    biases: dict[str, float] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Calibration":
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(json.dumps(asdict(self), indent=1) + "\n")

    def confidence(self, probability: float, kind: str) -> float:
        score = self.slope * logit(probability) + self.bias + self.biases.get(kind, 0)
        return _sigmoid(score)

    def least_probability(self, threshold: float) -> float:
        """No edit of any type reaches a threshold with less probability than this."""
        best = self.bias + max((0, *self.biases.values()))
        return _sigmoid((logit(threshold) - best) / self.slope) - _ROUNDING


def kind_of(error_type: str, old: Sequence[str], new: Sequence[str]) -> str:
    """The type, but taking a capital away is a kind of its own: writers often mean them."""
    lowers = error_type == "R:ORTH" and "".join(new).islower() and not "".join(old).islower()
    return f"{error_type}:LOWER" if lowers else error_type


def logit(probability: float) -> float:
    clipped = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(clipped / (1 - clipped))


def _sigmoid(score: float) -> float:
    return 1 / (1 + math.exp(-score))
