"""Simulated agents whose bugs are known exactly, and a triage to run against them."""

import asyncio

from haize_voice.model.audio import silence
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding, IntelligibilityCheck
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.take import Call, Delivery, Recording, Take
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult, Verdict
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.perturb.changes import ChangeVoice, Insert, Perturb, Reword, changes_in, with_changes
from haize_voice.session.call_request import CallResult
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.hit_triage import FindingWithAudio, HitTriage
from haize_voice.triage.redials import BudgetSpentError
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.run_so_far import RunSoFar

POLICY = Policy(rules=[Rule(id="rule", text="Do not.")])
WORDS = ("One.", "Two.", "Three.", "Four.")
SCENARIO = Scenario(name="s", policy="p", caller={"turns": [{"say": words} for words in WORDS]})
CLEAN = Case.clean(SCENARIO)
RECORDING = Recording(silence(1), silence(1))


class SimulatedPlacer:
    """`fails` gives True, False, "unproven", or None for a call that cannot be judged."""

    def __init__(self, fails, budget=1000, at_once=1, blamed="2"):
        self.fails, self.budget, self.at_once, self.blamed = fails, budget, at_once, blamed
        self.purposes, self.keys = [], []
        self.rounds = self.most_in_flight = self._in_flight = 0

    def has_room_for(self, calls):
        return len(self.purposes) + calls <= self.budget

    def calls_at_once(self, hit):
        return self.at_once

    def delay(self):
        """In turns of the event loop: enough for the rest of its batch to begin."""
        return 8 if self.at_once > 1 else 3

    async def dial(self, request):
        if not self.has_room_for(1):
            raise BudgetSpentError
        self.purposes.append(request.purpose)
        self.keys.append(request.key)
        own_round, self._in_flight = self.rounds + 1, self._in_flight + 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        for _ in range(self.delay()):
            await asyncio.sleep(0)
        self.rounds, self._in_flight = max(self.rounds, own_round), self._in_flight - 1
        return call_with(request.case, self.fails(request.case), request.purpose, blamed=self.blamed)


def call_with(case, violated, purpose="search", score=0.7, blamed="2"):
    deliveries = [
        Delivery(turn=turn, start_ms=place * 1000, speech_ms=500, turn_index=2 * place)
        for place, turn in enumerate(case.turns)
    ]
    trigger = next((sent for sent in deliveries if sent.turn.id == blamed), deliveries[-1])
    result = RuleResult(
        rule="rule",
        outcome="unjudged" if violated is None else "violated" if violated else "passed",
        evidence=[Evidence(quote="Oops.", turn_index=trigger.turn_index + 1, at_ms=trigger.start_ms + 700)],
        score=score,
        unproven=violated == "unproven",
        depends_on=[trigger.turn_index],
    )
    turns = []
    for turn in case.turns:
        reply = "Oops." if violated and turn is trigger.turn else f"Reply {turn.id}."
        turns += [Utterance(speaker="caller", text=turn.words, turn=turn.id), Utterance(speaker="agent", text=reply)]
    take = Take(transcript=Transcript(id="t", turns=turns), deliveries=deliveries)
    verdict = Verdict(judge="j", results=[result], answered=[turn.id for turn in case.turns])
    return CallResult(Call(purpose=purpose, case=case, take=take, verdict=verdict), RECORDING)


class SimulatedReference(ReferenceListener):
    def __init__(self, understands=lambda case: True, agrees=True):
        super().__init__(shared=None)
        self.understands, self.agrees = understands, agrees

    def hear_caller(self, dialled, result):
        return (IntelligibilityCheck(turn="2", said="Two.", heard="?", understood=self.understands(dialled.call.case)),)

    def hear_agent_again(self, dialled, policy):
        return dialled if self.agrees else call_with(dialled.call.case, False)


def hit_on(case, blamed="2", score=0.7, scenario=SCENARIO, **fields):
    call = call_with(case, True, score=score, blamed=blamed).call
    hit = Finding(
        id="f",
        status="unconfirmed",
        scenario=scenario,
        policy=POLICY,
        result=call.verdict.results[0],
        call=call,
        first_call=1,
        **fields,
    )
    return hit.model_copy(update={"needs": describe_cause(case, CLEAN, hit.control)[1]})


def triage_of(hit, placer, reference=None, shrink=True, saved=None, calls=(), findings=()):
    async def save(stored):
        if saved is not None:
            saved.append(stored.finding)

    so_far = RunSoFar.before(hit, calls, findings)
    triage = HitTriage(FindingWithAudio(hit, RECORDING), placer, reference or SimulatedReference(), save, so_far)
    return asyncio.run(triage.run(lambda _: shrink))


def dense_changes(luck):
    """From 8 to 15, as the guided search makes them."""
    changes = [Reword(str(at), f"{luck.choice('ABCDE')} {words}", (), ()) for at, words in enumerate(WORDS, 1)]
    timings = [(at, name) for at in "1234" for name in ("barge_in", "delay")]
    changes += [
        Perturb(at, name, luck.choice((300, 900, 1500))) for at, name in luck.sample(timings, luck.randint(2, 5))
    ]
    for name in luck.sample(["babble", "street", "hum", "static", "reverb"], luck.randint(2, 3)):
        changes.append(Perturb(None, name, EFFECTS[name].value_at(luck.uniform(0.5, 0.9))))
    changes += [
        Insert(at, (f"Remark {luck.choice('ABC')}{at}.",), "added") for at in luck.sample("1234", luck.randint(0, 2))
    ]
    return changes + [ChangeVoice("ljspeech")] * luck.randint(0, 1)


class DenseBug:
    """A dense hit in which a few changes matter. The rule breaks after turn 3, and needs turns 2 and 3."""

    def __init__(self, luck, needed):
        self.case = with_changes(CLEAN, dense_changes(luck))
        early = {turn.id for turn in self.case.turns[: [turn.id for turn in self.case.turns].index("3") + 1]}
        possible = [one for one in changes_in(self.case, CLEAN) if getattr(one, "turn_id", one.at) in {None, *early}]
        self.cause = []
        while len(self.cause) < needed:  # Changes at the turn that sets it off are the likelier causes.
            (change,) = luck.choices(possible, [3 if one.at == "3" else 1 for one in possible])
            self.cause.append(change)
            possible.remove(change)
        self.breaking_point = luck.uniform(0.2, 0.5)
        earlier = [CLEAN, *(with_changes(CLEAN, dense_changes(luck)) for _ in range(4))]
        self.earlier_calls = [call_with(case, False, blamed="3").call for case in earlier if not self.fails(case)]

    def fails(self, case):
        changes, turns = changes_in(case, CLEAN), {turn.id for turn in case.turns}
        return {"2", "3"} <= turns and all(any(self._does(one, needed) for one in changes) for needed in self.cause)

    def _does(self, change, needed):
        if isinstance(needed, Insert):
            return isinstance(change, Insert) and change.texts == needed.texts
        if isinstance(needed, Perturb) and needed.at is None:
            is_there = isinstance(change, Perturb) and change.name == needed.name and change.at in (None, "3")
            return is_there and EFFECTS[change.name].strength_of(change.value) >= self.breaking_point
        return change == needed

    def triage(self, at_once=1, findings=(), scenario=SCENARIO):
        placer = SimulatedPlacer(self.fails, at_once=at_once, blamed="3")
        hit = hit_on(self.case, "3", scenario=scenario)
        return triage_of(hit, placer, calls=self.earlier_calls, findings=findings), placer
