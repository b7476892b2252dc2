"""`tfgec evaluate`: scores a system, or a file of its output, against gold corrections."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.errors import TfgecError
from tfgec.text.files import EncodingError

if TYPE_CHECKING:
    from tfgec.corpora.m2 import GoldSentence
    from tfgec.evaluation.report import Report
    from tfgec.evaluation.scores import Outputs, Scorer

_GOLD_ONLY = (
    "hypothesis",
    "source",
    "metric",
    "baseline",
    "tokenize",
    "min_confidence",
    "by_type",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument(
        "--gold",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="an M2 file, bea-dev, or parallel text (NAME.src beside NAME.ref0, NAME.ref1, ...)",
    )
    data.add_argument(
        "--prose",
        type=Path,
        metavar="FILE",
        help="correct text or CoNLL-U, on which to measure a preposition classifier's accuracy",
    )
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument(
        "--hypothesis", type=Path, metavar="FILE", help="tokenised output, a sentence a line"
    )
    subject.add_argument("--system", metavar="NAME|DIR", help="a system to run on the sentences")
    parser.add_argument(
        "--metric",
        choices=["m2", "errant", "gleu"],
        help="default: errant for bea-dev, m2 for an M2 file, gleu for parallel text",
    )
    parser.add_argument(
        "--source", type=Path, metavar="FILE", help="the sentences that the --gold files correct"
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="another output, for a paired test"
    )
    parser.add_argument(
        "--tokenize", action="store_true", help="tokenise parallel text and the outputs first"
    )
    parser.add_argument(
        "--min-confidence", type=float, metavar="P", help="in place of the system's thresholds"
    )
    parser.add_argument("--server", metavar="HOST:PORT", help="run the system's network there")
    parser.add_argument("--encoding", metavar="NAME", help="of any file that is not UTF-8")
    parser.add_argument("--by-type", action="store_true", help="add a table of the error types")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    try:
        _evaluate(args)
    except EncodingError as error:
        raise TfgecError(f"{error}, or pass --encoding (such as cp1252)") from error
    return 0


def _evaluate(args: argparse.Namespace) -> None:
    if args.prose:
        from tfgec.systems import load_system
        from tfgec.treeconv.evaluation import evaluate_prose

        accuracy = evaluate_prose(load_system(args.system, args.server), args.prose, args.encoding)
        print(json.dumps(accuracy.as_json()) if args.json else accuracy.as_text())
    else:
        report = _score(args)
        print(json.dumps(report.as_json()) if args.json else report.as_text(args.by_type))


def _check_options(args: argparse.Namespace) -> None:
    for name in _GOLD_ONLY if args.prose else ():
        if getattr(args, name) is not None and getattr(args, name) is not False:
            raise TfgecError(f"--{name.replace('_', '-')} goes with --gold, not with --prose")
    if args.hypothesis and (args.server or args.min_confidence is not None):
        raise TfgecError("--server and --min-confidence go with --system, not with --hypothesis")


def _score(args: argparse.Namespace) -> "Report":
    from tfgec.corpora.learner import locate
    from tfgec.evaluation.gold import is_m2, load_gold, split_plain_text
    from tfgec.evaluation.outputs import read_output
    from tfgec.evaluation.report import make_report

    annotated = is_m2(locate(args.gold[0])[0], args.encoding)
    if annotated and (args.tokenize or args.source):
        raise TfgecError("M2 has its own tokenised sentences: leave out --tokenize and --source")
    split = split_plain_text if args.tokenize else str.split
    gold = load_gold(*args.gold, source=args.source, split=split, encoding=args.encoding)
    baseline = read_output(args.baseline, gold, split, args.encoding) if args.baseline else None
    outputs = (
        read_output(args.hypothesis, gold, split, args.encoding)
        if args.hypothesis
        else _correct(args, gold)
    )
    usual = "errant" if args.gold == ["bea-dev"] else "m2" if annotated else "gleu"
    metric = args.metric or usual
    return make_report(metric, _scorer(metric, gold, annotated), gold, outputs, baseline)


def _correct(args: argparse.Namespace, gold: "list[GoldSentence]") -> "Outputs":
    from tfgec.corrector import Corrector
    from tfgec.evaluation.outputs import is_plain_text
    from tfgec.settings import Settings

    if not args.tokenize and is_plain_text(gold):
        raise TfgecError(
            f"{args.gold[0]}: a system needs tokenised sentences, and these are plain text."
            " With parallel text as gold, pass --tokenize"
        )
    # Empty settings, so that no project's ignore list can change a score.
    corrector = Corrector(
        args.system, args.server, min_confidence=args.min_confidence, settings=Settings()
    )
    return corrector.correct_tokens(sentence.words for sentence in gold)


def _scorer(metric: str, gold: "list[GoldSentence]", annotated: bool) -> "Scorer":
    from tfgec.evaluation.errant import ErrantAnnotator, ErrantScorer
    from tfgec.evaluation.gleu import GleuScorer
    from tfgec.evaluation.gold import with_errant_edits
    from tfgec.evaluation.m2 import M2Scorer

    if metric == "gleu":
        return GleuScorer(gold)
    annotator = ErrantAnnotator()
    if not annotated:
        gold = with_errant_edits(gold, annotator)
    return M2Scorer(gold) if metric == "m2" else ErrantScorer(gold, annotator)
