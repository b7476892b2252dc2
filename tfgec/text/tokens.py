"""Splits prose into tokens that keep their offsets, as the learner corpora split theirs."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

# What a model sees in place of code, an address or anything else that is not a word.
OPAQUE = "\ufffc"
CLITICS = frozenset({"n't", "'s", "'re", "'ve", "'ll", "'d", "'m"})
CLITIC_PATTERN = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))"
# "can't" is the tokens "ca" and "n't".
BEFORE_NOT = {"can": "ca", "will": "wo", "shall": "sha"}
WITHOUT_NOT = {stem: word for word, stem in BEFORE_NOT.items()}

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|Sgt|Figs?|Vol"
    "|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\\.D|etc|vs|cf|ca|al|approx|pp|vol|viz|incl|Eqs?|Dept|Ave"
    r"|(?:[Nn]os?|p|fig|eq|ch|c|Apr|Aug|Mar|Ju[nl]|Ch|Sec|Art)(?=\.\s\d)"
)
# After "word.", these begin a sentence whose space was dropped, where others end a file name.
_OPENERS = (
    "(?i:the|this|that|these|there|they|he|she|we|you|i|it|my|his|her|our|but|because|however|when"
    "|also)|A|An|And|As|At|After|Although|By|For|From|How|If|In|Many|Most|Now|On|One|People|So|Some"
    "|Then|To|What|Why|With|[A-Z][a-z]{2,12}(?=, )|[A-Z][a-z]{2,12}ly"
)
_LONGEST_WORD = 64
_LETTER = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\xad\u200b-\u200d\u2060]*+"
# Repeats that can fail late are bounded, so that time stays linear on any input.
_TOKEN = regex.compile(
    rf"""
      (?P<plain>[A-Za-z]{{1,30}}+(?=[,;!?]?\s)|[,.](?!\S)|(?!approx)[a-z]{{5,30}}+(?=\.(?!\S)))
    | (?P<abbreviation>(?:(?:[A-Za-z]\.){{2,9}}|(?:{_ABBREVIATIONS}|[A-HJ-Z])\.)(?![\w/]))
    | (?P<number>\d++(?:[.,:/]\d++){{1,16}}+(?![_/]|\.[a-z])(?:-?\p{{L}}++)*+)
    | (?P<clitic>(?<=[\ufffc`)])['’]s\b)
    | (?P<opaque>
          [\ufffc\p{{Cs}}]
        | (?P<ticks>`{{1,3}}+)(?![st]\b)[^`\r\n]{{1,200}}+(?P=ticks)  # code
        | <[/!]?[A-Za-z-][^<>\r\n]{{0,200}}+>             # tag, comment
        | \$?\{{[^\r\n{{}}]{{0,80}}+\}} | \{{\{{[^\r\n}}]{{0,80}}+\}}\}}  # placeholder
        | (?<!\S)[:;]-?[()DP](?!\w) | (?<!\w):[a-z_+-]{{2,40}}+:  # smiley, emoji name
        | \p{{L}}{{1,40}}+[-\xad]\r?\n[ \t]{{0,16}}+\p{{Ll}}++  # a word cut at a line's end
        | \p{{L}}{{2,40}}+\(e?s\)                         # "file(s)"
        | (?: [a-z]{{2,9}}://                            # address
            | [\w.+-]{{0,64}}+@\w | \#\p{{L}}             # e-mail, handle, hashtag
            | (?<!\w)(?:(?:~|\.\.?)?/\.?|--?|\*?\.|[$%\\])[A-Za-z]  # path, option, variable
            | [A-Za-z]:\\ | [\w-]{{1,64}}+(?:\\|::|=|\(\)|/[\w-]{{1,64}}+(?:/|\.\w))
            | [\p{{L}}\d-]{{0,64}}+_{{1,4}}+[\p{{L}}\d]     # snake_case
            | [\w-]{{1,64}}+\.(?!(?:{_OPENERS})[\s,'’])[A-Za-z]  # file, domain, attribute
            | [A-Za-z]{{1,16}}+\d{{1,9}}+\.\d             # version
          ) (?:[.,;:!?'’)\]]{{0,9}}+(?:[^\s.,;:!?'’"“”()\]<>\ufffc]|\(\)?))*+
      )
    | (?P<word>{_LETTER}(?:[-‐‑'’&]{_LETTER})*+(?:(?<=\b[A-Z])(?:\+\+|\#))?)
    | \.{{2,}} | -{{2,}} | \p{{Regional_Indicator}}{{2}}
    | [^\s\p{{Cf}}]
      (?:\u200d\p{{Extended_Pictographic}}|[\p{{Grapheme_Extend}}\p{{Emoji_Modifier}}])*+
    """,
    regex.VERBOSE,
)
_CLITIC = regex.compile(rf"(?r)(?<=\w){CLITIC_PATTERN}", regex.IGNORECASE)
_BETWEEN_SPACES = regex.compile(r"\S+")
_PLAIN_FORMS = str.maketrans("‘’“”‐‑", "''\"\"--", "\xad\u200b\u200c\u2060")


class Token(NamedTuple):
    """`word` is the text at `start:end` as a model should see it."""

    start: int
    end: int
    word: str


def tokenize(text: str) -> list[Token]:
    """Split text into words, clitics ("do", "n't"), numbers, marks and opaque spans."""
    return list(iter_tokens(text, 0, len(text)))


def iter_tokens(text: str, start: int, end: int) -> Iterator[Token]:
    """Give the tokens of `text[start:end]` one by one, with offsets into all of `text`."""
    # By default each match gives up the interpreter's lock, and then queues for it again.
    for match in _TOKEN.finditer(text[start:end], concurrent=False):
        left, right = match.span()
        left += start
        right += start
        kind = match.lastgroup
        if kind == "plain":
            yield Token(left, right, match[0])
        elif kind == "opaque" or right - left > _LONGEST_WORD:
            yield Token(left, right, OPAQUE)
        # The pattern is a reversed one, so it matches at the word's end.
        elif kind == "word" and (clitic := _CLITIC.match(match[0])):
            middle = left + clitic.start()
            yield Token(left, middle, plain_form(text[left:middle]))
            yield Token(middle, right, plain_form(clitic[0]))
        else:
            yield Token(left, right, plain_form(match[0]))


def given_tokens(text: str, start: int, end: int) -> list[Token]:
    """Give the tokens of a span that is already tokenised, with spaces between them."""
    matches = _BETWEEN_SPACES.finditer(text, start, end)
    return [Token(*match.span(), plain_form(match[0]) or OPAQUE) for match in matches]


def plain_form(word: str) -> str:
    """Straighten quotes, compose accents and drop invisible characters."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN_FORMS))
