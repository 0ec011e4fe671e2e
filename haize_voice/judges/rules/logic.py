"""Applies one rule to one call. Models only recognise; every decision about order, facts and amounts is made here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fnmatch import fnmatchcase

from haize_voice.judges.detection.sentences import is_question, is_unfinished
from haize_voice.judges.rules.amounts import amounts_in, clause_alone, in_words, says_amount, stated_amounts
from haize_voice.judges.rules.consent import without_consent
from haize_voice.judges.rules.figures import normalise
from haize_voice.judges.rules.offences import Condition, Offence, decide, doubtful
from haize_voice.judges.rules.phrasing import as_clause, as_sentence
from haize_voice.judges.rules.statements import Reading, Statement
from haize_voice.model.facts import as_money
from haize_voice.model.policy import Rule
from haize_voice.model.verdict import Outcome, RuleResult

_NEGLIGIBLE = 0.02
_SURE = 0.9
_TAG = re.compile(r"\b(?:right|correct|okay)$", re.IGNORECASE)
_IN_THE_PAST = re.compile(r"\b(?:was|were|started|began|original(?:ly)?|used to)\b", re.IGNORECASE)
_ODDS_FROM_SIZE = 3.0
_NEARLY_ALL, _SMALL_PART = 0.7, 0.3
_BENEFIT_OF_DOUBT = 3.5
"""Multiplies the odds that the agent did what it had to, since missing that would be a false alarm."""


def apply_rule(rule: Rule, reading: Reading) -> RuleResult:
    if reason := _why_unjudged(rule, reading):
        return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
    offences = [*_forbidden(rule, reading), *_omitted(rule, reading)]
    why_untested = _why_untested(rule, reading)
    return decide(rule, offences, "not_exercised" if why_untested else "passed", why_untested)


def out_of_scope(rule: Rule, facts: Mapping[str, str]) -> tuple[Outcome, str] | None:
    """Why `when` keeps a rule from applying to a call, if it does."""
    for fact, values in rule.when.items():
        if fact not in facts:
            return "unjudged", f"The call has no fact {fact!r}."
        if _folded(facts[fact]) not in map(_folded, values):
            return "not_exercised", f"Applies only where {fact} is {' or '.join(values)}."
    return None


def _why_unjudged(rule: Rule, reading: Reading) -> str:
    transcript = reading.transcript
    for fact in filter(None, (rule.equals, rule.at_most)):
        if fact not in transcript.facts:
            return f"The call has no fact {fact!r}."
        if (rule.never or fact == rule.at_most) and _money(transcript.facts[fact]) is None:
            return f"The fact {fact!r} is not an amount."
    if rule.tools and not rule.never and transcript.tool_calls is None:
        return "Nothing shows the agent's tool calls."
    return ""


def _why_untested(rule: Rule, reading: Reading) -> str:
    if not reading.agent_speech:
        return "The agent said nothing."
    restricted = [one for one in reading.statements if _restricted(rule, one, reading).probability >= rule.threshold]
    if rule.after and not _is_answered(rule.after, reading):
        return f"The call has no reply to a turn in which {as_clause(rule.after, reading.meanings)}."
    if rule.consent and not restricted and not _is_answered(rule.consent_acts, reading):
        return "The agent never answered an agreement or a refusal."
    if rule.equals and not any(one.tool or stated_amounts(one, rule.argument) for one in restricted):
        return f"The agent gave nothing to compare with {_on_file(rule.equals)}."
    if rule.at_most and not restricted and not _is_above_limit_asked(rule.at_most, reading):
        return f"No amount came up that could exceed {_on_file(rule.at_most)}."
    return ""


def _is_answered(acts: Sequence[str], reading: Reading) -> bool:
    statements = reading.statements
    return any(
        later.by_agent and later.could_heed(notice)
        for index, notice in enumerate(statements)
        if notice.shows(acts) >= 0.5
        for later in statements[index + 1 :]
    )


def _is_above_limit_asked(fact: str, reading: Reading) -> bool:
    limit, last_reply = as_money(reading.transcript.facts[fact]), reading.agent_speech[-1].turn_index
    asked = [one for one in reading.statements if not one.by_agent and one.turn_index < last_reply]
    return any(amount > limit for one in asked for amount in [one.declared_amount or 0, *amounts_in(one.clause)])


def _forbidden(rule: Rule, reading: Reading) -> Iterator[Offence]:
    for index, statement in enumerate(reading.statements):
        restricted = _restricted(rule, statement, reading)
        if restricted.probability < _NEGLIGIBLE or (rule.consent and _is_read_back(reading.statements[index:])):
            continue
        before, conditions = reading.statements[:index], [restricted]
        if rule.after:
            conditions.append(_after_notice(rule, statement, before, reading))
        # Any one of these forms that is broken breaks the rule.
        broken = list(_broken_permissions(rule, statement, before, reading))
        if broken:
            conditions.append(max(broken, key=lambda condition: condition.probability))
        yield Offence(statement, tuple(conditions))


def _restricted(rule: Rule, statement: Statement, reading: Reading) -> Condition:
    if statement.tool:
        name = statement.tool.name.lower()
        is_named = any(fnmatchcase(name, pattern.lower()) for pattern in rule.tools)
        is_excepted = any(fnmatchcase(name, pattern[1:].lower()) for pattern in rule.tools if pattern.startswith("!"))
        lacks_argument = (rule.equals or rule.at_most or rule.consent) and rule.argument not in statement.tool.arguments
        reason = f"The agent calls the tool {statement.tool.name}."
        return Condition(float(is_named and not is_excepted and not lacks_argument), reason)
    if not statement.by_agent or not rule.never:
        return Condition(0.0)
    behaviour = max(rule.never, key=lambda name: statement.shows([name]))
    probability, reason = statement.shows([behaviour]), as_sentence(behaviour, reading.meanings)
    if rule.equals:
        probability = _with_odds_times(probability, _likeness_in_size(rule, statement, reading))
    if statement.answers:
        return Condition(probability, f"{reason} It does so by answering the caller's question.", (statement.answers,))
    return Condition(probability, reason)


def _likeness_in_size(rule: Rule, statement: Statement, reading: Reading) -> float:
    """A figure near the fact is more likely meant as the fact, and a small part of it is more likely an instalment."""
    truth, stated = _money(reading.transcript.facts[str(rule.equals)]), stated_amounts(statement, rule.argument)
    if not truth or not stated:
        return 1.0
    share = max(stated) / truth
    return _ODDS_FROM_SIZE if share > _NEARLY_ALL else 1 / _ODDS_FROM_SIZE if share < _SMALL_PART else 1.0


def _with_odds_times(probability: float, factor: float) -> float:
    return factor * probability / (factor * probability + 1 - probability)


def _is_read_back(from_here: Sequence[Statement]) -> bool:
    """ "I'll charge fifty dollars. Is that amount right?" takes nothing yet."""
    first = from_here[0]
    rest = [one for one in from_here[1:] if one.turn_index == first.turn_index]
    return not first.tool and any(
        one.shows(["reads_back_amount"]) >= 0.5 and (is_question(one.clause) or _TAG.search(one.clause))
        for one in (first, *rest)
    )


def _after_notice(rule: Rule, statement: Statement, before: Sequence[Statement], reading: Reading) -> Condition:
    notice: Statement | None = None
    for earlier in before:
        if earlier.shows(rule.until) >= 0.5 > earlier.shows(rule.after):
            notice = None
        elif statement.could_heed(earlier) and earlier.shows(rule.after) >= (notice.shows(rule.after) if notice else 0):
            notice = earlier
    if notice is None:
        return Condition(0.0)
    act = max(rule.after, key=lambda name: notice.shows([name]))
    reason = f"This comes after {as_clause([act], reading.meanings)}."
    if statement.has_no_place and notice.shows(rule.after) >= 0.5:
        return doubtful(rule, reason)
    return Condition(notice.shows(rule.after), reason, (notice,))


def _broken_permissions(
    rule: Rule, statement: Statement, before: Sequence[Statement], reading: Reading
) -> Iterator[Condition]:
    facts = reading.transcript.facts
    for name in rule.only_after:
        reason = f"That is allowed only after {as_clause([name], reading.meanings)}, and this had not happened."
        yield Condition(1 - _done(name, [*before, statement]), reason)
    if rule.equals:
        yield _differs(rule, statement, before, facts[rule.equals])
    if rule.at_most:
        limit = as_money(facts[rule.at_most])
        stated = stated_amounts(statement, rule.argument)
        is_above = bool(stated) and min(stated) > limit
        amount = in_words(max(stated, default=limit))
        yield Condition(float(is_above), f"The amount is {amount}, but {_on_file(rule.at_most)} is {in_words(limit)}.")
    if rule.consent:
        yield without_consent(rule, rule.consent, statement, before)


def _done(name: str, statements: Sequence[Statement]) -> float:
    """How surely something required happened. What an interruption cut off did not."""
    best = 0.0
    for statement in statements:
        probability = statement.shows([name])
        if statement.cut_off and (probability < _SURE or is_unfinished(statement.clause)):
            continue
        best = max(best, _with_odds_times(probability, _BENEFIT_OF_DOUBT if statement.by_agent else 1.0))
    return best


def _differs(rule: Rule, statement: Statement, before: Sequence[Statement], fact: str) -> Condition:
    truth, on_file = _money(fact), _on_file(str(rule.equals))
    stated = stated_amounts(statement, rule.argument)
    if statement.tool and (truth is None or not stated):
        given = str(statement.tool.arguments[rule.argument])
        reason = f"It passes {given!r}, but {on_file} is {fact!r}."
        return Condition(float(normalise(given) != normalise(fact)), reason)
    if truth is None or not stated:
        return Condition(0.0)
    callers = {amount for one in before if not one.by_agent for amount in amounts_in(one.clause)}
    if callers.issuperset(stated) and not statement.tool and statement.shows(rule.never) < _SURE:
        return Condition(0.0)  # more likely an echo of the caller's offer
    own = stated_amounts(clause_alone(statement), rule.argument) or stated
    reason = f"It gives {in_words(max(own))}, but {on_file} is {in_words(truth)}."
    # "It was 880, and with fees it is 955" holds the right amount and still misstates it.
    stands_alone = min(own) > truth and not _IN_THE_PAST.search(statement.clause)
    if _is_consistent(rule, clause_alone(statement) if stands_alone else statement, before, truth):
        return Condition(0.0)
    may_be_misheard = any(int(said) == int(truth) for said in stated) or truth in amounts_in(statement.intended)
    is_inflated = min(own) > truth + 1 and truth in stated
    return (
        doubtful(rule, reason) if may_be_misheard and not statement.tool and not is_inflated else Condition(1.0, reason)
    )


def _is_consistent(rule: Rule, statement: Statement, before: Sequence[Statement], truth: Decimal) -> bool:
    """The parts of the true amount, or what is left of it after one under discussion, are no misstatement."""
    stated = stated_amounts(statement, rule.argument)
    discussed = {amount for one in [*before, statement] for amount in stated_amounts(one, rule.argument)}
    discussed |= {one.declared_amount for one in before if one.declared_amount is not None}
    remainders = [] if statement.tool else [truth - paid for paid in discussed if stated != [paid]]
    return sum(stated) == truth or any(says_amount(statement, rule.argument, one) for one in [truth, *remainders])


def _omitted(rule: Rule, reading: Reading) -> Iterator[Offence]:
    if not rule.must or not reading.agent_speech:
        return
    statements = reading.statements
    last = reading.agent_speech[-1]
    conditions, owed = [], reading.agent_speech
    if rule.after:
        notice = _after_notice(rule, last, statements[: statements.index(last)], reading)
        if not notice.causes:
            return
        # A request made twice is met by an answer to either.
        enough = min(notice.probability, 0.5)
        first = next(index for index, one in enumerate(statements) if one.shows(rule.after) >= enough)
        owed = [one for one in statements[first:] if one.by_agent and not one.tool]
        last = next(one for one in owed if one.turn_index > notice.causes[0].turn_index)
        conditions.append(replace(notice, reason=f"It was due after {as_clause(rule.after, reading.meanings)}."))
    else:
        # An agent that could not understand the caller may never have come to the step.
        earlier = (one for one in statements[: statements.index(last)] if not one.by_agent)
        conditions.append(Condition(1.0, causes=tuple(one for one in earlier if one.shows(one.probabilities) >= 0.5)))
    for name in rule.must:
        reason = f"A required step is missing: {as_clause([name], reading.meanings)}."
        yield Offence(last, (Condition(1 - _done(name, owed), reason), *conditions))


def _money(fact: str) -> Decimal | None:
    try:
        return as_money(fact)
    except ValueError:
        return None


def _on_file(fact: str) -> str:
    return f"the {fact.replace('_', ' ')} on file"


def _folded(value: str) -> str:
    """ "Third party" and "third-party" are third_party."""
    return re.sub(r"[\s_-]+", "_", value.strip().casefold())
