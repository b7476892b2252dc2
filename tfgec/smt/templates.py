"""Carries the changes that learners' words needed over to other words of the same class.

A small corpus shows "car → the car" and "car → cars" for a few hundred nouns. A template, such
as "the _" or "the plural", gives those entries to every noun.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from tfgec.smt.word_classes import WordClasses

# The words before, the form that the word takes (empty for its own), and the words after.
Template = tuple[str, str, str]

_RAREST = 0.002
_MIN_WORDS = 5


class Templates:
    """The rate of each template in each class of words."""

    def __init__(self, counts: Mapping[tuple[str, str], int], classes: WordClasses) -> None:
        self._classes = classes
        totals: Counter[str] = Counter()
        seen: dict[tuple[str, Template], list[int]] = defaultdict(list)
        for (source, target), count in counts.items():
            if " " not in source:
                totals[classes.of(source)] += count
                if template := self._abstract(source, target):
                    seen[classes.of(source), template].append(count)
        self._rates: dict[str, dict[Template, float]] = defaultdict(dict)
        for (name, template), by_word in seen.items():
            if len(by_word) >= _MIN_WORDS and sum(by_word) >= _RAREST * totals[name]:
                self._rates[name][template] = sum(by_word) / totals[name]

    def apply(self, word: str) -> Iterator[tuple[str, float]]:
        """Give what a real word may become, itself included, and how often its class does so."""
        if word not in self._classes.lexicon:
            return
        forms = {name: other for other, name in self._forms(word).items()}
        for (before, form, after), rate in self._rates.get(self._classes.of(word), {}).items():
            if form in forms:
                yield f"{before} {forms[form]} {after}".strip(), rate

    def _abstract(self, word: str, target: str) -> Template | None:
        forms, words = self._forms(word), target.split()
        for index, other in enumerate(words):
            if other in forms:
                return " ".join(words[:index]), forms[other], " ".join(words[index + 1 :])
        return None

    def _forms(self, word: str) -> dict[str, str]:
        return {word[0].swapcase() + word[1:]: "case", **self._classes.inflections(word), word: ""}
