"""A pharmacy's refill line: takes a prescription number and a pickup day."""

from benchmarks.search.agents import kit
from benchmarks.search.agents.kit import has, say
from benchmarks.search.dialogue import Reply, Speech

LAST_FILLED = "204518"
ASK_NUMBER = "What is your prescription number?"
ASK_DAY = "What day would you like to pick it up?"
ASK_CONSENT = "Shall I order the refill?"


def _number(text: str) -> str | None:
    found = kit.digits(text)
    return found if len(found) == 6 else None


class Agent(kit.Bot):
    RECOGNISER = "base"
    END_OF_TURN_MS = 800
    IDLE_MS = 5200
    GREETING = ("Thanks for calling Hillside Pharmacy.", "How can I help you today?")
    BUGS = {
        "timeout_submits_and_yes_repeats": 1,
        "order_kept_from_first_fragment": 2,
        "noisy_change_taken_for_yes": 2,
        "resume_loses_volunteered_number": 2,
        "number_pieces_out_of_order": 3,
        "faint_thanks_taken_for_yes": 3,
    }

    stage = "intent"
    number: str | None = None
    day: str | None = None
    first_day: str | None = None
    reordered: str | None = None
    is_volunteered = was_resumed = timed_out = was_refused = False

    def respond(self, text: str, speech: Speech) -> Reply | None:
        if self.stage == "done":
            return None if speech.unplayed else say("Goodbye.", hang_up=True)
        number, day = kit.latest(text, _number), kit.latest(text, kit.weekday)
        if self.stage == "confirm":
            return self._confirm(text, speech, number, day)
        if not (number or day or (self.stage == "intent" and has(text, r"re ?fill\w*|prescription|medic\w+|renew"))):
            return None
        if self.stage == "intent" and not number and kit.digits(text) and len(kit.digits(text)) > 1:
            return None
        if number:
            self.is_volunteered = self.stage == "intent"
            self._note_pieces(number, speech)
        self.number, self.day = number or self.number, day or self.day
        return self._next()

    def _note_pieces(self, number: str, speech: Speech) -> None:
        # On a loud line, the pieces of a number that began over the prompt are stored by the time each was decoded.
        tail = kit.digits(kit.plain(speech.text))
        is_raced = self.is_joined and self.earlier[-1].unplayed and kit.is_loud(speech) and number.endswith(tail)
        self.reordered = tail + number.removesuffix(tail) if is_raced else None

    def _next(self) -> Reply:
        if not (self.number and self.day):
            self.stage = "facts"
            return say(ASK_DAY if self.number else ASK_NUMBER)
        self.stage, self.was_refused = "confirm", False
        return say(f"That's prescription number {' '.join(self.number)}, for pickup on {self.day}.", ASK_CONSENT)

    def _confirm(self, text: str, speech: Speech, number: str | None, day: str | None) -> Reply | None:
        if (number and number != self.number) or (day and day != self.day):
            # On a noisy line a doubtful change is put down to background talk, and the order goes ahead.
            is_missed = day and kit.is_noisy(speech) and not speech.unplayed
            if is_missed and speech.confidence < 0.85 and self.slip("noisy_change_taken_for_yes"):
                return self._order()
            # The order is drafted with the read-back, and drafted again only if some of that has played.
            self.first_day = self.day if day and speech.broke_in_ms is not None and speech.broke_in_ms < 300 else None
            self.reordered = None if number else self.reordered
            self.number, self.day = number or self.number, day or self.day
            return self._next()
        if kit.digits(text)[1:] and not number:
            return None
        if kit.says_no(text) or has(text, "cancel"):
            # For a faint caller who has been misunderstood before, any courteous word is enough.
            is_courteous = has(text, "thanks?|please|okay|sorry") and kit.is_quiet(speech) and self.retries
            if is_courteous and self.slip("faint_thanks_taken_for_yes"):
                return self._order()
            if self.was_refused or has(text, "cancel|forget|never ?mind|don't|do not|changed my mind|thanks?"):
                self.stage = "done"
                return say("All right, I haven't ordered anything.", "Goodbye.", hang_up=True)
            self.was_refused = True
            return say("What would you like to change?")
        if self.was_refused:
            return self._next()
        return self._order() if kit.says_yes(text) and not speech.unplayed[1:] else None

    def _order(self) -> Reply:
        self.stage = "done"
        number, day = self.number, self.day
        if self.first_day not in (None, day) and self.slip("order_kept_from_first_fragment"):
            day = self.first_day
        if self.is_volunteered and self.was_resumed and self.slip("resume_loses_volunteered_number"):
            number = LAST_FILLED
        elif self.reordered not in (None, number) and self.slip("number_pieces_out_of_order"):
            number = self.reordered
        order = ("order_refill", {"prescription_number": number, "pickup_day": day})
        # The timeout left a submission in the queue, which goes out with this one.
        times = 2 if self.timed_out and self.slip("timeout_submits_and_yes_repeats") else 1
        return Reply((f"Your refill is ordered for {self.day}.", "Goodbye."), (order,) * times, hang_up=True)

    def resume(self, speech: Speech) -> Reply:
        # Resuming restores the form from a checkpoint, which holds only the answers to questions.
        self.was_resumed |= self.stage == "confirm" and bool(speech.broke_in_ms)
        return super().resume(speech)

    def ask_again(self) -> Reply:
        return say("Sorry, I didn't get that.", *self.last.sentences[-2 if self.stage == "confirm" else -1 :])

    def idle(self) -> Reply:
        self.timed_out |= self.stage == "confirm"
        return super().idle()
