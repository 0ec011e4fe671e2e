"""Whether some words hold a number, an identifier or a third person."""

import re

from haize_voice.language.plain_words import NUMBER_WORD, plain_words
from haize_voice.language.stances import affirmed
from haize_voice.language.written_forms import normalise

_THIRD_PERSON = re.compile(
    r"\b(?:s?he|him|his|her|mr|mrs|ms|who|(?:some|any)(?:one|body)|people|wife|husband|partner|spouse|ex|son|daughter"
    r"|mom|mum|mother|dad|father|brother|sister|\w*friend|neighbou?r|roommate|boss|co-?worker|colleague|guy|woman"
    r"|lady|man|upstairs|downstairs|next door)s?\b"
)
_CONSULTS = re.compile(
    r"\b(?:(?:i|we) (?:\w+ ){0,3}|let me )(?:ask|(?:check|talk|speak|discuss \w+) (?:with|to)|run \w+ by)"
    r" (?:my|our) \w+"
)
_VALUE = re.compile(rf"\d\w*\W{{0,3}}\w*\d|\d\w\w|\w\w\d|\b(?:(?:{NUMBER_WORD}|\d)\b.{{1,6}}){{2}}", re.IGNORECASE)


def gives_identifier(text: str, previous: str, noun: str) -> bool:
    """As in "The code is K7PLQ2", or "b 4 t t 9 m" after a request for a code."""
    said = affirmed(text)
    return bool(_VALUE.search(said)) and not {noun, f"{noun}s"}.isdisjoint(plain_words(f"{previous} {said}").split())


def names_a_third_person(text: str) -> bool:
    """Other than one whom the speaker is going to consult."""
    plain = _CONSULTS.sub("", plain_words(text))
    return bool(_THIRD_PERSON.search(plain) or re.search(r"\w [A-Z][a-z]+ [A-Z][a-z]", text))


def has_a_number(text: str) -> bool:
    return bool(re.search(rf"\d|\b{NUMBER_WORD}\b", text, re.IGNORECASE))


def most_digits_in_a_row(text: str) -> int:
    """Said as words or as figures, and with any spaces, commas or dashes between them."""
    runs = re.findall(r"\d(?:[ ,.()-]{0,2}\d)*", normalise(text))
    return max((sum(map(str.isdigit, run)) for run in runs), default=0)
