"""Spells out a token edit: its words as the writer would type them, and the spaces around them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfgec.edits import TokenEdit
from tfgec.text.style import Style
from tfgec.text.tokens import BEFORE_NOT, CLITICS, OPAQUE, WITHOUT_NOT, Token

LINE_BREAK = re.compile(r"[\r\n\f\v\x85\u2028\u2029]")
_RUN_ON = re.compile(r"(?<=\w[.!?])\w")
_MARKER = re.compile(r"[-+*#>=|]+")
_CLOSING = frozenset({*",.;:!?)]}%»", "...", "…"}) | CLITICS
_OPENING = frozenset("([{$£€«")
_QUOTES = {'"': "“”", "'": "‘’"}
_TAKES_NOT = re.compile(
    "do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|might|need|ca|wo|sha|ai"
)


class Word(NamedTuple):
    """A token as it is typed, and whether it clings to what stands on each side."""

    text: str
    clings_left: bool = False
    clings_right: bool = False


def spell_out(
    text: str, tokens: Sequence[Token], edit: TokenEdit, earlier: Sequence[str], style: Style
) -> str | None:
    """Give all that should stand between the edit's two neighbours, spaces included.

    `earlier` holds the words before it, as corrected. There is no answer if a line break would be
    lost, or if the edit invents an opaque span.
    """
    # Opaque spans all look alike to a system, so its answer cannot say which is which.
    if sum(token.word == OPAQUE for token in tokens[edit.start : edit.end]) > 1:
        return None
    old = [_written(text, tokens, index) for index in range(edit.start, edit.end)]
    new = _new_words(text, tokens, edit, list(earlier), style)
    if any(word.text == OPAQUE for word in new):
        return None
    edge = Word("", clings_left=True, clings_right=True)
    before = _written(text, tokens, edit.start - 1) if edit.start else edge
    after = _written(text, tokens, edit.end) if edit.end < len(tokens) else edge
    old_gaps = [
        text[tokens[index - 1].end : tokens[index].start] if 0 < index < len(tokens) else ""
        for index in range(edit.start, edit.end + 1)
    ]
    gaps = [
        "" if left.clings_right or right.clings_left else " "
        for left, right in zip([before, *new], [*new, after], strict=True)
    ]
    # Where like replaces like, the writer's spacing stands.
    if old and new and old[0].clings_left == new[0].clings_left:
        gaps[0] = old_gaps[0] and " "
    if old and new and old[-1].clings_right == new[-1].clings_right:
        gaps[-1] = old_gaps[-1] and " "
    if edit.start == 0 and _RUN_ON.match(text, tokens[0].start):
        gaps[0] = " "
    if not _carry_over(old_gaps, gaps) or _makes_marker(
        gaps, [*new, after], at_start=not edit.start
    ):
        return None
    return gaps[0] + "".join(word.text + gap for word, gap in zip(new, gaps[1:], strict=True))


def spell_out_tokens(tokens: Sequence[Token], edit: TokenEdit) -> str:
    """The same for tokenised text, in which a space stands between any two tokens."""
    before, after = [""] * (edit.start > 0), [""] * (edit.end < len(tokens))
    return " ".join([*before, *edit.replacement, *after])


def _carry_over(old_gaps: list[str], gaps: list[str]) -> bool:
    """Put each line break, tab or wide space in the nearest free gap. Tell if the breaks fitted."""
    unusual = [(index, gap) for index, gap in enumerate(old_gaps) if gap not in {"", " "}]
    breaks = [(index, gap) for index, gap in unusual if LINE_BREAK.search(gap)]
    spaces = [entry for entry in unusual if entry not in breaks]
    fitted = _fill(breaks, len(old_gaps), gaps)
    _fill(spaces, len(old_gaps), gaps)
    return fitted


def _fill(carried: list[tuple[int, str]], old_count: int, gaps: list[str]) -> bool:
    """Put old gaps, in their order, where plain spaces stand. Tell whether all found a place."""
    first = 0
    for index, gap in carried:
        wanted = len(gaps) - 1 if 0 < index == old_count - 1 else index
        free = [(abs(at - wanted), at) for at in range(first, len(gaps)) if gaps[at] == " "]
        if not free:
            return False
        first = min(free)[1]
        gaps[first] = gap
    return True


def _makes_marker(gaps: list[str], words: Sequence[Word], *, at_start: bool) -> bool:
    """Tell whether a line would begin like a list item, a heading or a quotation."""
    return any(
        _MARKER.fullmatch(word.text) and (LINE_BREAK.search(gap) or (at_start and index == 0))
        for index, (gap, word) in enumerate(zip(gaps, words, strict=True))
    )


def _written(text: str, tokens: Sequence[Token], index: int) -> Word:
    start, end, word = tokens[index]
    if word.lower() in _CLOSING or word in _OPENING or word[0].isalnum() or word == OPAQUE:
        return Word(text[start:end], word.lower() in _CLOSING, word in _OPENING)
    left = index > 0 and tokens[index - 1].end == start
    right = index + 1 < len(tokens) and tokens[index + 1].start == end
    if word in _QUOTES:
        opens = right and (not left or tokens[index - 1].word in {*_OPENING, "—", "--", *_QUOTES})
        return Word(text[start:end], left and not opens, opens)
    return Word(text[start:end], left, right and tokens[index + 1].word not in _CLOSING)


def _new_words(
    text: str, tokens: Sequence[Token], edit: TokenEdit, earlier: list[str], style: Style
) -> list[Word]:
    kept = {tokens[i].word: _written(text, tokens, i) for i in range(edit.start, edit.end)}
    replaced = " ".join(kept).lower()
    words = []
    for word in _mend_negation(edit.replacement):
        if word in kept:
            words.append(kept[word])
        elif word in _QUOTES:
            possessive = word == "'" and bool(earlier) and earlier[-1].endswith("s")
            closes = possessive or edit.start == len(tokens) or earlier.count(word) % 2 == 1
            mark = _QUOTES[word][closes] if style.curly[word] else word
            words.append(Word(mark, closes, not closes))
        else:
            typed = style.respell(word, replaced)
            if "'" in typed and style.curly["'"]:
                typed = typed.replace("'", "’")
            joins = word in {"-", "/"}
            words.append(Word(typed, joins or word in _CLOSING, joins or word in _OPENING))
        earlier.append(word)
    return words


def _mend_negation(replacement: Sequence[str]) -> list[str]:
    """Make "will n't" into "wo n't", "wo not" into "will not", and "am n't" into "am not"."""
    words = list(replacement)
    for index, word in enumerate(words):
        negated = words[index + 1 : index + 2] == ["n't"]
        form = (BEFORE_NOT if negated else WITHOUT_NOT).get(word.lower())
        if form:
            words[index] = word[0] + form[1:]
        if negated and not _TAKES_NOT.fullmatch(words[index].lower()):
            words[index + 1] = "not"
    if len(words) == 2 and words[0].lower() == "can" and words[1] == "not":
        return [words[0] + "not"]
    return words
