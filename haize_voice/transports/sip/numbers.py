"""The user's telephone numbers, which an agent that dials out is given one at a time."""

import asyncio
import re
from collections import deque
from urllib.parse import unquote

from haize_voice.model.errors import AgentError, InputError
from haize_voice.transports.sip.message import SipMessage
from haize_voice.transports.sip.uri import uri_in, user_in

_NATIONAL_DIGITS = 9
_REST_S = 10.0


def _national(number: str) -> str:
    """Carriers add and drop prefixes, so a long number is known by its last digits."""
    return re.sub(r"\D", "", number)[-_NATIONAL_DIGITS:]


def check_numbers(numbers: tuple[str, ...]) -> None:
    if len(set(map(_national, numbers))) < len(numbers):
        raise InputError(f"sip option numbers: no two may end in the same {_NATIONAL_DIGITS} digits")


class Numbers:
    """A number rests after each call to it, so that the agent's own redial finds no case waiting."""

    def __init__(self, numbers: tuple[str, ...], ring_s: float) -> None:
        self._usable, self._free = set(numbers), deque(numbers)
        self._resting: dict[str, asyncio.TimerHandle] = {}
        self._rest_s = min(_REST_S, ring_s)
        self._changed = asyncio.Event()

    def called_in(self, invite: SipMessage) -> str:
        called = (_national(unquote(user_in(uri))) for uri in (invite.uri, uri_in(invite.get("to"))))
        return next((number for digits in called for number in self._usable if _national(number) == digits), "")

    async def take(self) -> str:
        while not self._free:
            if not self._usable:
                raise AgentError("the agent never called any of the `numbers` in time, so none is left", "never_called")
            self._changed.clear()
            await self._changed.wait()
        return self._free.popleft()

    def give_back(self, number: str, was_called: bool) -> None:
        """A call that has not come still may, and would be taken for the number's next one."""
        if number and was_called:
            self._rest(number)
        else:
            self._usable.discard(number)
            self._changed.set()

    def note_call(self, number: str) -> None:
        """One that nobody holds begins its rest again."""
        if number in self._free or number in self._resting:
            self._rest(number)

    def _rest(self, number: str) -> None:
        if number in self._free:
            self._free.remove(number)
        if number in self._resting:
            self._resting[number].cancel()
        self._resting[number] = asyncio.get_running_loop().call_later(self._rest_s, self._release, number)

    def _release(self, number: str) -> None:
        del self._resting[number]
        self._free.append(number)
        self._changed.set()
