"""The one cache of what has been read from the platform."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from nubes.api.errors import NubesError

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class ReadCache(Generic[_Key, _Value]):
    """Keeps each result, and lets callers that want the same thing share one request."""

    def __init__(self, fetch: Callable[[_Key], Awaitable[_Value]]) -> None:
        self._fetch = fetch
        # A counter orders calls and requests. Each result is kept with its start, and each failure with its end.
        self._moments = itertools.count()
        self._locks: defaultdict[_Key, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._results: dict[_Key, tuple[int, _Value]] = {}
        self._failures: dict[_Key, tuple[int, NubesError]] = {}

    def __contains__(self, key: _Key) -> bool:
        """Whether somebody has asked for the key."""
        return key in self._locks

    async def get(self, key: _Key, *, fresh: bool = False) -> _Value:
        """The value for a key. A fresh one comes from a request that began after this call did."""
        asked = next(self._moments)
        async with self._locks[key]:
            if key in self._results:
                began, value = self._results[key]
                if not fresh or began > asked:
                    return value
            if key in self._failures:
                # Whoever queued behind a failure shares it, and does not wait through the same retries.
                ended, failure = self._failures[key]
                if ended > asked:
                    raise failure.copy()
            began = next(self._moments)
            try:
                value = await self._fetch(key)
            except NubesError as error:
                self._failures[key] = (next(self._moments), error.copy())
                raise
            self._results[key] = (began, value)
            return value
