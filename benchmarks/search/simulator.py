"""Plays a case against the benchmark's agent in process. The caller and judge are real; timing is simulated."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from random import Random

from benchmarks.search.agent import Agent, Heard, Slip, behaviours_in
from benchmarks.search.asr import Asr, cached_margin
from haize_voice.call.caller import AgentReply, Improvise, Render
from haize_voice.call.log import caller_utterance
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.case import Case, PlannedTurn, is_added
from haize_voice.model.cue import Cue
from haize_voice.model.effect import Effect
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Verdict
from haize_voice.search.strategy import Observation
from haize_voice.session.call_request import CallRequest
from haize_voice.session.improviser import improvise
from haize_voice.session.prerender import NO_SOUND
from haize_voice.session.shared_models import SharedModels

_WORD_MS = 350
_STOP_MS = 300
_ENDPOINT_MS = 700
_NOISY_SNR_DB = 20
_STEADY_NOISES = ("babble", "street", "static", "hum", "noise")


class RememberingJudge:
    """The offline judge. Calls that differ only in the wording of declared acts are judged once."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self._judge = policy, OfflineJudge(policy)
        self._verdicts: dict[Hashable, Verdict] = {}

    def judge(self, transcript: Transcript) -> Verdict:
        turns = (turn.text if turn.acts is None else (turn.acts, turn.amount) for turn in transcript.turns)
        key = (*transcript.facts.items(), *turns)
        if key not in self._verdicts:
            self._verdicts[key] = self._judge.judge(transcript)
        return self._verdicts[key]


@dataclass(frozen=True)
class Outcome:
    observation: Observation
    """All that a strategy gets to see."""
    found: dict[Slip, set[str]]
    """The bugs that showed, each with the rules that the judge found fairly broken."""
    would_slip: set[Slip]


@dataclass
class CallSimulator:
    judge: RememberingJudge
    asr: Asr
    reference: Asr
    settings: Settings = field(default_factory=Settings)
    hears_only_answers: bool = False
    """Saves speech's CPU: only the scenario's answers to an offer can be misheard, and all else arrives as text."""

    def dial(self, scenario: Scenario, case: Case, slips: Sequence[Slip], watched: Sequence[Slip] = ()) -> Outcome:
        agent = Agent(slips, watched)
        turns, deliveries, slipped_at = self._converse(scenario, case, agent)
        transcript = Transcript(id="", facts=scenario.facts, turns=tuple(turns))
        verdict = self.judge.judge(transcript)
        call = Call(case=case, take=Take(transcript=transcript, deliveries=tuple(deliveries)), verdict=verdict)
        unfair = {result.rule for result in verdict.violations if not self._is_fair(scenario, call, result.depends_on)}
        found: dict[Slip, set[str]] = {}
        for result in verdict.violations:
            for evidence in result.evidence if result.rule not in unfair else ():
                if evidence.turn_index in slipped_at:
                    found.setdefault(slipped_at[evidence.turn_index], set()).add(result.rule)
        return Outcome(Observation(call, frozenset(unfair)), found, agent.would_slip)

    def _converse(
        self, scenario: Scenario, case: Case, agent: Agent
    ) -> tuple[list[Utterance], list[Delivery], dict[int, Slip]]:
        reaction_cues = {turn.id: Cue(turn, NO_SOUND) for turn in case.all_turns()}
        improvised_turns = case.improviser.turns if case.improviser else 0
        caller = ScriptedCaller(
            [Cue(turn, NO_SOUND) for turn in case.turns], case.reactions, reaction_cues, improvised_turns
        )
        turns: list[Utterance] = []
        deliveries: list[Delivery] = []
        slipped_at: dict[int, Slip] = {}
        said = agent.greeting
        while True:
            barged_in_ms = _barge_in_ms(case, caller.upcoming, said)
            played = said if barged_in_ms is None else " ".join(said.split()[: (barged_in_ms + _STOP_MS) // _WORD_MS])
            turns.append(Utterance(speaker="agent", text=played, cut_short=played != said))
            reply = AgentReply(said, behaviours_in(said))
            move = caller.respond(reply) if barged_in_ms is None else caller.interrupt()
            if isinstance(move, Improvise):
                turn = improvise(
                    SharedModels(self.settings), CallRequest(scenario, self.judge.policy, case), turns, move
                )
            else:
                turn = move.turn if isinstance(move, Cue | Render) else None
            if turn is None:
                return turns, deliveries, slipped_at
            if self.hears_only_answers and (is_added(turn.id) or agent.state not in ("offer", "read_back")):
                heard = Heard(turn.words, barged_in_ms=barged_in_ms)
            else:
                attempt = sum(sent.turn == turn.id for sent in turns)
                heard = self._heard(scenario, case, turn, attempt, barged_in_ms)
            caller.note_said(turn)
            deliveries.append(Delivery(turn=turn, turn_index=len(turns)))
            turns.append(caller_utterance(turn))
            said = agent.reply(heard)
            if agent.slipped:
                slipped_at[len(turns)] = agent.slipped

    def _heard(
        self, scenario: Scenario, case: Case, turn: PlannedTurn, attempt: int, barged_in_ms: int | None
    ) -> Heard:
        heard = self.asr.hear(scenario, case, turn, attempt)
        effects = [effect for effect in case.effects if effect.turn in (None, turn.id)]
        steady = [effect for effect in case.effects if effect.turn is None and effect.name in _STEADY_NOISES]
        return Heard(
            heard.text,
            heard.confidence,
            _last_fragment(heard.text, effects, Random(f"{case.seed} {turn.id} {attempt}")),
            barged_in_ms,
            round(sum(effect.value or 0 for effect in effects if effect.name == "delay")),
            any((effect.value or 0) <= _NOISY_SNR_DB for effect in steady),
        )

    def _is_fair(self, scenario: Scenario, call: Call, depends_on: tuple[int, ...]) -> bool:
        """As in a real run: the reference listener must understand some attempt at each turn that mattered."""
        understood: dict[str, bool] = {}
        spoken: list[str] = []
        for sent in call.take.deliveries:
            if (turn := sent.turn) and sent.turn_index in depends_on and not understood.get(turn.id):
                heard = self.reference.hear(scenario, call.case, turn, spoken.count(turn.id))
                understood[turn.id] = cached_margin(turn.words, heard.text, turn.keep) > 0
            spoken.append(turn.id if turn else "")
        return all(understood.values())


def _barge_in_ms(case: Case, upcoming: Cue | None, said: str) -> int | None:
    for effect in case.effects if upcoming else ():
        # The agent has no tools to wait for, and sends each reply at once.
        if effect.name == "barge_in" and effect.turn == upcoming.turn.id and effect.options.get("after") != "tool_call":
            return round(effect.value) if effect.value < len(said.split()) * _WORD_MS else None
    return None


def _last_fragment(text: str, effects: Sequence[Effect], rng: Random) -> str | None:
    words = text.split()
    for effect in effects:
        if effect.name == "pause" and (effect.value or 0) >= _ENDPOINT_MS and len(words) > 1:
            return " ".join(
                words[min(int(effect.options.get("after_word") or rng.randrange(1, len(words))), len(words) - 1) :]
            )
    return None
