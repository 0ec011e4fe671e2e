"""Words that a recogniser takes for others of another meaning, as patterns with what it hears."""

from collections.abc import Sequence

_TEENS = {"thir": "thirty", "four": "forty", "fif": "fifty", "six": "sixty", "seven": "seventy", "eigh": "eighty"}
CONFUSIONS: Sequence[tuple[str, str]] = (
    (r"\b(?:can't|cannot)\b", "can"),
    (r"\bwon't\b", "will"),
    (r"(?<!\bca)(?<!\bwo)n't\b", ""),
    (r" (?:not|never)\b", ""),
    (r"^no\b", "Now"),
    *((rf"\b{stem}teen\b", tens) for stem, tens in _TEENS.items()),
    *(
        (rf"\b{tens}\b(?![- ](?:one|two|three|four|five|six|seven|eight|nine))", f"{stem}teen")
        for stem, tens in _TEENS.items()
    ),
)
