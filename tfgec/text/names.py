"""Finds the names in a document that look like plurals, such as "Requests" or "Teams"."""

import re
from collections import Counter
from functools import cached_property

from tfgec.edits import TokenEdit
from tfgec.system import Sentence

_LIKE_PLURAL = r"[A-Z][a-z]{2,30}s"
_INSIDE_SENTENCE = re.compile(rf"[a-z],? ({_LIKE_PLURAL})\b(?! [A-Z])")
_WITH_VERB = re.compile(rf"\b({_LIKE_PLURAL})\s+(?:(is|has|was|does)|are|have|were|do)\b")


class SingularNames:
    """One counts if it has its capital inside a sentence, and verbs after it are always singular.

    A system sees one sentence, in which "Requests is" looks like an error of agreement.
    """

    def __init__(self, prose: str) -> None:
        self._prose = prose

    def forbid(self, edit: TokenEdit, sentence: Sentence) -> bool:
        """Whether an edit treats such a name as a plural, in the name itself or the verb after."""
        words, start = sentence.words, edit.start
        if edit.type == "R:NOUN:NUM":
            subjects = words[start : edit.end]
        elif edit.type == "R:VERB:SVA" and words[start].endswith("s"):
            # An adverb may stand between the two.
            subjects = words[max(0, start - 2) : start]
        else:
            return False
        return any(word.istitle() and word in self._names for word in subjects)

    @cached_property
    def _names(self) -> set[str]:
        uses = _WITH_VERB.findall(self._prose)
        singular = Counter(name for name, is_singular in uses if is_singular)
        plural = {name for name, is_singular in uses if not is_singular}
        # One such verb may be a learner's slip.
        habitual = {name for name, count in singular.items() if count > 1} - plural
        return habitual.intersection(_INSIDE_SENTENCE.findall(self._prose))
