"""The choice between "a" and "an"."""

import re

_VOWEL_SOUND = re.compile(r"(?!uni(?![dmn])|u[rst][aeiou]|eu|one\b|once\b)[aeiou]|hour|honest|hono", re.IGNORECASE)


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def with_fitting_articles(phrase: str) -> str:
    """For a phrase in which the word after an "a" has changed."""
    return re.sub(r"\ba (\w+)", lambda found: with_article(found[1]), phrase)
