"""Counts and times requests for Prometheus. No label holds anything that a client wrote."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily

from tfgec.server.catalog import Catalog
from tfgec.server.refusals import as_refusal
from tfgec.server.workers import Workers

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, catalog: Catalog, workers: Workers) -> None:
        self._catalog, self._workers = catalog, workers
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self._requests = Counter(
            "tfgec_requests", "Requests, by gRPC status.", ["api", "code"], registry=self.registry
        )
        self._seconds = Histogram(
            "tfgec_request_seconds",
            "Time to answer, waiting included.",
            ["api"],
            buckets=_BUCKETS,
            registry=self.registry,
        )

    @contextmanager
    def request(self, api: str) -> Iterator[None]:
        """Record one request. Whatever error it raises leaves as a `Refusal`."""
        start = time.perf_counter()
        code = StatusCode.OK
        try:
            yield
        except asyncio.CancelledError:
            code = StatusCode.CANCELLED
            raise
        except Exception as error:
            refusal = as_refusal(error)
            code = refusal.code
            raise refusal from None
        finally:
            self._requests.labels(api, code.name).inc()
            self._seconds.labels(api).observe(time.perf_counter() - start)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        in_flight = self._workers.in_flight
        yield GaugeMetricFamily("tfgec_requests_in_flight", "Running or waiting.", in_flight)
        versions = GaugeMetricFamily(
            "tfgec_model_loaded", "1 if it is served, 0 if broken.", labels=["model", "version"]
        )
        for model in self._catalog.models():
            states = dict.fromkeys(model.failed, 0) | dict.fromkeys(model.loaded, 1)
            for number, state in states.items():
                versions.add_metric([model.name, str(number)], state)
        yield versions
