import json
import random
import re

import pytest

from tfgec.corpora.essays import read_essays, read_essays_by_writer, sentence_pairs
from tfgec.errors import TfgecError


def pairs(marked):
    """Sentence pairs of an essay whose edits are written [old>new], with ? for no correction."""
    text, edits = "", []
    for kept, old, new in re.findall(r"([^[]*)(?:\[([^>]*)>([^]]*)])?", marked):
        text += kept
        if old or new:
            edits.append((len(text), len(text + old), None if new == "?" else new))
        text += old
    return [" => ".join(map(" ".join, pair)) for pair in sentence_pairs(text, edits)]


@pytest.mark.parametrize(
    ("essay", "expected"),
    [
        ("He [go>goes]. I don't.", ["He go . => He goes .", "I do n't . => I do n't ."]),
        ("Dear Ann[>,]\n\nHello.", ["Dear Ann => Dear Ann ,", "Hello . => Hello ."]),
        # Joining and splitting sentences.
        (
            "We ran[. Because> because] we could.",
            ["We ran . Because we could . => We ran because we could ."],
        ),
        (
            "We ran[.>,] [And>and] fell. No.",
            ["We ran . And fell . => We ran , and fell .", "No . => No ."],
        ),
        (
            "We ran[, we>. We] fell. No.",
            ["We ran , we fell . => We ran . We fell .", "No . => No ."],
        ),
        ("We ran[\n> ]home.", ["We ran home . => We ran home ."]),
        # Edits at and across the gap between sentences.
        ("Yes.[> Then,] we left.", ["Yes . => Yes .", "we left . => Then , we left ."]),
        ("Yes. [>Then ]we left.", ["Yes . => Yes .", "we left . => Then we left ."]),
        ('"Yes.[>"] We left.', ['" Yes . => " Yes . "', "We left . => We left ."]),
        ("Who[.>?!] [me>Me].", ["Who . => Who ? !", "me . => Me ."]),
        ("We [run. he>ran. He] fell.", ["We run . he fell . => We ran . He fell ."]),
        ("One. [Two. >]Three.", ["One . => One .", "Two . Three . => Three ."]),
        # Errors with no correction.
        ("It [blue>?] much. No.", ["No . => No ."]),
        ("It [blue>?] [much>a lot].", ["It blue much . => It blue a lot ."]),
        # Spaces that the annotator left out, or meant to take out.
        ("A lot [>of]fun.", ["A lot fun . => A lot of fun ."]),
        ("By[ doing>making] it.", ["By doing it . => By making it ."]),
        ("With the[ use of >]ink.", ["With the use of ink . => With the ink ."]),
        ("Walk a[ >]long it['s>s] edge.", ["Walk a long it 's edge . => Walk along its edge ."]),
    ],
)
def test_pairs(essay, expected):
    assert pairs(essay) == expected


def test_a_correction_inside_an_uncorrected_span_applies():
    assert list(sentence_pairs("He go far", [(0, 9, None), (3, 5, "goes")])) == [
        (("He", "go", "far"), ("He", "goes", "far"))
    ]


def test_pairs_lose_no_word_and_stay_in_step():
    rng = random.Random(0)
    for _ in range(300):
        essay = "Start"
        for number in range(20):
            gap = rng.choice([" ", " ", ". ", "\n", "[. > ]", "[ >. ]", "[.>!] ", "[\n>, ]"])
            word = rng.choice(["W{0}", "W{0}", "[Old{0}>New{0}]", "[>Extra ]W{0}", "[Spare >]W{0}"])
            essay += gap + word.format(number)
        sides = [pair.split(" => ") for pair in pairs(essay)]
        numbers = [[re.findall(r"\d+", side) for side in pair] for pair in sides]
        assert all(source == target for source, target in numbers), essay
        assert [n for source, _ in numbers for n in source] == [str(n) for n in range(20)], essay


def test_reads_each_annotator(tmp_path):
    essay = {"text": "He go.", "edits": [[0, [[3, 5, "goes", "AGV"]]], [1, [[3, 5, "went"]]]]}
    (tmp_path / "a.json").write_text(json.dumps(essay) + "\n\n")
    assert [target[1] for _, target in read_essays(tmp_path / "a.json")] == ["goes", "went"]


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"text": "a"}',
        '{"text": "a", "edits": [[0, 1, "b"]]}',
        '{"text": "a", "edits": [[0, [[0, 2, "b"]]]]}',
        '{"text": "a", "edits": [[0, [["0", 1, "b"]]]]}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_names_a_bad_line(tmp_path, line):
    (tmp_path / "a.json").write_text('{"text": "a", "edits": []}\n' + line)
    with pytest.raises(TfgecError, match=r"a\.json:2: "):
        read_essays(tmp_path / "a.json")


def test_names_the_writer_of_each_essay(tmp_path):
    fields = {"userid": "7", "id": "a"}, {"id": "b"}, {}
    lines = (json.dumps({"text": "Yes.", "edits": [], **named}) for named in fields)
    (tmp_path / "a.json").write_text("\n".join(lines))
    writers = [writer for writer, _ in read_essays_by_writer(tmp_path / "a.json")]
    assert writers == ["7", "b", "a.json:3"]
