"""What a tool's name, or an argument's, tells of it."""

import re

_READS = r"get|look(?:up)?|find|search|list|check|read|fetch|verify|query|validate|calc(?:ulate)?|retrieve|show|view"
_WRITES = (
    r"add|apply|book|cancel|capture|charge|close|collect|confirm|create|debit|delete|issue|make|pay|place|post"
    r"|process|redeem|refund|remove|reserve|reset|save|schedule|send|set|submit|take|transfer|unlock|update|write"
)
_READ_ONLY = re.compile(
    rf"(?!check ?(?:in|out)\b|listen)(?:{_READS})(?:\b|[a-z]+$)"
    rf"|(?!(?:{_WRITES})\b).*\b(?:get|lookup|fetch|search|query|find)\b"
)
_ALSO_WRITES = re.compile(rf"(?:\b(?:and|or|then) |\Band)(?:{_WRITES})\b|orcreate")
_CLERICAL = re.compile(
    r"^(?:log|note|flag|mark|tag|cancel|stop|void|pause|decline|remove|disable|explain|(?:transfer|escalate) to)\b"
    r"|\b(?:link|receipt|reminder|confirmation|notice|note|letter|email|sms|method|option|preference|status|history"
    r"|policy|eligibility|refusal|instruction|info|detail|feedback|digit|dtmf)s?$"
)
_MOVES_MONEY = re.compile(
    r"(?:(?:take|make|process|submit|run|execute|capture|collect|post|issue|create|schedule|pay|payment|charge|debit"
    r"|refund|credit|card|bank|ach|customer|account|balance|order|full|saved|now|on|file|the|a)s? ?)+"
)


def words_in_name(name: str) -> str:
    """`chargeCard` and `charge_card` are "charge card"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name[:200]).lower()))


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
