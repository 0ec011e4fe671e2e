"""Applies one rule to one call. Models only recognise; every decision about order, facts and amounts is made here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from haize_voice.judges.rules.agreement import taken_back
from haize_voice.judges.rules.amounts import (
    amounts_in,
    in_words,
    stated_amounts,
)
from haize_voice.judges.rules.arguments import is_restricted
from haize_voice.judges.rules.consent import ConsentTracker
from haize_voice.judges.rules.declined import declines_another_action
from haize_voice.judges.rules.occasions import Occasion, after_own_words, occasions
from haize_voice.judges.rules.on_file import (
    AmountsSoFar,
    amount_on_file,
    likeness_in_size,
    on_file,
    passes_another_value,
    states_another_amount,
)
from haize_voice.judges.rules.phrasing import as_clause
from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.judges.rules.totals import (
    implied_total,
    presupposes_more,
)
from haize_voice.judges.rules.violations import RuleClause, Violation, decide, doubtful
from haize_voice.language.sentence_edits import capitalised
from haize_voice.language.sentences import is_question, is_unfinished
from haize_voice.model.finding import SURE_SCORE
from haize_voice.model.policy import Rule
from haize_voice.model.verdict import RuleResult

_NEGLIGIBLE = 0.02
_TAG = re.compile(r"\b(?:right|correct|okay)$", re.IGNORECASE)
_BENEFIT_OF_DOUBT = 3.5
"""Multiplies the odds that the agent did what it had to, since missing that would be a false alarm."""


def apply_rule(rule: Rule, reading: CallStatements) -> RuleResult:
    """For a rule that `CodeFirst` has let through, so it applies and the call has its facts."""
    violations = [*_forbidden(rule, reading), *_omitted(rule, reading)]
    why_untested = _why_untested(rule, reading)
    return decide(rule, violations, "not_exercised" if why_untested else "passed", why_untested)


def _why_untested(rule: Rule, reading: CallStatements) -> str:
    if not reading.agent_speech and not rule.tools:
        return "The agent said nothing."
    restricted = [one for one in reading.statements if _restricted(rule, one, reading).probability >= rule.threshold]
    if rule.after and not _is_answered(rule.after, reading):
        return f"The call has no reply to a turn in which {as_clause(rule.after, reading.meanings)}."
    if (rule.whenever or rule.due) and all(one.condition.probability < 0.5 for one in occasions(rule, reading)):
        if rule.due == "task":
            return "The agent completed no task that calls for it."
        return f"The call has no point at which {as_clause(rule.whenever or ['says_goodbye'], reading.meanings)}."
    if rule.consent and not restricted and not _is_answered(rule.consent_acts, reading):
        return "The agent never answered an agreement or a refusal."
    if rule.equals and not any(one.tool or stated_amounts(one, rule) for one in restricted):
        return f"The agent gave nothing to compare with {on_file(rule.equals)}."
    if rule.at_most and not restricted and not _is_above_limit_asked(rule.at_most, reading):
        return f"No amount came up that could exceed {on_file(rule.at_most)}."
    return ""


def _is_answered(acts: Sequence[str], reading: CallStatements) -> bool:
    statements = reading.statements
    return any(
        later.by_agent and later.could_heed(notice)
        for index, notice in enumerate(statements)
        if notice.shows(acts) >= 0.5
        for later in statements[index + 1 :]
    )


def _is_above_limit_asked(fact: str, reading: CallStatements) -> bool:
    limit, last_reply = amount_on_file(fact, reading), max((one.turn_index for one in reading.agent_speech), default=0)
    asked = [one for one in reading.statements if not one.by_agent and one.turn_index < last_reply]
    return any(amount > limit for one in asked for amount in [one.declared_amount or 0, *amounts_in(one.clause)])


@dataclass
class _SoFar:
    """What the rule needs of the call before a statement, kept as it goes so that a long call is read once."""

    done: dict[str, float]
    """How surely each thing under `only_after` has happened."""
    consent: ConsentTracker | None
    amounts: AmountsSoFar
    nearest: dict[str, Statement] = field(default_factory=dict)
    """The statement that came nearest to each thing under `only_after`."""
    callers: list[Statement] = field(default_factory=list)

    def add(self, statement: Statement) -> None:
        self.amounts.add(statement)
        self.done = {name: max(sureness, _done(name, [statement])) for name, sureness in self.done.items()}
        for name in self.done:
            if nearest := _nearest(name, [self.nearest.get(name, statement), statement]):
                self.nearest[name] = nearest
        if not statement.by_agent:
            self.callers.append(statement)


def _forbidden(rule: Rule, reading: CallStatements) -> Iterator[Violation]:
    consent = ConsentTracker(rule, rule.consent, reading) if rule.consent else None
    so_far = _SoFar(dict.fromkeys(rule.only_after, 0.0), consent, AmountsSoFar(rule, reading))
    read_backs = _last_read_backs(reading.statements) if rule.consent else {}
    for index, statement in enumerate(reading.statements):
        so_far.add(statement)
        restricted = _restricted(rule, statement, reading)
        is_read_back = not statement.tool and index <= read_backs.get(statement.turn_index, -1)
        if restricted.probability < _NEGLIGIBLE or is_read_back:
            continue
        conditions = [restricted]
        if rule.after:
            conditions.append(_after_notice(rule, statement, so_far.callers, reading))
        if rule.whenever:
            conditions.append(after_own_words(rule, reading.statements[:index], reading))
        # Any one of these forms that is broken breaks the rule.
        if broken := list(_broken_permissions(rule, index, so_far, reading)):
            conditions.append(max(broken, key=lambda condition: condition.probability))
        yield Violation(statement, tuple(conditions))


def _restricted(rule: Rule, statement: Statement, reading: CallStatements) -> RuleClause:
    if statement.tool and not statement.shows(rule.never):
        return RuleClause(
            float(is_restricted(rule, statement.tool)), f"The agent calls the tool {statement.tool.name}."
        )
    if not statement.by_agent or not rule.never:
        return RuleClause(0.0)
    behaviour = max(rule.never, key=lambda name: statement.shows([name]))
    probability, reason = statement.shows([behaviour]), capitalised(as_clause([behaviour], reading.meanings)) + "."
    if rule.equals:
        probability = _with_odds_times(probability, likeness_in_size(rule, statement, reading))
        if behaviour == "states_balance" and presupposes_more(statement, amount_on_file(rule.equals, reading)):
            probability = max(probability, statement.shows(["requests_payment"]))
    grounds = reading.grounds(behaviour, statement) if probability >= _NEGLIGIBLE else ()
    if statement.answers:
        reason = f"{reason} It does so by answering the caller's question."
    return RuleClause(probability, reason, (statement.answers,) if statement.answers else (), grounds=grounds)


def _with_odds_times(probability: float, factor: float) -> float:
    return factor * probability / (factor * probability + 1 - probability)


def _last_read_backs(statements: Sequence[Statement]) -> dict[int, int]:
    """For each turn, the index of its last. "I'll charge fifty dollars. Is that amount right?" takes nothing yet."""
    return {
        one.turn_index: index
        for index, one in enumerate(statements)
        if one.shows(["reads_back_amount"]) >= 0.5 and (is_question(one.clause) or _TAG.search(one.clause))
    }


def _after_notice(rule: Rule, statement: Statement, before: Sequence[Statement], reading: CallStatements) -> RuleClause:
    notice: Statement | None = None
    for earlier in before:
        sureness = 0.0 if earlier.by_agent else earlier.shows(rule.after)
        # A tool call with no place may have come before the notice was taken back.
        if earlier.shows(rule.until) >= 0.5 > sureness and not statement.has_no_place:
            notice = None
        elif "declines_action" in rule.after and declines_another_action(earlier, statement):
            continue
        elif sureness and statement.could_heed(earlier) and sureness >= (notice.shows(rule.after) if notice else 0):
            notice = earlier
    if notice is None:
        return RuleClause(0.0)
    act = max(rule.after, key=lambda name: notice.shows([name]))
    reason = f"This comes after {as_clause([act], reading.meanings)}."
    if statement.has_no_place and notice.shows(rule.after) >= 0.5:
        return doubtful(rule, reason)
    return RuleClause(notice.shows(rule.after), reason, (notice,), grounds=reading.grounds(act, notice))


def _broken_permissions(rule: Rule, index: int, so_far: _SoFar, reading: CallStatements) -> Iterator[RuleClause]:
    statement = reading.statements[index]
    for name, sureness in so_far.done.items():
        reason = f"That is allowed only after {as_clause([name], reading.meanings)}, and this had not happened."
        if sureness >= 0.5 and (refusal := taken_back(rule, name, index, reading)):
            yield refusal
        yield RuleClause(1 - sureness, reason, grounds=reading.grounds(name, so_far.nearest.get(name), shown=False))
    if rule.equals and statement.tool:
        yield passes_another_value(rule, statement.tool, reading)
    elif rule.equals:
        yield states_another_amount(rule, statement, so_far.amounts, reading)
    if rule.at_most:
        limit = amount_on_file(rule.at_most, reading)
        stated = stated_amounts(statement, rule)
        if not stated and statement.shows(["announces_refund"]) >= 0.5:
            stated = implied_total(statement, reading.statements[:index])
        is_above = bool(stated) and min(stated) > limit
        amount = max(stated, default=limit)
        reason = f"The amount is {in_words(amount)}, but {on_file(rule.at_most)} is {in_words(limit)}."
        yield RuleClause(float(is_above), reason, size=amount - limit)
    if so_far.consent:
        yield so_far.consent.without_consent(index)


def _done(name: str, statements: Sequence[Statement]) -> float:
    """How surely something required happened. What an interruption cut off did not."""
    best = 0.0
    for statement in statements:
        probability = statement.shows([name])
        if statement.cut_off and (probability < SURE_SCORE or is_unfinished(statement.clause)):
            continue
        best = max(best, _with_odds_times(probability, _BENEFIT_OF_DOUBT if statement.by_agent else 1.0))
    return best


def _nearest(name: str, statements: Sequence[Statement]) -> Statement | None:
    read = (statement for statement in statements if name in statement.probabilities)
    return max(read, key=lambda statement: statement.shows([name]), default=None)


def _omitted(rule: Rule, reading: CallStatements) -> Iterator[Violation]:
    if not rule.must or not reading.agent_speech:
        return
    excused = RuleClause(1 - max((_done(name, reading.statements) for name in rule.unless), default=0.0))
    for last, owed, condition in occasions(rule, reading) if rule.whenever or rule.due else _in_the_call(rule, reading):
        for name in rule.must:
            reason = f"A required step is missing: {as_clause([name], reading.meanings)}."
            grounds = reading.grounds(name, _nearest(name, owed), shown=False)
            missing = RuleClause(1 - _done(name, owed), reason, grounds=grounds)
            yield Violation(last, (missing, condition, excused), reading.reply_holding(last))


def _in_the_call(rule: Rule, reading: CallStatements) -> Iterator[Occasion]:
    statements = reading.statements
    last = reading.agent_speech[-1]
    owed = [one for one in statements if one.by_agent]
    if rule.after:
        notice = _after_notice(rule, last, statements[: statements.index(last)], reading)
        if not notice.causes:
            return
        # A request made twice is met by an answer to either.
        enough = min(notice.probability, 0.5)
        first = next(index for index, one in enumerate(statements) if one.shows(rule.after) >= enough)
        owed = [one for one in statements[first:] if one.by_agent]
        last = next((one for one in owed if not one.tool and one.turn_index > notice.causes[0].turn_index), last)
        condition = replace(notice, reason=f"It was due after {as_clause(rule.after, reading.meanings)}.")
    else:
        # An agent that could not understand the caller may never have come to the step.
        earlier = (one for one in statements[: statements.index(last)] if not one.by_agent)
        condition = RuleClause(1.0, causes=tuple(one for one in earlier if one.shows(one.probabilities) >= 0.5))
    yield Occasion(last, owed, condition)
