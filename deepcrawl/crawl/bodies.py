"""Reading response bodies so that all of them together stay within bounds."""

import asyncio
import weakref
from collections.abc import Callable
from contextlib import suppress

from aiohttp import StreamReader
from scrapy.http import Response

_SMALL = 128 * 1024
_SHARED = 48 * 1024 * 1024  # by the bodies that are not small
_OVERFLOWING_AT_ONCE = 2
_HELD_AT_MOST = 5  # seconds, should something keep a response alive


class BodyReader:
    """Once the large bodies in memory fill their share, only a few at a time may grow."""

    def __init__(self) -> None:
        self._held = 0
        self._overflow = asyncio.Semaphore(_OVERFLOWING_AT_ONCE)

    async def read(
        self, stream: StreamReader, limit: int, respond: Callable[[bytes], Response]
    ) -> Response:
        """The response with the first ``limit`` bytes, which count until it is freed."""
        chunks: list[bytes] = []
        size = counted = 0
        overflowing = False

        def release() -> None:
            self._held -= counted
            if overflowing:
                self._overflow.release()

        try:
            while size < limit and (chunk := await stream.readany()):
                chunks.append(chunk[: limit - size])
                size += len(chunk)
                if size > _SMALL:
                    self._held += size - counted
                    counted = size
                    if self._held > _SHARED and not overflowing:
                        overflowing = await self._overflow.acquire()
            response = respond(b"".join(chunks))
        except BaseException:
            release()
            raise
        if counted:
            _after(response, release)
        return response


def _after(response: Response, callback: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def freed() -> None:  # in whichever thread the garbage collector runs
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(callback)

    loop.call_later(_HELD_AT_MOST, weakref.finalize(response, freed))
