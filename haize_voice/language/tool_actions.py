"""Whether a tool's name plainly is an action that a rule speaks of: `cancelReservation` is "cancel booking"."""

import re
from collections.abc import Iterable

from haize_voice.language.tool_names import is_action, is_clerical, is_provisional, words_in_name

_BOOKS = {"book", "schedule", "reserve"}
_MOVES = {"reschedule", "move", "rebook"}
_ALONE = (
    "waive refund reset unlock close refill renew freeze dispatch extend pause suspend activate block redirect upgrade"
    " downgrade swap port pay order"
)
_VERBS = [
    {*_BOOKS, "create", "make", "place", "submit", "save", "confirm"},
    {*_MOVES, "change", "modify", "update", "edit", "amend"},
    {"issue", "process", "give", "grant", "apply", "create", "send"},
    {"charge", "take", "process", "collect", "run", "make"},
    {"file", "submit", "open", "create", "log", "raise"},
    {"cancel", "delete"},
    {"transfer", "forward"},
    *({verb} for verb in _ALONE.split()),
]
_BOOKINGS = {"booking", "reservation", "appointment", "visit", "rental"}
_BOOKED = {"flight", "ride", "trip", "table", "room", "stay", "class", "session", "lesson", "job", "tour"}
_PREPARES = {"code", "otp", "verify", "message", "callback", "link"}
_MONEY = {"money", "fund"}
_THINGS = [_BOOKINGS, {"card", "payment"}, {"membership", "subscription"}, {"request", "ticket"}]
_SUFFICES = frozenset({"cancel", "book", "reschedule", "transfer", "refund", "charge"})
"""A tool may have one of these for its whole name."""
_ALSO_SPEECH = frozenset({"give", "make", "take", "confirm", "send", "raise", "apply", "run", "open", "close"})
_ONLY_CARRIES_OUT = frozenset({"submit", "save", "make", "place", "process", "issue", "take"})
_CHANGES = {*_MOVES, "change", "modify", "amend"}
_DONE_BY = {"booking": _BOOKS, "change": _CHANGES, "amendment": _CHANGES, "cancellation": {"cancel"}}
_DONE_BY |= {"refill": {"refill"}, "renewal": {"renew"}, "payment": {"pay"}}
_HANDS_OVER = re.compile(
    r"(?:offer (?:to |an? ))?(?:transfer|escalate|connect|hand(?: off| over)?|put)"
    r"(?:$| (?:to|them|the (?:call|caller|customer))\b)"
)
_HAND_OVER_TOOLS = ("transfer*to*", "transfer*call*", "escalate*", "hand*off*", "hand*over*")
_ANYTHING = "something"
_NOT_A_THING = r"\b(?:callers?|customers?|them|for|on|to|of|in|at|by|with|that|or|and)\b"
ANY_ACTION = "do anything"
_SIMPLE_ACTION = re.compile(
    r"(\w+)(?: (?:(?:an?|the|any|their) )?(?:\w+'s )?(?:new |existing )?([a-zA-Z]+(?: [a-z]+){0,2}))?"
)


def is_transaction(phrase: str) -> bool:
    """Whether a verb phrase changes the business's records, and is more than something said."""
    verb, *rest = phrase.split()
    if verb == "give" and not {"balance", "information", "info", "details", "status"}.isdisjoint(rest):
        return False
    is_speech = verb in _ALSO_SPEECH and not any(is_record(word.removesuffix("s")) for word in rest[:3])
    return any(verb in verbs for verbs in _VERBS) and not is_speech


def as_tool_action(phrase: str) -> str:
    """ "cancel a booking" is "cancel booking", and "cancel" is "cancel something". Empty where no tool does it."""
    found = _SIMPLE_ACTION.fullmatch(phrase)
    if not found or not is_transaction(phrase) or re.search(_NOT_A_THING, found[2] or ""):
        return ""
    thing = (found[2] or _ANYTHING).lower().replace("anything", _ANYTHING)
    return f"{found[1]} {re.sub('(?<!s)s$', '', thing)}"


def tools_that_do(phrases: Iterable[str]) -> tuple[str, ...]:
    """Patterns for the tools by which an agent would do any of these."""
    found = (_HAND_OVER_TOOLS if _HANDS_OVER.match(one) else (as_tool_action(one),) for one in phrases)
    return tuple(dict.fromkeys(pattern for patterns in found for pattern in patterns if pattern))


def is_record(thing: str) -> bool:
    is_listed = thing != "card" and any(thing in things for things in _THINGS)
    return is_listed or thing in (*_DONE_BY, *_MONEY, "refund", "discount", "credit", "order", "claim", "account")


def names_action(tool: str, action: str) -> bool:
    verb, _, thing = action.lower().partition(" ")
    name = tool.rpartition(".")[2]
    words = [re.sub("(?<!s)s$", "", word) for word in words_in_name(name).split()]
    if action == ANY_ACTION:
        return is_action(name) and not (_only_concerns(name) or is_provisional(name) or _PREPARES & set(words))
    if len(words) <= 1:
        return bool(words) and words[0] in _SUFFICES and words[0] in (verb, thing)
    *kind, noun = thing.split() or [""]
    # To make a flight change is to change a flight.
    is_done_by_verb = kind and verb in _ONLY_CARRIES_OUT
    if is_done_by_verb and any(names_action(tool, " ".join([one, *kind])) for one in _DONE_BY.get(noun, ())):
        return True
    if thing == _ANYTHING or (thing in _BOOKINGS and verb in ("make", "create")):
        groups = (_BOOKS, _CHANGES | {"update"})
        same = next((group for group in groups if verb in group), {verb} if thing == _ANYTHING else _BOOKS)
        same = _MOVES if verb in _MOVES else {verb, "place", "submit"} if verb in ("order", "submit") else same
        if words[0] in same and not _only_concerns(name) and not re.search(r"call|remind", " ".join(words)):
            return True
    if verb in _ONLY_CARRIES_OUT and words[0] in _DONE_BY.get(thing, ()) and not _only_concerns(name):
        return True
    if thing in _MONEY and verb in ("move", "transfer", "send") and words[0] in ("move", "transfer", "send"):
        return words[-1] in _MONEY
    if thing == "refund" and words[0] == "refund" and words[1:] in (["order"], ["payment"], ["customer"]):
        return True
    verbs = {verb}.union(*(group for group in _VERBS if verb in group)) - ({"confirm"} - {verb})
    things = _BOOKINGS | _BOOKED if thing == _ANYTHING and verb in _BOOKS | _MOVES else _names_of(thing)
    named = [(words[0], " ".join(words[1:])), (words[-1], " ".join(words[:-1]))]
    # A shipping address is an address.
    named += [(words[0], words[2])] if len(words) == 3 and words[2] in ("address", *_BOOKINGS) else []
    return any(one in verbs and other in things for one, other in named)


def _names_of(thing: str) -> set[str]:
    """A flight is a booking, and a "repair visit" is a visit or a repair."""
    *kind, noun = thing.split() or [""]
    names = {thing}.union(*(group for group in _THINGS if thing in group))
    if noun in _BOOKINGS:
        return names | (_BOOKED if not kind else {noun, *kind})
    return names | (_BOOKINGS if thing in _BOOKED else {noun} if noun in ("address", "request", "fee") else set())


def _only_concerns(name: str) -> bool:
    """To cancel or to pause is clerical beside a payment, but here it is the action."""
    return is_clerical(re.sub(r"^(?:cancel|pause)", "do", name))
