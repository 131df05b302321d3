"""An event loop that jumps to its next timer instead of waiting for it."""

import asyncio
import selectors


class VirtualTime:
    """The provider's clock, the emulator's and the loop's. It goes on from one `run` to the next."""

    def __init__(self):
        self.seconds = 0.0

    def now(self):
        return self.seconds

    async def sleep(self, seconds):
        await asyncio.sleep(seconds)

    def run(self, coroutine):
        with asyncio.Runner(loop_factory=lambda: _Loop(self)) as runner:
            return runner.run(coroutine)


class _Selector(selectors.SelectSelector):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock

    def select(self, timeout=None):
        assert timeout is not None, "deadlock: every task waits, and no timer is set"
        self._clock.seconds += timeout
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, clock):
        super().__init__(_Selector(clock))
        self.time = clock.now
