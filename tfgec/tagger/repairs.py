"""Changes that must follow from others: "a" or "an", capitals, and the stems before "n't"."""

from collections.abc import Iterator, Sequence

from tfgec.english.lexicon import Lexicon
from tfgec.english.operations import capitalise, is_punctuation, match_case
from tfgec.english.word_classes import AUXILIARIES
from tfgec.tagger.draft import Change, Draft
from tfgec.text.sentences import ENDS
from tfgec.text.tokens import BEFORE_NOT, WITHOUT_NOT

_NO_CONTRACTION = frozenset({"am", "'m", "may", "'re", "'ve", "'ll", "'d", "'s"})


def repairs(draft: Draft, lexicon: Lexicon) -> Iterator[Change]:
    """Find what the changes so far have left undone, wherever two words newly meet."""
    words = draft.words
    done = 0
    for index in range(len(words)):
        if not draft.is_changed_before(index):
            continue
        left = _before(words, index - 1, lexicon) if index else ""
        right = _after(draft, index, lexicon)
        # An article is rewritten even when it fits, to tie it to the change that it depends on.
        if left and index > done and not draft.is_locked(index - 1):
            if draft.is_locked(index) or not draft.is_new(index):
                yield Change(index - 1, index, (left,), 1.0)
                done = index
            else:
                yield Change(index - 1, index + 1, (left, right), 1.0)
                done = index + 1
        if right != words[index] and index >= done and not draft.is_locked(index):
            yield Change(index, index + 1, (right,), 1.0)
            done = index + 1


def is_article(words: Sequence[str], index: int) -> bool:
    """Whether a word is "a" or "an", and not the letter of "vitamin A" or "option a is"."""
    word, following = (*words[index : index + 2], "")[:2]
    if word in ("A", "An", "AN"):
        return index == 0 or is_punctuation(words[index - 1])
    return word in ("a", "an") and following not in AUXILIARIES


def _before(words: Sequence[str], index: int, lexicon: Lexicon) -> str:
    """Give the form that a word must take before the next one, or nothing if it is free."""
    word, following = words[index : index + 2]
    plain = word.lower()
    if is_article(words, index):
        article = lexicon.article(following) or plain
        return capitalise(article) if word[0] == "A" else article
    stems = BEFORE_NOT if following.lower() == "n't" else WITHOUT_NOT
    return match_case(stems[plain], word) if plain in stems else ""


def _after(draft: Draft, index: int, lexicon: Lexicon) -> str:
    word, original = draft.words[index], draft.sentence.words
    if index == 0:
        return capitalise(word) if original[0][:1].isupper() else word
    previous = draft.words[index - 1]
    if previous in ENDS and draft.is_new(index - 1):
        return capitalise(word)
    if word == "n't" and previous.lower() in _NO_CONTRACTION:
        return "not"
    was_first = word == original[0] and index <= 2 and draft.is_new(0) and previous.isalpha()
    if was_first and word != "I" and word.istitle() and word in lexicon:
        return word if lexicon.is_name(word) else word.lower()
    return word
