"""Real people's recordings in place of synthesis: when one is played, and what it has to say."""

from collections.abc import Iterator

from haize_voice.language.reading.terms import read_terms
from haize_voice.model.case import GOAL, NO, YES, Case, PlannedTurn
from haize_voice.model.scenario import RecordedTurn, Scenario

_PLAINLY_MARKED_KINDS = ("date", "weekday", "time", "money", "phone")
"""Such a value cannot be taken for other words."""


def recordings_for(scenario: Scenario, case: Case) -> dict[str, RecordedTurn]:
    """Those of the call's speaker, by the id of their turn."""
    voice = case.voice or scenario.caller.voice
    return {one.turn: one for one in scenario.caller.recordings if one.voice == voice and one.text}


def recording_of(turn: PlannedTurn, scenario: Scenario, case: Case) -> RecordedTurn | None:
    recording = recordings_for(scenario, case).get(turn.id)
    return recording if recording and turn.say == recording.text else None


def in_recorded_words(scenario: Scenario, case: Case) -> Case:
    """The case as its speaker says it. A turn that was reworded, or whose facts were changed, stays synthetic."""
    if not (recordings := recordings_for(scenario, case)):
        return case
    plain = {turn.id: turn.words for turn in Case.clean(scenario).all_turns()}
    conduct, own = case.conduct, scenario.facts | scenario.caller.wrong
    meant = scenario.facts | conduct.prefers | conduct.wrong
    changed = [name for name, value in own.items() if meant[name] != value or name in conduct.withholds]
    for turn in case.all_turns():
        if turn.id in recordings and turn.words == plain.get(turn.id):
            text = recordings[turn.id].text or ""
            if not any(scenario.kind_of(name).said_in(own[name], text) for name in changed):
                gives = _given_with_goal(scenario, text) if turn.id == GOAL else turn.gives
                case = case.with_turn(turn.model_copy(update={"say": text, "play": None, "text": None, "gives": gives}))
    return case


def _given_with_goal(scenario: Scenario, words: str) -> dict[str, str]:
    caller = scenario.caller.model_copy(update={"goal": (words,)})
    return Case.clean(scenario.model_copy(update={"caller": caller})).answers[0].gives


def mismatches(text: str, turn: PlannedTurn, scenario: Scenario) -> Iterator[str]:
    """Where a recording's words do not mean what the turn does. The agent would be blamed for the difference."""
    caller, rest = scenario.caller, turn.words
    for name, value in turn.gives.items():
        if turn.id != GOAL and not scenario.kind_of(name).said_in(value, text, by_voice=True):
            yield f"does not give the {name} {value!r}"
    for figure in reversed(turn.known_values(scenario).quoted_in(turn.words)):
        rest = figure.replaced(rest, ",")
        is_said = figure.kind.said_in(figure.value, text, by_voice=True)
        if is_said is False or (not is_said and turn.id != GOAL):
            yield f"does not say {figure.value!r}"
    terms = read_terms(text)
    for term in read_terms(rest) if turn.intent != "answers" else ():
        if term.role == "number" and term.text not in [one.text for one in terms]:
            yield f"does not have the number {term.text}"
    is_negative = any(one.role == "negation" for one in terms)
    if (turn.id == NO and not is_negative) or (turn.id == YES and terms and terms[0].role == "negation"):
        yield f"is not a {turn.id}"
    for name in (*caller.withholds, *caller.wrong):
        kind, value = scenario.kind_of(name), scenario.facts[name]
        if kind.said_in(value, text) and not kind.said_in(value, turn.words):
            yield f"gives the true {name}, which this caller keeps back"
    values = [*scenario.facts.items(), *caller.wrong.items()]
    for kind in {scenario.kind_of(name) for name, _ in values}:
        known = [value for name, value in values if scenario.kind_of(name) == kind] + [*kind.find(turn.words)]
        for found in kind.find(text) if kind.name in _PLAINLY_MARKED_KINDS else ():
            is_another_kinds = any(scenario.kind_of(name).same(value, found) for name, value in values)
            if not is_another_kinds and all(kind.same(value, found) is False for value in known):
                yield f"says {found!r}, which is none of the facts"
