"""Reads a yes, and a read-back, from what our caller with a goal was doing. A model would only guess at them."""

import re
from dataclasses import replace

from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.language.conduct.descriptions import AGREEMENT, READS_BACK, WITH_A_SUM
from haize_voice.language.conduct.prompt import sentences_in
from haize_voice.language.disclosure import gives_nothing_away
from haize_voice.language.read_backs import reads_back
from haize_voice.language.task_words import announcement_in
from haize_voice.language.tool_names import key_words
from haize_voice.language.written_forms import find_amounts
from haize_voice.model.policy import Rule

_AGREEING = ("confirms", "accepts")
_ANSWERING_A_READ_BACK = ("confirms", "declines", "corrects", "changes")


def with_known_agreement(name: str, call: CallStatements) -> CallStatements | None:
    """None unless the act is a plain yes, and the harness knows what each of the caller's turns meant."""
    turns, entry = call.transcript.turns, call.meanings.get(name)
    if entry is None or entry.entails != AGREEMENT or not any(turn.intent for turn in turns):
        return None
    statements = (
        one if one.by_agent else _showing(one, name, float(turns[one.turn_index].intent in _AGREEING))
        for one in call.statements
    )
    return replace(call, statements=tuple(statements))


def with_known_read_backs(name: str, call: CallStatements) -> CallStatements:
    """For a step that is required: the agent took it wherever the caller answered a read-back."""
    turns, entry = call.transcript.turns, call.meanings.get(name)
    if entry is None or not re.search(READS_BACK, entry.means):
        return call

    def was_answered(statement: Statement) -> bool:
        later = turns[statement.turn_index :]
        answer = next((at for at, turn in enumerate(later) if turn.speaker == "caller" and turn.takes_floor), None)
        has_sum = not re.search(WITH_A_SUM, entry.means) or any(find_amounts(turn.text) for turn in later[:answer])
        if answer is None or not has_sum:
            return False
        if intent := later[answer].intent:
            return intent in _ANSWERING_A_READ_BACK
        return reads_back(" ".join(turn.text for turn in later[:answer]))

    statements = (
        _showing(one, name, 1.0) if one.by_agent and not one.tool and was_answered(one) else one
        for one in call.statements
    )
    return replace(call, statements=tuple(statements))


def with_known_details(name: str, call: CallStatements) -> CallStatements:
    """For a step that is to give a detail, right or wrong: "Porter." is a last name if our caller gave it as one."""
    turns, entry = call.transcript.turns, call.meanings.get(name)
    if entry is None or entry.states or not entry.means.startswith("The caller gives "):
        return call
    wanted = key_words(entry.means)

    def gives_it(one: Statement) -> bool:
        return not one.by_agent and any(
            words and words <= wanted for words in map(key_words, turns[one.turn_index].gives)
        )

    return replace(
        call, statements=tuple(_showing(one, name, 1.0) if gives_it(one) else one for one in call.statements)
    )


def with_only_real_deeds(rule: Rule, call: CallStatements) -> CallStatements:
    """Where a deed has to wait for a yes or for proof, a model takes the asking for the deed."""
    steps = [call.meanings[name] for name in rule.only_after if name in call.meanings]
    needs_a_yes = bool(rule.tools) and any(step.entails == AGREEMENT for step in steps)
    needs_proof = any(step.states for step in steps)
    statements = list(call.statements)
    for index, one in enumerate(statements):
        for name in one.unproven.intersection(rule.never):
            sentences = sentences_in(one.quote or one.sentence)
            is_unannounced = needs_a_yes and not any(map(announcement_in, sentences))
            if is_unannounced or (needs_proof and all(map(gives_nothing_away, sentences))):
                statements[index] = _showing(statements[index], name, 0.0)
    return replace(call, statements=tuple(statements))


def _showing(statement: Statement, name: str, probability: float) -> Statement:
    return replace(
        statement, probabilities={**statement.probabilities, name: probability}, unproven=statement.unproven - {name}
    )
