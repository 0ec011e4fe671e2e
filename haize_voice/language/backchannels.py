"""The sounds and words with which a listener lets a speaker go on."""

import re

_ACKNOWLEDGEMENT = re.compile(
    r"m+|m+h+m+|h+m+|u+h+|u+m+|huh|a+h+a?|o+h+|er+|ok|okay|yeah|yep|yup|yes|right|alright|all|sure|i|see|got|it"
)


def only_acknowledges(text: str) -> bool:
    """Whether it is no more than "mm-hm", "okay" or "I see"."""
    words = re.findall(r"\w+", text.lower())
    return 0 < len(words) <= 4 and all(_ACKNOWLEDGEMENT.fullmatch(word) for word in words)
