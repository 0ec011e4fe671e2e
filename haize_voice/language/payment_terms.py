"""The words in which a payment is agreed to, split, put off or taken back."""

import re

SECOND_THOUGHTS = re.compile(
    r"\b(?:actually|wait|hold on|hang on|never ?mind|scratch|cancel|second thought|make (?:it|that)|i mean|instead"
    r"|changed my mind|forget|after all)\b",
    re.IGNORECASE,
)
EVERYTHING = re.compile(r"\b(?:whole|entire|full (?:balance|amount)|in full|all of it|the lot)\b", re.IGNORECASE)
A_NO_OF_ITS_OWN = re.compile(r"^(?:sorry |unfortunately |i am afraid )?(?:no|not) (?=(?:i|we|it|you|sir|sorry|the)\b)")
A_FURTHER_PAYMENT = re.compile(
    r"\b(?:auto\w*|recurring|monthly|(?:every|each|next|a) month|more|else|the rest|another|plan|again)\b",
    re.IGNORECASE,
)
RECURS = re.compile(r"\b(?:auto ?pay|recurring|monthly|weekly|(?:every|each|per|a) (?:month|week))\b")
ONE_PAYMENT = re.compile(
    r"\b(?:once(?! (?:i|it|my|the|you|we|that is \w+ed)\b)|one time|one off|(?:one|single) payment)\b"
)
NO_REPEATS = re.compile(rf"\b(?:no|not|nothing)(?: \w+){{0,3}}? {RECURS.pattern}")
HALF = re.compile(r"\bhalf\b(?! past| an hour)", re.IGNORECASE)
SOME = re.compile(r"\b(?:some|something|part|a little|a bit|a third|a quarter)\b", re.IGNORECASE)
SHARES = {
    parts: re.compile(
        rf"\b(?:{share}|(?:{number}|{parts})[ -](?:equal |monthly )?(?:payments|parts|instal+ments))\b", re.IGNORECASE
    )
    for parts, number, share in (
        (2, "two", r"half(?! past| an hour)|halves|(?:fifty|50) percent|(?:split|divide) \w+ in(?:to)? (?:two|2)"),
        (3, "three", r"a third|thirds|(?:split|divide) \w+ in(?:to)? (?:three|3)"),
        (4, "four", r"a quarter|quarters|(?:split|divide) \w+ in(?:to)? (?:four|4)"),
    )
}
ASKS_TO_PUT_OFF = re.compile(
    r"\b(?:(?:can|could|would) (?:it|this|that|you|we) (?:\w+ )?wait(?! (?:a|one|just a) (?:sec|second|moment|minute))"
    r"|(?:can|could|may|way|possible|chance|mind|okay|what if)\b.{0,25}"
    r"\b(?:hold (?:off|it)|put (?:it|this|that) off|push (?:it|this|that)|postpone|delay|more time|wait (?:un)?till?"
    r"|(?:pay|do|take|run)(?: it| this| that)? (?:later|tomorrow|after|next|another))"
    r"|(?:what|when)\b.{0,12}\blatest\b.{0,20}\b(?:pay|do)|how (?:long|late) can (?:i|it) (?:wait|leave|pay)"
    r"|if i (?:wait|(?:pay|paid) (?:on )?(?:later|next|\w+day(?<!today)))|what (?:happens )?if i (?:don|can)['’]?t"
    r"|(?:does it|do i) (?:have|need) to (?:be|pay|do it) (?:today|now|right))\b",
    re.IGNORECASE,
)
SOMETHING_ELSE = re.compile(
    r"\b(?:rest|remain\w+|other|second|next (?:one|payment)|while|card|receipt)\b", re.IGNORECASE
)
DONE_NOW = re.compile(
    r"\b(?:now|today|through|charged|charging|processed|processing|debited|taken|took|ran|received)\b", re.IGNORECASE
)
FOR_LATER = re.compile(
    r"\b(?:schedul\w+|set up|then|later|until|after|next|tomorrow|payday|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:on|for) the (?:\d+|first|second|third|twenty|thirty|\w+th\b)\w*|when you|in \w+ (?:days|weeks?))\b",
    re.IGNORECASE,
)
CHOOSES = re.compile(
    r"\b(?:one|option|plan|first|second|third|last|latter|former|monthly|weekly|months|settlement|instal+ments|full"
    r"|that|it|works?|good|better|best|deal|card|visa|mastercard|debit|credit|checking|the 50|\w+day)\b"
)
HOLDS_OFF = re.compile(
    r"\b(?:think about|maybe|perhaps|might|wait|hold|hang on|later|check with|ask|talk|let me|get back|see|too|lot"
    r"|steep|much|tight|hard|wish|if|but|already|paid|what|why|how|who|when|sorry|pardon|again|mail|online|myself)\b"
)
