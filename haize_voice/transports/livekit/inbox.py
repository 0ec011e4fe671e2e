"""The frames that have come from the agent, and how its side of the call ended."""

import asyncio
from collections.abc import Iterable

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Transfer


class Inbox:
    def __init__(self) -> None:
        self.ending: HangUp | Transfer | AgentError | None = None
        self._frames: list[Frame] = []
        self._changed = asyncio.Event()

    def put(self, frames: Iterable[Frame]) -> None:
        if self.ending is None:
            self._frames += frames
            self._changed.set()

    def end(self, ending: HangUp | Transfer | AgentError) -> None:
        """The first ending counts, since the others follow from it."""
        self.ending = self.ending or ending
        self._changed.set()

    async def take(self) -> list[Frame]:
        while not self._frames:
            if isinstance(self.ending, AgentError):
                raise self.ending
            if self.ending:
                return [self.ending]
            self._changed.clear()
            await self._changed.wait()
        frames, self._frames = self._frames, []
        return frames
