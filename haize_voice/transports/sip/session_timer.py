"""Session timers (RFC 4028). Where it is our part, we refresh the call halfway through each interval."""

import asyncio
import re
from collections.abc import Callable

from haize_voice.transports.sip.message import Headers, SipMessage
from haize_voice.transports.sip.uri import parameters_of

SUPPORTED = ("Supported", "timer")
_RETRY_S = 2.0


def seconds_in(header: str) -> int:
    return int(match[0]) if (match := re.match(r"[0-9]{1,9}", header)) else 0


class SessionTimer:
    def __init__(self, refresh: Callable[[], None]) -> None:
        self._refresh, self._interval_s = refresh, 0
        self._due: asyncio.TimerHandle | None = None

    def follow(self, response: SipMessage) -> None:
        """For the answer to a request of ours."""
        expires = response.get("session-expires")
        self._restart(seconds_in(expires), parameters_of(expires).get("refresher", "uac").lower() == "uac")

    def answer(self, request: SipMessage) -> Headers:
        """The headers with which to accept the peer's request."""
        expires, knows_timers = request.get("session-expires"), "timer" in request.listed("supported")
        is_ours = not knows_timers or parameters_of(expires).get("refresher", "").lower() == "uas"
        self._restart(seconds_in(expires), is_ours)
        if not self._interval_s:
            return [SUPPORTED]
        stated = ("Session-Expires", f"{self._interval_s};refresher={'uas' if is_ours else 'uac'}")
        return [SUPPORTED, stated, *([("Require", "timer")] if knows_timers else [])]

    def refreshing(self) -> Headers:
        return [SUPPORTED, ("Session-Expires", f"{self._interval_s};refresher=uac")]

    def retry(self) -> None:
        self._schedule(_RETRY_S)

    def stop(self) -> None:
        if self._due:
            self._due.cancel()

    def _restart(self, interval_s: int, is_ours: bool) -> None:
        self._interval_s = interval_s
        self.stop()
        if interval_s and is_ours:
            self._schedule(interval_s / 2)

    def _schedule(self, delay_s: float) -> None:
        self.stop()
        self._due = asyncio.get_running_loop().call_later(delay_s, self._refresh)
