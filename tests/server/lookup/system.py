import time

import numpy as np

from tfgec.edits import TokenEdit

TYPES = {"have": "R:VERB:SVA", "of": "R:PREP", "teh": "R:SPELL", "i": "R:ORTH"}
slow_sentences = []


class LookupSystem:
    """A sentence with "slowly" takes 5 ms, and one with "crash" raises an error that quotes it."""

    def __init__(self, folder, predictor):
        self.words = (folder / "words.txt").read_text().split()
        self.predictor = predictor

    def check(self, sentences, min_confidence=None):
        return [self._edits(sentence.words) for sentence in sentences]

    def _edits(self, words):
        if "crash" in words:
            raise KeyError(" ".join(words))
        if "slowly" in words:
            slow_sentences.append(words)
            time.sleep(0.005)
        ids = [self.words.index(word) if word in self.words else 0 for word in words]
        [new] = self.predictor.predict({"ids": np.array([ids], "int32")})["replacements"]
        return [
            TokenEdit(at, at + 1, (self.words[new[at]],), TYPES[word], 0.9)
            for at, word in enumerate(words)
            if new[at] != ids[at]
        ]


load = LookupSystem
