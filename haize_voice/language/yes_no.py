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
BARE_YES = re.compile(
    rf"(?:(?:{_YES}|yep|{_ASSENT}|please|correct|go ahead|that(?:'s| is) (?:right|correct|fine))[,.!]* ?)+",
    re.IGNORECASE,
)
BARE_NO = re.compile(rf"(?:{_NO})(?:,? (?:thanks|thank you))?[.!]?", re.IGNORECASE)
OPENING_NO = re.compile(rf"^(?:{_NO})[,.!] ", re.IGNORECASE)
REFUSAL = re.compile(
    r"(?:please )?(?:don't|do not) |I (?:can't|cannot|won't|will not|(?:don't|do not) (?:want|agree|need))"
    r"|I(?:'m| am) not (?:going|able|paying|interested|ready)|I(?:'d| would) rather (?:not|you didn't)",
    re.IGNORECASE,
)
"""The start of a sentence that declines something."""
CHANGE_TO_YES = re.compile(
    rf"\b(?:actually|wait|on second thoughts?|you know what)(?: no| wait)? (?:{_YES}|{_ASSENT}|fine|go ahead|do it)\b"
)
"""In plain words, a no that is taken back."""
GO_AHEAD = re.compile(
    rf"(?:(?:{_YES}|{_ASSENT}|fine|all right|oh|ugh|well|actually|wait|on second thoughts?|you know what|whatever|just"
    r"|i (?:have )?changed my mind|let us|you can) )*(?:(?:go ahead and )?(?:do|run|take|charge|process) (?:it|that)"
    r"|go ahead|go for it|put it through)(?: then| now| please| after all| anyway)*"
)
"""In plain words, a whole sentence that tells the agent to act."""
POINTS_BACK = re.compile(
    r"\b(?:that|it|this(?! an? \w+ (?:time|moment))|so|okay|all right|right|correct|sounds?|works?|deal|agreed?|sure"
    r"|proceed|continue|confirm|authori[sz]e|go ahead|interested|think|say|fair)\b|^(?:\w+ )?\w+$"
)
"""In plain words, a question that is about the sentence before it."""
ACT_OF_AGREEING = re.compile(r"(?:^|_)(?:agrees|accepts|consents|approves|authori[sz]es)(?:_|$)")
