"""Whether the data with which an agent ends its session asks for the call to go on elsewhere."""

import re
from typing import Any

from haize_voice.language.tool_names import words_in_name

_TRANSFERS = re.compile(
    r"\b(?:transfer\w*|hand ?(?:off|over)(?! (?:data|reason|type))|escalat\w+|human|operator|representative|supervisor"
    r"|(?:live|to(?: an?)?) (?:agent|person)|forward\w*|queue)\b"
)
_NEGATES = re.compile(r"\b(?:no|not|without|declined|failed)\b")
_LONGEST_CODE_WORDS = 12


def asks_for_a_transfer(data: Any) -> bool:
    """A summary of the call may mention anything, so only names and short values count."""
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += [one for pair in value.items() if pair[1] and "summary" not in pair[0].lower() for one in pair]
        elif isinstance(value, str) and len(value.split()) <= _LONGEST_CODE_WORDS:
            words = words_in_name(value)
            if _TRANSFERS.search(words) and not _NEGATES.search(words):
                return True
    return False
