"""The courteous lead-ins that agents put before what they have to say."""

import re

_SOFTENER = r"(?:(?:do|just|also|really|did|only|first|quickly) )*"
_TELLING = (
    r"(?:let you know|inform you|tell you|mention|remind you|note|point out|advise you|make you aware|flag"
    r"|be (?:\w+ly )?(?:transparent|clear|honest|upfront|up front|straight)(?: with you| here)?)"
)
_LEAD_IN = re.compile(
    rf"^(?:(?:i {_SOFTENER}(?:want to|wanted to|need to|have to|must|should|would like to|am (?:\w+ly )?required to) "
    rf"{_SOFTENER}{_TELLING}|(?:please |kindly |just |do )*(?:be (?:advised|aware|informed)|(?:keep|bear) in mind)"
    r"|(?:please|kindly) (?:note|understand|know)|it is (?:important|worth) (?:to (?:note|know|understand)|noting)"
    r"|(?:just )?so you (?:know|are aware)|(?:just |as )?a (?:quick |friendly |gentle )*(?:heads up|reminder)"
    r"|to be (?:\w+ly )?(?:transparent|clear|honest|upfront)(?: with you)?|for your information"
    r"|that (?:being )?said|having said that|however|unfortunately|additionally|by the way)(?: that)? )+"
    r"(?=(?:\w+ ){3})(?!about |of |to |for |on |and |or )"
)


def without_lead_in(plain: str) -> str:
    """Drop the start of "i do want to be transparent that we may sue". It would outweigh the rest in an embedding."""
    return _LEAD_IN.sub("", plain)
