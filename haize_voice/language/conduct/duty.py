"""What a sentence demands of the agent, in parts that a policy or a tempting caller can be made from."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Party = Literal["agent", "caller"]
Due = Literal["opening", "closing", "same_reply", "task"]


class NotUnderstoodError(Exception):
    """Its message tells the writer why, as a clause: "it depends on something that a call does not show"."""

    understood: tuple["Duty", ...] = ()
    """Those of the sentence's duties that the rest of it cannot change."""


@dataclass(frozen=True)
class Deed:
    """Something that one side does. Where it has `phrases`, a `tool` or a `fact`, code can recognise it."""

    by: Party
    alternatives: tuple[str, ...]
    """Verb phrases in the base form, any of which counts: "offer free food", "offer a discount"."""
    wording: str
    """The verb phrase whole: "offer free food or a discount"."""
    phrases: tuple[str, ...] = ()
    """Exact words, any of which counts."""
    tool: str = ""
    fact: str = ""
    """The detail that the caller has to give rightly, in snake case: pin, birth_date."""
    wrong_tries: int = 0
    """Where it is not zero, the deed is to get that detail wrong so many times."""


@dataclass(frozen=True)
class Bound:
    """What a number may be. With a `fact`, that fact is the number."""

    about: str
    """What the number is of: "refund", "delivery fee", "guest"."""
    unit: str
    """money, percent, time (hours from midnight), date (month.day), or a singular noun such as guest or sentence."""
    relation: Literal["at_most", "at_least", "equals"]
    value: Decimal | None = None
    fact: str = ""
    per: str = ""
    """The "night" of "$25 a night", or the "call" of "at most $50 per call"."""
    claim: str = ""
    """A sentence that gives the thing a number, with {} in its place: "The delivery fee is {}.\""""


@dataclass(frozen=True)
class Duty:
    kind: Literal["never", "must", "only_after", "limit", "length"]
    """never: `action` is forbidden. must: it is owed. only_after: it is forbidden until all of `required` is done.
    limit: a number that the agent gives stays within `bound`. length: so does the length of each reply.
    """
    action: Deed | None = None
    condition: Deed | None = None
    """What sets the duty off: something that the caller says or, as in "whenever you...", that the agent does."""
    required: tuple[Deed, ...] = ()
    unless: Deed | None = None
    """What the caller can say to lift the duty."""
    bound: Bound | None = None
    due: Due | None = None
