"""The writer's habits, which new words follow: curly quotes, and British or American spelling."""

import re
from functools import cache, cached_property

# Each rule is what comes before, the British letters, the American letters, and what follows.
# Pairs that also differ in meaning, such as "cheque" and "check", have no rule.
_RULES = (
    (
        "arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od"
        "|parl|rig|rum|sav|savi|splend|tum|val|vap|vig",
        "our",
        "or",
        "s?|ed|ing|ful|fully|less|ites?|abl[ey]|al|hoods?|ly|ers?|y",
    ),
    ("cent|theat|lit|fib|kilomet|centimet|millimet|calib|somb|meag|spect", "re", "er", "s?"),
    ("cent", "red", "ered", ""),
    ("defen|offen|preten", "c", "s", "es?|eless"),
    ("cancel|travel|label|model|signal|fuel|level|counsel|marvel|quarrel|total|channel|jewel",
     "l", "", "ed|ing|ers?|ors?|ous"),
    ("fulfil|enrol|instil|distil", "", "l", "s?|ments?"),
    ("skil|wil", "", "l", "ful|fully"),
    ("catalog", "ue", "", "s?"),
    ("gr", "e", "a", "y|yish"),
    ("jewel", "lery", "ry", ""),
    ("alumin", "ium", "um", ""),
    ("", "aero", "air", "planes?"),
    ("s", "c", "k", "eptics?|eptical|epticism"),
    ("p", "y", "a", "jamas"),
    ("co", "s", "z", "y"),
    ("m", "ou", "o", "lds?|ldy|lded|staches?"),
    ("ana|para|cata", "lys", "lyz", "e|ed|ing|ers?"),
)  # fmt: skip
# Many British writers use -ize too, so this habit is counted apart from the others.
_ISE = (
    "[a-z]{2,20}(?:al|an|ar|as|at|er|et|gn|ic|il|im|it|og|om|on|or|ul|es|th|rn)",
    "is",
    "iz",
    "e|es|ed|ing|ers?|ations?|ational|able",
)
_ALWAYS_ISE = re.compile("promis|practis|advertis|expertis|treatis|exercis|meris|cris|thesis|anis$")
# Spellings that are one word only when a system offers the one for the other.
_ALSO_VARIANTS = {
    "programme": "program", "metre": "meter", "licence": "license", "judgement": "judgment",
    "learnt": "learned", "dreamt": "dreamed", "spelt": "spelled", "burnt": "burned",
    "ageing": "aging", "practising": "practicing", "practised": "practiced", "maths": "math",
    "mum": "mom", "towards": "toward", "whilst": "while", "amongst": "among", "tyre": "tire",
    "cheque": "check", "dialogue": "dialog", "analogue": "analog", "artefact": "artifact",
}  # fmt: skip


class Style:
    """The habits shown by a text. Where it shows none, those of the `wider` text count."""

    def __init__(self, text: str, wider: "Style | None" = None) -> None:
        self._text = text
        self._wider = wider

    @cached_property
    def curly(self) -> dict[str, bool]:
        """Whether each of the two straight quotes is usually typed curly."""
        single = self._text.count("’") - self._text.count("'")
        double = self._text.count("“") + self._text.count("”") - self._text.count('"')
        if not (single or double) and self._wider:
            return self._wider.curly
        return {"'": (single or double) > 0, '"': (double or single) > 0}

    def respell(self, word: str, replaced: str) -> str:
        """Spell a new word as the words that it replaces were spelt, or else as the text is."""
        found = _variants(word)
        if not found:
            return word
        british, american, habit = found
        lean = Style(replaced)._leans[habit] or self._lean(habit)
        return word if not lean else british if lean > 0 else american

    def _lean(self, habit: int) -> int:
        own = self._leans[habit] or self._leans[1 - habit]
        return own or (self._wider._lean(habit) if self._wider else 0)

    @cached_property
    def _leans(self) -> list[int]:
        """British less American spellings: in general, and of -ise."""
        leans = [0, 0]
        for word in {match[0] for match in re.finditer(r"\b[a-z]{4,30}\b", self._text)}:
            if found := _variants(word):
                leans[found[2]] += 1 if word == found[0] else -1
        return leans


def same_word(first: str, second: str) -> bool:
    """Tell whether two words differ only as British and American spelling do."""
    return _american(first) == _american(second)


def _american(word: str) -> str:
    found = _variants(word)
    stem = word.removesuffix("s") if word not in _ALSO_VARIANTS else word
    if not found and stem in _ALSO_VARIANTS:
        return _ALSO_VARIANTS[stem] + word[len(stem) :]
    return found[1] if found else word


def _variants(word: str) -> tuple[str, str, int] | None:
    """Give a word's British and American forms, and which habit decides between them."""
    match = _pattern().fullmatch(word)
    if not match or not match.lastindex or _ALWAYS_ISE.search(word):
        return None
    rule = (*_RULES, _ISE)[match.lastindex - 1]
    start, end = match.span(match.lastindex)
    british, american = (word[:start] + letters + word[end:] for letters in rule[1:3])
    return british, american, int(rule is _ISE)


@cache
def _pattern() -> re.Pattern[str]:
    rules = (f"(?:{head})({uk}|{us})(?:{tail})" for head, uk, us, tail in (*_RULES, _ISE))
    return re.compile(f"(?:un|dis|mis|re)?(?:{'|'.join(rules)})", re.IGNORECASE)
