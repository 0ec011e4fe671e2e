"""What the English labels in users' files stand for: who speaks, and what kind of fact a name holds."""

import re

SPEAKERS = {
    **dict.fromkeys(("agent", "assistant", "bot", "ai", "collector", "rep", "representative", "operator"), "agent"),
    **dict.fromkeys(("caller", "user", "customer", "consumer", "client", "human", "debtor", "callee"), "caller"),
}

_MONEY_NAME = re.compile(
    r"(?:^|_)(?:amount|arrears|balance|charge|cost|credit|debt|deposit|fee|income|instal?lment|owed|payment|premium"
    r"|price|refund|rent|salary|subtotal|total)(?:_(?:cap|due|limit|max|min|outstanding|paid|remaining|usd))?$"
)
_DATE_NAME = re.compile(r"(?:^|_)(?:date|dob|birthdate|birthday|born)(?:_|$)")


def names_money(name: str) -> bool:
    return bool(_MONEY_NAME.search(_in_snake_case(name)))


def names_date(name: str) -> bool:
    return bool(_DATE_NAME.search(_in_snake_case(name)))


def _in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", name).lower()
