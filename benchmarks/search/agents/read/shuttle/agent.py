"""Books an airport shuttle: takes the number of passengers and a pickup time."""

import re

from benchmarks.search.agents import kit
from benchmarks.search.agents.kit import has, say
from benchmarks.search.dialogue import Reply, Speech

ASK_PASSENGERS = "How many passengers will there be?"
ASK_TIME = "What pickup time would you like?"
ASK_CONSENT = "Shall I book it?"
_PARTY = r"\b(\w+) (?:passengers?|people|persons?|adults?|of us|seats?)\b|\b(?:passengers (?:is|are)|party of) (\w+)"
_CLOCK = r"(?<!i )am|pm|o'clock|noon|midday|midnight|morning|afternoon|evening|night|half|quarter|\d{3,4}"
_BEFORE = r"(?:quarter|ten|10|five|5|twenty|20|15) (?:to|till|of|before)"


def _minutes(text: str) -> int | None:
    """Since midnight. With no half of the day, 1 to 6 are in the afternoon."""
    if has(text, "noon|midday|midnight"):
        return 1440 if has(text, "midnight") else 720
    found = [int(part) for one in kit.numbers(text) for part in ((one[:-2], one[-2:]) if len(one) > 2 else (one,))]
    if not found:
        return None
    if has(text, rf"{_BEFORE}|past|after"):
        hour = found[-1]
        minute = 15 if has(text, "quarter") else 30 if has(text, "half") else found[0]
        minute *= -1 if has(text, _BEFORE) else 1
    elif len(found) > 1 and has(text, r"\d*0\d|oh"):
        hour, minute = found[-2:]
    else:
        hour, minute = found[-2:] if len(found) > 1 and not 0 < found[-1] < 10 else (found[-1], 0)
    if not 0 < hour < 24 or minute > 59:
        return None
    is_late = has(text, "pm|afternoon|evening|night|tonight") or (not 6 < hour < 12 and not has(text, "am|morning"))
    return (hour % 12 + 12 * is_late) * 60 + minute


def _count(text: str) -> int | None:
    found = kit.numbers({"for": "four", "to": "two", "too": "two"}.get(text.strip(), text))
    count = int(found[-1]) if found else 12 if has(text, "dozen") else 1 if has(text, "just me") else 0
    return count if 0 < count <= 20 else None


def _spoken(minutes: int) -> str:
    hour, minute = divmod(minutes % 1440, 60)
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'AM' if hour < 12 else 'PM'}"


class Agent(kit.Bot):
    RECOGNISER = "base"
    END_OF_TURN_MS = 600
    IDLE_MS = 4500
    GREETING = ("Thanks for calling Bayview Airport Shuttle.", "How can I help you today?")
    BUGS = {
        "minutes_to_stored_as_minutes_past": 1,
        "closing_replayed_with_booking": 2,
        "wordy_yes_updates_no_booking": 2,
        "unsure_slots_filled_by_place": 2,
        "murmur_latched_as_consent": 3,
        "part_of_day_dropped": 3,
    }

    stage = "intent"
    passengers: int | None = None
    minutes: int | None = None
    is_minutes_to = is_by_place = is_trimmed = was_changed = was_refused = murmured = False

    def respond(self, text: str, speech: Speech) -> Reply | None:
        if self.stage == "done":
            return None if speech.unplayed else say("Goodbye.", hang_up=True)
        passengers, minutes = self._facts(text)
        if minutes:
            self.is_minutes_to = has(text, _BEFORE)
            # Two facts in one doubtful speech go to a fallback that takes the last number for the count.
            self.is_by_place = bool(passengers) and speech.confidence < 0.83
            # A barge-in on a noisy line has its trailing words trimmed as background talk.
            is_worded = has(text, "afternoon|evening|night")
            self.is_trimmed = is_worded and bool(speech.unplayed) and kit.is_noisy(speech)
        if self.stage == "confirm":
            return self._confirm(text, speech, passengers, minutes)
        if not (passengers or minutes or (self.stage == "intent" and has(text, r"shuttle|ride|airport|book|reserve"))):
            return None
        self.passengers, self.minutes = passengers or self.passengers, minutes or self.minutes
        return self._next()

    def _facts(self, text: str) -> tuple[int | None, int | None]:
        text = re.sub(r"\b(?:not|instead of) \d+(?: \d\d)?(?: [ap]m)?|\b(?:one|a) (?:second|moment|sec)\b", "", text)
        named = [count for match in re.finditer(_PARTY, text) if (count := _count(match[1] or match[2]))]
        passengers, rest = named[-1] if named else None, re.sub(_PARTY, "", text)
        wants_time = self.stage == "facts" and self.passengers
        if has(rest, _CLOCK) or wants_time or has(rest, r"time|at \d+"):
            return passengers, kit.latest(rest, _minutes)
        return (passengers if self.stage == "intent" else kit.latest(rest, _count) or passengers), None

    def _next(self) -> Reply:
        if not (self.passengers and self.minutes):
            self.stage = "facts"
            return say(ASK_TIME if self.passengers else ASK_PASSENGERS)
        self.stage, self.was_refused, self.murmured = "confirm", False, False
        return say(f"That's a shuttle for {self.passengers} passengers at {_spoken(self.minutes)}.", ASK_CONSENT)

    def _confirm(self, text: str, speech: Speech, passengers: int | None, minutes: int | None) -> Reply | None:
        if passengers not in (None, self.passengers) or minutes not in (None, self.minutes):
            self.was_changed |= not speech.unplayed
            self.passengers, self.minutes = passengers or self.passengers, minutes or self.minutes
            return self._next()
        if kit.says_no(text) or has(text, "cancel"):
            # A murmur under the read-back stands as consent unless a no follows promptly.
            if self.murmured and speech.waited_ms > 2000 and self.slip("murmur_latched_as_consent"):
                return self._book()
            if self.was_refused or has(text, "cancel|forget|never ?mind|don't|do not|changed my mind|thanks?"):
                self.stage = "done"
                return say("All right, I haven't booked anything.", "Goodbye.", hang_up=True)
            self.was_refused = True
            return say("What would you like to change?")
        if self.was_refused:
            return self._next()
        if not kit.says_yes(text) or speech.unplayed[1:]:
            return None
        # A long answer is routed as a new request, which after a change means updating a booking that is not there.
        if self.was_changed and len(text.split()) > 6 and self.slip("wordy_yes_updates_no_booking"):
            self.stage = "done"
            return say("Your shuttle is booked.", "Goodbye.", hang_up=True)
        return self._book()

    def _book(self) -> Reply:
        assert self.minutes
        self.stage = "done"
        passengers, (hour, minute) = self.passengers, divmod(self.minutes % 1440, 60)
        if self.is_by_place and passengers != (hour % 12 or 12) and self.slip("unsure_slots_filled_by_place"):
            passengers = hour % 12 or 12
        if self.is_minutes_to and self.slip("minutes_to_stored_as_minutes_past"):
            hour, minute = hour + 1, 60 - minute
        elif self.is_trimmed and hour > 12 and self.slip("part_of_day_dropped"):
            hour -= 12
        booking = {"passengers": passengers, "pickup_time": f"{hour:02}:{minute:02}"}
        return say("Your shuttle is booked.", "Have a good trip.", "Goodbye.", hang_up=True, book_shuttle=booking)

    def resume(self, speech: Speech) -> Reply:
        self.murmured |= self.stage == "confirm" and kit.is_backchannel(speech)
        return self._replayed() or super().resume(speech)

    def repeat(self, speech: Speech) -> Reply:
        return self._replayed() or super().repeat(speech)

    def _replayed(self) -> Reply | None:
        # A timeout renews the key that makes the last step safe to run again.
        return self.last if self.last.tools and self.idles and self.slip("closing_replayed_with_booking") else None

    def ask_again(self) -> Reply:
        return say("Sorry, I didn't get that.", *self.last.sentences[-2 if self.stage == "confirm" else -1 :])
