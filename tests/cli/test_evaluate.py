import json
from pathlib import Path

import pytest

from tfgec import systems
from tfgec.cli.main import main
from tfgec.edits import TokenEdit

GOLD = """\
S She like the old songs .
A 1 2|||R:VERB:SVA|||likes|||REQUIRED|||-NONE-|||0

S We do n't live at London .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S My brother repairs bicycles .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Nobody knew the answer .
"""
SOURCE = "".join(line[2:] + "\n" for line in GOLD.splitlines() if line.startswith("S"))
RIGHT = SOURCE.replace("like", "likes").replace(" at ", " in ")
OUTPUT = SOURCE.replace("like", "likes").replace("bicycles", "bikes")


def plain(text):
    return text.replace(" .", ".").replace(" n't", "n't")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "gold.m2": GOLD,
        "gold.txt": GOLD,
        "set.src": SOURCE,
        "set.ref0": RIGHT,
        "plain.src": plain(SOURCE),
        "plain.tgt": plain(RIGHT),
        "out": OUTPUT,
    }.items():
        Path(name).write_text(text)


@pytest.fixture
def evaluate(capsys):
    def evaluate(arguments):
        assert main(["evaluate", "--json", *arguments.split()]) == 0
        return json.loads(capsys.readouterr().out)

    return evaluate


@pytest.fixture
def refusal(capsys):
    def refusal(arguments):
        assert main(["evaluate", *arguments.split()]) == 2
        return capsys.readouterr().err

    return refusal


@pytest.mark.parametrize(
    "gold",
    [
        "gold.m2",
        "gold.txt",
        "gold.m2 --metric errant",
        "set.src --metric m2",
        "plain.src --tokenize --metric errant",
    ],
)
def test_scores_edits(evaluate, gold):
    result = evaluate(f"--gold {gold} --hypothesis out")
    assert [result[key] for key in ("precision", "recall", "f05")] == [50, 50, 50]
    assert result["by_type"]["R:VERB:SVA"]["recall"] == 100
    assert result["by_type"]["R:PREP"]["recall"] == 0
    assert result["false_edits"] == {"edits": 1, "words": 10, "per_thousand": 100}


def test_gleu_is_the_same_from_every_form_of_gold(evaluate):
    forms = "set.src", "set.ref0", "set.ref0 set.ref0 --source set.src", "gold.m2 --metric gleu"
    [score] = {evaluate(f"--gold {gold} --hypothesis out")["gleu"] for gold in forms}
    assert evaluate("--gold set.src --hypothesis set.src")["gleu"] < score < 100


def test_prints_a_report(capsys):
    arguments = "evaluate --gold gold.m2 --hypothesis set.ref0 --baseline out --by-type"
    assert main(arguments.split()) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"Edits 2 right, 0 wrong, 0 missed", "Baseline 50.00", "R:PREP 1 0 100.00"} < set(lines)
    assert any(line.startswith("Difference +50.00 (95% interval") for line in lines)


class Agreement:
    def check(self, sentences, min_confidence=None):
        edit = TokenEdit(1, 2, ("likes",), "R:VERB:SVA", 0.8)
        sure = edit.confidence >= (min_confidence or 0)
        return [[edit] if sure and "like" in sentence.words else [] for sentence in sentences]


def test_runs_a_system(evaluate, refusal, monkeypatch):
    monkeypatch.setattr(systems, "load_system", lambda *_: Agreement())
    assert evaluate("--gold gold.m2 --system any")["recall"] == 50
    assert evaluate("--gold gold.m2 --system any --min-confidence 0.9")["recall"] == 0
    assert "pass --tokenize" in refusal("--gold plain.src --system any")
    tokenised = evaluate("--gold set.src --system any")
    assert evaluate("--gold plain.src --tokenize --system any") == tokenised


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("", "holds no sentences"),
        (OUTPUT.rsplit("Nobody")[0], "has 3 lines but the gold has 4 sentences. The output ends"),
        (OUTPUT + "More .\n", "extra lines at its end"),
        (OUTPUT.replace("\n", "\n\n"), "empty lines, the first at line 2"),
        (OUTPUT.replace("songs .", "songs\n."), "out of step near line 2"),
        ("Output\n" + OUTPUT, "differ from line 1"),
        (GOLD, "It is an M2 file"),
        (plain(OUTPUT), "out:1: the output is not tokenised, but the gold is: 'songs.' should be"),
    ],
)
def test_names_why_an_output_does_not_fit(refusal, output, cause):
    Path("out").write_text(output)
    assert cause in refusal("--gold gold.m2 --hypothesis out")


@pytest.mark.parametrize(
    ("output", "wrong"),
    [
        ("\ufeff" + OUTPUT.replace("\n", " \r\n") + "\r\n\r\n", 1),
        (OUTPUT.strip(), 1),
        (OUTPUT.replace("answer .", "answer."), 2),
        (OUTPUT.replace("Nobody knew the answer .", ""), 2),
    ],
)
def test_accepts_an_output_that_fits(evaluate, output, wrong):
    Path("out").write_bytes(output.encode())
    assert evaluate("--gold gold.m2 --hypothesis out")["fp"] == wrong


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--gold plain.src --hypothesis out", "the output is tokenised, but the gold is not"),
        ("--gold missing.m2 --hypothesis out", "missing.m2: no such file"),
        ("--gold gold.m2 --hypothesis missing", "missing: No such file"),
        ("--gold gold.m2 set.ref0 --hypothesis out", "cannot be combined"),
        ("--gold gold.m2 --hypothesis out --tokenize", "leave out --tokenize"),
        ("--gold gold.m2 --hypothesis out --min-confidence 0", "go with --system"),
        ("--gold gold.m2 --system any --min-confidence 2", "between 0 and 1"),
        ("--prose out --hypothesis out", "--hypothesis goes with --gold"),
    ],
)
def test_refuses_what_cannot_be_scored(refusal, arguments, cause):
    assert cause in refusal(arguments)


def test_the_way_an_accent_is_stored_is_not_an_edit(evaluate, refusal):
    Path("gold.m2").write_bytes(GOLD.replace("answer", "café").encode())
    Path("out").write_bytes(RIGHT.replace("answer", "cafe\u0301").encode())
    assert evaluate("--gold gold.m2 --hypothesis out")["f05"] == 100
    Path("out").write_bytes(RIGHT.replace("answer", "café").encode("cp1252"))
    assert "--encoding" in refusal("--gold gold.m2 --hypothesis out")
    assert evaluate("--gold gold.m2 --hypothesis out --encoding cp1252")["f05"] == 100


def test_says_when_curly_quotes_cost_points(capsys):
    Path("out").write_bytes(RIGHT.replace("'", "’").encode())
    assert main(["evaluate", "--gold", "gold.m2", "--hypothesis", "out"]) == 0
    assert "out:2: curly quotes" in capsys.readouterr().err
