"""Runs many reads, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

READS_AT_ONCE = 16

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


async def for_each(
    items: Sequence[_Item], work: Callable[[_Item], Awaitable[_Result]], at_once: int = READS_AT_ONCE
) -> list[_Result]:
    """Does the work for each item, and returns the results in order. The first error cancels the rest."""
    if len(items) <= 1:
        return [await work(item) for item in items]
    results: dict[int, _Result] = {}
    queue = enumerate(items)

    async def worker() -> None:
        for position, item in queue:
            results[position] = await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(min(len(items), at_once)):
                workers.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [results[position] for position in range(len(items))]
