"""Reads a document's sentences, and prepares each for a system."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tfgec.system import Sentence
from tfgec.text.document import Document
from tfgec.text.language import is_english
from tfgec.text.locks import find_locks
from tfgec.text.names import SingularNames
from tfgec.text.sentences import ENDS, MAX_TOKENS, split_sentences
from tfgec.text.style import Style
from tfgec.text.tokens import CLITICS, Token, given_tokens, iter_tokens

_LONGEST_TITLE = 12
_LONGEST_LABEL = 3


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence in its place: `tokens` have offsets into the document's prose."""

    document: Document
    tokens: Sequence[Token]
    sentence: Sentence
    style: Style
    names: SingularNames

    def is_clitic(self, index: int) -> bool:
        inside = 0 < index < len(self.tokens) and not self.document.tokenized
        return inside and self.tokens[index].word.lower() in CLITICS


def read_passages(document: Document, dictionary: frozenset[str]) -> Iterator[Passage]:
    """Give every sentence lazily, with its locks, and whether it is a fragment."""
    prose = document.prose
    whole = Style(prose)
    # Tokenised lines are separate sentences, and no one writer's document.
    names = SingularNames("" if document.tokenized else prose)
    for block in document.blocks:
        paragraph = prose[block.start : block.end]
        style = Style(paragraph, whole)
        if document.tokenized:
            if given := given_tokens(prose, block.start, block.end):
                words = tuple([token.word for token in given])
                yield Passage(
                    document, given, Sentence(words, find_locks(words, dictionary)), style, names
                )
            continue
        end = block.start + len(paragraph.rstrip())
        first, cut = True, False
        for tokens in split_sentences(iter_tokens(prose, block.start, block.end)):
            words = tuple([token.word for token in tokens])
            last = tokens[-1].end >= end
            was_cut, cut = cut, len(words) == MAX_TOKENS
            whole_sentence = words[0][0].isupper() and words[-1] in ENDS
            bare = (block.fragment and (first or last)) or (first and last and _is_title(words))
            fragment = cut or was_cut or (bare and not whole_sentence)
            sentence = Sentence(words, find_locks(words, dictionary), fragment)
            yield Passage(document, tokens, sentence, style, names)
            first = False


def is_checkable(sentence: Sentence) -> bool:
    """Tell whether a sentence is English, and not all capitals, numbers or code."""
    unlocked = (word for index, word in enumerate(sentence.words) if index not in sentence.locked)
    return any(word != word.upper() for word in unlocked) and is_english(sentence.words)


def _is_title(words: Sequence[str]) -> bool:
    """A short paragraph with no closing mark is a title, a greeting or a label."""
    longest = _LONGEST_LABEL if words[0].islower() else _LONGEST_TITLE
    return len(words) <= longest and ENDS.isdisjoint(words)
