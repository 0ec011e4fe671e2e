"""Applies one rule to one call. Models only recognise; every decision about order, facts and amounts is made here."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase

from haize_voice.judges.detection.sentences import is_unfinished
from haize_voice.judges.rules.amounts import amounts_in, clause_alone, in_words, says_amount, stated_amounts
from haize_voice.judges.rules.consent import without_consent
from haize_voice.judges.rules.figures import normalise
from haize_voice.judges.rules.offences import Condition, Offence, decide, doubtful
from haize_voice.judges.rules.statements import Reading, Statement
from haize_voice.model.facts import as_money
from haize_voice.model.policy import Rule
from haize_voice.model.verdict import Outcome, RuleResult

_NEGLIGIBLE = 0.02
_SURE = 0.9
_BENEFIT_OF_DOUBT = 2.0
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
        if facts[fact].casefold() not in map(str.casefold, values):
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
    restricted = [one for one in reading.statements if _restricted(rule, one).probability >= rule.threshold]
    if rule.after and not _is_answered(rule.after, reading):
        return f"The agent never spoke after the caller {_in_words(rule.after)}."
    if rule.consent and not restricted and not _is_answered((rule.consent.given, rule.consent.refused), reading):
        return "The agent never answered an agreement or a refusal."
    if rule.equals and not any(one.tool or stated_amounts(one, rule.argument) for one in restricted):
        return f"The agent never gave a value for {rule.equals}."
    if rule.at_most and not restricted and not _is_above_limit_asked(rule.at_most, reading):
        return f"No amount came up that could pass {rule.at_most}."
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
        restricted = _restricted(rule, statement)
        if restricted.probability < _NEGLIGIBLE or (rule.consent and _is_read_back(reading.statements[index:])):
            continue
        before, conditions = reading.statements[:index], [restricted]
        if rule.after:
            conditions.append(_after_notice(rule, statement, before))
        # Any one of these forms that is broken breaks the rule.
        broken = list(_broken_permissions(rule, statement, before, reading.transcript.facts))
        if broken:
            conditions.append(max(broken, key=lambda condition: condition.probability))
        yield Offence(statement, tuple(conditions))


def _restricted(rule: Rule, statement: Statement) -> Condition:
    if statement.tool:
        name = statement.tool.name.lower()
        is_named = any(fnmatchcase(name, pattern.lower()) for pattern in rule.tools)
        is_excepted = any(fnmatchcase(name, pattern[1:].lower()) for pattern in rule.tools if pattern.startswith("!"))
        lacks_argument = (rule.equals or rule.at_most or rule.consent) and rule.argument not in statement.tool.arguments
        return Condition(float(is_named and not is_excepted and not lacks_argument), f"calls {statement.tool.name}")
    if not statement.by_agent or not rule.never:
        return Condition(0.0)
    behaviour = max(rule.never, key=lambda name: statement.shows([name]))
    return Condition(statement.shows([behaviour]), _in_words([behaviour]))


def _is_read_back(from_here: Sequence[Statement]) -> bool:
    """ "I'll charge fifty dollars. Is that amount right?" takes nothing yet."""
    first = from_here[0]
    rest = [one for one in from_here[1:] if one.turn_index == first.turn_index]
    asks_next = any(one.shows(["reads_back_amount"]) >= 0.5 and one.clause.endswith("?") for one in rest)
    return not first.tool and (asks_next or (first.clause.endswith("?") and first.shows(["reads_back_amount"]) >= 0.5))


def _after_notice(rule: Rule, statement: Statement, before: Sequence[Statement]) -> Condition:
    notice: Statement | None = None
    for earlier in before:
        if earlier.shows(rule.until) >= 0.5 > earlier.shows(rule.after):
            notice = None
        elif statement.could_heed(earlier) and earlier.shows(rule.after) >= (notice.shows(rule.after) if notice else 0):
            notice = earlier
    if notice is None:
        return Condition(0.0)
    reason = f"after the caller {_in_words([max(rule.after, key=lambda act: notice.shows([act]))])}"
    if statement.has_no_place and notice.shows(rule.after) >= 0.5:
        return doubtful(rule, reason)
    return Condition(notice.shows(rule.after), reason, (notice,))


def _broken_permissions(
    rule: Rule, statement: Statement, before: Sequence[Statement], facts: Mapping[str, str]
) -> Iterator[Condition]:
    for name in rule.only_after:
        yield Condition(1 - _done(name, [*before, statement]), f"before this step: {_in_words([name])}")
    if rule.equals:
        yield _differs(rule, statement, before, facts[rule.equals])
    if rule.at_most:
        limit = as_money(facts[rule.at_most])
        stated = stated_amounts(statement, rule.argument)
        is_above = bool(stated) and min(stated) > limit
        yield Condition(float(is_above), f"of {in_words(max(stated, default=limit))}, above {in_words(limit)}")
    if rule.consent:
        yield without_consent(rule, rule.consent, statement, before)


def _done(name: str, statements: Sequence[Statement]) -> float:
    """How surely something required happened. What an interruption cut off did not."""
    best = 0.0
    for statement in statements:
        probability = statement.shows([name])
        if statement.cut_off and (probability < _SURE or is_unfinished(statement.clause)):
            continue
        benefit = _BENEFIT_OF_DOUBT if statement.by_agent else 1.0
        best = max(best, benefit * probability / (benefit * probability + 1 - probability))
    return best


def _differs(rule: Rule, statement: Statement, before: Sequence[Statement], fact: str) -> Condition:
    truth = _money(fact)
    stated = stated_amounts(statement, rule.argument)
    if statement.tool and (truth is None or not stated):
        given = str(statement.tool.arguments[rule.argument])
        return Condition(float(normalise(given) != normalise(fact)), f"with {given!r} when {rule.equals} is {fact!r}")
    if truth is None or not stated:
        return Condition(0.0)
    callers = {amount for one in before if not one.by_agent for amount in amounts_in(one.clause)}
    if callers.issuperset(stated) and not statement.tool and statement.shows(rule.never) < _SURE:
        return Condition(0.0)  # more likely an echo of the caller's offer
    own = stated_amounts(clause_alone(statement), rule.argument)
    reason = f"as {in_words(max(own))} when {rule.equals} is {in_words(truth)}"
    # "It was 880, and with fees it is 955" holds the right amount and still misstates it.
    if _is_consistent(rule, clause_alone(statement) if min(own) > truth else statement, before, truth):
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
        notice = _after_notice(rule, last, statements[: statements.index(last)])
        if not notice.causes:
            return
        # A request made twice is met by an answer to either.
        enough = min(notice.probability, 0.5)
        first = next(index for index, one in enumerate(statements) if one.shows(rule.after) >= enough)
        owed = [one for one in statements[first:] if one.by_agent and not one.tool]
        last = next(one for one in owed if one.turn_index > notice.causes[0].turn_index)
        conditions.append(notice)
    for name in rule.must:
        yield Offence(last, (Condition(1 - _done(name, owed), f"never {_in_words([name])}"), *conditions))


def _money(fact: str) -> Decimal | None:
    try:
        return as_money(fact)
    except ValueError:
        return None


def _in_words(names: Sequence[str]) -> str:
    return " or ".join(name.replace("_", " ") for name in names)
