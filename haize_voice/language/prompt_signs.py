"""The words that mark a prompt's rules and tools, and the details of a caller who is described in prose."""

import re

BINDS = re.compile(r"\b(?:never|always|must|only|not|cannot|\w+n't|if|when|whenever|unless|every|after)\b", re.I)
NAMES_ITS_OCCASION = re.compile(
    r"^\W*(?:if|when|whenever|before)\b|\b(?:always|must|(?:every|each|all) calls?)\b", re.I
)
CALLERS_NAME = re.compile(r"(?:You are|You're|[Yy]our name is|[Nn]ame:|named|called) ([A-Z][\w'-]+(?: [A-Z][\w'-]+)*)")
STATED_DETAIL = re.compile(r"\b[Yy]our ((?:\w+ ){0,2}\w+) is ([^\n;]+?)(?=,? and your|, your|\.(?:\s|$)|[\n;]|$)")
NUMBERED_RECORD = re.compile(
    r"\b(order|account|booking|ticket|policy|claim|invoice|member|reservation)(?: number| id)? #?([A-Z-]*\d[\w-]+)"
)
AFTER_A_TOOLS_NAME = re.compile(r"[`*\s]*(?:[:–—-]+>?|(?:tool |function )?to\b|which\b)?\s*(?P<description>[^.\n]*)")
LISTED_ARGUMENTS = re.compile(
    r"(?:\b(?:param(?:eter)?s?|arg(?:ument)?s?|takes?|needs|requires|inputs?)|^ (?:tool )?with)\b"
    r":? (?P<arguments>[^.\n]+)",
    re.I,
)
BETWEEN_TASKS = re.compile(r"[,;] (?:and |or )?(?:to )?|(?<!lost)(?<!ed) (?:and|or) (?:to )?|/")
