"""Splits prose into tokens that keep their offsets, as the learner corpora split theirs."""

import unicodedata
from typing import NamedTuple

import regex

# What a model sees in place of code, an address or anything else that is not a word.
OPAQUE = "\ufffc"

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|Sgt|Figs?|Vol"
    "|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\\.D|etc|vs|cf|ca|al|approx|pp|vol"
)
_LETTER = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\xad\u200b-\u200d\u2060]*+"
# Repeats that can fail late are bounded, so that time stays linear on any input.
_TOKEN = regex.compile(
    rf"""
      (?P<plain>[A-Za-z]++(?=,?\s)|[,.](?=\s))
    | (?P<abbreviation>(?:(?:[A-Za-z]\.){{2,9}}|(?:{_ABBREVIATIONS}|[A-HJ-Z])\.)(?![\w/]))
    | (?P<number>\d++(?:[.,:/]\d++)++(?![_/]|\.[a-z])(?:-?\p{{L}}++)*+)
    | (?P<opaque>
          \ufffc
        | (?: [a-z]{{2,9}}://                            # address
            | [\w.+-]{{0,64}}+@\w | \#\p{{L}}             # e-mail, handle, hashtag
            | (?<!\w)(?:(?:~|\.\.?)?/|--?|\.|\$)[A-Za-z]  # path, option, dotfile, variable
            | [A-Za-z]:\\ | [\w-]{{1,64}}+(?:\\|::|=|\(\)|/[\w-]{{1,64}}+(?:/|\.\w))
            | [\p{{L}}\d-]{{0,64}}+_++[\p{{L}}\d]           # snake_case
            | [\w-]{{1,64}}+\.[a-z]                       # file name, domain, attribute
          ) (?:[.,;:!?'’)\]]{{0,9}}+(?:[^\s.,;:!?'’"“”()\]<>\ufffc]|\(\)?))*+
      )
    | (?P<word>{_LETTER}(?:[-‐‑'’&]{_LETTER})*+(?:(?<=\b[A-Z])(?:\+\+|\#))?)
    | \.{{2,}} | -{{2,}} | [^\s\p{{Cf}}](?:\u200d\X|[\p{{Grapheme_Extend}}\p{{Emoji_Modifier}}])*+
    """,
    regex.VERBOSE,
)
_CLITIC = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", regex.IGNORECASE)
_PLAIN_FORMS = str.maketrans("‘’“”‐‑", "''\"\"--", "\xad\u200b\u200c\u2060")


class Token(NamedTuple):
    """`word` is the text at `start:end` as a model should see it."""

    start: int
    end: int
    word: str


def tokenize(text: str) -> list[Token]:
    """Split text into words, clitics ("do", "n't"), numbers, marks and opaque spans."""
    tokens = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        kind = match.lastgroup
        if kind == "plain":
            tokens.append(Token(start, end, match[0]))
        elif kind == "opaque":
            tokens.append(Token(start, end, OPAQUE))
        elif kind == "word" and (clitic := _CLITIC.search(match[0])):
            middle = start + clitic.start()
            tokens.append(Token(start, middle, plain_form(text[start:middle])))
            tokens.append(Token(middle, end, plain_form(clitic[0])))
        else:
            tokens.append(Token(start, end, plain_form(match[0])))
    return tokens


def plain_form(word: str) -> str:
    """Straighten quotes, compose accents and drop invisible characters."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN_FORMS))
