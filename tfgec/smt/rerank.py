"""Rescores n-best lists with NNGLM, NNJM and TreeConv."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, Protocol

from tfgec.downloads import staged
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.registry import model_module
from tfgec.runtime import store
from tfgec.runtime.predictor import Predictor
from tfgec.smt.moses import Hypothesis
from tfgec.smt.prepositions import PrepositionScorer
from tfgec.systems import open_predictor
from tfgec.text.files import read_text

# The feature that holds the score that a hypothesis came with.
DECODER = "decoder"
MODELS = "nnglm", "nnjm", "treeconv"
_WEIGHTS_FORMAT = 1


class Scorer(Protocol):
    """Gives a number for each hypothesis of one source sentence: higher is better."""

    def score(self, source: Words, hypotheses: Sequence[Words]) -> list[float]: ...


class Reranker:
    """Opens networks by name or folder. Each adds a feature that is named after its model."""

    def __init__(self, names: Sequence[str], server: str | None = None) -> None:
        self.scorers: dict[str, Scorer] = {}
        self._limit: int | None = None
        for name in names:
            folder = store.find_model(name)
            manifest = store.read_manifest(folder)
            if manifest.model not in MODELS or manifest.model in self.scorers:
                raise TfgecError(
                    f"cannot rerank with {name}: give at most one each of {', '.join(MODELS)}"
                )
            predictor = open_predictor(folder, server)
            if manifest.model == "treeconv":
                self.scorers[manifest.model] = PrepositionScorer(folder, predictor)
            else:
                module = model_module(manifest.model, "scorer")
                self.scorers[manifest.model] = module.Scorer(folder, predictor)
            self._limit = manifest.settings.get("hypotheses") or self._limit

    def annotate(self, source: Words, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """Add each network's score, and the decoder's, to the features of a list."""
        hypotheses = hypotheses[: self._limit]
        texts = [hypothesis.words for hypothesis in hypotheses]
        scores = {name: scorer.score(source, texts) for name, scorer in self.scorers.items()}
        scores[DECODER] = [hypothesis.score for hypothesis in hypotheses]
        return [
            replace(
                hypothesis, features={**hypothesis.features, **dict(zip(scores, row, strict=True))}
            )
            for hypothesis, *row in zip(hypotheses, *scores.values(), strict=True)
        ]


def first_weights(lists: Sequence[Sequence[Hypothesis]]) -> dict[str, float]:
    """The weights that leave annotated lists in the decoder's order, from which tuning starts."""
    names = (name for found in lists for hypothesis in found for name in hypothesis.features)
    return dict.fromkeys(names, 0.0) | {DECODER: 1.0}


def rank(hypotheses: Sequence[Hypothesis], weights: Mapping[str, float]) -> list[Hypothesis]:
    """Score annotated hypotheses anew, and put the best first."""
    scored = (
        replace(each, score=sum(each.features.get(name, 0) * w for name, w in weights.items()))
        for each in hypotheses
    )
    return sorted(scored, key=lambda hypothesis: -hypothesis.score)


def describe(weights: Mapping[str, float]) -> str:
    """The weight of the decoder's score, and of each network."""
    return ", ".join(
        f"{name} {weights[name]:.3f}" for name in (DECODER, *MODELS) if name in weights
    )


def write_weights(path: Path, weights: Mapping[str, float]) -> None:
    rounded = {name: float(f"{weight:.5g}") for name, weight in weights.items()}
    with staged(path) as draft:
        draft.write_text(
            json.dumps({"format": _WEIGHTS_FORMAT, "weights": rounded}, indent=2) + "\n"
        )


def read_weights(path: Path, required: Sequence[str] = ()) -> dict[str, float]:
    """Read a weight for each feature. Those in `required` must be there."""
    try:
        fields = json.loads(read_text(path))
        if fields["format"] != _WEIGHTS_FORMAT:
            raise ValueError(f"this tfgec reads format {_WEIGHTS_FORMAT}, not {fields['format']!r}")
        weights = {name: float(weight) for name, weight in fields["weights"].items()}
        for name in (*required, *weights):
            if not math.isfinite(weights[name]):
                raise ValueError(f"the weight of {name} is {weights[name]}")
    except KeyError as error:
        raise TfgecError(f"{path}: not a valid file of weights: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise TfgecError(f"{path}: not a valid file of weights: {error}") from error
    return weights


def refuse_as_system(folder: Path, _predictor: Predictor) -> NoReturn:
    raise TfgecError(
        f"{store.read_manifest(folder).name} scores corrections and makes none. "
        "Use --system smt, or give it to 'tfgec rerank --with'."
    )
