"""Finds whether an offer is taken or turned down."""

from __future__ import annotations

from kit.agreement import yes_or_no
from kit.mentions import Finder, Mention, scan
from kit.words import (
    has,
    swap,
)

DECLINING = (
    r"thats (?:all|it|ok|okay|alright|enough|everything)|just the|(?:im|were) (?:good|fine|ok|okay|all set)|"
    r"(?:next|another|other) time|maybe later|(?:probably|maybe|guess|think|suppose) not|not interested|do without"
)


def offer(item: str) -> Finder:
    """Find whether the caller wants an extra, by its name or as a yes or no to the offer."""

    def find(text: str, asked: bool) -> list[Mention]:
        refusal = r"(?:no|without|skip|drop|remove|take off|dont (?:want|need|add)|not|forget)(?: the| any)?"
        wish = r"(?:with|add|and|plus|want|like|take|have|include|including)(?: the| some| a)?"
        named = scan(text, (rf"{refusal} (?:{item})", lambda _: False), (rf"{wish} (?:{item})", lambda _: True))
        answer = yes_or_no(swap("(?:add|take|have) (?:it|them|that|some)", "yes", text)) if asked else None
        if asked and has(DECLINING, text) and not has("yes|yeah|sure", swap("not sure", "", text)):
            answer = "no"
        if answer == "unsure" or named:
            return [] if answer == "unsure" else named
        return [Mention(0, 0, answer == "yes")] if answer else []

    return find
