"""Edits as LanguageTool's matches: its rules and categories, and its UTF-16 offsets."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from tfgec import messages
from tfgec.edits import Edit

# Editors offer "add to dictionary" only for the rules that they know as spelling.
SPELLING_RULE = "MORFOLOGIK_RULE_EN_US"

_CONTEXT_CHARACTERS = 40
_SENTENCE_CHARACTERS = 1000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LINE_BREAKS_TO_SPACES = str.maketrans("\r\n\t", "   ")


@dataclass(frozen=True)
class Category:
    id: str
    name: str
    issue_type: str


_GRAMMAR = Category("GRAMMAR", "Grammar", "grammar")
_CATEGORIES = {
    "SPELL": Category("TYPOS", "Possible Typo", "misspelling"),
    "PUNCT": Category("PUNCTUATION", "Punctuation", "typographical"),
    "ORTH": Category("CASING", "Capitalization", "typographical"),
}


def category_of(edit: Edit) -> Category:
    return _CATEGORIES.get(messages.category(edit.type), _GRAMMAR)


def rule_id(name: str) -> str:
    """The rule for an error type, or for a rule as a client names it: `R:DET` gives `R_DET`."""
    rule = name.strip().upper().replace(":", "_")
    is_spelling = rule == "R_SPELL" or rule.startswith("MORFOLOGIK_RULE_EN")
    return SPELLING_RULE if is_spelling else rule


class MatchWriter:
    """Writes the matches of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._astral = [match.start() for match in _ASTRAL.finditer(text)]

    def offset(self, position: int) -> int:
        """Turn a count of code points into one of UTF-16 code units."""
        return position + bisect_left(self._astral, position)

    def match(self, edit: Edit, sentence: tuple[int, int]) -> dict[str, Any]:
        offset = self.offset(edit.start)
        length = self.offset(edit.end) - offset
        before = max(0, edit.start - _CONTEXT_CHARACTERS)
        context = self._text[before : edit.end + _CONTEXT_CHARACTERS]
        start = max(sentence[0], edit.start - _SENTENCE_CHARACTERS)
        end = min(sentence[1], edit.end + _SENTENCE_CHARACTERS)
        category, title = category_of(edit), messages.title(edit.type)
        return {
            "message": edit.message,
            "shortMessage": title,
            "replacements": [{"value": edit.replacement}],
            "offset": offset,
            "length": length,
            "context": {
                "text": context.translate(_LINE_BREAKS_TO_SPACES),
                "offset": offset - self.offset(before),
                "length": length,
            },
            "sentence": self._text[start:end],
            "type": {"typeName": "UnknownWord" if category.id == "TYPOS" else "Other"},
            "rule": {
                "id": rule_id(edit.type),
                "description": title,
                "issueType": category.issue_type,
                "category": {"id": category.id, "name": category.name},
            },
            # A model judges a sentence whole, so only spelling is sure before it is finished.
            "ignoreForIncompleteSentence": category.id != "TYPOS",
            "contextForSureMatch": 0 if category.id == "TYPOS" else -1,
        }
