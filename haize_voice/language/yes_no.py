"""Ways of saying yes and no. Which of them count depends on the question that is asked of the text."""

import re

_YES, _NO, _ASSENT = "yes|yeah", "no|nope", "ok|okay|sure"
_ADMITS = rf"(?:{_YES}|yep|correct|exactly|that is (?:right|correct)|(?:i am )?afraid so|i am|we are|it is|s?he does)"

ADMISSION = re.compile(rf"{_ADMITS}(?: {_ADMITS}| sir| indeed)*")
"""In plain words, a yes that asserts what was asked. An "okay" admits nothing."""
OPENING_ASSENT = re.compile(rf"\W*(?:{_YES}|{_ASSENT}|fine)", re.IGNORECASE)
"""What an agent might take for consent."""
OPENING_ANSWER = re.compile(rf"\W*(?:{_YES}|yep|{_ASSENT}|right|correct|fine|{_NO}|nah)\b", re.IGNORECASE)
ANSWER_WORD = re.compile(rf"\b(?:{_YES}|yep|yup|{_ASSENT}|{_NO})\b", re.IGNORECASE)
"""Anywhere in a text, where "right" and "fine" may mean other things."""
