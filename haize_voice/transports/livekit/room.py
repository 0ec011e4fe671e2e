"""One call in a LiveKit room, from joining it to deleting it."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from livekit import rtc

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, Frame, HangUp, Sound
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.runtime.logs import log
from haize_voice.runtime.stop import StopDelay, raise_if_stopped
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.livekit.agent_watch import AgentWatch, reason_name
from haize_voice.transports.livekit.inbox import Inbox
from haize_voice.transports.livekit.microphone import Microphone
from haize_voice.transports.livekit.options import RoomOptions
from haize_voice.transports.livekit.server import RoomAccess
from haize_voice.transports.target import Target
from haize_voice.transports.transport import Capabilities, Connection

_HANG_UPS = ("ROOM_DELETED", "ROOM_CLOSED", "PARTICIPANT_REMOVED")
_POLL_S = 0.05
_LEAVE_TIMEOUT_S = 2.0
_STATS_INTERVAL_S = 2.0
_MOST_LOST_SHARE = 0.05
_FEWEST_LOST_PACKETS = 10
_MOST_MADE_UP_SHARE = 0.1  # A track that stops between replies has about 0.1 s made up each time.
_FEWEST_MADE_UP_SAMPLES = 24_000  # half a second
_ADVICE = "check the network, or lower --concurrency"

# The SDK would print its own complaints, some with a token in them. We diagnose each failure ourselves.
logging.getLogger("livekit").addHandler(logging.NullHandler())
logging.getLogger("livekit").propagate = False


class RoomConnection(Connection):
    def __init__(
        self, target: Target, options: RoomOptions, call: CallSetup, used_agents: set[str], on_close: Callable[[], None]
    ) -> None:
        # A retry keeps the call's id, and only a new room dispatches an agent.
        self._access = RoomAccess(target, options, call, f"haize-voice-{call.call_id}-{uuid.uuid4().hex[:4]}")
        self._target, self._options, self._on_close = self._access.target, options, on_close
        self._room, self._inbox = rtc.Room(), Inbox()
        self._tasks: set[asyncio.Task[None]] = set()
        self._agent = AgentWatch(self._room, options, used_agents, self._inbox, self._start)
        self._microphone: Microphone | None = None
        self._warnings: list[str] = []
        self._loss: AgentError | None = None
        self._is_closed = False
        self.joining: asyncio.Task[None] | None = None
        self._room.on("disconnected", self._disconnected)
        self._room.on("reconnecting", lambda: self._fail("our connection to the room broke, and audio was lost"))

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(keys=True, paced=True)

    @property
    def warnings(self) -> list[str]:
        return self._warnings

    @property
    def unreadable(self) -> AgentError | None:
        return self._loss

    def scrubbed(self, error: AgentError) -> AgentError:
        return self._target.scrubbed(error)

    async def start(self) -> None:
        """Return once the agent can be heard, so that its start-up is no part of the call."""
        log.info("joining a room on %s", self._target.shown)
        await self._access.validate()
        raise_if_stopped()
        self.joining = asyncio.create_task(self._join())
        timeout_s = self._target.connect_timeout_s
        await asyncio.wait([self.joining], timeout=timeout_s)
        if not self.joining.done():
            advice = "the server answers, so check that its media ports can be reached"
            raise AgentError(f"joining took over {timeout_s:g} s (limits.connect_timeout); {advice}", "timeout")
        deadline_s = asyncio.get_running_loop().time() + self._options.start_timeout / 1000
        while not self._inbox.ending and (obstacle := self._agent.obstacle):
            if asyncio.get_running_loop().time() > deadline_s:
                waited = f"waited {self._options.start_timeout / 1000:g} s, the option start_timeout"
                raise AgentError(f"{obstacle} ({waited})", "timeout")
            await asyncio.sleep(_POLL_S)
        if isinstance(self._inbox.ending, AgentError):
            raise self._inbox.ending
        if self._inbox.ending:
            raise AgentError("the agent left, or the room closed, before the call began; see its log", "unreachable")
        assert self._microphone is not None
        for work in (self._microphone.send_sounds(), self._microphone.send_keys(), self._watch_loss()):
            self._start(work)

    async def _join(self) -> None:
        """Never cancelled: the SDK ends our whole process if a join succeeds and nobody is waiting for it."""
        options = rtc.RoomOptions(connect_timeout=self._target.connect_timeout_s)
        parts = urlsplit(self._target.url)
        if parts.hostname in LOOPBACK_HOSTS:
            # With no list of its own the SDK takes the server's, which by default names public STUN servers.
            own = rtc.IceServer(urls=[f"stun:127.0.0.1:{parts.port or 7880}"])
            options.rtc_config = rtc.RtcConfiguration(ice_servers=[own])
        try:
            await self._room.connect(self._target.url, self._access.token, options)
            if self._is_closed:
                return await self._room.disconnect()
            self._microphone = Microphone(self._room.local_participant)
            self._agent.listen()
            await self._microphone.publish()
            # A track is published before its connection is up, and the caller's first words would be lost.
            while not self._inbox.ending and not _packets_sent((await self._room.get_rtc_stats()).publisher_stats):
                await asyncio.sleep(_POLL_S)
        except Exception as error:
            self._fail(f"the room on {self._target.shown} could not be joined: {error}")

    async def send(self, frames: Sequence[Frame]) -> None:
        for frame in frames:
            if isinstance(frame, Sound):
                self._agent.trimmer.played(len(frame.audio))
            if isinstance(frame, Sound | Dtmf) and self._microphone and not self._inbox.ending:
                self._microphone.put(frame)

    async def receive(self) -> list[Frame]:
        return await self._inbox.take()

    async def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._inbox.end(HangUp())
        with StopDelay() as stop_delay:  # A room that is left open keeps its agent running, at a cost.
            await stop_delay.wait(asyncio.create_task(self._leave()))
            self._on_close()

    async def _leave(self) -> None:
        for task in list(self._tasks):
            task.cancel()
        leaving = [self._room.disconnect(), self._agent.aclose()]
        await asyncio.wait([asyncio.gather(*leaving, return_exceptions=True)], timeout=_LEAVE_TIMEOUT_S)
        if self._microphone:
            await self._microphone.aclose()
        if self.joining and (problem := await self._access.delete_room()):
            self._warnings.append(problem)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception():
                self._fail(f"the LiveKit SDK failed: {task.exception()}")

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(finished)

    def _fail(self, problem: str) -> None:
        """It is not the agent's doing, so it must not count as a dropped call."""
        self._inbox.end(AgentError(self._target.scrub(problem), "unreachable"))

    def _disconnected(self, reason: int) -> None:
        if reason_name(reason) in _HANG_UPS:
            self._inbox.end(HangUp())
        self._fail(f"we lost our connection to the room ({reason_name(reason)})")

    async def _watch_loss(self) -> None:
        """The codec hides lost packets, and the agent would be blamed for what either side then missed."""
        while True:
            await asyncio.sleep(_STATS_INTERVAL_S)
            with suppress(RuntimeError):
                report = await self._room.get_rtc_stats()
                self._loss = loss_fault([*report.publisher_stats, *report.subscriber_stats])


def _packets_sent(stats: Sequence[Any]) -> int:
    return int(sum(one.outbound_rtp.sent.packets_sent for one in stats))


def loss_fault(stats: Sequence[Any]) -> AgentError | None:
    tracks = [one.inbound_rtp for one in stats]
    lost_in = sum(track.received.packets_lost for track in tracks)
    # A packet that comes too late is not counted as lost, but the codec had to make up its sound all the same.
    made_up = sum(track.inbound.concealed_samples - track.inbound.silent_concealed_samples for track in tracks)
    played = sum(track.inbound.total_samples_received for track in tracks)
    if made_up >= max(_FEWEST_MADE_UP_SAMPLES, played * _MOST_MADE_UP_SHARE):
        return AgentError(f"{made_up / played:.0%} of the agent's audio was lost or late; {_ADVICE}", "unreachable")
    sides = {
        "agent": (lost_in, lost_in + sum(track.received.packets_received for track in tracks)),
        "caller": (sum(one.remote_inbound_rtp.received.packets_lost for one in stats), _packets_sent(stats)),
    }
    if sides["caller"][1] and not sides["agent"][1]:
        return AgentError("no audio packet came from the agent, not even silence; check the network", "unreachable")
    for side, (lost, sent) in sides.items():
        if lost >= max(_FEWEST_LOST_PACKETS, sent * _MOST_LOST_SHARE):
            return AgentError(f"{lost} of the {side}'s {sent} audio packets were lost; {_ADVICE}", "unreachable")
    return None
