import hashlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.file_server import serve
from tfgec.downloads import cached, download
from tfgec.errors import TfgecError

SHA256 = hashlib.sha256(b"corpus").hexdigest()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TFGEC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def site(tmp_path):
    (tmp_path / "corpus.txt").write_bytes(b"corpus")
    with serve(tmp_path) as address:
        yield address


def test_a_file_is_fetched_once(site, tmp_path):
    assert download(f"{site}/corpus.txt", SHA256).read_bytes() == b"corpus"
    (tmp_path / "corpus.txt").unlink()
    assert download(f"{site}/corpus.txt", SHA256).read_bytes() == b"corpus"


def test_a_wrong_checksum_keeps_nothing(site, cache):
    with pytest.raises(TfgecError, match="SHA-256"):
        download(f"{site}/corpus.txt", "0" * 64)
    assert not (cache / "downloads/corpus.txt").exists()


def test_a_failure_says_what_to_put_where_and_that_file_is_checked(site, cache):
    with pytest.raises(TfgecError, match=r"absent\.txt \(404") as failure:
        download(f"{site}/absent.txt", SHA256)
    place = cache / "downloads/absent.txt"
    assert str(failure.value).endswith(str(place))
    place.write_bytes(b"something else")
    with pytest.raises(TfgecError, match="SHA-256"):
        download(f"{site}/absent.txt", SHA256)
    place.write_bytes(b"corpus")
    assert download(f"{site}/absent.txt", SHA256) == place


def test_racers_build_once_and_all_see_it_whole():
    builds = []

    def build(path):
        builds.append(path)
        path.mkdir()
        time.sleep(0.05)
        (path / "file").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: (cached("a/b", build) / "file").read_text(), range(4)))
    assert seen == ["whole"] * 4
    assert len(builds) == 1


def test_an_interrupted_build_leaves_no_entry():
    def build(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("entry", build)
    assert cached("entry", lambda path: path.write_text("whole")).read_text() == "whole"


def test_a_cache_that_cannot_be_written_is_explained(cache):
    cache.write_text("a file, where a folder should be")
    with pytest.raises(TfgecError, match="Set TFGEC_CACHE"):
        cached("a/b", lambda path: path.touch())
