"""The words in which prompts name an agent's tasks, and in which a caller asks for them."""

import re

from haize_voice.language.articles import with_article
from haize_voice.language.first_person import about_oneself
from haize_voice.language.stems import uninflected

# Each group of verbs does one job. The value is how a caller asks for it.
_WORDING_BY_VERBS = {
    "book schedule reserve arrange": "{verb} {a}",
    "order buy purchase rent select choose hold borrow": "{verb} {a}",
    "reschedule rebook move change modify update edit amend extend upgrade downgrade switch set": "{verb} {my}",
    "cancel close stop end disconnect": "{verb} {my}",
    "freeze pause suspend block lock": "{verb} {my}",
    "check get look find track list search view fetch read retrieve query review hear give provide tell": "check {my}",
    "pay settle": "pay {my}",
    "refill renew reset unlock activate replace return exchange redeem confirm unfreeze": "{verb} {my}",
    "report file submit open request place make start add leave join dispute transfer create register enroll apply"
    " sign take process issue send log record raise initiate charge collect": "{verb} {a}",
}
_GROUP_BY_VERB = {verb: verbs for verbs in _WORDING_BY_VERBS for verb in verbs.split()}
_VERB_BY_STEM = {uninflected(verb): verb for verb in _GROUP_BY_VERB}
# Where the agent's side of a task is not the caller's.
_CALLERS_SIDE = (
    (r"(?:take|process|charge|collect|submit|record|create|make) (?:\w+ )?(?:payment|card)", "make a payment"),
    (r"(?:create|open|log|raise|file|submit) (?:\w+ )?(?:ticket|case|incident|work order)", "report a problem"),
    (r"(?:take|process|create|submit|make) (.*order)", "place {a}"),
    (r"(?:take|process|create|submit|add) (.*(?:reservation|booking|appointment))", "make {a}"),
    (r"(?:take|record|log) (message)", "leave {a}"),
    (r"(?:create|log|record) (.*(?:claim|complaint|report|dispute))", "file {a}"),
    (r"(?:log|record|take) (.*reading)", "submit {a}"),
    (r"(?:get|give|provide) (.*(?:quote|estimate))", "get {a}"),
    (r"track (.+)", "track {my}"),
    (r"enroll in (.+)", "enroll in {a}"),
    (r"(?:issue|process|send) (.+)", "get {a}"),
    (r"(?:create|initiate) (.+)", "set up {a}"),
    (r"set (.+)", "arrange {a}"),
    (r"add (?:to )?(?:the )?(wait ?list)", "join the waitlist"),
)
_NO_TASK = re.compile(
    r"(?:verify|authenticate|validate|identify|escalate|hang|hand ?off|waive|override|flag|note|notify|emit)\b"
    r"|(?:transfer|forward|route|connect)(?: (?:calls?|to|the call|them)\b.*)?$"
    r"|(?:end|log|record|take|answer) (?:call|conversation|note|event)s?\b"
    r"|apply (?:\w+ )?(?:discount|credit|coupon|promo)"
    r"|find out\b|(?:get|collect|take|confirm|record|read|find) (?:their|the \w+'s) (?!order|balance|status)"
    r"|send (?:\w+ )?(?:sms|text|confirmation|code|otp|dtmf)|.*\b(?:available|availability)\b"
    r"|(?:look|lookup|get|find|search|fetch|check|list)(?: up)? (?:\w+ )?(?:customer|patient|member|user|caller|client"
    r"|guest|vehicle|account|record|profile|slot|time|knowledge|faq|kb|identity)s?(?: by .*)?$"
)
_DETERMINER = re.compile(
    r"^(?:(?:up|on|for) )?(?:(?:the |an? )?"
    r"(?:(?:caller|customer|patient|member|user|client)s?(?:'s|')?|guest's) )?"
    r"(?:(?:their|the|an?|your|any|my|new|existing|upcoming|current) )*"
)
_ABOUT_NOTHING = ("that", "this", "your", "with", "will", "have", "what", "from", "about", "them", "they")
_UNCOUNTED = re.compile(
    r"(?:food|service|money|funds|insurance|fraud|autopay|hours|status|access|groceries|gas|details)\b"
)
_THE_AGENTS = re.compile(r"(?:hours|menu|prices?|rates?|stock)$")
_TAIL = re.compile(
    r" (?:for|with|by|using|when|if|once|after|before|through|via|over|that|which|so|at|in|from|on)\b.*|[(:;.].*"
)

OFFERS_HELP = re.compile(
    r"\b(?:(?:help|assist)(?:s|ing)?(?: (?:our |the )?(?:(?:caller|customer|patient|member|guest|client|user|resident"
    r"|tenant|student|passenger)s?|people|them|you))?(?: (?:to|with))?|you (?:can|may|handle|also)|supported"
    r"|(?:callers|customers|patients|members|guests|clients|people|they) (?:can|may|(?:also )?(?:call|phone|ring) to)"
    r"|(?:job|role|task|goal) is to|able to|responsible for|I can(?! help| assist)|would you like to"
    r"|whether they want to|(?:people|callers|customers) (?:ring|call) to)\b:? "
    r"|\byou (?=(?:take|book|schedule) (?:\w+ )?\w+s\b)",
    re.I,
)
TASK_HEADING = re.compile(
    r"\b(?:tasks?|capabilit\w+|you (?:can|do|handle|help)|help with|responsibilit\w+|jobs?|intents?|use cases"
    r"|call types?)\b",
    re.I,
)
_TASK_NOUNS = (
    (r"(?:new )?(appointment|reservation|booking)s?", r"make \1"),
    (r"(?:(?:new|pickup|delivery|takeout|food|phone) )?orders", "place order"),
    (r"cancell?ations?", "cancel booking"),
    (r"(?:bill )?payments?", "make payment"),
    (r"(refund|quote)s?", r"request \1"),
    (r"ask for (.+)", r"request \1"),
    (r"(?:quote|estimate) (\w+)", r"get \1 quote"),
    (r"setup (.+)", r"set up \1"),
    (r"(?:service|repair|table|room) (appointment|reservation|booking)s", r"make \1"),
    (r"(?:prescription )?refills?", "refill prescription"),
    (r"returns?", "return order"),
    (r"(?:(?:account|check|get) )?(\w+ status|balance)s?(?: (?:checks?|inquir\w+|questions?))?", r"check \1"),
    (r"(?!the|an?\b)(\w+) (change|update|renewal|reset|report)s?", r"\2 \1"),
    (r"(maintenance|repair|service) requests?", r"make \1 request"),
    (r"(rent|loan|card) payments?", r"pay \1"),
)


def task_verb(word: str) -> str | None:
    """ "cancelling" and "cancels" are "cancel"."""
    return {"lookup": "look", "renewal": "renew"}.get(word) or _VERB_BY_STEM.get(uninflected(word))


def long_stems(text: str) -> set[str]:
    """Of the words that can say what a task, a fact or a rule is about."""
    return {
        uninflected(word) for word in re.findall("[a-z]+", text.lower()) if len(word) > 3 and word not in _ABOUT_NOTHING
    }


def is_no_task(phrase: str) -> bool:
    """A step within a task, such as verifying the caller, or something that no caller phones for."""
    return bool(_NO_TASK.match(phrase))


def as_task(phrase: str) -> tuple[str, str] | None:
    """The verb and its object, from "booking appointments for patients", "order status" or "appointment cancel"."""
    phrase = phrase.lower().strip(" .")
    for nouns, worded in _TASK_NOUNS:
        if found := re.fullmatch(nouns, phrase):
            phrase = found.expand(worded)
            break
    first, _, rest = phrase.partition(" ")
    if (verb := task_verb(first)) is None or is_no_task(f"{verb} {rest}".strip()):
        return None
    particle = "up " if verb in ("set", "sign") and rest.startswith("up ") else ""
    thing = rest if is_clause(rest) else _TAIL.sub("", _DETERMINER.sub("", rest)).strip()
    return verb, particle + " ".join(thing.split()[:7])


def is_clause(thing: str) -> bool:
    return thing.startswith(("where ", "when ", "whether ", "what ", "how "))


def are_one_task(one: tuple[str, str], other: tuple[str, str]) -> bool:
    verbs = [_GROUP_BY_VERB[verb] for verb, _ in (one, other)]
    things = [set(map(uninflected, thing.split())) for _, thing in (one, other)]
    return caller_wants(*one) == caller_wants(*other) or (verbs[0] == verbs[1] and bool(things[0] & things[1]))


def caller_wants(verb: str, thing: str) -> str:
    """What follows "I'd like to"."""
    if is_clause(thing):
        return f"know {about_oneself(thing)}"
    wording = _WORDING_BY_VERBS[_GROUP_BY_VERB[verb]]
    if re.match(r"(?:at|in|on|with) ", thing):
        return f"{verb} it {thing}"
    if thing.startswith("up "):
        wording, thing = "{verb} up {a}", thing[3:]
    else:
        for agents, callers in _CALLERS_SIDE:
            if found := re.fullmatch(agents + "s?", f"{verb} {thing}"):
                wording, thing = callers, next(iter(found.groups()), "")
                break
    thing = re.sub(r"\btheir\b", "my", thing)
    one = thing if _UNCOUNTED.search(thing) else re.sub(r"(?<=[^su])s$", "", thing)
    any_one = one if _UNCOUNTED.search(one) or one.startswith("to ") else with_article(one)
    owner = "your" if _THE_AGENTS.search(thing) else "my"
    return wording.format(verb=verb, a=any_one, my=f"{owner} {one}") if thing or "{" not in wording else verb
