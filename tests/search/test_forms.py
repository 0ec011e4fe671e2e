from random import Random
from types import SimpleNamespace

from haize_voice.model.policy import Policy
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict
from haize_voice.search.guided.forms import FormSweep
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext
from haize_voice.search.trace import Trace
from tests.call.goal.talk import Talk, scenario_of

SCENARIO = scenario_of("I'd like a table.", {"day": "Thursday", "time": "2:30 PM", "pin": "4402"})
QUESTIONS = ("How can I help?", "What day and time would you like?", "Thursday at 2:30 PM. Is that right?")


def placed(case, questions=QUESTIONS):
    talk = Talk(SCENARIO, case)
    talk.hear(*questions)
    deliveries = tuple(Delivery.model_construct(turn=turn) for turn in talk.said)
    take = Take.model_construct(transcript=Transcript(id="", turns=()), deliveries=deliveries)
    return Call.model_construct(case=case, take=take, verdict=Verdict.model_construct(task=None))


def test_every_form_is_said_even_among_other_facts_and_after_a_call_that_ended_early():
    policy = Policy(rules=())
    space = Space(SCENARIO, policy, SearchContext([(SCENARIO, policy)], spoken=False))
    space.conduct.note_clean(placed(space.clean))
    planner, sweep = SimpleNamespace(space=space, root=SimpleNamespace(trace=Trace(()))), FormSweep(Random(0))
    calls, kinds = [], set()
    while found := sweep.next([planner]):
        assert "fact.pin" not in {form.at for form in found[1]}
        kinds |= {type(change).__name__ for change in found[1]}
        calls.append(placed(space.build(found[1], 0), QUESTIONS if calls else QUESTIONS[:1]))
        sweep.review(planner, found[1], calls[-1], Trace(()))
    said = " ".join(sent.turn.words for call in calls for sent in call.take.deliveries).lower()
    forms = [form for fact in ("day", "time") for form in SCENARIO.kind_of(fact).forms(SCENARIO.facts[fact]).values()]
    assert len(forms) == 8 and [form for form in forms if form.lower() not in said] == []
    assert "no problem, go ahead" in said and len(calls) <= 30
    assert kinds == {"Reword", "ChangeMind", "Prefer", "Volunteer", "Decline"}
