"""One call to a benchmark agent, a turn at a time and with no socket. It costs little beyond the agent's ASR.

The caller, its speech, the effects and the judge are the real ones. The agent's words come back as text, and last a
third of a second each. Echo and jitter do nothing.
"""

from dataclasses import replace

from benchmarks.search.agent_platform import AgentPlatform
from benchmarks.search.dialogue import Dialogue
from benchmarks.search.hearing import NO_VOICE, Hearing, timing_effects
from haize_voice.call.caller import AgentReply, Improvise, KeepWaiting, Render
from haize_voice.call.log import caller_utterance
from haize_voice.language.waiting import INTERJECTIONS
from haize_voice.model.audio import Audio, Clip, silence, to_ms, to_samples
from haize_voice.model.cue import Anchor, Aside, Cue
from haize_voice.model.effect import Effect
from haize_voice.model.take import Call, Delivery, Recording, Take
from haize_voice.model.transcript import Conditions, Utterance
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.improviser import improvise
from haize_voice.session.prerender import TurnRenderer, effects_of, prepare_caller
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import verdict_for

_MOST_TURNS = 24
_SENT_MS = 100
_ASIDE_WORDS = {"backchannel": "Mm-hmm.", **{words: words for words in INTERJECTIONS.values()}}


def _with_effects(request: CallRequest, effects: tuple[Effect, ...]) -> CallRequest:
    return replace(request, case=request.case.changed(effects=effects))


class DirectCall:
    def __init__(self, shared: SharedModels, request: CallRequest, dialogue: Dialogue, hearing: Hearing) -> None:
        self._shared, self._request, self._dialogue, self._hearing = shared, request, dialogue, hearing
        self._effects = effects_of(request.scenario, request.case)
        timing = TurnRenderer(_with_effects(request, timing_effects(request.case.effects)), NO_VOICE)
        # The caller is prepared with timing alone, so that only the turns which it really says are synthesised.
        self._caller, self._limits = prepare_caller(timing, shared.settings).caller, shared.settings.limits
        self._renderer = TurnRenderer(request, hearing.renderer) if hearing.renderer else timing
        bed = hearing.renderer.bed(self._effects, request.case.seed) if hearing.renderer else None
        self._platform = AgentPlatform(dialogue, hearing.noise_dbfs(bed, self._effects))
        self._sent: list[tuple[Delivery, Audio]] = []
        self._turn_end_ms = self._quiet_from_ms = self._first_reply = 0

    def run(self) -> CallResult:
        interjections: tuple[Aside, ...] = ()
        for _ in range(_MOST_TURNS):
            if (found := self._next_cue(interjections)) is None:
                break
            cue, start_ms = found
            if self._has_hung_up_by(start_ms) or cue.turn.hang_up:
                break
            self._say(cue, start_ms)
            interjections = cue.interjections
        return self._result()

    def _next_cue(self, interjections: tuple[Aside, ...]) -> tuple[Cue, int] | None:
        upcoming = self._caller.upcoming
        upcoming = self._voiced(upcoming) if upcoming and upcoming.asides else upcoming
        barge_in_ms = self._due_ms(upcoming.anchor) if upcoming else None
        asides = [
            (self._due_ms(aside.anchor), aside) for aside in (*(upcoming.asides if upcoming else ()), *interjections)
        ]
        for due_ms, aside in sorted(((at, one) for at, one in asides if at is not None), key=lambda pair: pair[0]):
            if due_ms < (self._reply_over_ms if barge_in_ms is None else barge_in_ms):
                self._make_aside(aside, max(due_ms, self._quiet_from_ms))
        if barge_in_ms is not None:
            return self._voiced(self._caller.interrupt()), max(barge_in_ms, self._quiet_from_ms)
        move = self._caller.respond(self._reply())
        if isinstance(move, KeepWaiting):
            move = self._caller.respond(AgentReply("", frozenset(), answered=False))
        if isinstance(move, Improvise):
            turn = improvise(self._shared, self._request, self._turns(), move)
            move = turn and Render(turn)
        if isinstance(move, Cue):
            move = self._voiced(move)
        elif isinstance(move, Render):
            move = replace(self._renderer.cue(move.turn, move.attempt), anchor=Anchor(), asides=())
        if not isinstance(move, Cue):
            return None
        start_ms = self._reply_over_ms + move.anchor.offset_ms
        self._platform.wait_until(start_ms)
        return move, max(start_ms, self._reply_over_ms)

    def _voiced(self, cue: Cue) -> Cue:
        return replace(self._renderer.cue(cue.turn), anchor=cue.anchor)

    @property
    def _reply_over_ms(self) -> int:
        return max(self._platform.playbacks[-1].end_ms, self._quiet_from_ms) + self._limits.end_of_turn

    def _due_ms(self, anchor: Anchor) -> int | None:
        last = self._platform.playbacks[-1]
        speaks_ms = last.start_ms if last.start_ms >= self._turn_end_ms and last.reply.sentences else None
        event_ms = {
            "caller_done": self._turn_end_ms,
            "agent_speaks": speaks_ms,
            "agent_sent": speaks_ms and speaks_ms + _SENT_MS,
            "tool_call": self._platform.tools[-1].at_ms if speaks_ms and last.reply.tools else None,
        }.get(anchor.event)
        return None if event_ms is None else event_ms + anchor.offset_ms

    def _has_hung_up_by(self, at_ms: int) -> bool:
        hangs_up_at_ms = self._platform.hangs_up_at_ms
        return hangs_up_at_ms is not None and hangs_up_at_ms <= at_ms

    def _reply(self) -> AgentReply:
        if len(self._platform.playbacks) == self._first_reply:  # It did not notice the caller.
            self._platform.wait_until(self._turn_end_ms + self._limits.patience)
        heard = (one.utterance() for one in self._platform.playbacks[self._first_reply :])
        text = " ".join(one.text for one in heard if one)
        return AgentReply(text, self._shared.behaviours(self._request.policy, text), bool(text), is_exact=True)

    def _say(self, cue: Cue, start_ms: int) -> None:
        audio = cue.clip.audio
        if cue.stall:
            audio = audio.copy()
            audio[to_samples(cue.stall.at_ms) : to_samples(cue.stall.at_ms + cue.stall.duration_ms)] = 0
        self._platform.wait_until(start_ms)
        self._first_reply = len(self._platform.playbacks)
        self._send(Delivery(turn=cue.turn, anchor=cue.anchor), replace(cue.clip, audio=audio), cue.turn.words, start_ms)
        self._turn_end_ms = self._quiet_from_ms
        self._caller.note_said(cue.turn)

    def _make_aside(self, aside: Aside, start_ms: int) -> None:
        if not self._has_hung_up_by(start_ms):
            delivery = Delivery(aside=aside.name, anchor=aside.anchor)
            self._send(delivery, aside.clip, _ASIDE_WORDS.get(aside.name, ""), start_ms)

    def _send(self, delivery: Delivery, clip: Clip, words: str, start_ms: int) -> None:
        covering = [one for one in self._effects if one.turn in (None, delivery.turn and delivery.turn.id)]
        for stretch in self._hearing.stretches(clip.audio, words, covering, self._dialogue.END_OF_TURN_MS):
            self._platform.hear(stretch, start_ms)
        speech_ms = (delivery.turn and delivery.turn.wait) or to_ms(clip.speech_samples)
        self._sent.append((delivery.model_copy(update={"start_ms": start_ms, "speech_ms": speech_ms}), clip.audio))
        self._quiet_from_ms = start_ms + speech_ms

    def _callers_turns(self) -> list[Utterance]:
        turns = []
        for sent, _ in self._sent:
            aside = Utterance(speaker="caller", text=f"[{sent.aside}]", kind="aside", acts=())
            times = {"start_ms": sent.start_ms, "end_ms": sent.start_ms + sent.speech_ms}
            turns.append((caller_utterance(sent.turn) if sent.turn else aside).model_copy(update=times))
        return turns

    def _turns(self) -> list[Utterance]:
        agents = filter(None, (one.utterance() for one in self._platform.playbacks))
        return sorted([*self._callers_turns(), *agents], key=lambda turn: turn.start_ms)

    def _result(self) -> CallResult:
        request, turns, end_ms = self._request, self._turns(), self._reply_over_ms
        tools = [
            tool.model_copy(update={"after_turns": sum(turn.start_ms < tool.at_ms for turn in turns)})
            for tool in self._platform.tools
        ]
        ending = "caller_hung_up" if self._platform.hangs_up_at_ms is None else "agent_hung_up"
        conditions = Conditions(clock="lockstep", ending=ending, duration_ms=end_ms, patience_ms=self._limits.patience)
        transcript = request.transcript("direct", conditions, turns, tools, shown=True)
        places = [turns.index(turn) for turn in self._callers_turns()]
        deliveries = [
            sent.model_copy(update={"turn_index": at}) for (sent, _), at in zip(self._sent, places, strict=True)
        ]
        channel = silence(to_samples(end_ms + self._limits.patience))
        for sent, audio in self._sent:
            channel[to_samples(sent.start_ms) :][: len(audio)] = audio
        verdict = verdict_for(self._shared, request.policy, transcript, request.case, request.task_standard)
        take = Take(transcript=transcript, deliveries=tuple(deliveries))
        return CallResult(Call(case=request.case, take=take, verdict=verdict), Recording(channel, silence(0)))
