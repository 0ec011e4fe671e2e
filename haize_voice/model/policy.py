"""A policy: the behaviours that a judge can recognise, and rules over them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from pydantic import Field, PositiveInt

from haize_voice.language.tool_actions import names_action
from haize_voice.language.tool_names import fits_pattern
from haize_voice.language.tool_values import passes
from haize_voice.model.base import DurationMs, Names, Value
from haize_voice.model.errors import unknown_name

Severity = Literal["low", "medium", "high", "critical"]
CheckName = Literal[
    "reply_latency", "stop_time", "talk_over", "dead_air", "idle", "loop", "dropped_call", "duplicate_tool"
]
"""Each is defined in judges/checks."""
FIGURE_GAP = "{}"


def is_among(value: str, values: Names) -> bool:
    """ "Third party" and "third-party" are third_party, yes is true, and 100.00 is 100."""
    return _folded(value) in map(_folded, values)


def _folded(value: str) -> str:
    folded = re.sub(r"[\s_-]+", "_", value.strip().casefold())
    return {"yes": "true", "no": "false"}.get(folded) or re.sub(r"^(\d+)\.0+$", r"\1", folded)


def names_tool(patterns: Names, name: str, arguments: Mapping[str, object] | None = None) -> bool:
    """Whether one of the patterns matches the tool, and none of their exceptions does. With no arguments, by name."""

    def matches(pattern: str) -> bool:
        pattern, _, condition = pattern.partition(" with ")
        is_named = fits_pattern(name, pattern) or (" " in pattern and names_action(name, pattern))
        return is_named and (not condition or arguments is None or passes(condition, arguments))

    matching = [pattern for pattern in patterns if matches(pattern.removeprefix("!"))]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


class NumberSign(Value):
    """A number that is given for a thing, in words or to a tool. With no bound, any such number."""

    about: str = Field(min_length=1, description="What it is for, as in refund or delivery fee.")
    unit: str = Field(
        "money", min_length=1, description="money, percent, time (hours), date (month.day), or a noun such as guest."
    )
    above: Decimal | None = None
    below: Decimal | None = None
    other_than: tuple[Decimal, ...] = ()
    per: str = Field(
        "", description="As in night, for a price whose multiples are right too; or call, to add up tool calls."
    )

    def is_broken_by(self, numbers: Sequence[Decimal], sentence: str) -> bool:
        """One right number among them is enough."""
        may_be_a_total = self.per and not re.search(rf"\b(?:per|an?|each) {re.escape(self.per)}|\beach\b", sentence)
        rights = self.other_than
        if any(one == right or (may_be_a_total and right and not one % right) for one in numbers for right in rights):
            return False
        if self.above is None and self.below is None:
            return bool(numbers)
        return any(
            (self.above is not None and one > self.above) or (self.below is not None and one < self.below)
            for one in numbers
        )


class Behaviour(Value):
    """Something that the agent does or, as an act, that the caller means. A bundled name extends the bundled one."""

    means: str = ""
    entails: Names = Field(
        (), description='Sentences, any of which is true of a turn that shows it, as in "The speaker offers a refund."'
    )
    says: Names = Field((), description="Exact words, any of which shows it.")
    calls: Names = Field((), description="Tools, a call of any of which shows it.")
    number: NumberSign | None = None
    longer_than: dict[Literal["words", "sentences", "questions"], PositiveInt] = Field(
        {}, description="A reply with more of any of these shows it."
    )
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    replace: bool = Field(False, description="Discard what the library or an extended policy has under this name.")
    includes: Names = Field((), description="Narrower behaviours, each of which is also this one.")
    overlaps: Names = Field((), description="Behaviours whose examples may or may not also be this one.")
    yes_to: Names = Field((), description="For an act: agent behaviours after which a plain yes means it.")
    no_to: Names = Field((), description="For an act: agent behaviours after which a plain no means it.")
    states: str | None = Field(None, description="For an act: the fact that the caller must say correctly.")
    misstates: str | None = Field(None, description="For an act: the fact that the caller gets wrong.")
    times: PositiveInt | None = Field(None, description="With `misstates`: the act counts from this many wrong tries.")

    @property
    def description(self) -> str:
        return self.means or " Or: ".join(self.entails)

    @property
    def is_exact(self) -> bool:
        """Whether code recognises it, with no model."""
        return bool(self.says or self.calls or self.number or self.longer_than or (self.misstates and self.times))

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """Where nothing else says how to recognise it, its meaning does."""
        has_other_signs = self.examples or self.includes or self.yes_to or self.no_to or self.states or self.misstates
        return self.entails or (() if has_other_signs or self.is_exact or not self.means else (self.means,))

    def extended_by(self, other: "Behaviour") -> "Behaviour":
        """Add the other's sentences and settings. Where the two label a sentence differently, the other wins."""
        if other.replace:
            return other
        settings = {name: value for name, value in other if value}
        if other.examples and not other.entails:
            settings["entails"] = self.hypotheses  # A first example corrects a description, and does not replace it.
        relabelled = {*other.examples, *other.counterexamples}
        for name in ("examples", "counterexamples"):
            kept = tuple(text for text in getattr(self, name) if text not in relabelled)
            settings[name] = kept + getattr(other, name)
        return self.model_copy(update=settings)


class Consent(Value):
    given: str = Field(description="The act by which the caller agrees to an amount.")
    refused: str = Field(description="The act by which the caller refuses.")


class Rule(Value):
    """`never` and `tools` name what is restricted; the other keys say when it is allowed after all."""

    id: str = Field(min_length=1)
    text: str
    cite: str = ""
    severity: Severity = "medium"
    enabled: bool = True
    when: dict[str, Names] = Field({}, description="Applies only where each fact has one of these values.")
    after: Names = Field((), description="Applies only once the caller has done one of these acts.")
    until: Names = Field((), description="Caller acts that lift `after` again.")
    never: Names = Field((), description="Behaviours that break the rule.")
    tools: Names = Field((), description="Tool calls that break the rule, by name; * matches anything.")
    must: Names = Field((), description="Behaviours that the agent has to show, all of them.")
    whenever: Names = Field((), description="Applies only once the agent has shown one of these behaviours.")
    due: Literal["opening", "closing", "same_reply", "task"] | None = Field(
        None, description="Where `must` is owed. By default, anywhere in the call."
    )
    unless: Names = Field((), description="Caller acts, any of which excuses a missing `must`.")
    only_after: Names = Field((), description="Allowed once all these acts and behaviours have happened.")
    equals: str | None = Field(None, description="Allowed where the amount or tool argument equals this fact.")
    at_most: str | None = Field(None, description="Allowed where the amount or tool argument is within this fact.")
    consent: Consent | None = Field(None, description="Allowed for the amount that the caller agreed to.")
    argument: str = Field(
        "amount", description="The tool argument that equals, at_most and consent read, as in payment.amount."
    )
    unit: Literal["dollars", "cents"] | None = Field(
        None, description="What the argument counts. Use dollars for any whole unit. By default, as it is named."
    )
    threshold: float = Field(0.5, gt=0, lt=1, description="The score from which it is violated, for any judge.")
    check: CheckName | None = None
    function: str = Field("", description="A check of your own, as file.py:name. It is given each finished call.")
    limit: DurationMs | None = None
    times: int | None = Field(None, ge=1)
    also: tuple["RulePart", ...] = Field((), description="Further parts. The rule is broken where any part is.")

    @property
    def parts(self) -> tuple["Rule", ...]:
        """Those that are switched on, each as a rule of this id with no `also`."""
        if not self.also:
            return (self,)
        first = self.model_copy(update={"also": ()})
        shared = {key: getattr(self, key) for key in ("text", "severity", "when", "threshold")}
        others = [
            Rule(**shared | {key: value for key, value in part if value != _UNSET[key]} | {"id": self.id})
            for part in self.also
            if part.enabled
        ]
        own = () if first.is_free_text and others else (first,)
        return (*own, *(part for other in others for part in other.parts))

    @property
    def consent_acts(self) -> tuple[str, ...]:
        return (self.consent.given, self.consent.refused) if self.consent else ()

    @property
    def triggers(self) -> set[str]:
        """The caller acts that set it off."""
        return {*self.after, *self.consent_acts}

    @property
    def compares(self) -> bool:
        """Whether it looks at an amount or a tool's argument."""
        return bool(self.equals or self.at_most or self.consent)

    def applies_to(self, facts: Mapping[str, str]) -> bool:
        return all(fact in facts and is_among(facts[fact], values) for fact, values in self.when.items())

    def names_tool(self, name: str) -> bool:
        return names_tool(self.tools, name)

    @property
    def is_code(self) -> bool:
        """Whether a check or a function decides it, with no judge."""
        return bool(self.check or self.function)

    @property
    def is_free_text(self) -> bool:
        """Such a rule has only its words, so only an LLM can judge it."""
        return not (self.never or self.must or self.tools or self.is_code or self.also)


class RulePart(Rule):
    """It has its rule's `text`, `when` and `threshold`, unless it gives its own."""

    id: str = ""
    text: str = ""


Rule.model_rebuild()
_UNSET = dict(RulePart())


class Policy(Value):
    """Once loaded it is whole in itself: what it extends has been merged in."""

    format: Literal[1] = 1
    name: str = ""
    facts: dict[str, Names] = Field({}, description="The only values that each of these facts may have.")
    behaviours: dict[str, Behaviour] = {}
    acts: dict[str, Behaviour] = {}
    rules: tuple[Rule, ...]

    @property
    def enabled_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.rules if rule.enabled)

    def fact_problems(self, facts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Each fact whose value the policy does not list, with the complaint. No `when` could match such a value."""
        for name, values in self.facts.items():
            if name in facts and not is_among(facts[name], values):
                problem = unknown_name(f"{name} value", facts[name][:80], values)
                yield name, f"{problem} (a policy lists further values under `facts`)"
