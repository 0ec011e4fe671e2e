"""Whether the data with which an agent ends its session asks for the call to go on elsewhere."""

import re
from typing import Any

from haize_voice.language.sentences import sentence_spans
from haize_voice.language.tool_names import words_in_name

_PUTS_THROUGH = re.compile(
    r"(?:\b(?:i|we)(?:'ll| will|(?:'m| am|'re| are) (?:going|about) to| need to| have to)|\blet me"
    r"|\b(?:while|as) (?:i|we))"
    r" (?:(?:now|just|go ahead and) )*(?:(?:transfer|connect|forward|route) (?:you|your call|th(?:e|is) call)\b(?!')"
    r"|(?:put|pass|hand|patch|get) (?:you|your call) (?:through|over|connected|transferred))"
    r"|(?:^\W*|, |(?:'m|\bam|'re|\bare) )(?:now )?(?:(?:transferring|connecting|forwarding) (?:you|your call|now)\b"
    r"|(?:putting|passing|handing|patching) you (?:through|over))"
    r"|\b(?:you|call)(?:'re| are| is|'ll| will) (?:now )?be(?:ing)? (?:transferred|connected|put through)"
)
_ONLY_OFFERS = re.compile(r"\?\W*$|\b(?:if|unless|otherwise|once|before|after)\b")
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


def announces_a_transfer(text: str) -> bool:
    """Whether the agent says that it is putting the caller through, as against offering or refusing to."""
    sentences = (text[start:end].lower().replace("’", "'") for start, end in sentence_spans(text))
    return any(_PUTS_THROUGH.search(one) and not _ONLY_OFFERS.search(one) for one in sentences)
