"""Builds a lexicon from SymSpell's word list, LemmInflect's tables and edited prose."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import pairwise

import lemminflect

from tfgec.english.lexicon import FORMS, Lexicon
from tfgec.english.word_classes import AUXILIARIES, CLOSED_CLASS

# A word that the list lacks is real once edited prose has it this often.
_MIN_COUNT = 4
_MIN_ARTICLE_VOTES = 3


def build_lexicon(sentences: Iterable[Sequence[str]]) -> Lexicon:
    """Count `sentences`, which must be correct, on top of the two libraries' words."""
    pairs: Counter[tuple[str, str]] = Counter()
    seen: Counter[str] = Counter()
    for words in sentences:
        # A sentence's first word says nothing about whether it needs its capital.
        seen.update(words[1:])
        pairs.update(pair for pair in pairwise(words) if pair[0] in ("a", "an"))
    counts = _count_words(seen)
    names = [word for word in counts if seen[word.capitalize()] > 4 * seen[word] + 1]
    paradigms = {part: _find_paradigms(part, counts) for part in FORMS}
    return Lexicon(counts, names, paradigms, _learn_articles(pairs), _find_compounds(paradigms))


def _find_compounds(paradigms: dict[str, list[str]]) -> dict[str, int]:
    nouns, adjectives, verbs = (
        {word for paradigm in paradigms[part] for word in paradigm.split()}
        - {*CLOSED_CLASS, *AUXILIARIES}
        for part in ("NOUN", "ADJ", "VERB")
    )
    # Before a word that may be a verb, a noun's number is a matter of agreement.
    modifiers, heads = (nouns | adjectives) - verbs, nouns - verbs
    return {
        f"{first} {second}": int(count) // 10**6
        for first, second, count in _read_list("frequency_bigramdictionary_en_243_342.txt")
        if first in modifiers and second in heads
    }


def _read_list(name: str) -> Iterable[list[str]]:
    return map(str.split, (files("symspellpy") / name).read_text("utf-8-sig").splitlines())


def _count_words(seen: Counter[str]) -> dict[str, int]:
    rows = _read_list("frequency_dictionary_en_82_765.txt")
    listed = Counter({word: int(count) for word, count in rows})
    written: Counter[str] = Counter()
    for word, count in seen.items():
        written[word.lower()] += count
    real = listed.keys() | {word for word, count in written.items() if count >= _MIN_COUNT}
    listed_scale, written_scale = 5e7 / listed.total(), 5e7 / max(written.total(), 1e7)
    return {
        word: max(1, round(listed[word] * listed_scale + written[word] * written_scale))
        for word in sorted(real)
        if word.isalpha()
    }


def _find_paradigms(part: str, counts: dict[str, int]) -> list[str]:
    found: dict[str, int] = {}
    for lemma in counts:
        table = lemminflect.getAllInflections(lemma, upos=part)
        if not table or len(lemma) < 2:
            continue
        table.setdefault("VBN", table.get("VBD", ()))
        table["RB"] = tuple(_adverbs(lemma))
        words = [lemma]
        for form in FORMS[part][1:]:
            options = [word for word in table.get(form, ()) if word in counts]
            # A noun's table often lists the lemma too, for its use as a mass noun.
            inflected = [word for word in options if word != lemma] if part == "NOUN" else options
            words.append(next(iter(inflected or options), "-"))
        found[" ".join(words)] = sum(counts.get(word, 0) for word in set(words))
    return sorted(found, key=lambda paradigm: -found[paradigm])


def _adverbs(adjective: str) -> Iterable[str]:
    for old, new in (("ic", "ically"), ("le", "ly"), ("y", "ily"), ("ll", "lly"), ("ue", "uly")):
        if adjective.endswith(old):
            yield adjective.removesuffix(old) + new
    yield f"{adjective}ly"


def _learn_articles(pairs: Counter[tuple[str, str]]) -> dict[str, str]:
    """Keep each beginning whose words take another article than its shorter beginnings say."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (article, word), count in pairs.items():
        head = word.partition("-")[0]
        if head.isascii() and head.isalpha() and head[1:].islower():
            key = f"{head.lower()}$"
            for length in range(1, len(key) + 1):
                votes[key[:length]][article] += count
    articles = {"": "a"} | dict.fromkeys("aeiou", "an")
    for key in sorted(votes, key=len):
        [(article, count)] = votes[key].most_common(1)
        inherited = next(articles[key[:n]] for n in range(len(key), -1, -1) if key[:n] in articles)
        if article != inherited and count >= max(_MIN_ARTICLE_VOTES, 0.8 * votes[key].total()):
            articles[key] = article
    return articles
