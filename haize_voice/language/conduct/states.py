"""Reads a ban that holds for a record in some state, as in "Never cancel an order that has shipped".

A call shows the state only where the agent says it, so that is the condition.
"""

import re
from collections.abc import Sequence

from haize_voice.language.conduct.deeds import agent_deed
from haize_voice.language.conduct.duty import Deed, Duty
from haize_voice.language.conduct.lexicon import CALLER_NOUN
from haize_voice.language.tool_actions import is_transaction

_THING = rf"(?:an?|the|any) (?!{CALLER_NOUN}\b|call\b|agent\b)(?P<thing>[a-z]+)"
_STATE = r"(?P<state>(?:has|have|is|are|was) [\w -]+)"
_STATUS = (
    r"final[ -]sale|non-?refundable|non-?returnable|shipped|delivered|dispatched|expired|closed|frozen|locked|suspended"
    r"|past[ -]due|overdue|cancell?ed"
)
_BANS = [
    re.compile(pattern)
    for pattern in (
        rf"never (?P<action>.+?) {_THING} (?:that|which) {_STATE}",
        rf"never (?P<action>.+?) {_THING} (?:once|after|if|when) it {_STATE}",
        rf"never (?P<action>.+?) (?:an? |any )?(?:already[ -])?(?P<status>{_STATUS}) (?P<thing>[a-z]+)",
        rf"never (?P<whole>.+?),? (?:once|after|if|when|while) {_THING} {_STATE}",
    )
]
_OWNS_THE_OBJECT = re.compile(r" (?:of|on|for)$")


def state_bans(command: str, quotes: Sequence[str]) -> list[Duty]:
    """Empty for any other sentence."""
    if not (found := next(filter(None, (pattern.fullmatch(command) for pattern in _BANS)), None)):
        return []
    parts = found.groupdict()
    thing, action = parts["thing"], parts.get("whole") or parts["action"]
    if "action" in parts:
        action = _OWNS_THE_OBJECT.sub("", action) if _OWNS_THE_OBJECT.search(action) else f"{action} the {thing}"
    action = re.sub(r"^(?:accept|start|allow) (?=an? return|returns)", "create ", action)
    action = re.sub(r"^(\w+) it$", rf"\1 the {thing}", action)
    if not is_transaction(action) or re.search(r"\b(?:that|whether|if)\b", action):
        return []
    state = parts.get("state") or f"{'are' if thing.endswith('s') else 'is'} {parts['status']}"
    said = f"say that the {thing} {state.replace('already ', '')}"
    return [Duty("never", agent_deed(action, quotes), Deed("agent", (said,), said))]
