"""An answered call, whichever side placed it."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Sequence
from contextvars import Context
from dataclasses import replace

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, silence, to_ms
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, Frame, HangUp, Hold, Sound, Transfer
from haize_voice.runtime.logs import log
from haize_voice.transports.sip.dialog import NO_RESPONSE, SDP, UNDELIVERED, Dialog
from haize_voice.transports.sip.endpoint import ALLOW
from haize_voice.transports.sip.faults import bye_fault, with_ignored
from haize_voice.transports.sip.media import Media
from haize_voice.transports.sip.message import SipMessage
from haize_voice.transports.sip.negotiation import Agreement
from haize_voice.transports.sip.payloads import payload_codec
from haize_voice.transports.sip.sdp import MediaError
from haize_voice.transports.sip.session_timer import SessionTimer
from haize_voice.transports.sip.sockets import Flow
from haize_voice.transports.sip.uri import uri_in
from haize_voice.transports.transport import Capabilities, Connection, NetworkGap

QUIET_S = 3.0
"""With no RTP for this long, we ask whether the call still stands."""
_NOTABLE_LOSS = 0.02
_NOTABLY_IGNORED_PACKETS = 50
_KEY_IN_INFO = re.compile(rb"Signal\s*=\s*([0-9*#A-D])\s", re.IGNORECASE)


class SipConnection(Connection):
    def __init__(self, dialog: Dialog, media: Media, scrub: Callable[[str], str] = str) -> None:
        self.dialog, self.media, self._scrub = dialog, media, scrub
        self.timer = SessionTimer(lambda: self._start(self._refresh()))
        self.is_acknowledged = asyncio.Event()
        """Also set when the call ends."""
        self.fault: AgentError | None = None
        self.is_over = False
        self.on_close: Callable[[], None] = lambda: None
        self._loop = asyncio.get_running_loop()
        self._frames: list[Frame] = []
        self._arrived = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._needs_bye = True
        self._is_held = self._is_offering = self._is_transferred = False
        self._peers_number = -1
        self._answer_due_in: int | None = None
        """The CSeq of the INVITE whose ACK is to answer our offer."""
        self._asked_s = self._loop.time()
        media.on_key = self._take_key
        dialog.endpoint.calls[dialog.call_id] = self._take_request

    @property
    def capabilities(self) -> Capabilities:
        agreement = self.media.agreement
        has_keys = agreement is not None and agreement.keys_type is not None
        return Capabilities(keys=has_keys, transfers=True, packets=True, paced=True)

    @property
    def warnings(self) -> list[str]:
        lost, received = self.media.buffer.lost, self.media.buffer.received
        is_lossy = lost > _NOTABLE_LOSS * (lost + received)
        return [f"the network lost or delayed {lost / (lost + received):.0%} of the agent's packets"] * is_lossy

    @property
    def unreadable(self) -> AgentError | None:
        """Audio that never reached us is the network's fault, and must not count as the agent's silence."""
        if self._is_transferred or (self.media.has_audio and self.media.ignored_since_audio < _NOTABLY_IGNORED_PACKETS):
            return None
        problem = "the call was answered, but no audio arrived; behind NAT or a firewall, see docs/sip.md"
        if self.media.has_audio:
            problem = "the agent's audio could no longer be read"
        return AgentError(self._scrub(with_ignored(problem, self.media.ignored)))

    @property
    def network_gaps(self) -> Sequence[NetworkGap]:
        early_ms = to_ms(len(self.early_speech))
        return [replace(gap, end_ms=early_ms + gap.end_ms) for gap in self.media.buffer.gaps]

    def as_carried(self, audio: Audio) -> Audio:
        assert self.media.agreement is not None
        codec = Context().run(payload_codec, self.media.agreement.codec)  # The doctor captures only the agent.
        # A second at a time, since silent ones then cost next to nothing.
        seconds = (audio[start : start + SAMPLE_RATE_HZ] for start in range(0, len(audio), SAMPLE_RATE_HZ))
        return np.concatenate([silence(0), *(codec.decode(codec.encode(one)) for one in seconds)])[: len(audio)]

    async def send(self, frames: Sequence[Frame]) -> None:
        """Each Sound is 20 ms of the call, and lets as much of the peer's audio out."""
        for frame in frames:
            if self.is_over:
                return
            if isinstance(frame, Sound):
                self.media.send(frame)
                self._deliver_sound(self.media.buffer.next_frame())
            elif isinstance(frame, Dtmf):
                log.debug("sent the key %s", frame.digit)
                self.media.sender.press(frame.digit)
            elif isinstance(frame, HangUp):
                self._end(HangUp())
                if self._is_quiet and not await self._bye():
                    raise self._lost()
        may_ask = self.dialog.takes_options and not (self.is_over or self._tasks)
        if may_ask and self._is_quiet and self._loop.time() - self._asked_s > QUIET_S:
            self._start(self._ask_if_there())

    async def receive(self) -> list[Frame]:
        while not self._frames and not self.is_over:
            self._arrived.clear()
            await self._arrived.wait()
        frames, self._frames = self._frames, []
        if not frames and self.fault:
            raise self.fault
        return frames or [HangUp()]

    async def close(self) -> None:
        self._end(HangUp())
        try:
            await self._bye()
        finally:
            self.media.close()
            self.dialog.endpoint.calls.pop(self.dialog.call_id, None)
            self.on_close()

    def fail(self, fault: AgentError) -> None:
        self._end(fault)

    def agree(self, agreement: Agreement) -> None:
        self.media.apply(agreement)
        if agreement.is_held != self._is_held:
            self._is_held = agreement.is_held
            self._deliver(Hold(self._is_held))

    def accept(self, request: SipMessage, flow: Flow, tag: str = "") -> None:
        """Answer an INVITE or an UPDATE. Raises MediaError before anything is sent."""
        body = b""
        if request.body.strip():
            body, agreement = self.media.negotiation.answer(request.body)
            self.agree(agreement)
        elif request.method == "INVITE":
            body, self._answer_due_in = self.media.negotiation.offer(), request.sequence[0]
        self.dialog.follow_contact(request)
        headers = [("Contact", self.dialog.contact), ALLOW, *self.timer.answer(request), *([SDP] if body else [])]
        self.dialog.endpoint.respond(request, flow, 200, headers, body, tag)

    def _take_request(self, request: SipMessage, flow: Flow) -> None:
        def respond(status: int) -> None:
            self.dialog.endpoint.respond(request, flow, status, [ALLOW])

        if request.method == "ACK":
            if self.dialog.owns(request):
                self._take_ack(request)
        elif not self.dialog.owns(request) or (self.is_over and request.method != "BYE"):
            respond(481)
        elif request.method == "BYE":
            respond(200)
            self._needs_bye = False
            self._end(bye_fault(request) or HangUp())
        elif request.sequence[0] < self._peers_number:
            respond(500)
        elif request.method == "REFER":
            respond(202)
            self._is_transferred = True
            self._end(Transfer(self._scrub(uri_in(request.get("refer-to")).partition("?")[0])))
        elif request.method in ("INVITE", "UPDATE"):
            self._peers_number = request.sequence[0]
            try:
                respond(491) if self._is_offering else self.accept(request, flow)
            except MediaError:
                respond(488)
        else:
            if request.method == "INFO" and (key := _KEY_IN_INFO.search(request.body + b"\n")):
                self._take_key(key[1].decode().upper())
            respond(200 if request.method in ("OPTIONS", "INFO", "NOTIFY", "CANCEL") else 405)

    def _take_key(self, key: str) -> None:
        log.debug("received the key %s", key)
        self._deliver(Dtmf(key))

    def _take_ack(self, ack: SipMessage) -> None:
        # An earlier ACK may come again, and a peer that only refreshes the call may leave its answer out.
        if ack.sequence[0] == self._answer_due_in and (ack.body.strip() or self.media.agreement is None):
            self._answer_due_in = None
            try:
                self.agree(self.media.negotiation.take_answer(ack.body))
            except MediaError as error:
                self._end(AgentError(self._scrub(f"we cannot use the agent's audio: {error}")))
        self.is_acknowledged.set()

    async def _refresh(self) -> None:
        """If it fails for good, the peer ends the call, and that must not be taken for the agent's hang-up."""
        self._is_offering = True
        try:
            offer = self.media.negotiation.offer()
            response = await self.dialog.request("INVITE", [*self.timer.refreshing(), SDP], offer)
            status = response.status
            if status < 300:
                self.timer.follow(response)
                self.agree(self.media.negotiation.take_answer(response.body))
        except (*NO_RESPONSE, MediaError):
            status = 408
        self._is_offering = False
        if status == 491:
            self.timer.retry()
        elif status >= 300:
            self._end(HangUp() if status == 481 else AgentError("the agent did not accept our session timer's refresh"))

    async def _ask_if_there(self) -> None:
        """A BYE that was lost, or a crash, would otherwise sound like silence."""
        try:
            status = (await self.dialog.request("OPTIONS")).status
        except NO_RESPONSE as error:
            # Only a port that took our call is known to have been open.
            if isinstance(error, ConnectionRefusedError) and self.dialog.is_caller and self._is_quiet:
                self._needs_bye = False
                self._end(AgentError("the agent's audio stopped and its SIP port closed, with no BYE", "dropped"))
            status = 408
        self._asked_s = self._loop.time()
        if status == 481 and self._is_quiet:
            self._end(HangUp())
        elif status in UNDELIVERED and self._is_quiet:
            self._end(self._lost())

    @property
    def _is_quiet(self) -> bool:
        return self._loop.time() - self.media.last_packet_s > QUIET_S

    def _lost(self) -> AgentError:
        return self.unreadable or AgentError("the agent's audio stopped, and it no longer answers over SIP", "timeout")

    async def _bye(self) -> bool:
        needs_bye, self._needs_bye = self._needs_bye, False
        return not needs_bye or await self.dialog.bye(self._is_transferred)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _deliver_sound(self, sound: Sound) -> None:
        if len(sound.audio):
            self._deliver(sound)

    def _deliver(self, frame: Frame) -> None:
        if not self.is_over:
            self._frames.append(frame)
            self._arrived.set()

    def _end(self, ending: HangUp | Transfer | AgentError) -> None:
        if self.is_over:
            return
        self._deliver_sound(Sound(self.media.drain()))
        if isinstance(ending, AgentError):
            self.fault = ending
        else:
            self._deliver(ending)
        self.is_over = True
        self._arrived.set()
        self.is_acknowledged.set()
        self.timer.stop()
        for task in self._tasks:
            task.cancel()
