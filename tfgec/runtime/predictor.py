"""The contract between a model and whatever runs its network."""

from collections.abc import Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


class Predictor(Protocol):
    """Runs one network. Several threads may call it at once."""

    def predict(self, inputs: Arrays) -> Arrays:
        """Map named input arrays to named output arrays."""
        ...
