"""Scores TreeConv as a corrector on M2 files, or tunes its prior on them.

    python benchmarks/treeconv_corrector.py --tune conll2013.m2 bea-dev
    python benchmarks/treeconv_corrector.py conll2014.m2

A replacement is an annotator's change of one of the 13 prepositions to another. An edit is right if
any annotator made it, and recall counts the replacements of all annotators together.
"""

import argparse
import json
from dataclasses import asdict

import numpy as np

from tfgec import Corrector
from tfgec.corpora.learner import locate, read_pairs
from tfgec.corpora.m2 import read_m2
from tfgec.edits import align
from tfgec.systems import load_system
from tfgec.treeconv import prior
from tfgec.treeconv.system import written_in
from tfgec.treeconv.trees import PREPOSITIONS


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


def count_confusions():
    counts = np.zeros((len(PREPOSITIONS), len(PREPOSITIONS)), int)
    ids = {(word,): number for number, word in enumerate(PREPOSITIONS)}
    for pair in read_pairs("wi") + read_pairs("fce"):
        source, target = (tuple(word.lower() for word in side) for side in pair)
        written = {index: (word,) for index, word in enumerate(source) if (word,) in ids}
        wanted = dict(written)
        for edit in align(source, target):
            for index in range(edit.start, edit.end):
                wanted[index] = edit.replacement if edit.end - edit.start == 1 else ()
        for index, word in written.items():
            if wanted[index] in ids:
                counts[ids[wanted[index]], ids[word]] += 1
    return counts.tolist()


def fit_logistic(features, right):
    """Newton's method, with a slight pull towards zero."""
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = features.T * (chance * (1 - chance)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (right - chance) - weights)
    return weights.round(4).tolist()


def tune(system, gold):
    """Fit the confidence, then take the threshold with the best F0.5."""
    trees = system.parser.parse([each.words for each in gold])
    evidence, written, wanted = system.classify(trees), written_in(trees), all_replacements(gold)
    confusions = count_confusions()
    rivals, features = prior.Prior(confusions, [], 0).features(evidence, written)
    allowed = [
        each.get(s, ()) for tree, each in zip(trees, wanted, strict=True) for s in tree.slots
    ]
    right = np.array([PREPOSITIONS[r] in each for r, each in zip(rivals, allowed, strict=True)])
    weights = fit_logistic(features, right)
    _, confidence = prior.Prior(confusions, weights, 0).judge(evidence, written)
    scores = {}
    for threshold in np.arange(0.2, 0.9, 0.05).round(2).tolist():
        made, total = confidence >= threshold, sum(map(len, wanted))
        hits = right[made].sum()
        scores[threshold] = 1.25 * hits / (made.sum() + 0.25 * total)
        print(f"{threshold:.2f}  {figures(hits, made.sum(), total)}, F0.5 {scores[threshold]:.1%}")
    tuned = prior.Prior(confusions, weights, max(scores, key=scores.get))
    prior.FILE.write_text(json.dumps(asdict(tuned)).replace("], ", "],\n") + "\n")
    print(f"Wrote {prior.FILE}, with threshold {tuned.threshold}")


def figures(hits, made, total):
    return (
        f"precision {hits / max(made, 1):.1%} ({hits} of {made} edits), "
        f"recall {hits / max(total, 1):.1%} of {total} replacements"
    )


def score(system, gold):
    corrected = Corrector(system=system).correct_tokens(each.words for each in gold)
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
    parser.add_argument("--tune", action="store_true", help="rewrite tfgec/treeconv/prior.json")
    args = parser.parse_args()
    system = load_system(args.system)
    sets = {name: [each for path in locate(name) for each in read_m2(path)] for name in args.gold}
    if args.tune:
        tune(system, [each for gold in sets.values() for each in gold])
        system.prior = prior.Prior.load()
    for name, gold in sets.items():
        print(name)
        score(system, gold)


if __name__ == "__main__":
    main()
