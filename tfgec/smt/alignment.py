"""Word alignment. Both sides are English and mostly equal, so edit distance finds it."""

from collections.abc import Sequence
from itertools import zip_longest

from rapidfuzz.distance import OSA

from tfgec.edits import align

# A source word and its target word. The source is empty in an insertion, the target in a deletion.
Link = tuple[str, str]

# In a longer rewrite, likeness of spelling means nothing, and words pair up in order.
_LONGEST_REWRITE = 10


def link_words(source: Sequence[str], target: Sequence[str]) -> list[Link]:
    """Align two sentences in order: equal words first, then those that look most alike."""
    links: list[Link] = []
    position = 0
    for edit in align(source, target):
        kept = source[position : edit.start]
        links += zip(kept, kept, strict=True)
        links += _link_changed(source[edit.start : edit.end], edit.replacement)
        position = edit.end
    return [*links, *zip(source[position:], source[position:], strict=True)]


def _link_changed(old: Sequence[str], new: Sequence[str]) -> list[Link]:
    if len(old) * len(new) <= 1 or max(len(old), len(new)) > _LONGEST_REWRITE:
        return list(zip_longest(old, new, fillvalue=""))
    best: dict[tuple[int, int], tuple[float, list[Link]]] = {(0, 0): (0, [])}
    for i in range(len(old) + 1):
        for j in range(len(new) + 1):
            offers = []
            for taken, made in (1, 1), (1, 0), (0, 1):
                if before := best.get((i - taken, j - made)):
                    link = old[i - 1] if taken else "", new[j - 1] if made else ""
                    offers.append((before[0] + _cost(*link), [*before[1], link]))
            if offers:
                best[i, j] = min(offers)
    return best[len(old), len(new)][1]


def _cost(old: str, new: str) -> float:
    if not (old and new):
        return 1.0
    return 0.5 + OSA.normalized_distance(old.lower(), new.lower())
