"""The model named `tfgec`: text in, corrected text and edits out."""

import json
from dataclasses import asdict

import numpy as np
from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef

from tfgec.corrector import Corrector, Findings
from tfgec.edits import apply_edits
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import Invalid
from tfgec.server.workers import Job
from tfgec.text.document import Document

# How much of a text is checked between two chances to put it aside.
_WORDS_A_STEP = 60
_WARM_UP = "She walk to the the school in Monday, becuase it are near of her house."


class TextModel:
    """Corrects a sentence as it is made, so a system that cannot run fails here."""

    def __init__(self, corrector: Corrector) -> None:
        self._corrector = corrector
        corrector.check(_WARM_UP)
        strings = {"dtype": "DT_STRING", "tensor_shape": {"dim": [{"size": -1}]}}
        self.signatures = {
            store.TEXT_SIGNATURE: SignatureDef(
                inputs={"text": {"name": "text:0", **strings}},
                outputs={name: {"name": f"{name}:0", **strings} for name in ("corrected", "edits")},
                method_name="tensorflow/serving/predict",
            )
        }

    def check(self, text: str | Document) -> Job[Findings]:
        findings = Findings()
        for piece in self._corrector.pieces(text, _WORDS_A_STEP):
            findings.edits += piece.edits
            findings.sentences += piece.sentences
            yield
        return findings

    def run(self, signature: SignatureDef, inputs: Arrays) -> Job[Arrays]:
        corrected, edit_lists = [], []
        for index, encoded in enumerate(inputs["text"]):
            try:
                text = encoded.decode()
            except UnicodeDecodeError as error:
                raise Invalid(f"text[{index}] is not UTF-8, at byte {error.start}.") from None
            edits = (yield from self.check(text)).edits
            corrected.append(apply_edits(text, edits).encode())
            edit_lists.append(json.dumps([*map(asdict, edits)], ensure_ascii=False).encode())
            yield
        return {"corrected": np.array(corrected, object), "edits": np.array(edit_lists, object)}
