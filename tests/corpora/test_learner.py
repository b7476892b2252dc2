import io
import json
import tarfile
from dataclasses import replace

import pytest

from tests.file_server import serve
from tfgec.corpora import learner
from tfgec.corpora.learner import read_pairs
from tfgec.downloads import file_digest
from tfgec.errors import TfgecError

ESSAY = json.dumps({"text": "He go.", "edits": [[0, [[3, 5, "goes"]]]]}) + "\n"
PAIR = ("He", "go", "."), ("He", "goes", ".")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m2", "S He go .\nA 1 2|||X|||goes|||REQUIRED|||-NONE-|||0\n"),
        ("a.JSON", ESSAY),
        ("a.tsv", "He go.\tHe goes.\n"),
    ],
)
def test_every_format_gives_the_same_pairs(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_pairs(tmp_path / name) == [PAIR]


def test_parallel_text_may_be_tokenised_or_not(tmp_path):
    (tmp_path / "a.tsv").write_text("It's Al's, isn't it?\tIt 's Al 's , is n't it ?\n")
    [(plain, tokenised)] = read_pairs(tmp_path / "a.tsv")
    assert plain == tokenised == ("It", "'s", "Al", "'s", ",", "is", "n't", "it", "?")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(TfgecError, match=r"no such file, and not a corpus name \(wi, "):
        read_pairs("nucle")


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve an archive of these files from this machine, as the corpus "fce"."""
    monkeypatch.setenv("TFGEC_CACHE", str(tmp_path / "cache"))

    def publish(files, **changes):
        path = tmp_path / "fce.tar.gz"
        with tarfile.open(path, "w:gz") as tar:
            for name, text in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(text)
                tar.addfile(member, io.BytesIO(text.encode()))
        official, wanted = learner.CORPORA["fce"]
        fields = {"url": f"{url}/fce.tar.gz", "sha256": file_digest(path), "essays": ()}
        monkeypatch.setitem(learner.CORPORA, "fce", (replace(official, **fields | changes), wanted))

    with serve(tmp_path) as url:
        yield publish


def test_shows_the_licence_then_downloads_once(publish, tmp_path, capsys):
    publish({"fce/json/fce.train.json": ESSAY, "fce/licence.txt": "Terms", "fce/../x": "stray"})
    assert read_pairs("fce") == [PAIR]
    shown = capsys.readouterr().err
    assert shown.index("non-commercial") < shown.index("100%")
    kept = {
        path.name for path in (tmp_path / "cache/corpora").rglob("*.*") if path.suffix != ".lock"
    }
    assert kept == {"fce.train.json", "licence.txt"}
    assert not list(tmp_path.rglob("x"))
    assert read_pairs("fce") == [PAIR]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("fce.train.json", {"sha256": "0" * 64}, "does not have the SHA-256"),
        ("other.json", {}, "lacks fce/json/fce.train.json"),
        ("fce.train.json", {"essays": (("json/fce.train.json", 2),)}, "should hold 2 essays"),
    ],
)
def test_a_wrong_archive_leaves_no_corpus(publish, tmp_path, name, changes, message):
    publish({f"fce/json/{name}": ESSAY}, **changes)
    with pytest.raises(TfgecError, match=message):
        read_pairs("fce")
    assert not (tmp_path / "cache/corpora/fce").exists()
