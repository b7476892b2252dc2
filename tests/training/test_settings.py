import pytest

from tfgec.errors import TfgecError
from tfgec.training.settings import make_settings, parse_assignments, read_config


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
    parsed = parse_assignments(["a=1e-3", "b=[1, 2]", "c=sgd", "d=x=y"])
    assert parsed == {"a": 0.001, "b": [1, 2], "c": "sgd", "d": "x=y"}
