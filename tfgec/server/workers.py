"""Shares the CPU between requests, so that short ones go first and abandoned ones stop."""

import asyncio
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tfgec.server.refusals import Busy

T = TypeVar("T")

# Work that yields wherever it can be put aside, and returns its result.
Job = Generator[None, None, T]

_SHORT_BYTES = 2048
_TURN_SECONDS = 0.05


class Workers:
    """Runs jobs in turns. Short requests have threads of their own, which long ones never hold."""

    def __init__(self, threads: int, max_queue: int) -> None:
        self._short = ThreadPoolExecutor(threads, "short")
        self._long = ThreadPoolExecutor(threads, "long")
        self._max_queue = max_queue
        self.in_flight = 0

    async def run(self, job: Job[T], request_bytes: int) -> T:
        """Give the job's result. If the caller is cancelled, the job gets no further turn."""
        if self.in_flight >= self._max_queue:
            raise Busy(f"The server is busy with {self.in_flight} requests. Try again shortly.")
        threads = self._short if request_bytes <= _SHORT_BYTES else self._long
        loop = asyncio.get_running_loop()
        self.in_flight += 1
        try:
            while True:
                if result := await loop.run_in_executor(threads, _take_turn, job):
                    return result[0]
        finally:
            self.in_flight -= 1

    def close(self) -> None:
        self._short.shutdown(cancel_futures=True)
        self._long.shutdown(cancel_futures=True)


def _take_turn(job: Job[T]) -> list[T]:
    """Advance a job for a while. The list holds its result if it finished."""
    end = time.monotonic() + _TURN_SECONDS
    try:
        while time.monotonic() < end:
            next(job)
    except StopIteration as stop:
        return [stop.value]
    return []
