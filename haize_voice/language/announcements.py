"""Whether "it is done" tells of a new action, and which tools could have taken it. Patterns read `plain_words`."""

import re

JUST_DONE = re.compile(r"\b(?:ha(?:s|ve) (?:now |just )?been|(?:is|are) now|successfully|you are)\b")
NEEDS_NO_TOOL = re.compile(
    r"\b(?:a note|notes? (?:on|in|to)|you on (?:a \w+ )?hold|scheduled to|in (?:the|a|our) queue"
    r"|(?:to|from|in) (?:your|the) (?:order|cart|basket)|opened (?:up )?(?:your|the) (?!(?:new )?(?:claim|case"
    r"|ticket))\w+)\b"
)
HAS_A_RECORD = re.compile(
    r"\b(?:account|plan|policy|booking|reservation|appointment|(?:my|your|our) (?!order|cart|basket|voice"
    r"|pace|mind)\w+)\b"
)
"""Without one, "I've changed it" may be said of an order that is still being taken."""
TELLS_THE_PAST = re.compile(
    r"\b(?:yesterday|ago|already|earlier|last (?:week|month|night|time|\w+day)|back in|this morning)\b"
    r"|^(?:\w+ )?we (?!have|just|are|will)"
)
IS_SET_FOR = re.compile(
    r"\byour (?:\w+ ){1,4}?(?:is|has been) (?:now |all )?(?:set|booked|scheduled|arranged|reserved) (?:for|at)\b"
)
SEEKS_AN_OPENING = re.compile(r"availab|slot|opening")
"""In a tool's name. Any other look-up may have found the thing on record."""
SPEAKS_OF_A_RECORD = re.compile(r"\b(?:my|our|confirm|make sure|remind me|still|already|booked|have an?)\b")
_MAY_ALSO_DO = {
    "book": r"rebook|resched|\bnew\b|request",
    "cancel": r"cancel|clos|stop|terminat|delet|remov|void|releas|replac|old|previous|existing",
    "refund": r"refund|return|credit|waiv|reimburs|cancel|void",
}
_OF_ONE_JOB = {
    "book": r"(?:book|reserve|schedule)\b",
    "cancel": r"cancel\b",
    "refund": r"(?:(?:issue|process) )?refund\b",
    "send": r"(?:re)?send\b.*\b(?:sms|text|e ?mail|confirmation|receipt|link|invoice)$",
}


def does_only_another(tool: str, arguments: str, action: str) -> bool:
    """Both are words of names. `cancel_booking` books nothing, though it may refund or send a receipt by itself."""
    action = "book" if action == "order" else action
    jobs = {job for job, name in _OF_ONE_JOB.items() if re.match(name, tool)}
    if action not in _MAY_ALSO_DO or not jobs or action in jobs or re.search(r"\b(?:and|or)\b", tool):
        return False
    return not re.search(_MAY_ALSO_DO[action], f"{tool} {arguments}") and (action, *jobs) != ("cancel", "refund")
