"""The parts of a running server that every API uses."""

from tfgec.runtime.cores import usable_cores
from tfgec.server.access import Access
from tfgec.server.catalog import Catalog
from tfgec.server.metrics import Metrics
from tfgec.server.options import Options
from tfgec.server.workers import Workers


class Context:
    def __init__(self, options: Options, catalog: Catalog) -> None:
        self.options = options
        self.access = Access(options)
        self.catalog = catalog
        self.workers = Workers(options.threads or usable_cores(), options.max_queue)
        self.metrics = Metrics(catalog, self.workers)
