import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.english.operations import GENERAL_OPERATIONS
from tfgec.tagger.batches import NO_LABEL, pack
from tfgec.tagger.pieces import END, PAD, START, WINDOW, PieceEncoder
from tfgec.tagger.tags import Labeller, Tags

TAGS = Tags([*GENERAL_OPERATIONS, "REPLACE:on", "REPLACE:are"], ["", "UNFIXABLE", "the", ",", "-"])


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("He go in Monday", "He goes on Monday", {2: "FORM:VBZ", 3: "REPLACE:on"}),
        ("Sun rises", "The sun rises", {0: "KEEP+the", 1: "LOWERCASE"}),
        ("Yes they is", "Yes , they are", {1: "KEEP+,", 3: "REPLACE:are"}),
        ("I realy do", "I really do", {2: "SPELL"}),
        ("I go always", "I always go", {2: "SWAP"}),
        ("a well known man", "a well-known man", {2: "KEEP+-"}),
        ("I ate a lot of it", "I ate much it", {3: "UNFIXABLE", 4: "UNFIXABLE", 5: "UNFIXABLE"}),
    ],
)
def test_labels(lexicon, source, target, expected):
    labels = Labeller(TAGS, lexicon).label(source.split(), target.split())
    named = {
        position: f"{TAGS.operations[operation]}+{TAGS.insertions[insertion]}".rstrip("+")
        for position, (operation, _, insertion) in labels.items()
    }
    assert named == expected


def test_new_tags_leave_the_old_ids_alone():
    joined = TAGS.joined(Tags([*GENERAL_OPERATIONS, "REPLACE:use"], ["", "UNFIXABLE", "the"]))
    assert joined == Tags([*TAGS.operations, "REPLACE:use"], TAGS.insertions)


@given(st.lists(st.integers(1, WINDOW - 2), min_size=1, max_size=40))
def test_packing_keeps_every_sentence_once(fast_folder, lexicon, lengths):
    pairs = [(("cat",) * length,) * 2 for length in lengths]
    batches = list(pack(pairs, PieceEncoder(fast_folder), Labeller(TAGS, lexicon), rows=2))
    pieces = np.concatenate([batch["pieces"] for batch in batches])
    labels = np.concatenate([batch["labels"] for batch in batches])
    found = np.flatnonzero(pieces == END) - np.flatnonzero(pieces == START) - 1
    assert sorted(found) == sorted(lengths)
    assert np.array_equal(labels[..., 0] == NO_LABEL, np.isin(pieces, (END, PAD)))
