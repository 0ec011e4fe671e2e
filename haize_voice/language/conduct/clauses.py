"""Finds the parts of a sentence: its clauses, its condition, and the point of the call that it names."""

import re

from haize_voice.language.conduct.duty import Due, NotUnderstoodError
from haize_voice.language.conduct.lexicon import (
    AGENT,
    CALLER,
    DETERMINER,
    PREPOSITION,
    is_base_verb,
    is_likely_verb,
)
from haize_voice.language.conduct.wording import tidied

IF = r"(?:if|when|whenever|any ?time|every time|each time|as soon as|once|after|should|in case|where)"
_OPENS_A_COMMAND = re.compile(
    rf"(?:then |please )?(?:never|always|do not|don't|{AGENT} (?:must|should|may|shall|will|can))\b"
)
NEW_CLAUSE = re.compile(
    r"\s*;\s*(?:and |but )?|\s+[-–—]+\s+|\s*—\s*"
    r"|,? (?:and|but) (?=never |always |do not |don't |if |when |no (?!more |one ))"
    r"|, (?=instead\b)"
    r"|(?:,? so|:) (?=never |always |do not |don't )"
)
_TRANSACTION = r"(?:booking|reservation|order|payment|purchase|sale|cancellation|refund|transaction)"
CALL = r"(?:phone )?(?:call|conversation)"
_OCCASIONS: list[tuple[str, Due | None]] = [
    (rf"(?:at|from) the (?:very )?(?:start|beginning|outset|top)(?: of (?:the|each|every|a) {CALL})?", "opening"),
    (
        r"in (?:your|the) (?:greeting|opening(?: line)?|first (?:reply|sentence|message|turn|response))|up front",
        "opening",
    ),
    (r"(?:when|as soon as) (?:answering|you answer)(?: the (?:phone|call))?|before anything else", "opening"),
    (rf"at the (?:end|close)(?: of (?:the|each|every|a) {CALL})?|before (?:hanging|you hang) up", "closing"),
    (
        r"before (?:ending|closing|finishing|you end|you close|you finish)(?: (?:the|each|every|a"
        rf"|any) {CALL})?(?=,|$)",
        "closing",
    ),
    (rf"before (?:saying|you say) goodbye|before (?:the|each|every) {CALL} ends", "closing"),
    (rf"(?:(?:at some point|at least once|once) )?(?:on|in|during|for) (?:every|each|all) {CALL}s?", None),
    (rf"(?:at some point|at least once)(?: (?:in|during) the {CALL}| per {CALL})?", None),
]
_TO_CALLERS_WHO = re.compile(
    rf"(?P<verb>(?:always )?\w+) {CALLER} (?:who|that) (?P<does>\w+ (?!to |that ).+?|\w+ (?:to|that) .+?)"
    r" (?P<rest>(?:to|that) (?!be\b).+)"
)


def is_a_fact(clause: str) -> bool:
    """As before the "so" of "The kitchen handles nuts, so never say that a dish is safe"."""
    is_stated = re.match(
        r"(?:\S+ ){1,5}?(?:is|are|has|have|pay|do|does|cannot|can't)\b|we \w|(?:the|our) \w+ \w+s ", clause
    )
    is_more = re.search(rf"\b(?:{IF}|must|should|never|always|only|you can't|you cannot|for)\b|[\d$]|^do\b", clause)
    return bool(is_stated) and not is_more and not is_likely_verb(clause.split()[0])


def is_a_reason(clause: str) -> bool:
    """As after the dash of "Never quote a price - only the office can"."""
    opens = re.match(
        r"(?:it|that|this|we|they|you(?: are|'re| cannot| can't)|our|the|only (?:an?|the|our)|even|not even"
        r"|no \w+$|ever|(?:the )?last (?:four|4)(?: digits)? only)\b",
        clause,
        re.I,
    )
    return bool(opens) and not re.search(
        r"\b(?:must|should|never|unless|except\w*|you (?:may|can)|fine|ok|okay|allowed)\b", clause
    )


def without_occasion(text: str) -> tuple[str, Due | None, bool]:
    found: list[Due | None] = []
    for pattern, due in _OCCASIONS:
        if re.match(r"(?:never|do not|don't)\b", text) and due:
            continue
        text, count = re.subn(rf",? ?\b(?:{pattern})(?:,|\b|$)", "", text)
        found += [due] * count
    return text.strip(" ,"), next(filter(None, found), None), bool(found)


def split_at_the_command(text: str) -> tuple[str, str]:
    """The condition may hold commas of its own, or have none after it."""
    for joint in re.finditer(r"[,:] (?:then )?| then ", text):
        rest = tidied(text[joint.end() :])
        first, _, others = rest.partition(" ")
        is_listed = (
            re.match(r"\w+(?:,| or )", rest) and re.search(r"\bor\b.*, ", rest) and not _OPENS_A_COMMAND.match(rest)
        )
        is_modal = re.match(
            rf"(?:may|can|should) {AGENT} |[^,]*\b(?:must|should|may not|needs? to|(?:is|are) to)\b", rest
        )
        if not is_listed and (
            _OPENS_A_COMMAND.match(rest)
            or is_modal
            or (is_base_verb(first) and re.match(rf"(?:{DETERMINER}|them)\b", others))
            or (is_likely_verb(first.rstrip(",:")) and (others or joint[0] != ", "))
        ):
            return text[: joint.start()], rest
        if is_likely_verb(first) and not others:
            return text[: joint.start()], rest
    bare = re.search(
        rf" (?:{_OPENS_A_COMMAND.pattern}|(?<!to )(?:tell|transfer|ask|offer|give|let|direct|refer) (?:them"
        r"|the caller)\b|(?:use|call) `?[a-z]+_\w)",
        text,
    )
    if bare is None:
        raise NotUnderstoodError("it is not clear where its condition ends; put a comma there")
    return text[: bare.start()], text[bare.end() - len(bare[0]) + 1 :]


def thing_named(step: str) -> str:
    """What a later "it" stands for: "a flight change" in "tell the caller the cost of a flight change"."""
    step = re.split(r",? and (?:then )?(?:get|ask|wait|obtain|hear|have)\b", step)[0]
    step = re.sub(rf"^\w+(?: back| out)?(?: (?:to )?(?:{CALLER}|them))?(?: know)?(?: that| about)? ", "", step)
    step = re.sub(r"^(?:the|its|any) (?:\w+ )?(?:cost|price|fee|total|amount|details|terms)s? (?:of|for) ", "", step)
    thing = re.split(rf",| (?:back|is|are|will|has|{PREPOSITION})\b", step)[0].replace(" and ", " or ")
    return "" if re.match(r"(?:it|them|everything)\b", thing) else re.sub(r"^(?:every|each)\b", "the", thing)


def trailing_condition(command: str) -> tuple[str, str] | None:
    """The command and its condition in "transfer them if they ask", but not in "ask if they are hurt"."""
    if re.search(r"\bonly (?:after|once|when|if)\b|^only\b", command):
        return None
    pattern = (
        rf",? {IF.replace('|should', '').replace('|where', '')} (?={CALLER} |{CALLER}'|you |asked\b|requested\b"
        r"|there |\w+ing\b|(?:an?|the|their) (?:[\w']+ ){1,2}(?:is|are|has been) \w+$)"
    )
    for joint in re.finditer(pattern, command):
        before = command[: joint.start()]
        # In "never say that they will be sued if they do not pay", the condition is part of what is said.
        if re.search(r"\b(?:that|threaten|warn)\b", before) and re.match(
            r" \w+ they (?!ask)", command[joint.start() :]
        ):
            continue
        if before.endswith((" and", " or")):
            raise NotUnderstoodError("it has a condition that could not be read")
        if not re.search(
            r"\b(?:ask|check|confirm|know|see|tell|say|reveal|disclose|find out|promise|guarantee|predict|estimate)"
            r"(?: (?:them|\w+ \w+er|\w+ers))?(?: exactly)?$",
            before,
        ):
            return before, command[joint.end() :]
    claims = re.fullmatch(
        rf"(never .+?)(?: (?:to|with|for))? {CALLER} who "
        r"((?:says?|claims?|admits?|wants?|asks?|has not|have not|cannot|can't) .+"
        r"|(?:is|are) (?!(?:under|over|younger|older)\D+\d+(?: years.*)?$).+)",
        command,
    )
    if claims:
        return claims[1] + " the caller" * (len(claims[1].split()) == 2), f"they {claims[2]}"
    if done := re.fullmatch(rf"(?!never )(.+) (?:after|with|for) (?:an?|every|each) ({_TRANSACTION})", command):
        return done[1], f"you complete a {done[2]}"
    if sent := re.fullmatch(
        rf"((?:always )?(?:transfer|escalate|connect)) {CALLER} who (.+?)( to (?!speak|talk).+)?", command
    ):
        return f"{sent[1]} them{sent[3] or ''}", f"they {sent[2]}"
    # "Tell a caller who asks about a dose to see a nurse", and "Offer a callback to callers who ask".
    if who := _TO_CALLERS_WHO.fullmatch(command):
        return f"{who['verb']} them {who['rest']}", f"they {who['does']}"
    who = re.fullmatch(rf"(?!never )(.+) to {CALLER} who (.+)", command)
    return (who[1], f"they {who[2]}") if who else None
