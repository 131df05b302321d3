"""Time: the clock, deadlines, and the pauses between polls and between retries."""

import asyncio
import time
from dataclasses import dataclass
from typing import Protocol

ATTEMPTS = 4


class Clock(Protocol):
    """The time and sleep, which tests replace so that they do not wait."""

    def now(self) -> float: ...

    async def sleep(self, seconds: float) -> None: ...


class SystemClock:
    """The real clock."""

    def now(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class Deadline:
    """A time limit that starts when it is made."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        self.seconds = seconds
        self._clock = clock
        self._end = clock.now() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - self._clock.now())


@dataclass(frozen=True)
class Backoff:
    """The pauses between requests, in seconds. None is above `longest`."""

    longest: float

    def poll(self, waited: float) -> float:
        """A share of the time waited so far, so short jobs are noticed at once and long ones cost few requests."""
        return min(self.longest, max(0.35, 0.15 * waited))

    def retry(self, attempt: int) -> float:
        """The pause after a failed attempt, which doubles each time. Attempts count from 0."""
        return min(self.longest, 0.5 * 2.0**attempt)
