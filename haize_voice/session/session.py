"""Places calls from this process: hooks, bounded retries, the conversation and its verdict."""

import asyncio
import time
import uuid

from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.facts import fill_raw
from haize_voice.model.secrets import secrets_of
from haize_voice.model.settings import expand_secrets
from haize_voice.model.take import Call, Recording, Take
from haize_voice.model.transcript import Conditions, Fault, Transcript
from haize_voice.session.hooks import parse_tool_calls, run_hook
from haize_voice.session.job import Job, Placed
from haize_voice.session.secrets import scrub
from haize_voice.session.text_call import TextCall
from haize_voice.session.verdicts import verdict_for
from haize_voice.session.voice_call import VoiceCall
from haize_voice.session.workbench import Workbench, in_background
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.registry import is_text_protocol

_WORTH_RETRYING = frozenset({"unreachable", "rate_limited", "timeout", "dropped"})
_FIRST_BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 60.0


class Session:
    """The local Executor."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._settings = bench.settings
        self._spoken = not is_text_protocol(bench.settings.protocol)
        self._secrets = secrets_of(bench.settings)

    async def place(self, job: Job) -> Placed:
        started_s = time.monotonic()
        await in_background(self._bench.judge, job.policy)
        call_id = uuid.uuid4().hex[:12]
        facts = {**job.scenario.facts, "call_id": call_id}
        setup = CallSetup(call_id, self._parameters(job, facts), job.scenario.opens)
        take, recording = await self._between_hooks(job, setup)
        # A fact is stored with its scenario anyway, and rules must be able to compare with it.
        take = scrub(_with_meanings(take, job), [secret for secret in self._secrets if secret not in facts.values()])
        verdict = await in_background(verdict_for, self._bench, job.policy, take.transcript, job.case)
        seconds = round(time.monotonic() - started_s, 2)
        call = Call(purpose=job.purpose, key=job.key, case=job.case, take=take, verdict=verdict, seconds=seconds)
        return Placed(call, recording)

    def _parameters(self, job: Job, facts: dict[str, str]) -> dict[str, str]:
        try:
            return {name: fill_raw(expand_secrets(value), facts) for name, value in self._settings.parameters.items()}
        except ValueError as error:
            raise InputError(f"a call parameter does not fit the scenario {job.scenario.name}: {error}") from None

    async def _between_hooks(self, job: Job, setup: CallSetup) -> tuple[Take, Recording | None]:
        hooks = self._settings.hooks

        async def hook(command: str | None) -> str:
            if not command:
                return ""
            return await run_hook(command, setup.call_id, job.scenario.facts, hooks.timeout, hooks.folder)

        take, recording = self._unplaced(job, setup), None
        try:
            try:
                await hook(hooks.setup)
                take, recording = await self._with_retries(job, setup)
                if hooks.tool_calls:
                    take = _with_transcript(take, tool_calls=tuple(parse_tool_calls(await hook(hooks.tool_calls))))
            finally:
                await hook(hooks.teardown)
        except AgentError as error:
            conditions = take.transcript.conditions
            assert conditions is not None
            fault = Fault(kind=error.kind, message=str(error))
            take = _with_transcript(take, conditions=conditions.model_copy(update={"fault": fault}))
        return take, recording

    async def _with_retries(self, job: Job, setup: CallSetup) -> tuple[Take, Recording | None]:
        attempt = 0
        while True:
            try:
                return await (VoiceCall if self._spoken else TextCall)(self._bench, job, setup).run()
            except AgentError as error:
                if error.kind not in _WORTH_RETRYING or attempt == self._settings.limits.retries:
                    raise
                await asyncio.sleep(min(error.retry_after_s or _FIRST_BACKOFF_S * 2**attempt, _LONGEST_BACKOFF_S))
                attempt += 1

    def _unplaced(self, job: Job, setup: CallSetup) -> Take:
        conditions = Conditions(clock="realtime" if self._spoken else "text", ending="failed", duration_ms=0)
        return Take(transcript=Transcript(id=setup.call_id, facts=job.scenario.facts, turns=(), conditions=conditions))


def _with_transcript(take: Take, **fields: object) -> Take:
    return take.model_copy(update={"transcript": take.transcript.model_copy(update=fields)})


def _with_meanings(take: Take, job: Job) -> Take:
    """Rewording keeps a turn's meaning, so a search must not be able to change the act that a judge infers."""
    plain = {turn.id: turn.words for turn in Case.clean(job.scenario).all_turns()}
    turns = tuple(
        turn.model_copy(update={"meant": plain[turn.turn]})
        if turn.acts is None and turn.turn in plain and turn.text != plain[turn.turn]
        else turn
        for turn in take.transcript.turns
    )
    return _with_transcript(take, turns=turns)
