"""spaCy's small English pipeline, which is not on PyPI: an installed copy, or else a cached one."""

import asyncio
import importlib.util
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.downloads import cache_dir, cached, download
from tfgec.errors import TfgecError

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_sm"
VERSION = "3.8.0"

_FOLDER = f"{NAME}-{VERSION}"
_ENTRY = f"spacy/{_FOLDER}"
_CHANNEL = "conda-forge"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def load_english(exclude: Iterable[str] = ()) -> "Language":
    """Load the pipeline without the components in `exclude`, fetching it on first use."""
    source = NAME if importlib.util.find_spec(NAME) else cached(_ENTRY, _fetch)
    import spacy

    try:
        return spacy.load(source, exclude=list(exclude))
    except OSError as error:
        raise TfgecError(f"cannot load {source}: {error}. Remove it and try again.") from error


def _fetch(folder: Path) -> None:
    from rattler.package_streaming import extract

    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        # A thread of its own, as a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            url = thread.submit(asyncio.run, _find_package(scratch / "index")).result()
        extract(download(url, _SHA256), scratch / "package")
        (scratch / "package" / "site-packages" / NAME / _FOLDER).rename(folder)


async def _find_package(index: Path) -> str:
    """The address of the channel's package that has our checksum."""
    from rattler import Gateway
    from rattler.exceptions import GatewayError

    try:
        found = await Gateway(index).query(
            [_CHANNEL], ["noarch"], [f"spacy-model-{NAME}=={VERSION}"], recursive=False
        )
    except GatewayError as error:
        raise _unavailable(f"cannot reach {_CHANNEL}") from error
    for record in (record for records in found for record in records):
        if record.sha256 == bytes.fromhex(_SHA256):
            return record.url
    raise _unavailable(f"{_CHANNEL} does not list it")


def _unavailable(cause: str) -> TfgecError:
    return TfgecError(
        f"cannot fetch spaCy's {NAME} {VERSION} ({cause}). Install its wheel with pip, or run"
        f" `python -m spacy download {NAME}` on another machine and copy the folder"
        f" site-packages/{NAME}/{_FOLDER} to {cache_dir() / _ENTRY}"
    )
