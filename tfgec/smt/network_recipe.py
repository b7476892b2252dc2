"""The settings that the two reranking networks share."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import PositiveInt

from tfgec.training.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class RerankerRecipe(Recipe):
    """A network that scores the hypotheses of an `smt` system.

    Attributes:
        min_writers: a learner's word enters the vocabulary only if this many writers have it.
        sample_size: how many sentences of the shipped sample a run with no `--data` takes.
    """

    usage: ClassVar[str] = "tfgec rerank SOURCE NBEST --with {run} --tune GOLD.m2"
    more_data: ClassVar[str] = "--config release --data wi fce"

    min_writers: PositiveInt = 3
    sample_size: PositiveInt = 10_000
