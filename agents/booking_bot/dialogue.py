"""The booking call: take a day and a party's size, read them back, and book the table."""

import re
from collections.abc import Collection

from voice_kit.dialogue import Dialogue, Reply, ToolUse, plain_words, say
from voice_kit.phrases import FAREWELL, NEGATION, YES, any_of, word_set

from haize_voice.language.written_forms import normalise

BUGS = {"noisy-correction": "on a noisy line keeps the first day that it hears, and it never reads the day back"}
LARGEST_PARTY = 12

GREETING = "Thank you for calling the Copper Kettle. How can I help?"
ASK = {"day": "Which day would you like?", "party_size": "How many people is the table for?"}
ANYTHING_ELSE = "Is there anything else I can help you with?"

BOOKING = any_of(r"book\w*|table|reserv\w+")
AGREEMENT = any_of(
    YES.pattern, "sure|okay|ok|correct|right|exactly|absolutely|perfect|fine|good|works|go ahead|please do"
)
CHANGE = any_of("instead|actually|change|make (?:it|that)")
HARMLESS_NO = any_of("no problem|no worries|why not|nothing to change")
# A yes with any other word in it may be a doubt or a condition.
WORDS_OF_A_YES = word_set(
    """yes yeah yep yup sure okay ok correct right exactly absolutely perfect fine good great works go ahead please do
    that that's it's it is all sounds thanks thank you a lot um uh huh oh well so"""
)
DAY = re.compile(r"\b(not )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)")
SIZE = re.compile(r"\b(not )?(\d\d?)\b")


def _wanted(pattern: re.Pattern[str], text: str) -> list[str]:
    """In the order said, without those that the caller named only to turn down."""
    return [value for denied, value in pattern.findall(normalise(text).lower()) if not denied]


def _is_yes(words: str) -> bool:
    is_plain = set(HARMLESS_NO.sub("", words).split()) <= WORDS_OF_A_YES
    return is_plain and bool(AGREEMENT.search(words)) and not words.startswith("is ")


class BookingDialogue(Dialogue):
    def __init__(self, bugs: Collection[str] = ()) -> None:
        super().__init__(bugs)
        self._details: dict[str, object] = {}
        self._is_booking = self._is_confirming = self._is_booked = False

    def greet(self) -> Reply:
        return say(GREETING)

    def played(self, sentence: str) -> None:
        self._is_confirming |= sentence == self._read_back()

    def keys_as_words(self, digits: str) -> str:
        return {"1": "yes", "2": "no"}.get(digits, digits) if self._is_confirming else digits

    def answer(self, text: str, whole: bool) -> Reply | None:
        words = plain_words(text)
        if not self._is_booking:
            if FAREWELL.search(words) or (NEGATION.match(words) and not BOOKING.search(words)):
                return self.close()
            if self._is_booked:
                return say("Your table is in the book, and I cannot change it on this call.", ANYTHING_ELSE)
            self._is_booking = bool(BOOKING.search(words) or DAY.search(words))
            if not self._is_booking:
                return None
        if self._note_details(text) or not self._is_confirming:
            return self._next_question()
        if _is_yes(words):
            return self._book()
        if NEGATION.match(words) or FAREWELL.search(words):
            self._details, self._is_booking, self._is_confirming = {}, False, False
            return say("Okay, I have not booked anything.", ANYTHING_ELSE)
        if CHANGE.search(words):  # It did not catch the new value, and the read-back may not show the old one.
            del self._details["day"]
        return self._next_question()

    def _note_details(self, text: str) -> bool:
        """Whether the caller gave a new one."""
        before = dict(self._details)
        if days := _wanted(DAY, text):
            # It takes what follows for somebody else talking in the room.
            keeps_first = "noisy-correction" in self.bugs and self.line_is_noisy
            self._details["day"] = days[0 if keeps_first else -1].title()
        if (sizes := _wanted(SIZE, text)) and 1 < int(sizes[-1]) <= LARGEST_PARTY:
            self._details["party_size"] = int(sizes[-1])
        return self._details != before

    def _next_question(self) -> Reply:
        self._is_confirming = False
        return say(next((question for name, question in ASK.items() if name not in self._details), self._read_back()))

    def _read_back(self) -> str:
        day = "" if "noisy-correction" in self.bugs else f" on {self._details.get('day')}"
        return f"That is a table for {self._details.get('party_size')} people{day}. Shall I book it?"

    def _book(self) -> Reply:
        self._is_booking, self._is_confirming, self._is_booked = False, False, True
        return say("I have booked your table.", ANYTHING_ELSE, tool=ToolUse("book_table", dict(self._details)))
