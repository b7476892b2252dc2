"""What no system may change, whatever it thinks."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from tfgec.edits import TokenEdit
from tfgec.system import Sentence
from tfgec.text.language import is_common
from tfgec.text.sentences import ENDS
from tfgec.text.style import same_word
from tfgec.text.tokens import OPAQUE

# An ordinary word or mark. Numbers, symbols, brackets, other scripts and meant capitals are not.
_ORDINARY = regex.compile(r"""\p{Latin}?(?:[\p{Latin}&&\p{Ll}]|['-])*+|[,.;:!?"]""", regex.VERSION1)
_EMOJI = regex.compile(r"\p{Extended_Pictographic}(?<![©®™])")
# A name and a misspelling look alike, and a mangled name is the worse mistake.
_SURE_OF_A_NAME = 0.7
# Days, months and nationalities have a capital too, and are often misspelt.
_NO_NAME = regex.compile(
    r"[A-Z][a-z]{2,}(?:day|uary|[mo]ber|ish|ese|ian|ean|can)|March|April|August|French|German"
)


def _is_ordinary(word: str) -> bool:
    if word.isascii() and word.isalpha() and word.islower():
        return True
    return word in ",." or bool(_ORDINARY.fullmatch(word))


def find_locks(words: Sequence[str], dictionary: frozenset[str] = frozenset()) -> frozenset[int]:
    """Give the indices of the words to keep. `dictionary` holds the user's own, in lower case."""
    locked = [index for index, word in enumerate(words) if not _is_ordinary(word)]
    if dictionary:
        locked += (index for index, word in enumerate(words) if word.lower() in dictionary)
    return frozenset(locked)


def is_allowed(edit: TokenEdit, sentence: Sentence) -> bool:
    """Refuse an edit to a locked word, a name, the variety of English or a fragment's look."""
    words = sentence.words
    old, new = words[edit.start : edit.end], edit.replacement
    locked = [words[i] for i in range(edit.start, edit.end) if i in sentence.locked]
    if any(locked.count(word) > new.count(word) for word in locked):
        return False
    if len(old) == len(new) and all(map(same_word, old, new)):
        return False
    # No system can hear how a piece of code or an address is said.
    if new and new[-1].lower() in {"a", "an"} and words[edit.end : edit.end + 1] == (OPAQUE,):
        return False
    if edit.confidence < _SURE_OF_A_NAME and _changes_name(edit, words):
        return False
    return not (sentence.fragment and completes_fragment(words, edit.start, edit.end, new))


def completes_fragment(words: Sequence[str], start: int, end: int, new: Sequence[str]) -> bool:
    """Whether `new` in place of `words[start:end]` gives them a first capital or a closing mark."""
    if not new:
        return False
    opens = start == 0 and new[0] != "I" and new[0][0].isupper() and not words[0][0].isupper()
    return opens or (end == len(words) and new[-1] in ENDS and new[-1] != words[-1])


def without_needless_stop(edit: TokenEdit, words: Sequence[str]) -> TokenEdit:
    """An emoji closes a sentence as well as a full stop does."""
    adds_stop = edit.replacement[-1:] == (".",) and all(
        map(str.isalnum, words[edit.start : edit.end])
    )
    if adds_stop and any(map(_EMOJI.match, words[max(edit.end - 1, 0) : edit.end + 1])):
        return replace(edit, replacement=edit.replacement[:-1])
    return edit


def _changes_name(edit: TokenEdit, words: Sequence[str]) -> bool:
    """Tell whether an edit respells a rare word that has a capital, or gives "numpy" one."""
    if any(_NO_NAME.fullmatch(word) and is_common(word) for word in edit.replacement):
        return False
    lowered = [word.lower() for word in edit.replacement]
    for index in range(edit.start, edit.end):
        word = words[index]
        if word in edit.replacement or not word.isalpha():
            continue
        recased = word.lower() in lowered
        first = not any(earlier[0].isalnum() for earlier in words[:index])
        like_name = (word.islower() and recased) if first else (word.istitle() and not recased)
        if like_name and not is_common(word):
            return True
    return False
