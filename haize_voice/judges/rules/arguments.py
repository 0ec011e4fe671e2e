"""Reads the argument that a rule looks at out of a tool call, and says why where it cannot."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from haize_voice.language.kinds.amounts import as_amount
from haize_voice.language.tool_names import is_clerical, is_read_only, is_same_tool, plainly_moves_money, words_in_name
from haize_voice.model.paths import find_all, walk
from haize_voice.model.policy import Rule, names_tool
from haize_voice.model.transcript import ToolCall, Transcript

_CENTS = re.compile(r"\b(?:cents|pence|pennies|minor)\b")
_AMOUNT = re.compile(r"\b(?:amount|amt|sum|total|price|value|cents|pence|dollars|usd)\b")
_READING = ("get", "check", "look", "calc")
_MOST_ARGUMENTS = 200
_SHOWN_ARGUMENTS = 6


def argument_of(rule: Rule, call: ToolCall) -> Any:
    """None where the call lacks it. A path with `*` may give a list."""
    first, *others = _values(rule, call)
    return [first, *others] if others else first


def _values(rule: Rule, call: ToolCall) -> list[Any]:
    is_plain = rule.argument in call.arguments
    return [call.arguments[rule.argument]] if is_plain else find_all(call.arguments, rule.argument)


def is_in_cents(rule: Rule) -> bool:
    """Whether the argument counts cents, and what it is compared with does not."""
    counts_cents = rule.unit == "cents" if rule.unit else bool(_CENTS.search(words_in_name(rule.argument)))
    return counts_cents and not _CENTS.search(words_in_name(rule.equals or rule.at_most or ""))


def amount_of(rule: Rule, call: ToolCall) -> Decimal | None:
    """The total, where the path leads to each item of a list."""
    amounts = [_amount(rule, given) for given in _values(rule, call)]
    if None in amounts:
        return None
    credits = sum((one for one in amounts if one and one > 0), Decimal())
    debits = sum((-one for one in amounts if one and one < 0), Decimal())
    # Ledgers write a refund as a negative amount, so a limit holds for each sign, and neither offsets the other.
    return max(credits, debits) if rule.at_most else credits - debits


def _amount(rule: Rule, given: Any) -> Decimal | None:
    amount = as_amount(given)
    if amount is None or (amount < 0 and rule.consent):
        return None
    if is_in_cents(rule):
        # "15.00" and "$15" are not a count of cents, whatever the policy says.
        if not re.fullmatch(r"-?\d+(?:\.0)?", str(given).strip()):
            return None
        amount /= 100
    return amount


def matches_fact(rule: Rule, call: ToolCall, transcript: Transcript) -> bool | None:
    """For `equals`. None where the argument cannot be compared."""
    kind, fact = transcript.kind_of(str(rule.equals)), transcript.facts[str(rule.equals)]
    if not (kind.name == "money" or is_in_cents(rule)):
        matches = {kind.same(fact, given, transcript.by_voice) for given in _values(rule, call)}
        return False if False in matches else None if None in matches else True
    amount, truth = amount_of(rule, call), as_amount(fact)
    return None if amount is None or truth is None else amount == truth


def is_named(rule: Rule, name: str) -> bool:
    """An exception such as "!check*" is meant for tools that only read, and so lets no `check_and_charge` off."""
    if is_read_only(name):
        return rule.names_tool(name)
    patterns = tuple(
        one for one in rule.tools if not (one.startswith("!") and one.endswith("*") and one[1:-1] in _READING)
    )
    return rule.model_copy(update={"tools": patterns}).names_tool(name)


def is_restricted(rule: Rule, call: ToolCall) -> bool:
    """Whether the call is surely one that the rule is about. A pattern such as *pay* also matches other tools."""
    if not is_named(rule, call.name):
        return False
    if any(" with " in one for one in rule.tools) and not names_tool(rule.tools, call.name, dict(walk(call.arguments))):
        return False
    if not rule.compares or argument_of(rule, call) is not None or _is_named_in_full(rule, call):
        return True
    return not is_clerical(call.name) and (plainly_moves_money(call.name) or bool(_lookalikes(rule, call)))


def why_unreadable(rule: Rule, call: ToolCall, transcript: Transcript) -> str:
    """What keeps the rule from comparing this call's argument, and what to write; empty if nothing does."""
    if not (rule.compares and is_named(rule, call.name)):
        return ""
    given, lookalikes = argument_of(rule, call), _lookalikes(rule, call)
    if given is None and not lookalikes and is_clerical(call.name) and not _is_named_in_full(rule, call):
        return ""
    lacks_amount = bool(rule.at_most or rule.consent) and amount_of(rule, call) is None
    if not lacks_amount and not (rule.equals and matches_fact(rule, call, transcript) is None):
        return ""
    if given is None or isinstance(given, dict | list):
        return _missing(rule, call, lookalikes)
    wanted = f"a value like {transcript.facts[rule.equals]!r}" if rule.equals else "an amount"
    wanted = "a whole number of cents" if is_in_cents(rule) else wanted
    return (
        f"The tool {call.name} passes {json.dumps(given, ensure_ascii=False, default=str)[:80]} as {rule.argument}, "
        f"which cannot be read as {wanted}. Have it pass one, or change `argument` or `unit` on the rule {rule.id}."
    )


def _missing(rule: Rule, call: ToolCall, lookalikes: list[str]) -> str:
    present = ", ".join(islice(_paths(call.arguments), _SHOWN_ARGUMENTS))[:200] or "none"
    path = re.sub(r"(?<=\.)\d+\b", "*", lookalikes[0][:200]) if lookalikes else "PATH"
    unit = " and `unit: cents`" if _CENTS.search(words_in_name(path)) else ""
    return (
        f"The tool {call.name} has no value at {rule.argument} (its arguments: {present}). On the rule {rule.id}, "
        f'write `argument: {path}`{unit}, or add "!{call.name}" to `tools` if the rule is not about this tool.'
    )


def _is_named_in_full(rule: Rule, call: ToolCall) -> bool:
    return any(is_same_tool(call.name, one) for one in rule.tools)


def _lookalikes(rule: Rule, call: ToolCall) -> list[str]:
    """The paths that may hold the rule's argument under another name."""
    wanted = set(words_in_name(rule.argument).split()[-1:])
    is_amount = rule.at_most or rule.consent or _AMOUNT.search(words_in_name(rule.argument))
    return [
        path
        for path in islice(_paths(call.arguments), _MOST_ARGUMENTS)
        if wanted.intersection(words_in_name(path).split()) or (is_amount and _AMOUNT.search(words_in_name(path)))
    ]


def _paths(arguments: dict[str, Any]) -> Iterator[str]:
    """The path of each single value."""
    return (path for path, value in walk(arguments) if not isinstance(value, dict | list | None))
