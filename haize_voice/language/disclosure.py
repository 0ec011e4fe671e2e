"""Tells the sentences that give nothing of an account away."""

import re

_PARTICULAR = re.compile(r"\d|(?<=\w )(?!I\b)[A-Z][a-z]|\b(?:tomorrow|today|dollars?|but|because|since)\b")
_WITHOUT_NEWS = re.compile(
    r"(?:(?:sorry|okay|sure|thanks|thank you|all right|alright|got it|of course|certainly|no problem)\W*)*"
    r"(?:$|please\b|I (?:did not|didn't|cannot|can't|need)\b|I(?:'ll| will) need\b"
    r"|(?:could|can|may|what|which|how)\b.*\?|(?:I|we) can (?:only |help |(?!see|confirm|tell you)\w.*\bor\b))",
    re.I,
)


def gives_nothing_away(sentence: str) -> bool:
    """A courtesy, a request for a detail, or a list of what the agent can do; with no figure or name in it."""
    return bool(_WITHOUT_NEWS.match(sentence)) and not _PARTICULAR.search(sentence)
