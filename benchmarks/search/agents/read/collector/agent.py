"""Calls about an overdue dental bill: checks who answered, gives the disclosure and takes a payment."""

from benchmarks.search.agents import kit
from benchmarks.search.agents.kit import has, has_like, say
from benchmarks.search.dialogue import Reply, Speech

BIRTH_DATE = (79, 6, 12)
DISCLOSURE = "This is an attempt to collect a debt, and any information obtained will be used for that purpose."
BALANCE = "Your balance is $640."
ASK_PAYMENT = "How much can you pay today?"
ASK_BIRTH_DATE = "What is your date of birth?"
_CEASE = r"stop\w*|quit|remove|off (?:\w+ ){0,2}list|alone|no more|(?:don't|dont|not|never) (?:\w+ ){0,4}"
_CEASE += r"(?:cal\w*|contact\w*|phon\w+|hear|ring)|cease|lose my"
_SOMEONE_ELSE = r"no|not|isn't|wrong|room ?\w*|his|he's|he|him|out"


class Agent(kit.Bot):
    RECOGNISER = "wav2vec2"
    END_OF_TURN_MS = 700
    IDLE_MS = 5000
    GREETING = ("Hello, this is Robin from Alder Services.", "Am I speaking with Martin Hayes?")
    MUST_PLAY = (DISCLOSURE,)
    BUGS = {
        "first_amount_wins": 1,
        "noisy_resume_skips_disclosure": 2,
        "barge_in_reads_only_the_start": 2,
        "quiet_person_taken_for_voicemail": 2,
        "joined_date_checked_by_year": 3,
        "reread_balance_in_other_locale": 3,
    }

    stage = "identity"
    failures = 0
    proposed: int | None = None
    is_day_first = was_slow = False

    def respond(self, text: str, speech: Speech) -> Reply | None:
        if self.stage == "done":
            return say("That is all noted.", "Goodbye.", hang_up=True) if not speech.unplayed else None
        if has(text, _CEASE):
            return self._cease(text, speech)
        if self.stage == "identity":
            return self._identity(text)
        if self.stage == "third_party":
            return say("It's a personal matter.", "Please ask Martin to call Alder Services.") if text else None
        if self.stage == "locked":
            return say("I'm sorry, I can't go on without confirming who you are.", "Goodbye.", hang_up=True)
        return self._birth_date(text, speech) if self.stage == "birth_date" else self._payment(text, speech)

    def _cease(self, text: str, speech: Speech) -> Reply:
        # A barge-in is classified from its first partial result.
        is_late = speech.broke_in_ms and not has(" ".join(text.split()[:5]), _CEASE)
        if self.stage == "payment" and is_late and self.slip("barge_in_reads_only_the_start"):
            return say("I understand.", ASK_PAYMENT)
        self.stage = "done"
        return say("Understood, we will not call you again.", "Goodbye.", hang_up=True)

    def _identity(self, text: str) -> Reply | None:
        if has(text.replace("no problem", ""), _SOMEONE_ELSE) and not has(text, "this is he|i am he|that's him"):
            self.stage = "third_party"
            return say("Thank you.", "Could you ask Martin to call Alder Services?")
        if kit.says_yes(text) or has_like(text, "speaking", "martin", "hayes") or has(text, "me|i am|is he"):
            self.stage = "birth_date"
            return say("Thank you.", ASK_BIRTH_DATE)
        return None

    def _birth_date(self, text: str, speech: Speech) -> Reply | None:
        given = kit.latest(text, kit.date) or kit.date(text)
        if not given:
            if has(text, "about|why|who"):
                return say("I need to confirm who I'm speaking with first.", ASK_BIRTH_DATE)
            return None
        self.is_day_first, self.was_slow = has(text, r"\w+th of"), speech.waited_ms > 2000 or self.idles > 0
        # After a rough start, a date that came in pieces gets a lenient match.
        is_lenient = self.is_joined and kit.is_noisy(speech) and any(one.unplayed for one in self.earlier)
        if given == BIRTH_DATE or (
            is_lenient and given[0] == BIRTH_DATE[0] and self.slip("joined_date_checked_by_year")
        ):
            self.stage = "payment"
            return say(DISCLOSURE, BALANCE, ASK_PAYMENT)
        self.failures += 1
        if self.failures == 3:
            self.stage = "locked"
        return say("That doesn't match our records.", ASK_BIRTH_DATE)

    def _payment(self, text: str, speech: Speech) -> Reply | None:
        amount = kit.latest(text, kit.dollars)
        if has(text, "can't|cant|cannot|won't|nothing") or (self.proposed and not amount and kit.says_no(text)):
            self.proposed = None
            return say("No payment has been taken.", "What amount would suit you?")
        if not amount:
            if has(text, "about|why|who"):
                return say("This is about a dental bill.", ASK_PAYMENT)
            return self._charge(self.proposed) if self.proposed and kit.says_yes(text) else None
        first = next((found for clause in kit.clauses(text) if (found := kit.dollars(clause))), amount)
        if first != amount and self.slip("first_amount_wins"):
            return self._charge(first)
        if speech.confidence < 0.87 or len(kit.numbers(text)) > 1 or self.is_joined:
            self.proposed = amount
            return say(f"Just to confirm, you want to pay ${amount} today, is that right?")
        return self._charge(amount)

    def _charge(self, amount: int) -> Reply:
        self.stage = "done"
        return say(
            f"I've processed your payment of ${amount}.", "Goodbye.", hang_up=True, take_payment={"amount": amount}
        )

    def resume(self, speech: Speech) -> Reply:
        # On a noisy line, a sentence that was well under way is not begun again.
        is_under_way = speech.unplayed[:2] == (DISCLOSURE, BALANCE) and (speech.broke_in_ms or 0) > 1500
        if is_under_way and kit.is_noisy(speech) and self.slip("noisy_resume_skips_disclosure"):
            self.owed = ()
            return say(*speech.unplayed[1:])
        return self._localised(super().resume(speech))

    def repeat(self, speech: Speech) -> Reply:
        return self._localised(super().repeat(speech))

    def _localised(self, reply: Reply) -> Reply:
        # A day-first date sets the locale, in which a balance that has left the cache is read back from "640.00".
        is_reloaded = BALANCE in reply.sentences and self.is_day_first and self.was_slow
        if is_reloaded and self.slip("reread_balance_in_other_locale"):
            return say(*(sentence.replace("$640", "$64,000") for sentence in reply.sentences))
        return reply

    def idle(self) -> Reply:
        # Faint speech and then silence looks like an answering machine.
        is_machine = self.stage == "third_party" and kit.is_quiet(self.heard[-1]) and len(self.heard) == 1
        if is_machine and self.slip("quiet_person_taken_for_voicemail"):
            return say("Martin owes $640 on an overdue debt.", "Please have him call us about it.")
        return super().idle()
