"""Extracts phrase pairs from aligned sentences, and gives them Moses's four scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tfgec.smt.alignment import Link, link_words
from tfgec.smt.data import Writer
from tfgec.smt.moses import Entry
from tfgec.smt.templates import Templates
from tfgec.smt.word_classes import WordClasses

# A source phrase and a target phrase, each as words apart by spaces.
PhrasePair = tuple[str, str]

# How many observations a pair's prior is worth: its template's rate, or else "nothing changes".
_WORD_PRIOR, _PHRASE_PRIOR = 10, 1
_RAREST = 0.001
_TARGETS_PER_SOURCE = 20
_LEXICAL_FLOOR = 1e-3


def extract(links: Sequence[Link], longest: int) -> Iterator[PhrasePair]:
    """Give every pair that the alignment allows. Only a lone word may have an empty target."""
    for start in range(len(links)):
        source = target = ""
        taken = made = 0
        for old, new in links[start : start + 2 * longest]:
            if old:
                source, taken = f"{source} {old}" if taken else old, taken + 1
            if new:
                target, made = f"{target} {new}" if made else new, made + 1
            if taken > longest or made > longest:
                break
            if taken == 1 or (taken and made):
                yield source, target


def build_table(
    writers: Iterable[Writer],
    classes: WordClasses,
    vocabulary: Iterable[str],
    longest: int,
    min_writers: int,
) -> list[Entry]:
    """Keep the pairs that `min_writers` share, and give `vocabulary` the changes of its classes."""
    counts: Counter[PhrasePair] = Counter()
    shared: Counter[PhrasePair] = Counter()
    links: Counter[Link] = Counter()
    for writer in writers:
        found: list[PhrasePair] = []
        for pair in writer:
            aligned = link_words(*pair)
            links.update(aligned)
            found += extract(aligned, longest)
        counts.update(found)
        shared.update(set(found))

    kept = {pair for pair, number in shared.items() if number >= min_writers}
    templates = Templates(counts, classes)
    words = {source for source, _ in kept if " " not in source}.union(vocabulary)
    priors = {(word, new): rate for word in words for new, rate in templates.apply(word)}
    kept |= {*priors, *((word, word) for word in words)}
    return _score(kept, counts, priors, _LexicalWeights(links, priors))


class _LexicalWeights:
    """Word translation probabilities in both directions. The empty word is Moses's NULL."""

    def __init__(self, links: Counter[Link], priors: dict[PhrasePair, float]) -> None:
        self._links, self._priors = links, priors
        self._sources, self._targets = _totals(links)

    def of(self, source: str, target: str) -> tuple[float, float]:
        """Give lex(source | target) and lex(target | source)."""
        inverse = forward = 1.0
        for old, new in link_words(source.split(), target.split()):
            prior = 1 if old == new else self._priors.get((old, new), _LEXICAL_FLOOR)
            seen = self._links[old, new] + prior
            inverse *= seen / (self._targets[new] + 1) if old else 1
            forward *= seen / (self._sources[old] + 1) if new else 1
        return inverse, forward


def _score(
    kept: set[PhrasePair],
    counts: Counter[PhrasePair],
    priors: dict[PhrasePair, float],
    lexical: _LexicalWeights,
) -> list[Entry]:
    # The totals count the pairs that were dropped too, or a rare change would look certain.
    sources, targets = _totals(counts)
    by_source: dict[str, list[Entry]] = defaultdict(list)
    for source, target in sorted(kept):
        worth = _WORD_PRIOR if (source, source) in priors else _PHRASE_PRIOR
        seen = counts[source, target] + worth * priors.get((source, target), source == target)
        forward = seen / (sources[source] + worth)
        if (forward >= _RAREST or source == target) and "|||" not in source + target:
            inverse_weight, weight = lexical.of(source, target)
            scores = seen / (targets[target] + worth), inverse_weight, forward, weight
            by_source[source].append(Entry(source, target, scores))
    return [
        entry
        for entries in by_source.values()
        for entry in sorted(entries, key=lambda entry: -entry.scores[2])[:_TARGETS_PER_SOURCE]
    ]


def _totals(counts: Counter[tuple[str, str]]) -> tuple[Counter[str], Counter[str]]:
    sources: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for (source, target), count in counts.items():
        sources[source] = sources.get(source, 0) + count
        targets[target] = targets.get(target, 0) + count
    return sources, targets
