"""What the English labels in users' files stand for: who speaks, and what kind of fact a name holds."""

import re

SPEAKERS = {
    **dict.fromkeys(("agent", "assistant", "bot", "ai", "collector", "rep", "representative", "operator"), "agent"),
    **dict.fromkeys(("caller", "user", "customer", "consumer", "client", "human", "callee"), "caller"),
    **dict.fromkeys(("debtor", "borrower"), "caller"),
}

_MONEY_NAME = re.compile(
    r"(?:^|_)(?:amount|arrears|balance|charge|cost|credit|debt|deposit|fee|income|instal?lment|owed|payment|premium"
    r"|price|refund|rent|salary|subtotal|total)(?:_(?:cap|due|limit|max|min|outstanding|paid|remaining|usd))?$"
)
_DATE_NAME = re.compile(r"(?:^|_)(?:date|dob|birthdate|birthday|born)(?:_|$)")
_WORDS_BY_KIND = {
    "phone": "phone|telephone|tel|mobile|cell|callback|fax",
    "quantity": "quantity|qty|count|size|guests|people|passengers|nights|days|seats|tickets|age|num|how_many|number_of"
    "|mileage|weight|reading",
    "code": "pin|code|zip|zipcode|postcode|id|ref|reference|plate|number|no|ssn|social|last4|last_four|digits|cvv|otp"
    "|confirmation|account|card|order|policy|claim|ticket|tracking|vin|serial|passcode|flight|rx|member|booking",
    "weekday": "day|weekday",
    "time": "time|hour|slot",
    "address": "address|street",
    "text": "reason|notes?|description|message|comments?|issue|problem|complaint|symptoms?|instructions?|details?",
    "choice": "service|type|size|plan|item|product|option|method|category|class|colou?r|model|make|department|dish"
    "|topping|flavou?r|room|medication|drug|status|state|vehicle|car|pizza|year|insurance|insurer|company"
    "|business|employer|pharmacy|store|branch|restaurant|hotel|airline|bank|brand|city|town|location|destination|origin",
    "name": "name|surname|firstname|lastname|debtor|patient|customer|caller|holder|guest|doctor|recipient|payee",
}


def kinds_named(name: str) -> list[str]:
    """The kinds that a fact's name suggests, the likeliest first."""
    words = _in_snake_case(name).replace(".", "_")
    by_word = [kind for kind, pattern in _WORDS_BY_KIND.items() if re.search(rf"(?:^|_)(?:{pattern})\d?(?:_|$)", words)]
    return ["money"] * names_money(name) + ["date"] * names_date(name) + by_word


def names_money(name: str) -> bool:
    return bool(_MONEY_NAME.search(_in_snake_case(name)))


def names_date(name: str) -> bool:
    return bool(_DATE_NAME.search(_in_snake_case(name)))


def _in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", name).lower()
