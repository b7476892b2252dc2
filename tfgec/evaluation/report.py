"""Everything that `tfgec evaluate` says of an output, as JSON and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tfgec.corpora.m2 import GoldSentence
from tfgec.evaluation.bootstrap import Difference, interval, paired_test
from tfgec.evaluation.errant import ErrantScorer
from tfgec.evaluation.false_edits import FalseEdits, false_edits
from tfgec.evaluation.scores import Counts, Outputs, Scorer, Scores


@dataclass(frozen=True)
class Report:
    """An output's scores, with the baseline's and their difference if there is a baseline."""

    metric: str
    scores: Scores
    interval: tuple[float, float]
    false_edits: FalseEdits
    baseline: tuple[float, Difference] | None

    @property
    def _types_are_complete(self) -> bool:
        """M2 cannot type a wrong edit, so by type it has only recall."""
        return self.metric == "errant"

    def as_json(self) -> dict[str, Any]:
        counts = self.scores.counts
        result: dict[str, Any] = {
            "metric": self.metric,
            "sentences": len(self.scores.statistics),
            **({"gleu": self.scores.value} if counts is None else _figures(counts)),
            "interval": self.interval,
            "false_edits": {
                **self.false_edits._asdict(),
                "per_thousand": self.false_edits.per_thousand,
            },
        }
        if counts is not None:
            result["by_type"] = self._by_type()
        if self.baseline:
            score, (difference, bounds, p_value) = self.baseline
            result["baseline"] = {
                "score": score,
                "difference": difference,
                "interval": bounds,
                "p_value": p_value,
            }
        return result

    def as_text(self, by_type: bool = False) -> str:
        lines = [f"{name:<13}{text}" for name, text in self._summary()]
        if by_type and self.scores.by_type:
            lines += "", *_table(self._by_type())
        return "\n".join(lines)

    def _by_type(self) -> dict[str, dict[str, float]]:
        return {
            name: _figures(counts)
            if self._types_are_complete
            else {"tp": counts.tp, "fn": counts.fn, "recall": counts.recall}
            for name, counts in self.scores.by_type.items()
        }

    def _summary(self) -> Iterator[tuple[str, str]]:
        yield "Metric", f"{self.metric.upper()}, on {len(self.scores.statistics):,} sentences"
        counts = self.scores.counts
        if counts is not None:
            yield "Edits", f"{counts.tp:,} right, {counts.fp:,} wrong, {counts.fn:,} missed"
            yield "Precision", f"{counts.precision:.2f}"
            yield "Recall", f"{counts.recall:.2f}"
        name = "GLEU" if counts is None else "F0.5"
        yield name, f"{self.scores.value:.2f}  ({_bounds(self.interval)})"
        if (rate := self.false_edits.per_thousand) is not None:
            edits, words = self.false_edits
            yield "False edits", f"{rate:.2f} per 1,000 correct words ({edits:,} in {words:,})"
        if self.baseline:
            score, (difference, bounds, p_value) = self.baseline
            yield "Baseline", f"{score:.2f}"
            yield "Difference", f"{difference:+.2f}  ({_bounds(bounds)}; p = {p_value:.3f})"


def make_report(
    metric: str,
    scorer: Scorer,
    gold: Sequence[GoldSentence],
    outputs: Outputs,
    baseline: Outputs | None = None,
) -> Report:
    """Score an output, and test it against a baseline's output if one is given."""
    scores = scorer.score(outputs)
    edits = scorer.edits(outputs) if isinstance(scorer, ErrantScorer) else None
    versus = None
    if baseline is not None:
        other = scorer.score(baseline)
        versus = other.value, paired_test(scores, other)
    return Report(metric, scores, interval(scores), false_edits(gold, outputs, edits), versus)


def _figures(counts: Counts) -> dict[str, float]:
    scores = {"precision": counts.precision, "recall": counts.recall, "f05": counts.f05}
    return {**counts._asdict(), **scores}


def _bounds(bounds: tuple[float, float]) -> str:
    return f"95% interval {bounds[0]:.2f} to {bounds[1]:.2f}"


def _table(rows: dict[str, dict[str, float]]) -> Iterator[str]:
    width = max(map(len, ["type", *rows]))
    yield "type".ljust(width) + "".join(f"{key:>10}" for key in next(iter(rows.values())))
    for name, figures in rows.items():
        # A type's name comes from the gold file, and must not steer the terminal.
        label = "".join(letter if letter.isprintable() else "?" for letter in name)
        cells = (f"{n:>10}" if isinstance(n, int) else f"{n:>10.2f}" for n in figures.values())
        yield label.ljust(width) + "".join(cells)
