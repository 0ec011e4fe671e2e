"""Places calls from this process: hooks, bounded retries, the conversation and its verdict."""

import asyncio
import math
import time
import uuid

from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.facts import fill_raw
from haize_voice.model.secrets import mask
from haize_voice.model.settings import expand_secrets
from haize_voice.model.take import Call, Recording, Take
from haize_voice.model.transcript import Conditions, Fault, ToolCall, Transcript
from haize_voice.model.verdict import Gap, RuleResult, Verdict
from haize_voice.runtime.logs import hide_in_log, log, logging_call
from haize_voice.runtime.stop import STOPPED_UNJUDGED, StopDelay, raise_if_stopped
from haize_voice.runtime.threads import run_in_thread, start_in_thread
from haize_voice.session.call_logging import log_call, possible_secrets
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.hooks import CallHooks
from haize_voice.session.secrets import MARK, MaskingJudge
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.text_call import TextCall
from haize_voice.session.verdicts import verdict_for
from haize_voice.session.voice_call import VoiceCall
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.registry import is_text_protocol

_WORTH_RETRYING = frozenset({"unreachable", "rate_limited", "timeout", "dropped"})
_FIRST_BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 60.0
# Once a run is told to stop, a call that is over has this long for each of its last steps but the teardown hook.
_GRACE_S = 1.0


class LocalExecutor:
    """The local Executor."""

    def __init__(self, shared: SharedModels) -> None:
        self._shared = shared
        self._settings = shared.settings
        self._spoken = not is_text_protocol(shared.settings.protocol)

    async def place(self, job: CallRequest) -> CallResult:
        """Cancelled once the conversation is over, it still returns the call. The cancellation comes after."""
        call_id = uuid.uuid4().hex[:12]
        with logging_call(call_id):
            result = await self._place(job, call_id)
            log_call(result.call)
        return result

    async def _place(self, job: CallRequest, call_id: str) -> CallResult:
        started_s = time.monotonic()
        judge = await run_in_thread(self._shared.judge, job.policy)
        raise_if_stopped()
        self._shared.meter.raise_if_capped()
        facts = {**job.scenario.facts, "call_id": call_id}
        setup = CallSetup(call_id, self._parameters(job, facts), job.scenario.opens)
        hide_in_log(possible_secrets(self._settings, setup.parameters))
        log.info("a %s call of the scenario %s", job.purpose, job.scenario.name)
        with StopDelay() as hold:
            take, recording = await self._between_hooks(job, setup, hold)
            if hold.cancelled and not take.transcript.turns:
                raise asyncio.CancelledError
            warnings = tuple(mask(warning, self._shared.secrets, MARK) for warning in take.warnings)
            take = _with_meanings(take, job).model_copy(update={"warnings": warnings})
            judging = start_in_thread(self._judged, job, judge, take.transcript)
            if await hold.wait(judging, _GRACE_S):
                transcript, verdict = judging.result()
            else:
                judging.cancel()
                transcript, verdict = judge.masked(take.transcript), _unjudged(job, judge)
        take, seconds = take.model_copy(update={"transcript": transcript}), round(time.monotonic() - started_s, 2)
        call = Call(purpose=job.purpose, key=job.key, case=job.case, take=take, verdict=verdict, seconds=seconds)
        interrupted = hold.cancelled and verdict.gap is not None and verdict.gap.kind == "failed"
        return CallResult(call.model_copy(update={"interrupted": interrupted}), recording)

    def _judged(self, job: CallRequest, judge: MaskingJudge, said: Transcript) -> tuple[Transcript, Verdict]:
        """The call is judged as it is stored, so that judging it again gives the same verdict."""
        transcript = judge.for_storing(said)
        return transcript, verdict_for(self._shared, job.policy, transcript, job.case)

    def _parameters(self, job: CallRequest, facts: dict[str, str]) -> dict[str, str]:
        try:
            return {name: fill_raw(expand_secrets(value), facts) for name, value in self._settings.parameters.items()}
        except ValueError as error:
            raise InputError(f"a call parameter does not fit the scenario {job.scenario.name}: {error}") from None

    async def _between_hooks(
        self, job: CallRequest, setup: CallSetup, hold: StopDelay
    ) -> tuple[Take, Recording | None]:
        hooks = CallHooks(self._settings.hooks, setup.call_id, job.scenario.facts, self._shared.secrets)
        take, recording = self._unplaced(job, setup), None
        try:
            try:
                await hooks.run("setup")
                take, recording = await self._with_retries(job, setup)
                if hooks.settings.tool_calls:
                    reported = hooks.read_tool_calls(await hooks.run("tool_calls", hold, _GRACE_S))
                    take = _with_transcript(take, tool_calls=_joined(take.transcript.tool_calls or (), reported))
            except asyncio.CancelledError:
                hold.cancelled = True  # A teardown hook that fails would replace this exception.
                raise
            finally:
                await hooks.run("teardown", hold, math.inf)
        except AgentError as error:
            conditions = take.transcript.conditions
            assert conditions is not None
            fault = Fault(kind=error.kind, message=str(error))
            take = _with_transcript(take, conditions=conditions.model_copy(update={"fault": fault}))
        return take, recording

    async def _with_retries(self, job: CallRequest, setup: CallSetup) -> tuple[Take, Recording | None]:
        attempt = 0
        while True:
            raise_if_stopped()
            try:
                return await (VoiceCall if self._spoken else TextCall)(self._shared, job, setup).run()
            except AgentError as error:
                if error.kind not in _WORTH_RETRYING or attempt == self._settings.limits.retries:
                    raise
                backoff_s = min(error.retry_after_s or _FIRST_BACKOFF_S * 2**attempt, _LONGEST_BACKOFF_S)
                log.info("retrying in %g s: %s", backoff_s, error)
                await asyncio.sleep(backoff_s)
                attempt += 1

    def _unplaced(self, job: CallRequest, setup: CallSetup) -> Take:
        conditions = Conditions(clock="realtime" if self._spoken else "text", ending="failed", duration_ms=0)
        return Take(transcript=Transcript(id=setup.call_id, facts=job.scenario.facts, turns=(), conditions=conditions))


def _with_transcript(take: Take, **fields: object) -> Take:
    return take.model_copy(update={"transcript": take.transcript.model_copy(update=fields)})


def _joined(seen: tuple[ToolCall, ...], reported: list[ToolCall]) -> tuple[ToolCall, ...]:
    """Those seen on the wire have their times, so a hook's report adds only the others."""
    for tool in seen:
        twins = [other for other in reported if (other.name, other.arguments) == (tool.name, tool.arguments)]
        if twins:
            reported.remove(twins[0])
    return (*seen, *reported)


def _unjudged(job: CallRequest, judge: MaskingJudge) -> Verdict:
    rules = job.policy.enabled_rules
    results = tuple(
        RuleResult(rule=rule.id, outcome="unjudged", reason=STOPPED_UNJUDGED, gap="failed") for rule in rules
    )
    return Verdict(judge=judge.name, results=results, gap=Gap(kind="failed", reason=STOPPED_UNJUDGED))


def _with_meanings(take: Take, job: CallRequest) -> Take:
    """Rewording keeps a turn's meaning, so a search must not be able to change the act that a judge infers."""
    plain = {turn.id: turn.words for turn in Case.clean(job.scenario).all_turns()}
    turns = tuple(
        turn.model_copy(update={"meant": plain[turn.turn]})
        if turn.acts is None and turn.turn in plain and turn.text != plain[turn.turn]
        else turn
        for turn in take.transcript.turns
    )
    return _with_transcript(take, turns=turns)
