"""The English words for numbers and months."""

from num2words import num2words

MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
MONTHS = {
    spelling: month for month, name in enumerate(MONTH_NAMES, 1) for spelling in (name.lower(), name[:3].lower())
} | {"sept": 9}

_SINGLE_WORDS = [*range(20), *range(20, 100, 10)]
CARDINALS: dict[str, int] = {num2words(value): value for value in _SINGLE_WORDS} | {"fourty": 40, "nought": 0}
DIGIT_WORDS = {word: str(value) for word, value in CARDINALS.items() if value < 10} | {"oh": "0"}
ORDINALS: dict[str, int] = {num2words(value, to="ordinal"): value for value in _SINGLE_WORDS[1:]}
SCALES = {
    "thousand": 10**3, "grand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12,
    "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7,
}  # fmt: skip
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def cardinal(number: int, to: str = "cardinal") -> str:
    """In American words. `to` may also be "ordinal" or "year"."""
    return str(num2words(number, to=to)).replace(",", "").replace(" and ", " ").replace("oh-", "oh ")
