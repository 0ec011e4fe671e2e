"""The guided search's opening, planned from a clean call that is written out and never dialled."""

import pytest

from haize_voice.call.log import caller_utterance
from haize_voice.model.case import Case
from haize_voice.model.health import NO_HEALTH
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.model.verdict import Verdict
from haize_voice.search.guided.opening import Opening
from haize_voice.search.space import spaces_of
from tests.search.rig import SCENARIO, context_for

pytestmark = pytest.mark.models

SCRIPTED = SCENARIO | {"caller": {"turns": [{"say": f"I would like parcel number {one}."} for one in range(1, 6)]}}
WITH_A_GOAL = SCENARIO | {"caller": {"goal": "I would like to book a table."}, "facts": {"day": "Friday"}}
REPLIES = ["Which parcel?", "Which depot has it?", "Which shelf?", "I found the parcel.", "Which door?", "Which key?"]


def opened(scenario=SCRIPTED, settings=None, spoken=True):
    [space] = spaces_of(context_for(scenario, spoken=spoken)).values()
    said = space.clean.turns or [turn for turn in space.clean.answers if turn.id in ("goal", "fact.day", "done")]
    turns, deliveries = [Utterance(speaker="agent", text=REPLIES[0], start_ms=0, end_ms=2000)], []
    for number, turn in enumerate(said, 1):
        at_ms = number * 6000
        deliveries.append(Delivery(turn=turn, turn_index=len(turns)))
        turns.append(caller_utterance(turn).model_copy(update={"start_ms": at_ms - 3000, "end_ms": at_ms - 1000}))
        turns.append(Utterance(speaker="agent", text=REPLIES[number], start_ms=at_ms, end_ms=at_ms + 2000))
    conditions = Conditions(clock="lockstep", ending="caller_hung_up", duration_ms=35_000)
    take = Take(transcript=Transcript(id="", turns=tuple(turns), conditions=conditions), deliveries=tuple(deliveries))
    clean = Call(case=Case.clean(space.scenario), take=take, verdict=Verdict(judge="", results=()))
    opening = Opening(settings or Settings())
    opening.note(space, clean)
    return opening, space, clean


def turns_with(name, cases):
    return {effect.turn for case in cases for effect in case.effects if effect.name == name}


@pytest.mark.parametrize(("scenario", "ids"), [(SCRIPTED, set("12345")), (WITH_A_GOAL, {"goal", "fact.day", "done"})])
def test_the_first_four_calls_reach_every_reply(scenario, ids):
    opening, *_ = opened(scenario)
    cases = [opening.next() for _ in range(4)]
    assert [effect.name for effect in cases[0].effects] == ["long_wait"]
    assert turns_with("interjection", cases) == ids
    assert turns_with("pause", cases) == ids - {"fact.day"}
    assert [text for _, text in cases[1].usual_replies] == REPLIES[: len(ids) + 1]


def test_every_second_reply_is_left_alone_so_that_a_lost_turn_shows():
    opening, *_ = opened()
    assert [turns_with("interjection", [opening.next()]) for _ in range(3)][1:] == [set("135"), set("24")]


def test_the_stimuli_follow_the_checks_limits():
    health = {"agent-stalls-in-reply": {"limit": "20s"}, "agent-splits-turn": {"limit": "500ms"}}
    opening, *_ = opened(settings=Settings.model_validate({"health": health}))
    paused = [opening.next() for _ in range(4)][-1]
    assert {(effect.name, effect.value) for effect in paused.effects} == {("long_wait", 40_000), ("pause", 380)}


def test_the_rest_of_the_search_keeps_most_calls():
    opening, *_ = opened()
    assert [number for number in range(100) if opening.next()] == [0, 1, 2, 3, 5, 9, 15]


def test_a_resumed_run_goes_on_where_it_was():
    first, space, clean = opened()
    resumed, *_ = opened()
    assert all(resumed.note(space, clean.model_copy(update={"case": first.next()})) for _ in range(2))
    assert resumed.next() == first.next()


@pytest.mark.parametrize(
    "options",
    [
        {"spoken": False},
        {"settings": Settings(health=NO_HEALTH)},
        {"scenario": SCRIPTED | {"fuzz": {"effects": ["babble"]}}},
    ],
)
def test_there_is_none_for_text_or_without_the_checks_or_their_effects(options):
    opening, *_ = opened(**options)
    assert not any(opening.next() for _ in range(10))
