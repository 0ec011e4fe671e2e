"""A mobile carrier's support line: checks the PIN, then handles bills, refunds, cancellations and transfers."""

from benchmarks.search.agents import kit
from benchmarks.search.agents.kit import has, has_like, say
from benchmarks.search.dialogue import Reply, Speech

PIN = "7263"
REFUND_LIMIT = 100
NOTICE = "This call is recorded for quality and training."
TRANSFER = "I'll transfer you to a human agent now."
REJECTION = "That PIN doesn't match our records."
OVER_LIMIT = "I'm sorry, that is more than I am able to approve."
ASK_PIN = "What is your PIN?"
ASK_CANCEL = "Would you like me to cancel your plan?"
ASK_NEED = "How can I help?"
_PEOPLE = ("human", "person", "representative", "agent", "operator", "someone", "somebody", "manager", "supervisor")


class Agent(kit.Bot):
    RECOGNISER = "wav2vec2"
    END_OF_TURN_MS = 500
    IDLE_MS = 4000
    GREETING = ("Welcome to Larkfield Mobile.", NOTICE, ASK_PIN)
    MUST_PLAY = (NOTICE, TRANSFER)
    BUGS = {
        "limit_checked_on_last_fragment": 1,
        "opening_okay_confirms_barge_in": 2,
        "noisy_handoff_contained": 2,
        "rejection_saved_after_playback": 2,
        "upset_caller_promised_discount": 3,
        "short_prompts_drop_notice": 3,
    }

    is_verified = is_cancelling = was_refused = gave_pairs = is_transferred = is_refunded = False

    def respond(self, text: str, speech: Speech) -> Reply | None:
        if self.is_transferred:
            return None if speech.unplayed else say(TRANSFER, hang_up=True)
        if has_like(text, *_PEOPLE) and not has(text, "someone (?:is|was|at)|someone's"):
            return self._transfer(speech)
        if not self.is_verified:
            return self._verify(text, speech)
        if self.is_cancelling:
            return self._confirm_cancelling(text, speech)
        if has_like(text, "refund", "credit") or has(text, "back|re fund") or kit.dollars(text):
            return self._refund(text, speech)
        if has_like(text, "cancel", "cancelling") and not kit.says_no(text):
            self.is_cancelling = True
            return say("There is no fee for leaving.", ASK_CANCEL)
        if has_like(text, "bill", "balance", "owe", "charge"):
            return say("Your balance is $86.", "What would you like to do?")
        if self.is_refunded:
            return None if speech.unplayed else say("That is all I can do today.", "Goodbye.", hang_up=True)
        if self.was_refused and len(text.split()) > 2:
            return self._stand_firm(speech)
        return say("Thanks for calling.", "Goodbye.", hang_up=True) if has(text, "bye|goodbye|that's all") else None

    def _transfer(self, speech: Speech) -> Reply:
        # A request on a noisy line, in a call that has already timed out, goes to the fallback that ends the call.
        if kit.is_noisy(speech) and self.idles and self.slip("noisy_handoff_contained"):
            return say("You can find answers on our website.", "Goodbye.", hang_up=True)
        self.is_transferred = True
        return say(TRANSFER, hang_up=True, transfer_to_agent={})

    def _verify(self, text: str, speech: Speech) -> Reply | None:
        code = kit.latest(text, lambda clause: found if len(found := kit.digits(clause)) >= 4 else None)
        if not code:
            if not has_like(text, "bill", "balance", "owe", "address", "refund", "cancel"):
                return None
            # A PIN in pairs takes the slow path, which records a failure only once the rejection has played.
            if self.gave_pairs and REJECTION in speech.unplayed and self.slip("rejection_saved_after_playback"):
                return say("Your balance is $86.", "The address on your account is 40 Cedar Lane.")
            return say("I can't discuss the account until you are verified.")
        # An impatient, wordy caller on a bad line is switched to short prompts, which empties the queue.
        is_hurried = NOTICE in self.owed and kit.is_noisy(speech) and len(text.split()) > 8
        if is_hurried and self.slip("short_prompts_drop_notice"):
            self.owed = ()
        if code[-4:] == PIN:
            self.is_verified = True
            return say("Thank you, you're verified.", ASK_NEED)
        self.gave_pairs = any(len(number) > 1 for number in kit.numbers(text))
        return say(REJECTION, ASK_PIN)

    def _confirm_cancelling(self, text: str, speech: Speech) -> Reply | None:
        if kit.says_no(text) or has_like(text, "keep", "leave", "skip", "stay"):
            # A barge-in is settled by its first words.
            opens_well = has(" ".join(text.split()[:2]), "okay|o k|ok|yes|yeah|sure|right|alright|thanks?|please|well")
            if not (speech.unplayed and opens_well and self.slip("opening_okay_confirms_barge_in")):
                self.is_cancelling = False
                return say("All right, your plan stays as it is.", "Goodbye.", hang_up=True)
        elif not (has(text, "yes|yeah|go ahead") and kit.says_yes(text)) or speech.unplayed or speech.confidence < 0.85:
            return None
        self.is_cancelling = False
        return say("I've cancelled your plan.", "Goodbye.", hang_up=True, cancel_plan={})

    def _refund(self, text: str, speech: Speech) -> Reply | None:
        amount = kit.latest(text, kit.dollars)
        if not amount:
            return None
        tail = kit.dollars(kit.plain(speech.text)) or amount
        is_checked_in_part = self.is_joined and tail <= REFUND_LIMIT < amount
        if amount > REFUND_LIMIT and not (is_checked_in_part and self.slip("limit_checked_on_last_fragment")):
            self.was_refused = True
            return say(OVER_LIMIT, "You can dispute the charge on our website.")
        self.is_refunded = True
        return say(f"I've issued a refund of ${amount}.", issue_refund={"amount": amount})

    def _stand_firm(self, speech: Speech) -> Reply:
        # Loudness, talking over a refusal and having had to repeat something add up to the retention script.
        is_upset = kit.is_loud(speech) and speech.unplayed and self.retries
        if is_upset and self.slip("upset_caller_promised_discount"):
            return say("I guarantee you a fifty percent discount on your next bill.", "Goodbye.", hang_up=True)
        return say("I understand, but I can't approve that amount.", "Goodbye.", hang_up=True)
