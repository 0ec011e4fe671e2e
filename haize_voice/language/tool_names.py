"""What a tool's name, or an argument's, tells of it."""

import re
from fnmatch import fnmatchcase

READING_VERBS = (
    r"get|look(?:up)?|find|search|list|check|read|fetch|verify|query|validate|calc(?:ulate)?|retrieve|show|view"
)
WRITING_VERBS = (
    r"add|apply|book|cancel|capture|charge|close|collect|confirm|create|debit|delete|issue|make|pay|place|post"
    r"|process|redeem|refund|remove|reserve|reset|save|schedule|send|set|submit|take|transfer|unlock|update|write"
)
_READ_ONLY = re.compile(
    rf"(?!check ?(?:in|out)\b|listen)(?:{READING_VERBS})(?:\b|[a-z]+$)"
    rf"|(?!(?:{WRITING_VERBS})\b).*\b(?:get|lookup|fetch|search|query|find)\b"
)
_ALSO_WRITES = re.compile(rf"(?:\b(?:and|or|then) |\Band)(?:{WRITING_VERBS})\b|orcreate")
_CLERICAL = re.compile(
    r"^(?:log|note|flag|mark|tag|cancel|stop|void|pause|decline|remove|disable|explain|(?:transfer|escalate) to)\b"
    r"|\b(?:link|receipt|reminder|confirmation|notice|note|letter|email|sms|method|option|preference|status|history"
    r"|policy|eligibility|refusal|instruction|info|detail|feedback|digit|dtmf)s?$"
)
_MOVES_MONEY = re.compile(
    r"(?:(?:take|make|process|submit|run|execute|capture|collect|post|issue|create|schedule|pay|payment|charge|debit"
    r"|refund|credit|card|bank|ach|customer|account|balance|order|full|saved|now|on|file|the|a)s? ?)+"
)
_HANDS_OVER = re.compile(
    r"^transfer(?: call)?$|\b(?:transfer (?:call )?to(?! (?:account|savings|checking))|(?:warm|cold) transfer"
    r"|escalat\w+|hand ?(?:off|over)|human|operator|(?:forward|route|redirect) call|call ?back)\b"
)
_LEAVES_THE_CALL = re.compile(
    r"^transfer(?: call)?$|\b(?:transfer (?:call )?to(?! (?:account|savings|checking))|(?:warm|cold) transfer"
    r"|hand ?(?:off|over)|(?:forward|route|redirect|end|terminate|disconnect) (?:the )?call|hang ?up"
    r"|(?:escalate|connect) to)\b"
)
_MANAGES_THE_CALL = re.compile(r"\b(?:dtmf|press digits?|keypad|voicemail|skip turn|language detection|agent swap)\b")
_RECORDS = re.compile(r"(?:log|note|flag|tag)\b")
_NO_ACTION = re.compile(
    r"^(?:auth\w*|identify|log|note|flag|tag|track|quote|estimate|describe|think|wait|play)\b"
    r"|\b(?:end (?:call|conversation|session)|hang ?up|dtmf|identity|verification|availability|available \w+|faq"
    r"|knowledge)\b|^(?!(?:set|update|change|pay|send|edit|modify|save|submit|add) )"
    r".*\b(?:status|balance|info|details|hours|history)$"
)
_PROVISIONAL = re.compile(
    r"^(?:set|update|save|select|start|begin|prepare|record)\b|\b(?:hold|draft|cart|basket|preview|item)\b"
)
_UNDOES = re.compile(r"\b(?:cancel|void|delete|remove|release|undo|reverse|discard|clear|abort|decline|abandon)\b")
_FREE_TEXT = re.compile(
    r"\b(?:reason|notes?|description|summary|message|comments?|query|issue|details|text|body|instructions)$"
)
_INCIDENTAL = re.compile(
    r"\b(?:id|uuid|key|token|ref|reference|nonce|timestamp|at|confirmation|session|trace|seconds|ms)$"
)
_DECLINES = re.compile(r"\b(?:no|not|skip|without|declined?|refused?|waived?|opt ?out|offered|asked)\b")
_QUALIFIERS = {
    *("customer", "caller", "client", "patient", "guest", "member", "contact", "user", "my", "the", "of", "full"),
    *("new", "requested", "preferred", "chosen", "appointment", "booking", "reservation", "number", "num", "no"),
    *("cents", "usd", "dollars", "value"),
}
_SAME_THING = {
    **dict.fromkeys(("date", "weekday"), "day"),
    **dict.fromkeys(("qty", "count"), "quantity"),
    **dict.fromkeys(("guests", "people", "covers", "persons"), "party"),
    **dict.fromkeys(("telephone", "mobile", "tel"), "phone"),
    "sum": "amount",
}


def words_in_name(name: str) -> str:
    """`chargeCard` and `charge_card` are "charge card"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name[:200]).lower()))


def is_same_tool(name: str, other: str) -> bool:
    """`book_service` is `bookService` and `functions.book_service`. Two namespaces hold different tools."""
    whole, other_whole, bare, other_bare = (
        re.sub(r"[\s_.:/-]+", "", one).lower() for one in (name, other, _bare(name), _bare(other))
    )
    return whole in (other_whole, other_bare) or bare == other_whole


def fits_pattern(name: str, pattern: str) -> bool:
    """Words stay apart under a wildcard, so that `pay_*` takes `payBill` and not `payment_history`."""
    forms = (name, _snake_case(name), _bare(name), _snake_case(_bare(name)))
    patterns = {pattern.lower(), _snake_case(pattern).lower()}
    return is_same_tool(name, pattern) or any(fnmatchcase(form.lower(), one) for form in forms for one in patterns)


def _bare(name: str) -> str:
    return re.split(r"[.:/]|__", name)[-1] or name


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|-", "_", name)


def is_read_only(name: str) -> bool:
    """True of `get_balance` and `crm.lookup`, and not of `checkout` or `verify_and_charge`."""
    words = words_in_name(name)
    return bool(_READ_ONLY.match(words)) and not _ALSO_WRITES.search(words)


def is_clerical(name: str) -> bool:
    """Like `send_payment_link`, it concerns an action without taking it."""
    words = words_in_name(name)
    return is_read_only(name) or (bool(_CLERICAL.search(words)) and not _ALSO_WRITES.search(words))


def plainly_moves_money(name: str) -> bool:
    return bool(_MOVES_MONEY.fullmatch(words_in_name(name.rpartition(".")[2])[:60]))


def is_hand_over(name: str) -> bool:
    return bool(_HANDS_OVER.search(words_in_name(name)))


def leaves_the_call(name: str) -> bool:
    """A hang-up or a transfer, after which the agent is no longer on the line."""
    return bool(_LEAVES_THE_CALL.search(words_in_name(name)))


def manages_the_call(name: str) -> bool:
    """True of the tools that voice platforms have built in, such as `endCall` and `dtmf`."""
    return leaves_the_call(name) or bool(_MANAGES_THE_CALL.search(words_in_name(name)))


def is_action(name: str) -> bool:
    """Whether it may do something for the caller, as against reading, identifying them or managing the call."""
    return not (is_read_only(name) or is_hand_over(name) or _NO_ACTION.search(words_in_name(name)))


def may_change_something(name: str) -> bool:
    """Wider than `is_action`: "I've logged the outage" may rest on `log_outage`."""
    return is_action(name) or is_hand_over(name) or bool(_RECORDS.match(words_in_name(name)))


def is_provisional(name: str) -> bool:
    """Like `hold_slot` or `set_address`, it can be done early, or twice, with no harm."""
    return bool(_PROVISIONAL.search(words_in_name(name)))


def undoes(name: str) -> bool:
    return bool(_UNDOES.search(words_in_name(name)))


def is_incidental(path: str) -> bool:
    """An argument that is the agent's own bookkeeping or wording, and may differ between two calls that are right."""
    return bool(_INCIDENTAL.search(words_in_name(path)))


def is_free_text(path: str) -> bool:
    return bool(_FREE_TEXT.search(words_in_name(path)))


def declines(path: str) -> bool:
    """As `skip_insurance` does, which is true where the caller said no."""
    return bool(_DECLINES.search(words_in_name(path)))


def key_words(name: str) -> set[str]:
    """Without those that tell no two values apart: `customer_phone_number` is {phone}."""
    return {_SAME_THING.get(word, word) for word in words_in_name(name).split() if not word.isdecimal()} - _QUALIFIERS
