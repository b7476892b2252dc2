"""Turns the network's probabilities into confidences that mean the same for every error type."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

FILE_NAME = "calibration.json"


@dataclass(frozen=True)
class Calibration:
    """`sigmoid(slope * logit(p) + bias + biases[type])` estimates how often an edit is right.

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

    def confidence(self, probability: float, error_type: str) -> float:
        score = self.slope * logit(probability) + self.bias + self.biases.get(error_type, 0)
        return 1 / (1 + math.exp(-score))


def logit(probability: float) -> float:
    clipped = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(clipped / (1 - clipped))
