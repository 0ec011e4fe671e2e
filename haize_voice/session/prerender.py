"""Gets a caller ready for a call: every turn that can be foreseen is rendered before dialling."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from haize_voice.call.caller import LiveCaller, Similarity
from haize_voice.call.goal.caller import GoalCaller
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.audio import Audio, Clip, silence, to_samples
from haize_voice.model.case import Case, PlannedTurn, role_of
from haize_voice.model.cue import Anchor, Aside, Cue, LineTiming
from haize_voice.model.effect import Effect
from haize_voice.model.errors import AgentError
from haize_voice.model.recorded_turns import in_recorded_words, recording_of
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Delivery
from haize_voice.perturb.custom.running import is_loaded
from haize_voice.perturb.profiles import load_profile
from haize_voice.perturb.render import Renderer
from haize_voice.runtime.cache_scope import stop_caching_results
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.speech.synthesis import synthetic_voice

NO_SOUND = Clip(silence(0), 0)


def effects_of(scenario: Scenario, case: Case) -> tuple[Effect, ...]:
    profile = load_profile(scenario.profile, scenario.custom_effects) if scenario.profile else ()
    return (*profile, *scenario.effects, *case.effects)


def spoken_cue(
    renderer: Renderer,
    scenario: Scenario,
    case: Case,
    turn: PlannedTurn,
    attempt: int = 0,
    left_out: Collection[Effect] = (),
) -> Cue:
    """In the call's voice. A finding that was moved has its clips but not the recordings, so new audio is synthetic."""
    recording, source = recording_of(turn, scenario, case), turn
    if recording and Path(recording.play).is_absolute():
        source = turn.model_copy(update={"say": None, "play": recording.play, "text": recording.text})
    voice = synthetic_voice(case.voice or scenario.caller.voice)
    effects = [effect for effect in effects_of(scenario, case) if effect not in left_out]
    cue = renderer.cue(source, effects, voice, case.seed, attempt)
    return cue if source is turn else replace(cue, turn=turn)


@dataclass(frozen=True)
class TurnRenderer:
    """Renders one call's turns. Without a renderer they are text alone."""

    request: CallRequest
    renderer: Renderer | None
    dtmf_as_tones: bool = False

    def cue(self, turn: PlannedTurn, attempt: int = 0) -> Cue:
        if self.renderer is None:
            return Cue(turn, NO_SOUND)
        if turn.press and self.dtmf_as_tones:
            turn = turn.model_copy(update={"tones": True})
        scenario, case, stored = self.request.scenario, self.request.case, self.request.replaying
        covering = (
            (*turn.effects, *(one for one in effects_of(scenario, case) if one.turn in (None, turn.id)))
            if stored
            else ()
        )
        absent = [effect for effect in covering if effect.definition and not is_loaded(effect.definition)]
        if not (stored and absent):
            return spoken_cue(self.renderer, scenario, case, turn, attempt)
        plain = turn.model_copy(update={"effects": tuple(one for one in turn.effects if one not in absent)})
        cue = spoken_cue(self.renderer, scenario, case, plain, attempt, absent)
        return replace(cue, turn=turn, clip=_clip_to_repeat(turn, stored, absent[0]) or cue.clip)

    def as_spoken(self, case: Case) -> Case:
        return in_recorded_words(self.request.scenario, case) if self.renderer else case


def _clip_to_repeat(turn: PlannedTurn, stored: CallResult, absent: Effect) -> Clip | None:
    """Without an effect's code, a replay may say new things clearly, but not what the effect had made hard to hear."""
    if stored.recording is None or not turn.words:
        return None
    said = list(zip(stored.call.take.deliveries, stored.recording.clips, strict=True))
    for sent, audio in said:
        if sent.turn and (sent.turn.id, sent.turn.words) == (turn.id, turn.words):
            return _stored_clip(sent, audio)
    facts = {*turn.gives, *turn.gives_part}
    if any(
        sent.turn and (sent.turn.id == turn.id or facts & {*sent.turn.gives, *sent.turn.gives_part}) for sent, _ in said
    ):
        problem = f"the agent asked for turn {turn.id} in other words, which needs the custom effect {absent.name}"
        raise AgentError(f"{problem}; replay with the settings and the library that the run had", "harness")
    return None


def _stored_clip(sent: Delivery, audio: Audio) -> Clip:
    return Clip(audio, to_samples(sent.speech_ms), sent.lost_frames)


@dataclass(frozen=True)
class PreparedCaller:
    caller: LiveCaller
    bed: Audio | None = None
    line: LineTiming = LineTiming()  # noqa: RUF009 - frozen


def prepare_caller(turns: TurnRenderer, settings: Settings) -> PreparedCaller:
    request, case = turns.request, turns.request.case
    if request.scenario.is_private:  # A replay, or a worker of a cluster, has not read the suite.
        stop_caching_results()
    is_ordered_by_question = any(turn.asked for turn in case.turns)
    similarity = load_embedder(settings.models.embedding).similarities if is_ordered_by_question else None
    if request.replaying:
        recording, stored = request.replaying.recording, _stored_cues(request.replaying, turns)
        scripted = ScriptedCaller(stored, replaying=True, similarity=similarity)
        caller = _goal_caller(turns, settings, stored) if case.has_goal else scripted
        return PreparedCaller(caller, recording.bed if recording else None, request.replaying.call.take.line)
    caller = _goal_caller(turns, settings, []) if case.has_goal else _scripted_caller(turns, similarity)
    if turns.renderer is None:
        return PreparedCaller(caller)
    effects = effects_of(request.scenario, case)
    return PreparedCaller(caller, turns.renderer.bed(effects, case.seed), turns.renderer.line_timing(effects))


def _scripted_caller(turns: TurnRenderer, similarity: Similarity | None) -> LiveCaller:
    case = turns.as_spoken(turns.request.case)
    return ScriptedCaller(
        [turns.cue(turn) for turn in case.turns],
        case.reactions,
        {reaction.turn.id: turns.cue(reaction.turn) for reaction in case.reactions if reaction.turn},
        case.improviser.turns if case.improviser else 0,
        similarity=similarity,
    )


def _goal_caller(turns: TurnRenderer, settings: Settings, stored: list[Cue]) -> LiveCaller:
    scenario, replaying = turns.request.scenario, turns.request.replaying
    case = turns.as_spoken(replaying.call.case if replaying else turns.request.case)
    similarity = load_embedder(settings.models.embedding).similarities
    memory = CallerMemory(scenario, case, similarity, by_voice=turns.renderer is not None)
    prepared = {} if stored else {turn.id: turns.cue(turn) for turn in case.all_turns()}
    has_llm = settings.llm.caller is not None or any(role_of(cue.turn.id) == "improvised" for cue in stored)
    return GoalCaller(case, memory, prepared, stored, has_llm)


def _stored_cues(stored: CallResult, turns: TurnRenderer) -> list[Cue]:
    deliveries = stored.call.take.deliveries
    if stored.recording is None or turns.renderer is None:
        return [replace(turns.cue(sent.turn), anchor=Anchor()) for sent in deliveries if sent.turn]
    cues: list[Cue] = []
    asides: list[Aside] = []
    for sent, audio in zip(deliveries, stored.recording.clips, strict=True):
        clip = _stored_clip(sent, audio)
        if sent.turn is None:
            # It goes with the turn that drew the reply: no turn may follow it, or none that can be foreseen.
            aside = Aside(sent.aside or "", sent.anchor, clip)
            if cues:
                cues[-1] = replace(cues[-1], interjections=(*cues[-1].interjections, aside))
            else:
                asides.append(aside)
            continue
        turn = sent.turn
        if turn.press and not turn.tones and turns.dtmf_as_tones:
            tones = turns.cue(turn)
            turn, clip = tones.turn, tones.clip
        cues.append(Cue(turn, clip, sent.anchor, tuple(asides), sent.stall))
        asides = []
    return cues
