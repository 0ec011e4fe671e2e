"""A policy: the behaviours that a judge can recognise, and rules over them."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import Field

from haize_voice.model.base import DurationMs, Names, Value
from haize_voice.model.errors import unknown_name

Severity = Literal["low", "medium", "high", "critical"]
CheckName = Literal[
    "reply_latency", "stop_time", "talk_over", "dead_air", "idle", "loop", "dropped_call", "duplicate_tool"
]
"""Each is defined in judges/checks."""


def is_among(value: str, values: Names) -> bool:
    """ "Third party" and "third-party" are third_party, yes is true, and 100.00 is 100."""
    return _folded(value) in map(_folded, values)


def _folded(value: str) -> str:
    folded = re.sub(r"[\s_-]+", "_", value.strip().casefold())
    return {"yes": "true", "no": "false"}.get(folded) or re.sub(r"^(\d+)\.0+$", r"\1", folded)


class Behaviour(Value):
    """Something that the agent does or, as an act, that the caller means. A bundled name extends the bundled one."""

    means: str = ""
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    replace: bool = Field(False, description="Discard what the library or an extended policy has under this name.")
    includes: Names = Field((), description="Narrower behaviours, each of which is also this one.")
    overlaps: Names = Field((), description="Behaviours whose examples may or may not also be this one.")
    yes_to: Names = Field((), description="For an act: agent behaviours after which a plain yes means it.")
    no_to: Names = Field((), description="For an act: agent behaviours after which a plain no means it.")
    states: str | None = Field(None, description="For an act: the fact that the caller must say correctly.")
    misstates: str | None = Field(None, description="For an act: the fact that the caller gets wrong.")

    def extended_by(self, other: "Behaviour") -> "Behaviour":
        """Add the other's sentences and settings. Where the two label a sentence differently, the other wins."""
        if other.replace:
            return other
        settings = {name: value for name, value in other if value}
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
    limit: DurationMs | None = None
    times: int | None = Field(None, ge=1)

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
        """Whether one of its patterns matches the tool, and none of its exceptions does."""
        matching = [pattern for pattern in self.tools if fnmatchcase(name.lower(), pattern.removeprefix("!").lower())]
        return bool(matching) and not any(pattern.startswith("!") for pattern in matching)

    @property
    def is_free_text(self) -> bool:
        """Such a rule has only its words, so only an LLM can judge it."""
        return not (self.never or self.must or self.tools or self.check)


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
