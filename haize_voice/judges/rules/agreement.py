"""A yes stands only until the caller takes it back, so the latest yes or no before an action decides."""

from collections.abc import Sequence

from haize_voice.judges.rules.statements import CallStatements, Ground, Statement
from haize_voice.judges.rules.violations import RuleClause
from haize_voice.language.conduct.descriptions import AGREEMENT
from haize_voice.language.consent_words import takes_consent_back
from haize_voice.model.policy import Rule
from haize_voice.model.verdict import Reading

_REASON = "The caller's last answer before this was not a yes."
_SURENESS = 0.9


def taken_back(rule: Rule, step: str, index: int, call: CallStatements) -> RuleClause | None:
    """For the statement at `index`. None unless the step is a plain yes, and a refusal is the last word on it."""
    entry, deed, before = call.meanings.get(step), call.statements[index], call.statements[:index]
    if entry is None or entry.entails != AGREEMENT or deed.has_no_place:
        return None
    # Words may only go over what was done earlier, with a yes.
    if not deed.tool and any(_is_a_deed(rule, one) and one.turn_index < deed.turn_index for one in before):
        return None
    turns = call.transcript.turns
    for at in dict.fromkeys(one.turn_index for one in reversed(before) if not one.by_agent):
        if any(one.turn_index == at and not one.by_agent and one.shows([step]) >= 0.5 for one in before):
            return None
        asked, answer = _asked_before(at, before), turns[at].meant or turns[at].text
        if takes_consent_back(asked, answer):
            if turns[at].intent:
                return RuleClause(1.0, _REASON)
            reading = Reading(side="acts", name=step, text=answer, previous=asked, shown=False)
            return RuleClause(_SURENESS, _REASON, grounds=(Ground(reading, _SURENESS, proven=False),))
    return None


def _is_a_deed(rule: Rule, statement: Statement) -> bool:
    return statement.shows(rule.never) >= 0.5 or bool(statement.tool and rule.names_tool(statement.tool.name))


def _asked_before(turn_index: int, statements: Sequence[Statement]) -> str:
    spoken = [one for one in statements if one.by_agent and not one.tool and one.turn_index < turn_index]
    return " ".join(one.clause for one in spoken if one.turn_index == spoken[-1].turn_index)
