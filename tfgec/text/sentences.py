"""Groups a paragraph's tokens into sentences."""

from collections.abc import Iterator, Sequence

from tfgec.text.tokens import Token

_ENDS = frozenset({".", "!", "?", "...", "…"})
_CLOSERS = frozenset({'"', "'", ")", "]", "!", "?", "."})


def split_sentences(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Cut after each closing mark, and the quotes or brackets attached to it."""
    start = 0
    mark = ""
    for index, token in enumerate(tokens):
        if mark:
            previous = tokens[index - 1]
            if token.word in _CLOSERS and token.start == previous.end:
                continue
            # A lower-case word after a bare full stop is a sentence that lacks its capital.
            goes_on = token.word[0].islower() and (mark != "." or previous.word != ".")
            if not goes_on and token.word not in {",", ";", ":"}:
                yield tokens[start:index]
                start = index
        mark = token.word if token.word in _ENDS else ""
    if start < len(tokens):
        yield tokens[start:]
