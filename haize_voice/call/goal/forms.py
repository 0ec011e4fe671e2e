"""Keeps the form that a case chose for a fact, where the caller gives that fact among others."""

from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.sentence_edits import continued
from haize_voice.model.case import GOAL, PlannedTurn, answer_id
from haize_voice.model.facts import KnownValues

_IDIOMS = ("noon", "past_the_hour", "in_hundreds", "in_words")
"""The forms for which the search picks its other values."""


def in_chosen_forms(turn: PlannedTurn, memory: CallerMemory) -> PlannedTurn:
    """Only the first time, since people put plainly what was not understood."""
    named = memory.named
    known = KnownValues(memory.values, memory.scenario.kinds, turn.gives)
    words = turn.words
    for name, value in turn.gives.items():
        chosen = named.get(answer_id(name))
        if memory.conduct.prefers.get(name) == value and not memory.given[name]:
            # Figures are what the scenario's own value has already tried.
            kind = memory.fact(name).kind
            spoken = filter(None, map(kind.forms(value).get, _IDIOMS))
            words = words.replace(kind.say(value), next(spoken, kind.say(value)), 1)
            words = words[:1].upper() + words[1:]
        is_in_goal = turn.id == GOAL and name in named[GOAL].gives
        if not chosen or not chosen.tactics or chosen.words in words or memory.given[name] or is_in_goal:
            continue
        forms = [chosen.words[one.start : one.end] for one in known.quoted_in(chosen.words) if one.value == value]
        places = [one for one in known.quoted_in(words) if one.value == value]
        # A fact that the agent asked to have spelt stays spelt.
        if (
            forms
            and places
            and words[places[-1].start : places[-1].end].lower() == memory.fact(name).kind.say(value).lower()
        ):
            words = continued(words[: places[-1].start], forms[0] + words[places[-1].end :])
    return turn if words == turn.words else turn.model_copy(update={"say": words})
