"""Sentences paired with their corrections, from a file or from a learner corpus by name."""

import re
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from tfgec.corpora.essays import read_essays
from tfgec.corpora.m2 import read_m2
from tfgec.corpora.parallel import attach_clitics, read_parallel
from tfgec.downloads import cached, download
from tfgec.edits import Pair, Words
from tfgec.errors import TfgecError
from tfgec.text.tokens import tokenize

_LICENCE = """\
{title} belongs to the University of Cambridge. Downloading it means accepting its licence:
  - Use it only for non-commercial research and education. Neither it nor anything derived from
    it, such as a trained model, may be part of a product or service that is sold or licensed.
  - Do not pass it on. You may publish excerpts of under 100 words.
  - In publications, cite {citation}.
  - It comes with no warranty, under English law.
The full terms are in the archive's licence files. Address: {url}"""


@dataclass(frozen=True)
class Archive:
    """An official download.

    Attributes:
        folder: the folder inside it, which is also its name in the cache.
        sha256: its checksum, where one is published.
        essays: otherwise, how many essays (lines) some of its files must hold.
    """

    title: str
    citation: str
    url: str
    folder: str
    sha256: str | None = None
    essays: tuple[tuple[str, int], ...] = ()


_WI = Archive(
    "Write & Improve (W&I)",
    "Yannakoudakis et al. 2018 and Bryant et al. 2019. Its LOCNESS\n"
    "    essays have terms of their own, from the Université catholique de Louvain",
    "https://www.cl.cam.ac.uk/research/nl/bea2019st/data/wi+locness_v2.1.bea19.tar.gz",
    "wi+locness",
    sha256="d5cbf68cda3da0c3af69dd672614d07287bfe996b87da0c75051d5349d76c666",
)
_FCE = Archive(
    "The FCE corpus",
    "Yannakoudakis, Briscoe and Medlock 2011",
    "https://www.cl.cam.ac.uk/research/nl/bea2019st/data/fce_v2.1.bea19.tar.gz",
    "fce",
    essays=(("json/fce.train.json", 2116),),
)
CORPORA = {
    "wi": (_WI, [f"json/{level}.train.json" for level in "ABC"]),
    "wi-m2": (_WI, [f"m2/{level}.train.gold.bea19.m2" for level in "ABC"]),
    "bea-dev": (_WI, ["m2/ABCN.dev.gold.bea19.m2"]),
    "fce": (_FCE, ["json/fce.train.json"]),
}


def read_pairs(name_or_path: str | Path, encoding: str | None = None) -> list[Pair]:
    """Give tokenised (source, corrected) pairs, one for each annotator of each sentence.

    Takes a name in `CORPORA`, an M2 file, essays as JSON, or parallel text.
    """
    return [pair for path in locate(name_or_path) for pair in _read_file(path, encoding)]


def locate(name_or_path: str | Path) -> list[Path]:
    """The files that a name stands for, downloaded if need be; or the path, if there is a file."""
    if str(name_or_path) in CORPORA:
        archive, files = CORPORA[str(name_or_path)]
        folder = cached(f"corpora/{archive.folder}", lambda draft: _fetch(archive, draft))
        return [folder / file for file in files]
    path = Path(name_or_path)
    if not path.exists():
        raise TfgecError(f"{path}: no such file, and not a corpus name ({', '.join(CORPORA)})")
    return [path]


def file_kind(path: Path) -> str:
    """A file's ending, such as ".m2", whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _words(sentence: str) -> Words:
    return tuple(token.word for token in tokenize(attach_clitics(sentence)))


def _read_file(path: Path, encoding: str | None) -> list[Pair]:
    if file_kind(path) == ".m2":
        pairs = [
            (gold.words, target) for gold in read_m2(path, encoding) for target in gold.references()
        ]
    elif file_kind(path) in {".json", ".jsonl"}:
        pairs = read_essays(path)
    else:
        rows = (map(_words, row) for row in read_parallel(path, encoding))
        pairs = [(source, target) for source, *targets in rows for target in targets]
    return [(source, target) for source, target in pairs if source]


def _fetch(archive: Archive, folder: Path) -> None:
    print(_LICENCE.format_map(vars(archive)), file=sys.stderr)
    path = download(archive.url, archive.sha256)
    wanted = [file for owner, files in CORPORA.values() if owner == archive for file in files]
    try:
        _unpack(path, archive.folder, wanted, folder)
        for file, count in archive.essays:
            if len((folder / file).read_bytes().splitlines()) != count:
                raise ValueError(f"{file} should hold {count:,} essays")
    except (tarfile.TarError, EOFError, ValueError) as error:
        raise TfgecError(
            f"{path} is not the archive at {archive.url} ({error}). Delete it and try again."
        ) from error


def _unpack(path: Path, root: str, wanted: list[str], folder: Path) -> None:
    """Copy out the wanted files and the licences. The archive never chooses where a file goes."""
    with tarfile.open(path) as tar:
        for member in tar:
            name = member.name.removeprefix("./").removeprefix(f"{root}/")
            if member.isfile() and (name in wanted or re.fullmatch(r"licen[cs]e[\w.]*", name)):
                content = tar.extractfile(member)
                assert content is not None
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.read())
    for name in wanted:
        if not (folder / name).exists():
            raise ValueError(f"it lacks {root}/{name}")
