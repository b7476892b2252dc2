"""Draws training sentences from learners' corrections and from native prose."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from tfgec.corpora.noise import ErrorModel
from tfgec.edits import Pair, Words
from tfgec.english.lexicon import Lexicon
from tfgec.tagger.variations import Splicer, partly_corrected, split_hyphens, vary

Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Mix:
    """What a run's sentences are made of. What the first two shares leave is native prose.

    Attributes:
        learner: the share that are learners' own sentences.
        remade: the share that are learners' corrected sentences, given new errors.
        noisy: the share of the native sentences that are given errors.
        noise_level: the most errors that those get, against the learners' rate.
        spliced: the share of learners' sentences joined to another. These have no true labels,
            so only a run with a teacher can use them.
        finish: the last part of the run, in which the first corpus is the only learner text.
    """

    learner: Share
    remade: Share
    noisy: Share
    noise_level: float
    spliced: Share = 0.0
    finish: Share = 0.0


class Examples:
    """An endless source of (written, corrected) pairs."""

    def __init__(
        self, corpora: Sequence[Sequence[Pair]], prose: Sequence[Sequence[Words]], lexicon: Lexicon
    ) -> None:
        self._first = corpora[0]
        self._pairs = [pair for corpus in corpora for pair in corpus]
        self._prose = prose
        # By the root of their sizes, so that a small corpus in another style is still heard.
        self._prose_weights = [len(corpus) ** 0.5 for corpus in prose]
        self._lexicon = lexicon
        self._errors = ErrorModel(self._pairs, lexicon)

    def draw(self, mix: Mix, progress: float, rng: random.Random) -> Pair:
        """Draw one pair for a run that is `progress` of the way through."""
        source, target = self._draw(mix, progress, rng)
        if rng.random() < 0.3:
            return split_hyphens(source), split_hyphens(target)
        return source, target

    def _draw(self, mix: Mix, progress: float, rng: random.Random) -> Pair:
        kind = rng.random()
        if kind >= mix.learner + mix.remade:
            [corpus] = rng.choices(self._prose, self._prose_weights)
            words = vary(rng.choice(corpus), self._lexicon, rng)
            if rng.random() >= mix.noisy:
                return words, words
            return self._errors.corrupt(words, rng.uniform(0.2, 1) * mix.noise_level, rng), words
        source, target = rng.choice(self._first if progress > 1 - mix.finish else self._pairs)
        if kind >= mix.learner:
            if rng.random() < mix.spliced:
                target = self._splicers[1].splice(target, rng)
            return self._errors.corrupt(target, rng.uniform(0.2, 1.5), rng), target
        if rng.random() < 0.2:
            source = partly_corrected(source, target, rng)
        if rng.random() < mix.spliced:
            source = target = self._splicers[0].splice(source, rng)
        return source, target

    @cached_property
    def _splicers(self) -> list[Splicer]:
        return [Splicer(side) for side in zip(*self._pairs, strict=True)]
