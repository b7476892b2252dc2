"""Names an edit as ERRANT would, from its words alone."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from tfgec.english import operations as op
from tfgec.english.lexicon import PART_OF_SPEECH, Lexicon
from tfgec.english.word_classes import AUXILIARIES, CLOSED_CLASS, CONTRACTIONS, MODALS

_HAS_PERSON = ({"am", "is", "are", "'m", "'re"}, {"was", "were"}, {"has", "have"}, {"do", "does"})
_BEFORE_BARE_VERB = MODALS | {"to", "n't", "not", "did", "do", "does"}
_STEM_LETTERS = 4


def error_type(
    words: Sequence[str], start: int, end: int, new: Sequence[str], lexicon: Lexicon, form: str = ""
) -> str:
    """Name the change of `words[start:end]` to `new`, such as R:VERB:SVA.

    `form` is the inflection that was asked for, if any. It tells nouns from verbs.
    """
    before, after = _around(words, start - 1), _around(words, end)
    old, new = [word.lower() for word in words[start:end]], [word.lower() for word in new]
    if "".join(old) == "".join(new):
        return "R:ORTH"
    if sorted(old) == sorted(new):
        return "R:WO"
    # A capital or an "an" that only follows from the change does not name it.
    while old and new and old[-1] == new[-1]:
        after, old, new = old[-1], old[:-1], new[:-1]
    while old and new and (old[0] == new[0] or {old[0], new[0]} == {"a", "an"} < {*old, *new}):
        before, old, new = new[0], old[1:], new[1:]
    if not (old and new):
        return f"{'M' if new else 'U'}:{_one_sided(old or new, after, lexicon)}"
    if len(old) == len(new) == 1:
        return f"R:{_word_for_word(old[0], new[0], before, lexicon, form)}"
    return f"R:{_phrase_for_phrase(old, new, lexicon)}"


def _around(words: Sequence[str], index: int) -> str:
    return words[index].lower() if 0 <= index < len(words) else ""


def _word_class(word: str, lexicon: Lexicon) -> str:
    if op.is_punctuation(word):
        return "PUNCT"
    if word in AUXILIARIES:
        return "VERB"
    if word in CLOSED_CLASS:
        return CLOSED_CLASS[word]
    forms = lexicon.forms(word)
    if "RB" in forms:
        return "ADV"
    parts = {PART_OF_SPEECH[form] for form in forms}
    return next((part for part in ("ADJ", "NOUN", "VERB") if part in parts), "OTHER")


def _one_sided(words: list[str], after: str, lexicon: Lexicon) -> str:
    if words in (["'s"], ["'"]):
        return "NOUN:POSS"
    if len(words) == 1 and words[0] in CONTRACTIONS:
        return "CONTR"
    if words == ["to"] and "VB" in lexicon.forms(after):
        return "VERB:FORM"
    if set(words) <= AUXILIARIES and (words[-1] in MODALS or _is_inflected_verb(after, lexicon)):
        return "VERB:TENSE"
    classes = {_word_class(word, lexicon) for word in words}
    return classes.pop() if len(classes) == 1 else "OTHER"


def _is_inflected_verb(word: str, lexicon: Lexicon) -> bool:
    return not {"VBD", "VBN", "VBG"}.isdisjoint(lexicon.forms(word))


def _word_for_word(old: str, new: str, before: str, lexicon: Lexicon, form: str) -> str:
    if {old, new} & CONTRACTIONS and not any({old, new} <= group for group in _HAS_PERSON):
        return "CONTR"
    if {old, new} <= AUXILIARIES:
        form = "" if {old, new} & MODALS else "VB"
        if not form or not _share_verb(old, new):
            return "VERB:TENSE"
    form = form or next(
        (form for form in lexicon.forms(new) if lexicon.inflect(old, form) == new), ""
    )
    if old.replace("-", "").isalpha() and not all(part in lexicon for part in old.split("-")):
        part = PART_OF_SPEECH.get(form)
        return f"{part}:INFL" if part in ("NOUN", "VERB") else "SPELL"
    if form:
        return _inflection(old, new, before, lexicon, form)
    old_class, new_class = _word_class(old, lexicon), _word_class(new, lexicon)
    if len(old) > _STEM_LETTERS and old[:_STEM_LETTERS] == new[:_STEM_LETTERS]:
        return "MORPH" if OSA.distance(old, new) > 1 or old_class != new_class else "SPELL"
    if old_class == new_class:
        return old_class
    if all(lexicon.inflect(word, "VBG") or word.endswith("ing") for word in (old, new)):
        return "VERB"
    return "SPELL" if len(old) > 2 and OSA.distance(old, new) == 1 else "OTHER"


def _share_verb(old: str, new: str) -> bool:
    """Whether two auxiliaries are forms of one verb: of "have", of "do" or else of "be"."""
    return len({word[0] if word[0] in "hd" else "b" for word in (old, new)}) == 1


def _inflection(old: str, new: str, before: str, lexicon: Lexicon, form: str) -> str:
    part = PART_OF_SPEECH[form]
    if part == "NOUN":
        return "NOUN:NUM"
    forms = {*lexicon.forms(old), *lexicon.forms(new)}
    if part == "ADJ":
        return "MORPH" if "RB" in forms else "ADJ:FORM"
    if any({old, new} <= group for group in _HAS_PERSON):
        return "VERB:SVA"
    is_finite = "VBG" not in forms and not {old, new} & {"be", "been"}
    if not is_finite or before in _BEFORE_BARE_VERB | AUXILIARIES or form == "VBN":
        return "VERB:FORM"
    if {old, new} <= AUXILIARIES:
        return "VERB:TENSE"
    return "VERB:SVA" if "VBZ" in forms and "VB" in forms else "VERB:TENSE"


def _phrase_for_phrase(old: list[str], new: list[str], lexicon: Lexicon) -> str:
    if "".join(old).replace("'", "") == "".join(new).replace("'", ""):
        stem = old[0].removesuffix("s")
        is_noun = stem not in CLOSED_CLASS and "NN" in lexicon.forms(stem)
        return "NOUN:POSS" if is_noun and {"'s", "'"} & {*old, *new} else "ORTH"
    if all(op.is_punctuation(word) for word in (*old, *new)):
        return "PUNCT"
    same_verb = old[-1] == new[-1] or any(
        lexicon.inflect(old[-1], form) == new[-1] for form in ("VB", "VBZ", "VBD", "VBN", "VBG")
    )
    helpers = {*old[:-1], *new[:-1]}
    if same_verb and helpers <= AUXILIARIES:
        return "VERB:TENSE"
    return "VERB:FORM" if same_verb and "to" in helpers else "OTHER"
