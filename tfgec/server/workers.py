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

_FIRST_TURN_SECONDS = 0.01
_LATER_TURN_SECONDS = 0.05


class Workers:
    """Runs jobs in turns. First turns have threads of their own, which long jobs never hold."""

    def __init__(self, threads: int, max_queue: int) -> None:
        self._first_turns = ThreadPoolExecutor(threads, "first-turn")
        self._later_turns = ThreadPoolExecutor(threads, "later-turn")
        self._max_queue = max_queue
        self.in_flight = 0

    async def run(self, job: Job[T]) -> T:
        """Give the job's result. If the caller is cancelled, the job gets no further turn."""
        if self.in_flight >= self._max_queue:
            raise Busy(f"The server is busy with {self.in_flight} requests. Try again shortly.")
        self.in_flight += 1
        try:
            run_in = asyncio.get_running_loop().run_in_executor
            result = await run_in(self._first_turns, _take_turn, job, _FIRST_TURN_SECONDS)
            while not result:
                result = await run_in(self._later_turns, _take_turn, job, _LATER_TURN_SECONDS)
            return result[0]
        finally:
            self.in_flight -= 1

    def close(self) -> None:
        self._first_turns.shutdown(cancel_futures=True)
        self._later_turns.shutdown(cancel_futures=True)


def _take_turn(job: Job[T], seconds: float) -> list[T]:
    """Advance a job for a while. The list holds its result if it finished."""
    end = time.monotonic() + seconds
    try:
        while time.monotonic() < end:
            next(job)
    except StopIteration as stop:
        return [stop.value]
    return []
