"""A system that corrects by look-up, so that tests decide exactly which edits are offered."""

from tfgec import Corrector, Settings
from tfgec.edits import TokenEdit, align


class TableSystem:
    """Rewrites each phrase of a table, given as tokens apart by spaces, and ignores all locks."""

    def __init__(self, table, error_type="R:OTHER", confidence=0.9):
        self.table = {tuple(old.split()): new.split() for old, new in table.items()}
        self.error_type = error_type
        self.confidence = confidence
        self.calls = []

    def check(self, sentences, min_confidence=None):
        self.calls.append(list(sentences))
        sure = self.confidence >= (min_confidence or 0)
        return [list(self._edits(sentence.words)) if sure else [] for sentence in sentences]

    def _edits(self, words):
        at = 0
        while at < len(words):
            old = next((old for old in self.table if words[at : at + len(old)] == old), None)
            for edit in align(old, self.table[old]) if old else ():
                start, end = at + edit.start, at + edit.end
                yield TokenEdit(start, end, edit.replacement, self.error_type, self.confidence)
            at += len(old) if old else 1


def corrector(table, **options):
    return Corrector(TableSystem(table, **options), settings=Settings())
