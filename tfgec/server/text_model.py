"""The model named `tfgec`: text in, corrected text and edits out."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import starmap

import numpy as np
from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef

from tfgec.corrector import Corrector, Findings
from tfgec.edits import apply_edits
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import Invalid
from tfgec.server.workers import Job
from tfgec.text.document import Document

# How much of a text is checked between two chances to put it aside: enough to use every core.
_WORDS_A_STEP = 800
_CHARACTERS_A_WORD = 5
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
        for texts in _groups(starmap(_decode, enumerate(inputs["text"]))):
            findings: list[Findings]
            if len(texts) == 1:
                findings = [(yield from self.check(texts[0]))]
            else:
                findings = list(self._corrector.pipe(texts))
            for text, found in zip(texts, findings, strict=True):
                corrected.append(apply_edits(text, found.edits).encode())
                edits = [asdict(edit) for edit in found.edits]
                edit_lists.append(json.dumps(edits, ensure_ascii=False).encode())
            yield
        return {"corrected": np.array(corrected, object), "edits": np.array(edit_lists, object)}


def _decode(index: int, text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        raise Invalid(f"text[{index}] is not UTF-8, at byte {error.start}.") from None


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    """Gather short texts into about one step's work. A long text stands alone."""
    group: list[str] = []
    total = 0
    for text in texts:
        words = 1 + len(text) // _CHARACTERS_A_WORD
        if group and total + words > _WORDS_A_STEP:
            yield group
            group, total = [], 0
        group.append(text)
        total += words
    if group:
        yield group
