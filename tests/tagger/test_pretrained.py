"""Finding the pretrained base, with Hugging Face out of reach."""

import huggingface_hub
import pytest

from tfgec.errors import TfgecError
from tfgec.tagger import pretrained


class ProxyError(Exception):
    """Like the HTTP client's, it is no OSError."""


@pytest.fixture
def base(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise ProxyError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    monkeypatch.delenv("TFGEC_BASE", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small").mkdir()
    for name in "config.json", "model.safetensors", "tokenizer.json":
        (tmp_path / "small" / name).touch()
    yield tmp_path / "small"
    pretrained.find.cache_clear()


def test_a_base_is_found_where_the_user_says(base, monkeypatch):
    assert pretrained.find(str(base)) == base
    monkeypatch.setenv("TFGEC_BASE", str(base.parent))
    assert pretrained.find("maker/small") == base


def test_a_namesake_in_the_working_folder_is_not_taken_for_it(base):
    with pytest.raises(TfgecError, match=r"Cannot fetch maker/small .*ProxyError.*TFGEC_BASE"):
        pretrained.find("maker/small")
