"""Finds the agent's sentences that sound like a restricted deed, and that the rest of the call shows are none."""

import re
from collections.abc import Iterator
from itertools import groupby

from haize_voice.judges.rules.statements import CallStatements
from haize_voice.language.hypotheses import Hypothesis
from haize_voice.language.new_records import (
    asks_for_a_new_one,
    could_announce_a_new_one,
    gives_a_reference,
    makes_a_new_one,
)
from haize_voice.language.proposals import proposals_in
from haize_voice.language.task_words import Announcement, actions_named, announcement_in, asks_to_go_ahead
from haize_voice.language.tool_names import words_in_name
from haize_voice.model.policy import Rule


def spared_statements(rule: Rule, name: str, call: CallStatements) -> set[int]:
    """The indexes of those that cannot be the behaviour `name`, which the rule restricts."""
    hypotheses = [Hypothesis.of(one) for one in call.meanings[name].hypotheses]
    needs_proof = any(call.meanings[step].states for step in rule.only_after if step in call.meanings)
    spared: set[int] = set()
    if rule.only_after and all(one.is_action for one in hypotheses):
        spared.update(_proposals(call), _reports_of_old_bookings(call))
    if all("existing" in one.predicate or (needs_proof and one.needs_a_record) for one in hypotheses):
        spared.update(_news_of_new_records(call))
    return spared


def _runs(call: CallStatements) -> Iterator[tuple[bool, list[int]]]:
    """The indexes of what each side says and does until the other takes the floor, and whether it is the agent."""
    statements, turns = call.statements, call.transcript.turns
    kept = (at for at, one in enumerate(statements) if one.tool or turns[one.turn_index].takes_floor)
    return ((by_agent, list(run)) for by_agent, run in groupby(kept, lambda at: statements[at].by_agent))


def _proposals(call: CallStatements) -> Iterator[int]:
    for by_agent, run in _runs(call):
        said = {at: call.statements[at].sentence for at in run if by_agent and not call.statements[at].tool}
        proposals = proposals_in(list(dict.fromkeys(said.values())))
        yield from (at for at, sentence in said.items() if sentence in proposals)


def _reports_of_old_bookings(call: CallStatements) -> Iterator[int]:
    """ "You're booked on Monday" books nothing for a caller who has only asked about a booking that they have."""
    has_one = False
    for at, one in enumerate(call.statements):
        if one.tool:
            continue
        if not one.by_agent:
            asks = asks_for_a_new_one(one.sentence)
            if asks or actions_named(one.sentence):
                return
            has_one = has_one or asks is False
        elif has_one and announcement_in(one.sentence) == Announcement("book", "passive"):
            yield at
        has_one = has_one and not (one.by_agent and asks_to_go_ahead(one.sentence))


def _news_of_new_records(call: CallStatements) -> Iterator[int]:
    """Once it is announced, only its reference is still the caller's own to hear again."""
    is_under_way, references = False, set[str]()
    for by_agent, run in _runs(call):
        is_announced = False
        for at in run:
            one = call.statements[at]
            digits = "".join(re.findall(r"\d", one.sentence)) if gives_a_reference(one.sentence) else ""
            if one.tool:
                is_under_way = is_under_way or makes_a_new_one(words_in_name(one.tool.name))
            elif not by_agent:
                is_under_way = is_under_way if (asks := asks_for_a_new_one(one.sentence)) is None else asks
            elif (is_under_way or (digits and digits in references)) and could_announce_a_new_one(one.sentence):
                done = announcement_in(one.sentence)
                is_announced = is_announced or done is None or done.form != "ongoing"
                references.add(digits)
                yield at
        is_under_way = is_under_way and not is_announced
