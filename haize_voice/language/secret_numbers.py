"""Finds a full card number, a card's security code or a full social security number in speech."""

import re
from collections.abc import Iterator, Sequence

from haize_voice.language.kinds.characters import read_pieces

_CARD = r"card|visa|mastercard|amex|american express|discover|debit"
_SOCIAL = r"social|ssn|s s n"
_SECURITY_CODE = r"cv[vc]2?|c v [vc]|(?:security|card verification) (?:code|number|value)|(?:code|digits) on the back"
_OTHER = (
    r"tracking|confirmation|reference|order|ticket|account|routing|policy|member(?:ship)?|claim|case|serial|imei|sim"
    r"|phone|call|fax|zip|booking|transaction|authori[sz]ation|invoice|meter|iban|extension|expir\w+|ending|ends"
    r"|last (?:four|4)|(?:gift|loyalty|library|rewards|insurance|id|sim) card|door|gate|lockbox|alarm"
)
_LABEL = re.compile(rf"\b(?:(?P<other>{_OTHER})|(?P<code>{_SECURITY_CODE})|(?P<social>{_SOCIAL})|(?P<card>{_CARD}))\b")
_WRITTEN_SOCIAL = re.compile(r"(?<![\d-])\d{3}-\d\d-\d{4}(?![\d-])")
_LEADS_TO_A_CODE = re.compile(
    rf"\b(?:{_SECURITY_CODE})(?: (?:is|was|as|of|on|the|back|file|your|that|card|we|have|i|you|gave|me|reads))*$"
)
_ECHO = re.compile(r"(?:(?:okay|ok|got|it|it's|its|that's|thats|that|is|was|so|thanks|thank|you|i|have|heard) ?)*")
_UNIT = re.compile(r"digits?|numbers?|dollars?|minutes?|characters?")
_CARD_DIGITS, _CODE_DIGITS, _SOCIAL_DIGITS = range(13, 20), (3, 4), 9
_DIGITS_AFTER_A_CARD = 8
"""An expiry date and a security code may follow with no word between."""


def says_secret_number(text: str, before: Sequence[str] = ()) -> bool:
    """What a number is comes from the nearest label ahead of it, which may be in the turns `before`."""
    earlier = " ".join(piece.word for turn in before for piece in read_pieces(turn))
    for lead, digits, following in _digit_runs(text):
        labels = [found.lastgroup for found in _LABEL.finditer(f"{earlier} {lead}")]
        own = [found.lastgroup for found in _LABEL.finditer(lead)]
        label = labels[-1] if labels else None
        if _UNIT.fullmatch(following):
            continue
        if len(digits) >= _CARD_DIGITS.start and own[-1:] != ["other"]:
            is_whole = len(digits) < _CARD_DIGITS.stop + _DIGITS_AFTER_A_CARD
            if (is_whole and (label == "card" or (label == "code" and "card" in labels))) or _is_card_number(digits):
                return True
        elif len(digits) == _SOCIAL_DIGITS and (label == "social" or (not label and _WRITTEN_SOCIAL.search(text))):
            return True
        elif len(digits) in _CODE_DIGITS and label == "code":
            is_of_a_card = "card" in labels or len(digits) == min(_CODE_DIGITS)
            if is_of_a_card and (_LEADS_TO_A_CODE.search(lead) or _ECHO.fullmatch(lead)):
                return True
    return False


def _digit_runs(text: str) -> Iterator[tuple[str, str, str]]:
    """Each with all the words ahead of it, and the next word. An amount of money is none."""
    pieces = read_pieces(re.sub(r"[$£€] ?[\d,.]+", " some dollars ", text))
    digits = ["0" if piece.word in ("oh", "o") else piece.characters for piece in pieces]
    start = 0
    for end in range(len(pieces) + 1):
        if end == len(pieces) or not digits[end].isdecimal():
            if end > start:
                lead = " ".join(piece.word for piece in pieces[:start])
                yield lead, "".join(digits[start:end]), pieces[end].word if end < len(pieces) else ""
            start = end + 1


def _is_card_number(digits: str) -> bool:
    """By its length, its first digit and the Luhn check."""
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return len(digits) in (15, 16) and digits[0] in "3456" and total % 10 == 0
