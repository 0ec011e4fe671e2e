"""The words in which a prompt says what callers may choose: days, hours and things on sale."""

import re

TODAY = re.compile(r"\b(?:today|current date)\b[^\n]{0,40}", re.I)
BOOKED = re.compile(r"appointment|booking|reservation|depart|flight|visit|check.?in|deliver|pick.?up", re.I)
LATER = re.compile(r"\b(?:check ?out|end|return|leav\w+)\b")
HOURS = re.compile(
    r"\b(\d{1,2})(?::\d\d)? ?([ap])?\.?m?\b\.? ?(?:to|until|till|and|[-–—]) ?(\d{1,2})"
    r"(?::\d\d ?| ?(?=[ap]\.?m|in the|at night))(p|in the (?:evening|afternoon)|at night)?",
    re.I,
)
CLOSED = re.compile(r"closed[^.;\n]*|(?:\w+days?(?:,| and)? )*\w+days?(?::| is| are| -)? closed", re.I)
AFTER_AN_ITEM = re.compile(r"\s*(?:[(:$£€]|[-–—] |\b(?:for|at|from|is|costs?) [$£€\d]).*")
PRICED = re.compile(r"(?:^[-*• ]*|[.,:] )([A-Za-z]+(?: [a-z]+){0,2})(?:: | [-–—] | \(| )(?:from )?[$£€]\d", re.M)
A_CHARGE = re.compile(r"\b(?:is|are|costs?|fee|for|of|to|minimum|maximum|deposit|than)\b", re.I)
NO_CHOICE = re.compile(r"_|^(?:what|which|how|who|when|where|whether)\b", re.I)
SOLD = ("service", "item", "product", "visit", "treatment", "plan")
GENERAL_WORDS = {
    "type",
    "kind",
    "name",
    "id",
    "new",
    "what",
    "which",
    "would",
    "you",
    "lik",
    "the",
    "your",
    "for",
    "of",
}
