"""Scores TreeConv as a corrector on M2 files, or tunes its prior on them.

    python benchmarks/treeconv_corrector.py --tune conll2013.m2 bea-dev
    python benchmarks/treeconv_corrector.py conll2014.m2

A replacement is an annotator's change of one of the 13 prepositions to another. An edit is right if
any annotator made it, and recall counts the replacements of all annotators together.
"""

import argparse
import json
import math
from dataclasses import asdict

import numpy as np

from tfgec import Corrector
from tfgec.corpora.learner import locate, read_pairs
from tfgec.corpora.m2 import read_m2
from tfgec.systems import load_system
from tfgec.treeconv import prior
from tfgec.treeconv.corpus import mended
from tfgec.treeconv.system import written_in
from tfgec.treeconv.trees import PREPOSITIONS

LEAST_RECALL = 0.1


def replacements(words, edits):
    """Map each replaced preposition's index to the prepositions that may stand there."""
    found = {}
    for edit in edits:
        written = " ".join(words[edit.start : edit.end]).lower()
        for correction in edit.corrections:
            wanted = " ".join(correction).lower()
            if written != wanted and {written, wanted} <= set(PREPOSITIONS):
                found.setdefault(edit.start, set()).add(wanted)
    return found


def all_replacements(gold):
    return [replacements(each.words, sum(each.annotations, ())) for each in gold]


def count_confusions(parser):
    counts = np.zeros((len(PREPOSITIONS), len(PREPOSITIONS)), int)
    pairs = [(pair[0], mended(*pair)) for pair in read_pairs("wi") + read_pairs("fce")]
    slots = parser.choose_slots([wanted for _, wanted in pairs])
    for (source, wanted), each in zip(pairs, slots, strict=True):
        for slot in each:
            counts[tuple(PREPOSITIONS.index(side[slot].lower()) for side in (wanted, source))] += 1
    return counts.tolist()


def fit_logistic(features, right):
    """Newton's method, with a slight pull towards zero."""
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = features.T * (chance * (1 - chance)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (right - chance) - weights)
    return weights.round(4).tolist()


def tune(system, sets):
    """Fit the confidence, then take the highest threshold that keeps the recall on every set."""
    gold = [each for sentences in sets.values() for each in sentences]
    trees = system.parser.parse([each.words for each in gold])
    evidence, written, wanted = system.classify(trees), written_in(trees), all_replacements(gold)
    confusions = count_confusions(system.parser)
    rivals, features = prior.Prior(confusions, [], 0).features(evidence, written)
    places = [(number, slot) for number, tree in enumerate(trees) for slot in tree.slots]
    right = np.array(
        [PREPOSITIONS[r] in wanted[n].get(s, ()) for r, (n, s) in zip(rivals, places, strict=True)]
    )
    weights = fit_logistic(features, right)
    _, confidence = prior.Prior(confusions, weights, 0).judge(evidence, written)

    names = np.repeat(list(sets), [len(each) for each in sets.values()])[[n for n, _ in places]]
    threshold = 1
    for name, sentences in sets.items():
        needed = math.ceil(LEAST_RECALL * sum(map(len, all_replacements(sentences))))
        found = np.sort(confidence[right & (names == name)])
        threshold = min(threshold, math.floor(100 * found[-needed]) / 100)
    tuned = prior.Prior(confusions, weights, threshold)
    prior.FILE.write_text(json.dumps(asdict(tuned)).replace("], ", "],\n") + "\n")
    print(f"Wrote {prior.FILE}, with threshold {threshold}")


def figures(hits, made, total):
    return (
        f"precision {hits / max(made, 1):.1%} ({hits} of {made} edits), "
        f"recall {hits / max(total, 1):.1%} of {total} replacements"
    )


def score(system, gold, min_confidence):
    corrector = Corrector(system=system, min_confidence=min_confidence)
    corrected = corrector.correct_tokens(each.words for each in gold)
    wanted = all_replacements(gold)
    verdicts = [
        new.lower() in allowed.get(index, ())
        for each, words, allowed in zip(gold, corrected, wanted, strict=True)
        for index, (old, new) in enumerate(zip(each.words, words, strict=True))
        if old != new
    ]
    print("  edits:", figures(sum(verdicts), len(verdicts), sum(map(len, wanted))))

    # The paper's test, by the first annotator: a slot's truth is its replacement, or else the word
    # as written. A replacement that another error follows at once is left out.
    trees = system.parser.parse([each.words for each in gold])
    answers, rows = iter(system.classify(trees).argmax(axis=1)), []
    for each, tree, words in zip(gold, trees, corrected, strict=True):
        replaced = replacements(each.words, each.annotations[0])
        starts = {edit.start for edit in each.annotations[0]}
        for slot in tree.slots:
            choices = PREPOSITIONS[next(answers)], each.words[slot].lower(), words[slot].lower()
            if not (slot in replaced and slot + 1 in starts):
                rows.append([choice in replaced.get(slot, {choices[1]}) for choice in choices])
    shares = zip(("classifier", "writer", "corrector"), np.mean(rows, axis=0), strict=True)
    print(f"  accuracy on {len(rows):,} slots:", ", ".join(f"{n} {s:.1%}" for n, s in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", nargs="+", help="M2 files, or bea-dev")
    parser.add_argument("--system", default="treeconv")
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--tune", action="store_true", help="rewrite tfgec/treeconv/prior.json")
    args = parser.parse_args()
    system = load_system(args.system)
    sets = {name: [each for path in locate(name) for each in read_m2(path)] for name in args.gold}
    if args.tune:
        tune(system, sets)
        system.prior = prior.Prior.load()
    for name, gold in sets.items():
        print(name)
        score(system, gold, args.min_confidence)


if __name__ == "__main__":
    main()
