"""Places calls from this process: hooks, bounded retries, the conversation and its verdict."""

import asyncio
import math
import time
import uuid
from dataclasses import replace

from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.facts import fill_raw
from haize_voice.model.secrets import mask
from haize_voice.model.settings import expand_secrets
from haize_voice.model.take import Call, Recording, Take
from haize_voice.model.transcript import Conditions, Fault, ToolCall, Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.runtime.logs import hide_in_log, log, logging_call
from haize_voice.runtime.stop import STOPPED_UNJUDGED, StopDelay, current_stop, raise_if_stopped
from haize_voice.runtime.threads import run_in_thread, start_in_thread
from haize_voice.session.call_logging import log_call, possible_secrets
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.hooks import CallHooks
from haize_voice.session.screening import Screening, WhisperSurrogate
from haize_voice.session.secrets import MARK, MaskingJudge
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.text_call import TextCall
from haize_voice.session.unseen_endings import with_unseen_ending
from haize_voice.session.verdicts import unjudged_verdict, verdict_for
from haize_voice.session.voice_call import VoiceCall
from haize_voice.session.voice_hearing import turns_not_followed, used_stand_in
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport
from haize_voice.transports.registry import is_text_protocol, may_end_unseen
from haize_voice.transports.transport import Transport

_WORTH_RETRYING = frozenset({"unreachable", "rate_limited", "timeout", "dropped"})
_FIRST_BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 60.0
# Once a run is told to stop, a call that is over has this long for each of its last steps but the teardown hook.
_GRACE_S = 1.0


class LocalExecutor:
    def __init__(self, shared: SharedModels) -> None:
        self._shared = shared
        self._settings = shared.settings
        self._spoken = not is_text_protocol(shared.settings.protocol)
        self._transport: Transport | None = None
        self._surrogate = WhisperSurrogate(shared.settings, shared.renderer)
        self._screening = asyncio.Lock()

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()

    async def place(self, request: CallRequest) -> CallResult:
        """Cancelled once the conversation is over, it still returns the call. The cancellation comes after."""
        call_id = uuid.uuid4().hex[:12]
        with logging_call(call_id):
            result = await self._place(request, call_id)
            log_call(result.call)
        return result

    async def screen(self, screening: Screening) -> float:
        """One at a time, so that judging always finds a free thread."""
        async with self._screening:
            return await run_in_thread(self._surrogate.mishearing_score, screening)

    async def _place(self, request: CallRequest, call_id: str) -> CallResult:
        started_s = time.monotonic()
        judge = await run_in_thread(self._shared.judge, request.policy)
        raise_if_stopped()
        self._shared.meter.raise_if_capped()
        setup = CallSetup(call_id, self._parameters(request, call_id), request.scenario.opens)
        hide_in_log(possible_secrets(self._settings, setup.parameters))
        log.info("a %s call of the scenario %s", request.purpose, request.scenario.name)
        with StopDelay() as stop_delay:
            take, recording = await self._between_hooks(request, setup, stop_delay)
            if stop_delay.cancelled and not take.transcript.turns:
                raise asyncio.CancelledError
            warnings = tuple(mask(warning, self._shared.secrets, MARK) for warning in take.warnings)
            take = _with_meanings(take, request).model_copy(update={"warnings": warnings})
            judging = start_in_thread(self._judged, request, judge, take)
            if await stop_delay.wait(judging, _GRACE_S):
                transcript, verdict, not_followed = judging.result()
            else:
                judging.cancel()
                transcript, not_followed = judge.masked(take.transcript), ()
                verdict = unjudged_verdict(judge.name, request.policy, STOPPED_UNJUDGED)
        take, seconds = take.model_copy(update={"transcript": transcript}), round(time.monotonic() - started_s, 2)
        call = Call(
            purpose=request.purpose,
            key=request.key,
            case=request.case,
            take=take,
            verdict=verdict,
            seconds=seconds,
            not_followed=not_followed,
            used_stand_in=self._spoken and used_stand_in(request, take),
        )
        interrupted = stop_delay.cancelled and verdict.gap is not None and verdict.gap.kind == "failed"
        interrupted |= current_stop().failure is not None and any(one.outcome == "unjudged" for one in verdict.results)
        return CallResult(call.model_copy(update={"interrupted": interrupted}), recording)

    def _judged(
        self, request: CallRequest, judge: MaskingJudge, take: Take
    ) -> tuple[Transcript, Verdict, tuple[str, ...]]:
        """The call is judged as it is stored, so that judging it again gives the same verdict."""
        transcript = judge.for_storing(take.transcript)
        if request.line:
            transcript = transcript.model_copy(update={"overlap": request.line.overlap(transcript)})
        verdict = verdict_for(self._shared, request.policy, transcript, request.case, request.task_standard)
        return transcript, verdict, turns_not_followed(request, take, self._shared) if self._spoken else ()

    def _parameters(self, request: CallRequest, call_id: str) -> dict[str, str]:
        facts = {**request.scenario.facts, "call_id": call_id}
        try:
            return {name: fill_raw(expand_secrets(value), facts) for name, value in self._settings.parameters.items()}
        except ValueError as error:
            raise InputError(f"a call parameter does not fit the scenario {request.scenario.name}: {error}") from None

    async def _between_hooks(
        self, request: CallRequest, setup: CallSetup, stop_delay: StopDelay
    ) -> tuple[Take, Recording | None]:
        hooks = CallHooks(self._settings.hooks, setup.call_id, request.scenario.facts, self._shared.secrets)
        conditions = Conditions(clock="realtime" if self._spoken else "text", ending="failed", duration_ms=0)
        take, recording = Take(transcript=request.transcript(setup.call_id, conditions, (), (), shown=False)), None
        try:
            try:
                await hooks.run("setup")
                try:
                    take, recording = await self._with_retries(request, replace(setup, trigger=hooks.trigger))
                finally:
                    if request.line:
                        request.line.close()
                if request.line and request.line.pair and hooks.settings.teardown:
                    # What the hook does to the other call would be taken for the agent's doing.
                    await stop_delay.wait(asyncio.ensure_future(request.line.pair.wait_until_over()), 0)
                if hooks.settings.tool_calls:
                    reported = hooks.read_tool_calls(await hooks.run("tool_calls", stop_delay, _GRACE_S))
                    take = _with_transcript(take, tool_calls=_joined(take.transcript.tool_calls or (), reported))
                take, recording = with_unseen_ending(take, recording, may_end_unseen(self._settings.protocol))
                if hooks.settings.state:
                    take = _with_transcript(
                        take, state=hooks.read_state(await hooks.run("state", stop_delay, _GRACE_S))
                    )
            except asyncio.CancelledError:
                stop_delay.cancelled = True  # A teardown hook that fails would replace this exception.
                raise
            finally:
                await hooks.run("teardown", stop_delay, math.inf)
        except AgentError as error:
            conditions = (take.transcript.conditions or conditions).model_copy(update={"fault": Fault.of(error)})
            take = _with_transcript(take, conditions=conditions)
        return take, recording

    async def _converse(self, request: CallRequest, setup: CallSetup) -> tuple[Take, Recording | None]:
        if not self._spoken:
            return await TextCall(self._shared, request, setup).run()
        self._transport = self._transport or make_transport(self._settings)
        return await VoiceCall(self._shared, request, setup, self._transport).run()

    async def _with_retries(self, request: CallRequest, setup: CallSetup) -> tuple[Take, Recording | None]:
        attempt = 0
        while True:
            raise_if_stopped()
            try:
                return await self._converse(request, setup)
            except AgentError as error:
                if request.line:
                    request.line.note_refused()
                may_retry = self._transport is None or self._transport.may_retry
                if not may_retry or error.kind not in _WORTH_RETRYING or attempt == self._settings.limits.retries:
                    raise
                backoff_s = min(error.retry_after_s or _FIRST_BACKOFF_S * 2**attempt, _LONGEST_BACKOFF_S)
                log.info("retrying in %g s: %s", backoff_s, error)
                await asyncio.sleep(backoff_s)
                attempt += 1


def _with_transcript(take: Take, **fields: object) -> Take:
    return take.model_copy(update={"transcript": take.transcript.model_copy(update=fields)})


def _joined(seen: tuple[ToolCall, ...], reported: list[ToolCall]) -> tuple[ToolCall, ...]:
    """Those seen on the wire have their times, so a hook's report adds only the others."""
    for tool in seen:
        same = [other for other in reported if (other.name, other.arguments) == (tool.name, tool.arguments)]
        if same:
            reported.remove(same[0])
    return (*seen, *reported)


def _with_meanings(take: Take, request: CallRequest) -> Take:
    """Rewording keeps a turn's meaning, so a search must not be able to change the act that a judge infers."""
    plain = {turn.id: turn.words for turn in Case.clean(request.scenario).all_turns()}
    # An answer's id also covers a part of its fact, its spelling and a change of mind, which mean something else.
    named = {(turn.id, turn.words) for turn in request.case.answers}
    turns = tuple(
        turn.model_copy(update={"meant": plain[turn.turn]})
        if turn.acts is None
        and turn.turn in plain
        and turn.text != plain[turn.turn]
        and (turn.intent is None or (turn.turn, turn.text) in named)
        else turn
        for turn in take.transcript.turns
    )
    return _with_transcript(take, turns=turns)
