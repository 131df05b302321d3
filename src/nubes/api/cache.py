"""Lets callers that want the same thing share one request."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from nubes.api.errors import NubesError

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class ReadCache(Generic[_Key, _Value]):
    def __init__(self, fetch: Callable[[_Key], Awaitable[_Value]]) -> None:
        self._fetch = fetch
        self._moments = itertools.count()
        self._turns: defaultdict[_Key, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._results: dict[_Key, tuple[int, _Value]] = {}
        self._failures: dict[_Key, tuple[int, NubesError]] = {}

    def __contains__(self, key: _Key) -> bool:
        return key in self._turns

    async def get(self, key: _Key, *, fresh: bool) -> _Value:
        """A fresh result is one whose request began after this call did."""
        asked = next(self._moments)
        async with self._turns[key]:
            if key in self._results and (not fresh or self._results[key][0] > asked):
                return self._results[key][1]
            # Whoever queued behind a failure shares it, instead of sitting through the same retries.
            # Each gets a copy, because callers add their own details to an error.
            if key in self._failures and self._failures[key][0] > asked:
                raise self._failures[key][1].copy()
            began = next(self._moments)
            try:
                value = await self._fetch(key)
            except NubesError as error:
                self._failures[key] = (next(self._moments), error.copy())
                raise
            self._results[key] = (began, value)
            return value
