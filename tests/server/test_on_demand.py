import asyncio

import pytest

from tfgec import Corrector
from tfgec.server.catalog import Catalog
from tfgec.server.refusals import NotFound


def test_a_client_cannot_make_the_server_download_a_base(tmp_path):
    catalog = Catalog(tmp_path, "fast", Corrector)
    with pytest.raises(NotFound, match="tfgec export --system accurate"):
        asyncio.run(catalog.find("accurate"))
