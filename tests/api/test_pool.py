import asyncio

import pytest

from nubes.api.pool import READS_AT_ONCE, for_each


def test_results_keep_their_order_and_only_so_many_run_at_once():
    running, most = set(), []

    async def work(item):
        running.add(item)
        most.append(len(running))
        for _ in range(item % 3 + 1):
            await asyncio.sleep(0)
        running.remove(item)
        return -item

    assert asyncio.run(for_each(range(50), work)) == [-item for item in range(50)]
    assert max(most) == READS_AT_ONCE


def test_the_first_error_is_raised_as_it_is_and_cancels_the_rest():
    finished = []

    async def work(item):
        if item == 3:
            raise LookupError(item)
        await asyncio.sleep(1)
        finished.append(item)

    with pytest.raises(LookupError, match="3"):
        asyncio.run(for_each(range(50), work))
    assert finished == []
