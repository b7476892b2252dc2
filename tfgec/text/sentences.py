"""Groups a paragraph's tokens into sentences."""

from collections.abc import Iterable, Iterator, Sequence

from tfgec.text.tokens import Token

ENDS = frozenset({".", "!", "?", "...", "…", "。", "！", "？"})
# No real sentence is this long. Cutting here bounds the work and memory of any one step.
MAX_TOKENS = 500
_CLOSERS = frozenset({'"', "'", ")", "]", "!", "?", ".", "»"})


def split_sentences(tokens: Iterable[Token]) -> Iterator[Sequence[Token]]:
    """Cut after each closing mark, and the quotes or brackets attached to it."""
    sentence: list[Token] = []
    mark = ""
    for token in tokens:
        closes = mark and token.word in _CLOSERS and token.start == sentence[-1].end
        ended = mark and not closes and not _goes_on(sentence, mark, token)
        if ended or len(sentence) == MAX_TOKENS:
            yield sentence
            sentence = []
        if not closes:
            mark = token.word if token.word in ENDS else ""
        sentence.append(token)
    if sentence:
        yield sentence


def _goes_on(sentence: Sequence[Token], mark: str, token: Token) -> bool:
    # A lower-case word after a bare full stop is a sentence that lacks its capital.
    bare_stop = mark == "." and sentence[-1].word == "."
    return token.word in {",", ";", ":"} or (token.word[0].islower() and not bare_stop)
