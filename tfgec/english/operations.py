"""The ways to change one word. A few general transforms stand in for a large vocabulary."""

import re

from tfgec.english.lexicon import PART_OF_SPEECH, Lexicon
from tfgec.text.tokens import OPAQUE

KEEP = "KEEP"
DELETE = "DELETE"
UNFIXABLE = "UNFIXABLE"  # wrong, but no operation mends it
SPELL = "SPELL"
CAPITALISE = "CAPITALISE"
LOWERCASE = "LOWERCASE"
UPPERCASE = "UPPERCASE"
SPLIT = "SPLIT"
APOSTROPHE = "APOSTROPHE"
MERGE = "MERGE"
SWAP = "SWAP"
FORM = "FORM:"
REPLACE = "REPLACE:"

CASES = (CAPITALISE, LOWERCASE, UPPERCASE)
INFLECTIONS = tuple(FORM + form for form in PART_OF_SPEECH)
SPLITS = (SPLIT, APOSTROPHE)
# These take the next word with them.
PAIR_OPERATIONS = (MERGE, SWAP)
GENERAL_OPERATIONS = (
    *(KEEP, UNFIXABLE, DELETE, SPELL),
    *(*CASES, *INFLECTIONS, *SPLITS, *PAIR_OPERATIONS),
)

_LOST_APOSTROPHE = re.compile(r"(\w+?)(nt|s|re|ve|ll|d|m)", re.IGNORECASE)


def apply_operation(
    operation: str, word: str, following: str, lexicon: Lexicon
) -> tuple[str, ...] | None:
    """Give the words that an operation leaves, or None where it cannot apply.

    SPELL never applies here: choosing a spelling needs the sentence.
    """
    if operation.startswith(REPLACE):
        return (match_case(operation.removeprefix(REPLACE), word),)
    if operation.startswith(FORM):
        start, hyphen, head = word.rpartition("-")
        inflected = lexicon.inflect(head, operation.removeprefix(FORM))
        return (start + hyphen + match_case(inflected, head),) if inflected else None
    if operation in PAIR_OPERATIONS:
        return _apply_to_pair(operation, word, following, lexicon) if following else None
    if operation == SPLIT:
        return _split(word, lexicon)
    if operation == APOSTROPHE:
        return _add_apostrophe(word)
    return {
        KEEP: (word,),
        DELETE: (),
        CAPITALISE: (capitalise(word.lower() if word.isupper() else word),),
        LOWERCASE: (word.lower(),),
        UPPERCASE: (word.upper(),),
    }.get(operation)


def capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def match_case(word: str, model: str) -> str:
    """Write a lower-case word in the case of the one that it replaces."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    if word == "i" or (model[:1].isupper() and model != "I"):
        return capitalise(word)
    return word


def is_punctuation(word: str) -> bool:
    return not any(character.isalnum() or character == OPAQUE for character in word)


def _apply_to_pair(
    operation: str, word: str, following: str, lexicon: Lexicon
) -> tuple[str, ...] | None:
    if operation == MERGE:
        merged = word + following.replace("'", "").lower()
        return (merged,) if merged in lexicon and merged != word else None
    return following, word


def _split(word: str, lexicon: Lexicon) -> tuple[str, ...] | None:
    if word.count("-") == 1 and "-" in word[1:-1]:
        return tuple(word.split("-"))
    halves = [(word[:cut], word[cut:]) for cut in range(1, min(len(word), 20))]
    real = [pair for pair in halves if all(_stands_alone(half, lexicon) for half in pair)]
    return max(
        real, key=lambda pair: min(lexicon.counts[half.lower()] for half in pair), default=None
    )


def _stands_alone(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon and (len(word) > 1 or word.lower() in "ai")


def _add_apostrophe(word: str) -> tuple[str, ...] | None:
    if not (match := _LOST_APOSTROPHE.fullmatch(word)):
        return None
    stem, ending = match[1], match[2].lower()
    return "I" if stem == "i" else stem, "n't" if ending == "nt" else f"'{ending}"
