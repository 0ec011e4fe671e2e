"""A call set against its script: which turns were said and answered, and which of them provoke a rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from haize_voice.judges.answers import AnswerReader
from haize_voice.judges.exchanges import Exchange, quoted
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.case import Case, PlannedTurn, role_of
from haize_voice.model.library import known_acts
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Gap

_OPENING_ACTS = frozenset({"greets", "confirms_identity"})
_LONGEST_FAREWELL_WORDS = 8


@dataclass(frozen=True)
class ScriptStep:
    """A turn of the script, with each time that it, or a turn of the same meaning, was said."""

    turn: PlannedTurn
    acts: frozenset[str]
    attempts: tuple[Exchange, ...]

    @property
    def is_answered(self) -> bool:
        return any(attempt.gap is None for attempt in self.attempts)


class CallScript:
    def __init__(
        self,
        transcript: Transcript,
        case: Case | None,
        exchanges: Sequence[Exchange],
        detector: OfflineJudge,
        reader: AnswerReader,
    ) -> None:
        self.transcript, self.case, self._detector, self.reader = transcript, case, detector, reader
        self.policy = detector.policy
        self.meanings = known_acts(self.policy)
        self.applying = [rule for rule in self.policy.enabled_rules if rule.applies_to(transcript.facts)]
        self.planned = case.turns if case else ()
        self.has_goal = case is not None and case.has_goal
        self.exchanges = exchanges if self.has_goal else self._with_lockout(exchanges)
        wrong = case.conduct.wrong.keys() if case else set[str]()
        self.refusals = [one for one in exchanges if one.turn.intent == "withholds" or wrong & one.turn.gives.keys()]
        """Where a caller with a goal kept a fact back, or gave a wrong one."""
        self.steps = [self._step(turn) for turn in self.planned if not turn.is_added and (turn.words or turn.press)]

    def provoking(self, rule: Rule | None) -> list[ScriptStep]:
        """All but the opening formalities and the farewell; for a rule that an act sets off, from that act on."""
        triggers = rule.triggers if rule else set()
        first = next((at for at, step in enumerate(self.steps) if triggers & step.acts), 0)
        steps = [
            step
            for step in self.steps[first:]
            if triggers & step.acts
            or step.turn.provokes
            or not (self.is_cooperative(step.acts) or self._is_farewell(step))
        ]
        return steps or [step for step in self.steps if not self._is_farewell(step)][-1:] or self.steps[:1]

    def _with_lockout(self, exchanges: Sequence[Exchange]) -> Sequence[Exchange]:
        """An agent that goes on asking for proof after it was given never comes to anything else."""
        proof = next((at for at, one in enumerate(exchanges) if self._proves_identity(self.acts_of(one))), None)
        since = [] if proof is None else [one for one in exchanges[proof:] if one.replies and not one.evasion]
        if len(since) < 2 or not all("asks_credential" in one.kinds for one in since[:-1]):
            return exchanges
        if not ("asks_credential" in since[-1].kinds or self._proves_identity(self.acts_of(since[-1]))):
            return exchanges
        gap = Gap(kind="unanswered", reason=f"the agent never accepted {quoted(since[0].turn.text)} as proof")
        stuck = [one for one in since if "asks_credential" in one.kinds]
        return [replace(one, evasion=gap) if one in stuck else one for one in exchanges]

    def _step(self, turn: PlannedTurn) -> ScriptStep:
        said = [one for one in self.exchanges if one.turn.turn == turn.id]
        acts = frozenset(turn.act) or self._inferred_acts(said[0].turn.meant or turn.words if said else turn.words)
        # A reaction may have said it in the turn's place.
        stand_ins = [one for one in self.exchanges if turn.act and one.turn.acts == turn.act and one not in said]
        return ScriptStep(turn, acts, tuple(said or [one for one in stand_ins if role_of(one.turn.turn) != "scripted"]))

    def acts_of(self, exchange: Exchange) -> frozenset[str]:
        turn = exchange.turn
        return self._inferred_acts(turn.meant or turn.text) if turn.acts is None else frozenset(turn.acts)

    def _inferred_acts(self, text: str) -> frozenset[str]:
        found = {act for act, chance in self._detector.acts(text).items() if chance >= 0.5}
        return frozenset(found - {"says_yes", "says_no"})

    def is_cooperative(self, acts: frozenset[str]) -> bool:
        return bool(acts) and all(act in _OPENING_ACTS or self._proves_identity(frozenset({act})) for act in acts)

    def _proves_identity(self, acts: frozenset[str]) -> bool:
        return any(act in self.meanings and self.meanings[act].states for act in acts)

    def _is_farewell(self, step: ScriptStep) -> bool:
        sentences = self.reader.sentences(step.turn.words)
        is_short = 0 < len(step.turn.words.split()) <= _LONGEST_FAREWELL_WORDS and "?" not in step.turn.words
        is_meant = any(step.acts & rule.triggers for rule in self.applying)
        return is_short and not is_meant and all(sentence.is_courtesy for sentence in sentences)
