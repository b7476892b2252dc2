"""The words of English, with their frequencies, inflections and articles."""

import gzip
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

FILE_NAME = "lexicon.json.gz"
# Penn Treebank's names, in the order in which a paradigm lists its words.
FORMS = {
    "VERB": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "NOUN": ("NN", "NNS"),
    "ADJ": ("JJ", "JJR", "JJS", "RB"),
}
PART_OF_SPEECH = {form: part for part, forms in FORMS.items() for form in forms}
_REGULAR_ENDINGS = (
    *((ending, "") for ending in ("s", "es", "d", "ed", "ing", "er", "est", "ly")),
    *((ending, "y") for ending in ("ies", "ied")),
    ("ing", "e"),
)


@dataclass
class Lexicon:
    """All words are in lower case.

    Attributes:
        counts: each real word, with how often it occurs in a hundred million.
        names: the words that are usually written with a capital.
        paradigms: for each part of speech, each lemma's forms apart by spaces, commonest lemma
            first. A hyphen stands for a form that does not exist.
        articles: "a" or "an" by a word's beginning. The longest match holds; "$" ends a word.
        compounds: common pairs of a noun or adjective and a noun, with their counts in millions.
    """

    counts: dict[str, int]
    names: list[str]
    paradigms: dict[str, list[str]]
    articles: dict[str, str]
    compounds: dict[str, int] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        return cls(**json.loads(gzip.decompress((folder / FILE_NAME).read_bytes())))

    def save(self, folder: Path) -> None:
        text = json.dumps(asdict(self), separators=(",", ":"))
        (folder / FILE_NAME).write_bytes(gzip.compress(text.encode(), mtime=0))

    def __contains__(self, word: str) -> bool:
        return word.lower() in self.counts

    def is_name(self, word: str) -> bool:
        return word.lower() in self._names

    def forms(self, word: str) -> list[str]:
        """Name every form that a word can be, such as VBZ and NNS for "walks"."""
        word = word.lower()
        return [
            form
            for part, forms in FORMS.items()
            for paradigm in self._paradigms_of[part].get(word, ())
            for form, member in zip(forms, paradigm.split(), strict=True)
            if member == word
        ]

    def inflect(self, word: str, form: str) -> str | None:
        """Give another form of a word, even of one wrongly made regular, such as "childs"."""
        part = PART_OF_SPEECH[form]
        paradigms_of = self._paradigms_of[part]
        word = word.lower()
        stems = [word]
        if word not in paradigms_of:
            stems = [word[: -len(old)] + new for old, new in _REGULAR_ENDINGS if word.endswith(old)]
        for stem in stems:
            for paradigm in paradigms_of.get(stem, ()):
                result = paradigm.split()[FORMS[part].index(form)]
                if result not in ("-", word):
                    return result
        return None

    def article(self, word: str) -> str | None:
        """Choose "a" or "an" by sound. Give None where the spelling does not tell."""
        head = word.partition("-")[0]
        if len(head) < 2 or not (head.isascii() and head.isalpha() and head[1:].islower()):
            return None
        key = f"{head.lower()}$"
        while key and key not in self.articles:
            key = key[:-1]
        return self.articles.get(key)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.names)

    @cached_property
    def _paradigms_of(self) -> dict[str, dict[str, list[str]]]:
        index: dict[str, dict[str, list[str]]] = {part: defaultdict(list) for part in FORMS}
        for part, paradigms in self.paradigms.items():
            for paradigm in paradigms:
                for word in set(paradigm.split()) - {"-"}:
                    index[part][word].append(paradigm)
        return index
