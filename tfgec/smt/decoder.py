"""A monotone beam decoder. Reordering happens only inside phrases, which suits corrections."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import itemgetter, mul
from typing import Any, NamedTuple

from pydantic import NonNegativeFloat, PositiveInt

from tfgec.edits import Words, align
from tfgec.smt import fluency, options
from tfgec.smt.fluency import END, Context, Contexts, LanguageModels
from tfgec.smt.moses import Hypothesis
from tfgec.smt.options import Option, PhraseTable
from tfgec.system import Sentence
from tfgec.text.locks import completes_fragment

FEATURES = (*options.FEATURES, *fluency.FEATURES)
_CACHED_PHRASES = 100_000
_NOTHING = Option((), (0.0,) * len(options.FEATURES))


@dataclass(frozen=True)
class Beam:
    """How far the search looks. Tuning scales the weights so that scores are log odds.

    Attributes:
        size: the most hypotheses extended at each source word.
        margin: drop a hypothesis this far behind the best.
        option_margin: skip an option when it, judged out of context, would be this far behind.
    """

    size: PositiveInt = 8
    margin: NonNegativeFloat = 6.0
    option_margin: NonNegativeFloat = 8.0


class _Choice(NamedTuple):
    """`behind` is how far an option trails the best for its phrase, out of context."""

    behind: float
    score: float
    words: Words
    option: Option


class _Node:
    """All the hypotheses that cover the same words and end in the same context."""

    __slots__ = "arcs", "score"

    def __init__(self, score: float, arcs: "list[tuple[float, _Node, Option]]") -> None:
        # An arc is the best score of a path through it, the node it comes from, and its option.
        self.score, self.arcs = score, arcs


class Decoder:
    """Finds the best corrections of a sentence under a weight for each of `FEATURES`."""

    def __init__(
        self, table: PhraseTable, models: LanguageModels, weights: Mapping[str, float], beam: Beam
    ) -> None:
        self._table, self._models, self._beam = table, models, beam
        self._option_weights = [weights[name] for name in options.FEATURES]
        self._model_weights = [weights[name] for name in fluency.FEATURES]
        self._choices = lru_cache(_CACHED_PHRASES)(self._rank_options)

    def decode(self, sentence: Sentence, size: int) -> list[Hypothesis]:
        """Give up to `size` hypotheses with distinct words, best first."""
        hypotheses = []
        for score, path in self._best_paths(self._search(sentence)):
            words = tuple(word for option in path for word in option.words)
            values = (
                *map(sum, zip(*(option.features for option in path), strict=True)),
                *self._models.score(words, end=not sentence.fragment),
            )
            hypotheses.append(Hypothesis(words, dict(zip(FEATURES, values, strict=True)), score))
            if len(hypotheses) == size:
                break
        return hypotheses

    def _search(self, sentence: Sentence) -> _Node:
        """Build the lattice, and give its last node."""
        contexts = Contexts(self._models, self._model_weights)
        step, beam = contexts.step, self._beam
        stacks: list[dict[Context, _Node]] = [{} for _ in range(len(sentence.words) + 1)]
        stacks[0][contexts.start] = _Node(0.0, [])
        for start in range(len(sentence.words)):
            ranked = sorted(stacks[start].items(), key=lambda item: -item[1].score)[: beam.size]
            best = ranked[0][1].score
            ranked = [item for item in ranked if item[1].score >= best - beam.margin]
            for end, choices in self._spans(sentence, start):
                stack = stacks[end]
                for context, node in ranked:
                    allowance = beam.option_margin - (best - node.score) + choices[0].behind
                    for behind, score, words, option in choices:
                        if behind > allowance:
                            break
                        score += node.score
                        after = context
                        for word in words:
                            gain, after = after.following.get(word) or step(after, word)
                            score += gain
                        if reached := stack.get(after):
                            reached.arcs.append((score, node, option))
                            if score > reached.score:
                                reached.score = score
                        else:
                            stack[after] = _Node(score, [(score, node, option)])
        arcs = [
            (node.score + (0 if sentence.fragment else step(context, END)[0]), node, _NOTHING)
            for context, node in stacks[-1].items()
        ]
        return _Node(max(map(itemgetter(0), arcs)), arcs)

    def _spans(self, sentence: Sentence, start: int) -> Iterator[tuple[int, Sequence[_Choice]]]:
        words = sentence.words
        for end in range(start + 1, min(start + self._table.longest, len(words)) + 1):
            phrase = words[start:end]
            if end == start + 1 or phrase in self._table:
                choices = self._choices(phrase)
                at_edge = sentence.fragment and (start == 0 or end == len(words))
                if at_edge or not sentence.locked.isdisjoint(range(start, end)):
                    choices = [c for c in choices if _is_allowed(sentence, start, phrase, c.words)]
                if choices:
                    yield end, choices

    def _rank_options(self, phrase: Words) -> list[_Choice]:
        scored = []
        for option in self._table.options(phrase):
            score = sum(map(mul, self._option_weights, option.features))
            alone = self._models.score(option.words, start=False, end=False)
            scored.append((score + sum(map(mul, self._model_weights, alone)), score, option))
        best = max(map(itemgetter(0), scored))
        return sorted(_Choice(best - guess, score, o.words, o) for guess, score, o in scored)

    def _best_paths(self, last: _Node) -> Iterator[tuple[float, list[Option]]]:
        """Walk back from the last node by A*, which the nodes' best scores make exact.

        Many paths spell the same words. The first to reach a node with a given ending is the
        best one that does, so later ones are dropped there.
        """
        floor = last.score - self._beam.margin
        order = count()
        # An ending is known by a number, given to its first word and the ending after that.
        endings: dict[tuple[str, int], int] = {}
        seen: set[tuple[_Node, int]] = set()
        queue: list[Any] = [(-last.score, 0, last, _NOTHING, -1, None)]
        while queue:
            cost, _, node, option, ending, rest = heapq.heappop(queue)
            for word in reversed(option.words):
                ending = endings.setdefault((word, ending), len(endings))
            if (node, ending) in seen:
                continue
            seen.add((node, ending))
            rest = option, rest
            if not node.arcs:
                path = []
                while rest:
                    option, rest = rest
                    path.append(option)
                yield -cost, path
            for score, origin, option in node.arcs:
                total = (score - node.score) - cost
                if total >= floor:
                    heapq.heappush(queue, (-total, -next(order), origin, option, ending, rest))


def _is_allowed(sentence: Sentence, start: int, phrase: Words, target: Words) -> bool:
    """Whether an option keeps the locked words, and gives a fragment no capital or full stop."""
    for edit in align(phrase, target):
        first, last, new = start + edit.start, start + edit.end, edit.replacement
        if not sentence.locked.isdisjoint(range(first, last)):
            return False
        if sentence.fragment and completes_fragment(sentence.words, first, last, new):
            return False
    return True
