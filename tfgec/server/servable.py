"""The contract between the APIs and one loaded version of a model."""

from typing import Protocol

from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef

from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import NoSuchSignature
from tfgec.server.workers import Job


class Servable(Protocol):
    """Several threads may use it at once."""

    signatures: dict[str, SignatureDef]

    def run(self, signature: SignatureDef, inputs: Arrays) -> Job[Arrays]:
        """Compute the outputs of one of `signatures`, from inputs already checked against it."""
        ...


def find_signature(servable: Servable, name: str) -> SignatureDef:
    if name not in servable.signatures:
        known = sorted(servable.signatures)
        raise NoSuchSignature(f'Serving signature key "{name}" not found. There are: {known}.')
    return servable.signatures[name]
