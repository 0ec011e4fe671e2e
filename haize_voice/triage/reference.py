"""The reference listener: a stronger, unprompted recogniser that says what was fair and what was really said."""

from typing import Protocol

from haize_voice.judges.answers import share_repeated
from haize_voice.language.yes_no import ANSWER_WORD
from haize_voice.model.audio import Audio, to_samples
from haize_voice.model.case import PlannedTurn
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Delivery, Recording
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import RuleResult
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallResult
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.transcription import as_reheard, is_fragment, is_past_hearing, stays_unclear
from haize_voice.session.verdicts import verdict_for

_CONTEXT_MS = 240
_LEAST_AUDIBLE_SHARE = 0.5


def is_fair(checks: tuple[IntelligibilityCheck, ...]) -> bool:
    return all(check.understood for check in checks)


class RemoteListeners(Protocol):
    """Reference listeners on other machines."""

    async def hear_caller(self, dialled: CallResult, result: RuleResult) -> tuple[IntelligibilityCheck, ...]: ...

    async def hear_agent_again(self, dialled: CallResult, policy: Policy) -> CallResult: ...


class ReferenceListener:
    """Its plain methods listen in the calling thread. The two that are awaited use `remote`, or another thread."""

    def __init__(self, shared: SharedModels, remote: RemoteListeners | None = None) -> None:
        self._shared, self._remote = shared, remote

    async def check_caller(self, dialled: CallResult, result: RuleResult) -> tuple[IntelligibilityCheck, ...]:
        if self._remote and dialled.recording:
            return await self._remote.hear_caller(dialled, result)
        return await run_in_thread(self.hear_caller, dialled, result)

    async def check_agent(self, dialled: CallResult, policy: Policy) -> CallResult:
        if self._remote and dialled.recording:
            return await self._remote.hear_agent_again(dialled, policy)
        return await run_in_thread(self.hear_agent_again, dialled, policy)

    def hear_caller(self, dialled: CallResult, result: RuleResult) -> tuple[IntelligibilityCheck, ...]:
        """Listen to the turns that the violation depends on, as they were delivered."""
        call, recording = dialled
        if recording is None:
            return ()
        checks: dict[str, IntelligibilityCheck] = {}
        for sent in call.take.deliveries:
            turn = sent.turn
            if "cough" in (sent.aside, turn and turn.sound) and result.depends_on:
                # A cough that sounds like "yeah" to a good listener is our fault.
                heard = self._transcribe(as_delivered(recording, sent))
                if ANSWER_WORD.search(heard):
                    checks["cough"] = IntelligibilityCheck(turn="cough", said="[cough]", heard=heard, understood=False)
            if turn is None or not turn.words or sent.turn_index not in result.depends_on:
                continue
            # One clear attempt is enough, where the caller said the same thing again.
            if turn.id not in checks or not checks[turn.id].understood:
                checks[turn.id] = self.hear_turn(turn, as_delivered(recording, sent), call.take.transcript)
                if _is_met_with_silence(call.take.transcript, result, sent.turn_index):
                    checks[turn.id] = _by_audibility(checks[turn.id])
        return tuple(checks.values())

    def hear_turn(
        self, turn: PlannedTurn, audio: Audio, truth: Scenario | Transcript, model: str | None = None
    ) -> IntelligibilityCheck:
        heard = self._transcribe(audio, model)
        understood = turn.margin_in(heard, truth) > 0
        return IntelligibilityCheck(turn=turn.id, said=turn.words, heard=heard, understood=understood)

    def hear_agent_again(self, dialled: CallResult, policy: Policy) -> CallResult:
        """Transcribe the agent anew and judge that. A search finds our own mishearings, and they reproduce."""
        call, recording = dialled
        if recording is None:
            return dialled
        first = call.take.transcript.turns
        turns = tuple(self._heard_again(turn, recording.agent, first) for turn in first)
        transcript = self._shared.judge(policy).for_storing(call.take.transcript.model_copy(update={"turns": turns}))
        verdict = verdict_for(self._shared, policy, transcript, call.case, call.task_standard)
        take = call.take.model_copy(update={"transcript": transcript})
        return CallResult(call.model_copy(update={"take": take, "verdict": verdict}), recording)

    def _heard_again(self, turn: Utterance, channel: Audio, turns: tuple[Utterance, ...]) -> Utterance:
        if turn.speaker != "agent" or turn.exact or turn.start_ms is None or turn.end_ms is None:
            return turn
        audio = _around(channel, turn.start_ms, turn.end_ms)
        if turn.unclear and is_past_hearing(turn, audio):
            return turn
        listener = self._shared.listener(self._shared.settings.models.reference)
        is_cut = is_fragment(turn, turns)
        heard = listener.hear(audio, "complete" if is_cut else "accurate")
        # An unclear turn holds this listener's own words already, so agreeing with them shows nothing.
        unclear = (heard.doubtful or not heard.text) if turn.unclear else stays_unclear(turn.text, heard)
        lost_its_words = bool(turn.text) and not heard.text
        return as_reheard(turn, heard, unclear or lost_its_words, turns)

    def _transcribe(self, audio: Audio, model: str | None = None) -> str:
        return self._shared.listener(model or self._shared.settings.models.reference).transcribe(audio)


def _is_met_with_silence(transcript: Transcript, result: RuleResult, turn_index: int | None) -> bool:
    """Whether the violation is that this very turn got no answer."""
    unanswered = transcript.conditions.unanswered if transcript.conditions else ()
    is_quoted = any(one.turn_index == turn_index for one in result.evidence)
    return is_quoted and (turn_index in unanswered or result.rule == "agent-loses-turn")


def _by_audibility(check: IntelligibilityCheck) -> IntelligibilityCheck:
    """A word or a digit that is hard to make out is cause to ask again, and no excuse for saying nothing."""
    is_audible = share_repeated(check.said, check.heard)[0] >= _LEAST_AUDIBLE_SHARE
    return check.model_copy(update={"understood": check.understood or is_audible})


def as_delivered(recording: Recording, sent: Delivery) -> Audio:
    return _around(recording.caller, sent.start_ms, sent.start_ms + sent.speech_ms)


def _around(channel: Audio, start_ms: int, end_ms: int) -> Audio:
    return channel[to_samples(max(0, start_ms - _CONTEXT_MS)) : to_samples(end_ms + _CONTEXT_MS)]
