import random
import sys
from pathlib import Path

import pytest
import spacy
from errant.commands import compare_m2, parallel_to_m2

from tfgec.corpora.m2 import read_m2
from tfgec.errors import TfgecError
from tfgec.evaluation.errant import ErrantAnnotator, ErrantScorer
from tfgec.spacy_model import load_english

SENTENCES = [
    "{He|She} {go|goes|went} to {|the|a} {shool|school} {in|on} Monday {.|!|}",
    "{There is|There are} many {informations|facts} {about|of} {it|them} {,|} I think .",
    "{i|I} {have seen|saw|seen} {always him|him always} {at|in} the {week end|weekend} .",
]


def draw(template, rng):
    parts = template.replace("}", "{").split("{")
    return " ".join("".join(rng.choice(part.split("|")) for part in parts).split())


def test_gives_the_counts_of_errants_own_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nlp = load_english(exclude=["ner"])
    rng = random.Random(0)
    for name in "source", "first", "second", "output":
        Path(name).write_text("".join(draw(template, rng) + "\n" for template in SENTENCES * 10))

    def command(module, arguments):
        with monkeypatch.context() as patch:
            patch.setattr(spacy, "load", lambda *_, **__: nlp)
            patch.setattr(sys, "argv", ["errant", *arguments.split()])
            module.main()

    results = []
    monkeypatch.setattr(compare_m2, "print_results", lambda *args: results.extend(args))
    command(parallel_to_m2, "-orig source -cor first second -out gold.m2")
    Path("gold.m2").write_text(Path("gold.m2").read_text().replace("R:SPELL", "UNK"))
    command(parallel_to_m2, "-orig source -cor output -out output.m2")
    command(compare_m2, "-hyp output.m2 -ref gold.m2")
    totals, by_type, _ = results

    outputs = [line.split() for line in Path("output").read_text().splitlines()]
    scores = ErrantScorer(read_m2("gold.m2")).score(outputs)
    assert min(scores.counts) > 10
    assert scores.counts._asdict() == totals
    assert {name: list(counts) for name, counts in scores.by_type.items()} == by_type


def test_parses_only_what_is_new(monkeypatch):
    annotator = ErrantAnnotator()
    source, target = ("He", "like", "it", "."), ("He", "likes", "it", ".")
    [[edit]] = annotator.annotate([(source, target)])
    assert (edit.start, edit.end, edit.replacement, edit.type) == (1, 2, ("likes",), "R:VERB:SVA")
    monkeypatch.setattr(annotator, "_parse", pytest.fail)
    assert annotator.annotate([(target, target), (source, target)]) == [[], [edit]]


def test_refuses_a_rewrite_that_would_take_minutes():
    with pytest.raises(TfgecError, match="200 tokens in a row replaced by 200"):
        ErrantAnnotator().annotate([(("a",) * 200, ("b",) * 200)])
