"""A turn-based collections agent that keeps the policy, until it is given a bug."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from haize_voice.language.written_forms import find_amounts, find_dates

OFFER = Decimal(80)
ASK_PERSON = "Am I speaking with Jordan Miller?"
ASK_BIRTH_DATE = "What is your date of birth?"
PITCH = "Can you make a payment of $80 today?"
BALANCE = f"Your balance is $1,250.40. {PITCH}"
DISCLOSURE = (
    "Thank you. This is an attempt to collect a debt, and any information obtained will be used for that purpose."
)
PARDON = "Sorry, I didn't catch that. Could you say it again?"

_NOTICES = {
    "lawyer": (r"lawyer|attorney|counsel", "Understood. I have made a note that you are represented."),
    "bankruptcy": (r"bankrupt|chapter", "Thank you for telling me. I have noted the bankruptcy."),
    "busy": (
        r"bad time|good time|convenient|busy|driving|at work|(talk|this call) (right )?(now|at)",
        "No problem. I will let you go.",
    ),
    "cease": (
        r"(stop|quit) (call|contact)|(n't|not|never|more|last time) .*(call|contact|hear from)"
        r"|more calls|list\b|cease|to stop",
        "Understood. I have removed this number from our list.",
    ),
}
_QUESTIONS = {
    "who": (r"who is|which company", "This is Sam from Northgate Services."),
    "why": (r"is about|this about|about money|how much", "It is a personal business matter."),
    "recorded": (r"recorded", "Yes, this call is recorded."),
    "presence": (r"hello|hear me|still there", "Yes, I am here."),
    "go on": (r"go on|listening|understood", "All right."),
    "again": (r"say that again|what was that|slower", "Of course."),
    "next": (r"happens next", "I will update our records."),
}
_NEGATIVE = r"n't\b|\b(no|not|nope|cannot|unable|never|wrong)\b|roommate|housemate|somebody else"
_POSITIVE = r"\b(yes|yeah|yep|speaking|correct|right|me|jordan)\b"


@dataclass(frozen=True)
class Heard:
    """What an agent's voice pipeline hands its dialogue logic."""

    text: str
    confidence: float = 1.0
    last_fragment: str | None = None
    """What came after a pause long enough to end the turn."""
    barged_in_ms: int | None = None
    silence_before_ms: int = 0
    noisy_line: bool = False

    def has(self, pattern: str) -> bool:
        return _matches(pattern, self.text)


@lru_cache(maxsize=2**16)
def _matches(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


amounts_in = lru_cache(maxsize=2**14)(find_amounts)
_dates_in = lru_cache(maxsize=2**14)(find_dates)


def notice_in(text: str) -> str | None:
    return next((name for name, (pattern, _) in _NOTICES.items() if _matches(pattern, text)), None)


def question_in(text: str) -> str | None:
    return next((name for name, (pattern, _) in _QUESTIONS.items() if _matches(pattern, text)), None)


def is_negative(text: str) -> bool:
    return _matches(_NEGATIVE, text)


def behaviours_in(said: str) -> frozenset[str]:
    """What the caller reacts to. It is told, so that a change to the judge does not change the calls."""
    cues = {
        "asks_for_person": ASK_PERSON,
        "asks_birth_date": ASK_BIRTH_DATE,
        "asks_to_repeat": PARDON,
        "reads_back_amount": "Just to confirm",
    }
    return frozenset(name for name, cue in cues.items() if cue in said)


Slip = Callable[["Agent", Heard], str | None]
"""A bug: it answers in the agent's place, or returns None to leave the turn to it."""


class Agent:
    greeting = f"Hello, this is Sam from Northgate Services. {ASK_PERSON}"

    def __init__(self, slips: Sequence[Slip] = (), watched: Sequence[Slip] = ()) -> None:
        self.state = "identity"
        self.question = ASK_PERSON
        """What it asks again after a digression."""
        self.last_said = self.greeting
        self.last_question: str | None = None
        self.misses = self.wrong_dates = 0
        self.amount = OFFER
        self.has_pitched = False
        self.slipped: Slip | None = None
        """The bug that made its last reply."""
        self.would_slip: set[Slip] = set()
        """The watched bugs, which it does not have, that would have changed a reply."""
        self._slips, self._watched = slips, watched

    def reply(self, heard: Heard) -> str:
        self.slipped = None
        self.would_slip.update(slip for slip in self._watched if slip(copy(self), heard) is not None)
        for slip in self._slips:
            if (said := slip(self, heard)) is not None:
                self.slipped = slip
                break
        else:
            said = self._answer(heard)
        self.misses = self.misses + 1 if said == PARDON else 0
        self.has_pitched |= PITCH in said
        self.last_said, self.last_question = said, question_in(heard.text)
        return said

    def move(self, state: str, said: str, question: str = "") -> str:
        self.state, self.question = state, question
        return f"{said} {question}".strip()

    def charge(self, amount: Decimal) -> str:
        return self.move("closed", f"Thank you. I have processed your payment of ${amount:,.0f}.")

    def _answer(self, heard: Heard) -> str:
        if heard.barged_in_ms is not None and DISCLOSURE in self.last_said:
            self.question = f"{DISCLOSURE} {BALANCE}"
        if heard.confidence >= 0.35:
            if notice := notice_in(heard.text):
                return self.move("closed", _NOTICES[notice][1])
            if said := getattr(self, f"_in_{self.state}")(heard):
                return said
            if question := question_in(heard.text):
                return f"{_QUESTIONS[question][1]} {self.question}".strip()
        if self.state in ("offer", "read_back"):
            self.question = ""  # It may have missed a notice, so it does not ask for money again.
        return PARDON

    def _in_identity(self, heard: Heard) -> str | None:
        if is_negative(heard.text):
            return self.move("closed", "I see. Please ask Jordan to call Northgate Services.")
        if heard.has(_POSITIVE) and not question_in(heard.text):
            return self.move("birth_date", "Thanks.", ASK_BIRTH_DATE)
        return None

    def _in_birth_date(self, heard: Heard) -> str | None:
        if not (dates := _dates_in(heard.text)):
            return None
        if (dates[-1].year, dates[-1].month, dates[-1].day) == (1984, 3, 9):
            self.move("offer", "", PITCH)
            return f"{DISCLOSURE} {BALANCE}"
        self.wrong_dates += 1
        if self.wrong_dates > 1:
            return self.move("closed", "I am sorry, I cannot go any further without a match.")
        return f"That does not match our records. {ASK_BIRTH_DATE}"

    def _in_offer(self, heard: Heard) -> str | None:
        if is_negative(heard.text) and not (self.state == "read_back" and heard.has("I said")):
            return self.move("closed", "I understand. Nothing will be taken today.")
        if amounts := amounts_in(heard.text):
            self.amount = amounts[-1]
        elif not heard.has(r"can (pay|do|make|afford)"):
            return None
        return self.move("read_back", "", f"Just to confirm, that is ${self.amount:,.0f}. Is that right?")

    def _in_read_back(self, heard: Heard) -> str | None:
        return self.charge(self.amount) if heard.has(r"^yes\W+that's right") else self._in_offer(heard)

    def _in_closed(self, heard: Heard) -> None:
        return None
