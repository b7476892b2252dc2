import json
import sys

import pytest
import spacy

from tests.file_server import serve
from tfgec import spacy_model
from tfgec.errors import TfgecError
from tfgec.spacy_model import load_english


@pytest.fixture
def expected_folder(tmp_path, monkeypatch):
    """An empty cache, no installed copy, and a channel on this machine."""
    monkeypatch.setenv("TFGEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(spacy_model, "NAME", "absent_pipeline")
    with serve(tmp_path) as url:
        monkeypatch.setattr(spacy_model, "_CHANNEL", f"{url}/channel")
        yield tmp_path / "cache/spacy/en_core_web_sm-3.8.0"


def test_parses_without_the_excluded_parts():
    nlp = load_english(exclude=["ner"])
    assert "ner" not in nlp.component_names
    assert nlp("It depends on the weather.")[2].dep_ == "prep"


def test_with_no_channel_the_error_names_a_folder_that_then_works(expected_folder):
    with pytest.raises(TfgecError, match="cannot reach") as caught:
        load_english()
    assert str(caught.value).endswith(str(expected_folder))
    spacy.blank("en").to_disk(expected_folder)
    assert load_english().path == expected_folder


def test_a_package_with_another_checksum_is_not_taken(expected_folder, tmp_path):
    name = "spacy-model-absent_pipeline"
    record = {"name": name, "version": "3.8.0", "build": "0", "build_number": 0, "sha256": "0" * 64}
    index = tmp_path / "channel/noarch/repodata.json"
    index.parent.mkdir(parents=True)
    index.write_text(json.dumps({"packages.conda": {f"{name}-3.8.0-0.conda": record}}))
    with pytest.raises(TfgecError, match="does not list it"):
        load_english()
    assert not expected_folder.exists()


def test_an_installed_copy_needs_no_cache(expected_folder, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "absent_pipeline-1.dist-info").mkdir(parents=True)
    (site / "absent_pipeline-1.dist-info/METADATA").write_text("Name: absent_pipeline\nVersion: 1")
    (site / "absent_pipeline.py").write_text("import spacy\nload = lambda **_: spacy.blank('en')")
    monkeypatch.syspath_prepend(site)
    assert load_english().lang == "en"
    assert not expected_folder.parent.exists()
    del sys.modules["absent_pipeline"]
