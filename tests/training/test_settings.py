from dataclasses import replace

import pytest

from tfgec.errors import TfgecError
from tfgec.training.settings import assign, choose_settings, make_settings, read_config


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.toml", b"steps = 7\n"),
        ("windows.toml", "\ufeffsteps = 7\r\n".encode("utf-16-le")),
        ("a.json", b'{"steps": 7}'),
        ("model.json", b'{"format": 1, "settings": {"steps": 7}}'),
    ],
)
def test_config_files(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert make_settings("toy", read_config("toy", str(tmp_path / name))).steps == 7


@pytest.mark.parametrize(("name", "text"), [("a.toml", "\nsteps: 7"), ("a.json", "{\n7}")])
def test_a_malformed_config_is_named_by_file_and_line(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(TfgecError, match=rf"{name}: .*line 2"):
        read_config("toy", str(tmp_path / name))


def test_assignments_are_json_or_strings():
    parsed = assign("toy", {"a": 1}, ["a=1e-3", "b=[1, 2]", "c=sgd", "d=x=y"])
    assert parsed == {"a": 0.001, "b": [1, 2], "c": "sgd", "d": "x=y"}


@pytest.mark.parametrize("config", ["tiny", "pretrain"])
def test_one_member_of_a_group_can_be_set(config):
    before = choose_settings("tagger", config, [], [])
    after = choose_settings("tagger", config, ["mix.noisy=0.123"], [])
    assert after.mix == replace(before.mix, noisy=0.123)


@pytest.mark.parametrize("assignment", ["mix.nosy=1", "steps.many=1", "learning_rate=Infinity"])
def test_a_wrong_member_or_number_is_refused(assignment):
    with pytest.raises(TfgecError, match=assignment.partition("=")[0]):
        choose_settings("tagger", "tiny", [assignment], [])


@pytest.mark.parametrize(
    ("model", "assignment"),
    [
        ("tagger", "heads=0"),
        ("tagger", "mix.noisy=1.5"),
        ("tagger", "mix.remade=0.9"),
        ("tagger", "weight_decay=-1"),
        ("baseline", "length=8"),
        ("treeconv", "length=257"),
        ("treeconv", "batch_size=0"),
        ("treeconv", "learning_rate=0"),
    ],
)
def test_a_number_out_of_range_is_refused(model, assignment):
    with pytest.raises(TfgecError, match=assignment.partition("=")[0]):
        choose_settings(model, "tiny", [assignment], [])
