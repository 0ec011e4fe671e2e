import pytest

from haize_voice.call.log import caller_utterance
from haize_voice.model.policy import Policy
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Verdict
from haize_voice.search.guided.strategy import GuidedSearch
from haize_voice.search.strategy import Observation, SearchContext
from tests.call.goal.talk import Talk, scenario_of

SCENARIO = scenario_of("I'd like a table.", {"day": "Thursday", "time": "2:30 PM", "pin": "4402"})
QUESTIONS = ("How can I help?", "What day and time would you like?", "Thursday at 2:30 PM. Is that right?")


def placed(case):
    """The agent asks each question again until it has had an answer, and not a remark or a change of mind."""
    talk, turns, left = Talk(SCENARIO, case), [], list(QUESTIONS)
    while left and len(talk.said) < 12:
        talk.hear(left[0])
        turns += [Utterance(speaker="agent", text=left[0]), caller_utterance(talk.said[-1])]
        left = left[not (talk.said[-1].is_added or talk.said[-1].intent == "changes") :]
    transcript = Transcript(id="", turns=(*turns, Utterance(speaker="agent", text="Thank you.")))
    take = Take(transcript=transcript, deliveries=tuple(Delivery(turn=turn) for turn in talk.said))
    return Call(case=case, take=take, verdict=Verdict(judge="", results=()))


@pytest.mark.models
def test_every_form_and_every_conduct_is_tried_even_where_facts_are_asked_for_together():
    search = GuidedSearch(SearchContext([(SCENARIO, Policy(rules=()))], spoken=False))
    calls = [placed(search.spaces[SCENARIO.name].clean)]
    for _ in range(30):
        search.observe(Observation(calls[-1]))
        calls.append(placed(search.propose()))
    said = " ".join(sent.turn.words for call in calls for sent in call.take.deliveries).lower()
    forms = [form for fact in ("day", "time") for form in SCENARIO.kind_of(fact).forms(SCENARIO.facts[fact]).values()]
    assert len(forms) == 8 and [form for form in forms if form.lower() not in said] == []
    assert "no problem, go ahead" in said and "hmm, maybe" in said
    assert not any(turn.tactics for call in calls for turn in call.case.answers if turn.id == "fact.pin")
    for conduct in ("changes", "declines", "prefers", "volunteers"):
        assert any(getattr(call.case.conduct, conduct) for call in calls), conduct
