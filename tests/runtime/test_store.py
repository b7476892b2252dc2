import pytest

from tfgec.errors import TfgecError
from tfgec.runtime import store


def test_a_manifest_round_trips(tmp_path):
    manifest = store.Manifest("tagger", "fast", {"layers": 4})
    store.write_manifest(tmp_path, manifest)
    assert store.read_manifest(tmp_path) == manifest


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "has no model.json"),
        ("[1", "is damaged"),
        ("[1]", "is damaged"),
        ('{"format": 1}', "is damaged"),
        ('{"format": 2}', "has format 2"),
        ('{"format": 1, "model": "a", "name": "../b", "settings": {}}', "cannot name a model"),
    ],
)
def test_a_bad_manifest_is_explained(tmp_path, text, message):
    if text:
        (tmp_path / store.MANIFEST).write_text(text)
    with pytest.raises(TfgecError, match=message):
        store.read_manifest(tmp_path)


@pytest.mark.parametrize("name", ["fastest", ""])
def test_an_unknown_system_is_explained(name):
    with pytest.raises(TfgecError, match="Released: "):
        store.find_model(name)


def test_versions_are_in_numeric_order(tmp_path):
    for name in "10", "9", "007", "release", ".partial-1":
        (tmp_path / name).mkdir()
    found = [(number, path.name) for number, path in store.versions(tmp_path).items()]
    assert found == [(7, "007"), (9, "9"), (10, "10")]


def test_only_assets_name_the_ids_signature(tmp_path):
    (tmp_path / "words.txt").write_text("one")
    signature = store.ids_signature(tmp_path)
    for name in store.CARD, store.WEIGHTS, ".DS_Store":
        (tmp_path / name).write_text("anything")
    assert store.ids_signature(tmp_path) == signature
    (tmp_path / "words.txt").write_text("two")
    assert store.ids_signature(tmp_path) != signature


def test_a_file_left_in_a_model_folder_is_no_asset(tmp_path):
    for name in "words.txt", "corrections.m2":
        (tmp_path / name).write_text("a")
    store.write_manifest(tmp_path, store.Manifest("tagger", "mine", {}, ["words.txt"]))
    assert store.assets(tmp_path) == [tmp_path / "words.txt"]
