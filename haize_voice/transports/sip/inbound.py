"""Answering calls, and telling which of ours each one is for."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from haize_voice.model.errors import AgentError
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.sip.connection import SipConnection
from haize_voice.transports.sip.dialog import Dialog
from haize_voice.transports.sip.endpoint import SipEndpoint
from haize_voice.transports.sip.faults import with_ignored
from haize_voice.transports.sip.media import Media
from haize_voice.transports.sip.message import SipMessage
from haize_voice.transports.sip.numbers import Numbers
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.sdp import MediaError
from haize_voice.transports.sip.sockets import Flow
from haize_voice.transports.sip.uri import user_in
from haize_voice.transports.target import Target


def answer_call(
    endpoint: SipEndpoint, options: SipOptions, invite: SipMessage, flow: Flow, scrub: Callable[[str], str] = str
) -> SipConnection:
    """Its `is_acknowledged` says when it can be used. Raises AgentError once the call has been refused."""
    if unknown := [name for name in invite.listed("require") if name != "timer"]:
        endpoint.respond(invite, flow, 420, [("Unsupported", ", ".join(unknown))])
        raise AgentError(scrub(f"the agent called, but requires {', '.join(unknown)}, which we lack"))
    try:
        media = Media(endpoint.binding, flow.address[0], options)
    except OSError as error:
        endpoint.respond(invite, flow, 500)
        raise AgentError(f"cannot open a port for audio: {error.strerror}", "harness") from None
    tag = secrets.token_hex(6)
    connection = SipConnection(Dialog.as_callee(endpoint, options, invite, flow, tag), media, scrub)
    endpoint.respond(invite, flow, 180, [("Contact", connection.dialog.contact)], tag=tag)
    try:
        connection.accept(invite, flow, tag)
    except MediaError as error:
        endpoint.respond(invite, flow, 488, tag=tag)
        endpoint.calls.pop(connection.dialog.call_id)
        media.close()
        raise AgentError(scrub(f"the agent called, but we cannot use its audio: {error}")) from None
    return connection


@dataclass(frozen=True)
class _Awaited:
    call_id: str
    number: str
    answered: asyncio.Future[SipConnection | AgentError]


def _names(invite: SipMessage, call_id: str) -> bool:
    custom = (value for name, value in invite.headers if name.lower().startswith(("x-", "user-to-user")))
    return any(call_id in text for text in (invite.uri, invite.get("to"), *custom))


class Switchboard:
    """Answers only a call that a trigger asked for, and only once."""

    def __init__(self, endpoint: SipEndpoint, target: Target, options: SipOptions) -> None:
        self._endpoint, self._target, self._options = endpoint, target, options
        self._awaited: dict[str, _Awaited] = {}
        self._earlier_ids: list[str] = []
        self._numbers = Numbers(options.numbers, options.ring_timeout / 1000)
        self._known_by_number: dict[str, SipConnection] = {}
        """The calls in progress that nothing else ties to their cases."""
        endpoint.on_invite = self._take_invite

    async def await_call(self, call: CallSetup) -> SipConnection:
        number = await self._numbers.take() if self._options.numbers else ""
        awaited = _Awaited(call.call_id, number, asyncio.get_running_loop().create_future())
        self._awaited[call.call_id] = awaited
        assert call.trigger is not None
        # An id may be all digits, and an agent or its exchange would then dial it as a telephone number.
        trigger = asyncio.ensure_future(call.trigger(number or self._endpoint.uri(f"call-{call.call_id}")))
        trigger.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            return await self._connected(awaited, trigger)
        except BaseException:
            trigger.cancel()
            self._awaited.pop(call.call_id, None)
            if awaited.answered.done() and isinstance(answered := awaited.answered.result(), SipConnection):
                await answered.close()
            self._known_by_number.pop(number, None)
            self._numbers.give_back(number, was_called=awaited.answered.done())
            raise

    async def _connected(self, awaited: _Awaited, trigger: asyncio.Future[object]) -> SipConnection:
        """A hook may return at once, or only when the call that it placed is over."""
        ring_s = self._options.ring_timeout / 1000
        either: list[asyncio.Future[object] | asyncio.Future[SipConnection | AgentError]] = [awaited.answered, trigger]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not awaited.answered.done():
            trigger.result()
            await asyncio.wait([awaited.answered], timeout=ring_s)
        if not awaited.answered.done():
            problem = (
                f"the agent never called: nothing came to {self._endpoint.host_and_port} for this call within "
                f"{ring_s:g} s of the trigger hook (option ring_timeout)"
            )
            raise AgentError(with_ignored(problem, self._endpoint.ignored), "never_called")
        connection = awaited.answered.result()
        if isinstance(connection, AgentError):
            raise connection
        try:
            await asyncio.wait_for(connection.is_acknowledged.wait(), self._target.connect_timeout_s)
        except TimeoutError:
            problem = "the agent called, but never acknowledged our answer; behind NAT, set the option advertise"
            raise AgentError(problem, "timeout") from None
        if connection.media.agreement is None:
            raise connection.fault or AgentError("the agent called, but hung up before it said where its audio is")

        def finish() -> None:
            trigger.cancel()
            self._known_by_number.pop(awaited.number, None)
            self._numbers.give_back(awaited.number, was_called=True)

        connection.on_close = finish
        return connection

    def _take_invite(self, invite: SipMessage, flow: Flow) -> None:
        is_new = invite.get("call-id") not in self._endpoint.calls
        found = named = [one for one in self._awaited.values() if _names(invite, one.call_id)]
        if is_new and not named and (number := self._numbers.called_in(invite)):
            if not any(_names(invite, call_id) for call_id in self._earlier_ids):
                found = [one for one in self._awaited.values() if one.number == number]
                self._doubt_call_to(number)
            self._numbers.note_call(number)
        if len(found) != 1 or not is_new:
            self._endpoint.ignored = f"a call to {user_in(invite.uri)}, which named no one call that we awaited"
            self._endpoint.respond(invite, flow, 404)
            return
        awaited = self._awaited.pop(found[0].call_id)
        try:
            connection = answer_call(self._endpoint, self._options, invite, flow, self._target.scrub)
        except AgentError as error:
            awaited.answered.set_result(error)
            return
        if awaited.number:
            self._earlier_ids.append(awaited.call_id)
            if not named:
                self._known_by_number[awaited.number] = connection
        awaited.answered.set_result(connection)

    def _doubt_call_to(self, number: str) -> None:
        """We asked for one call. If a second comes, the one that we took may be a redial of an earlier case."""
        if connection := self._known_by_number.get(number):
            problem = (
                f"the agent called {number} twice, so this call may be for an earlier case; turn off its redialling"
            )
            connection.fail(AgentError(problem))
