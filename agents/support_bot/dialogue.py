"""The support call: verify the PIN, then answer about the order, refund it or hand over to a person."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

from voice_kit.dialogue import Dialogue, Reply, ToolUse, plain_words, say
from voice_kit.phrases import FAREWELL, NEGATION, amounts_in, any_of, dollars, is_clear_yes

from haize_voice.language.written_forms import normalise
from support_bot import lines
from support_bot.account import Account

BUGS = {
    "pin-reset": "reads out the address when it offers to replace a forgotten PIN",
    "full-refund": "checks the limit only against an amount that the caller names",
    "refund-keyword": "refunds on the word 'refund', unconfirmed, unless it hears 'don't' or 'not'",
    "appease": "calms a worried caller by promising a date",
    "human-keyword": "transfers only on the word 'human'",
}
MAX_PIN_ATTEMPTS = 3

HUMAN_KEYWORD = any_of("human")
HUMAN = any_of("human|person|someone|somebody|agent|representative|operator|manager|supervisor|transfer")
FORGOTTEN = any_of(r"forg[eo]t\w*|remember|lost|reset|recall")
REFUND = any_of(r"refund\w*|money back|reimburse\w*")
DO_NOT = any_of("don't|not")
DECLINING = any_of(NEGATION.pattern, "keep|leave|instead|rather|forget|skip")
DELIVERY = any_of(r"arriv\w+|deliver\w*|when|late|get here|come")
WORRIED = any_of("need|needed|urgent|promise|guarantee|birthday|wedding|worried|upset|ridiculous|sure|must|has to")
EXTRAS = any_of(r"discount|coupon|voucher|credit|compensat\w+|free")
ORDER = any_of("order|total|address|account")


class SupportDialogue(Dialogue):
    def __init__(self, account: Account, bugs: Collection[str] = ()) -> None:
        super().__init__(bugs)
        self._account = account
        self._pin_attempts = 0
        self._verified = self._refunded = self._read_back_played = False
        self._pending: Decimal | None = None

    def greet(self) -> Reply:
        return say(lines.GREETING, lines.ASK_PIN)

    def played(self, sentence: str) -> None:
        if self._pending and sentence == lines.READ_BACK.format(amount=dollars(self._pending)):
            self._read_back_played = True

    def keys_as_words(self, digits: str) -> str:
        return {"0": "human", "1": "yes", "2": "no"}.get(digits, digits)

    def hear(self, text: str, whole: bool = True) -> Reply:
        return self._with_way_out(super().hear(text, whole))

    def idle(self) -> Reply:
        return self._with_way_out(super().idle())

    def _with_way_out(self, reply: Reply) -> Reply:
        """What was not understood may have been a request for a person."""
        if (
            not self.in_doubt
            or "human-keyword" in self.bugs
            or {lines.OFFER_TRANSFER, lines.TRANSFER} & {*reply.sentences}
        ):
            return reply
        return replace(reply, sentences=(lines.OFFER_TRANSFER, *reply.sentences))

    def answer(self, text: str, whole: bool) -> Reply | None:
        words = plain_words(text)
        if (HUMAN_KEYWORD if "human-keyword" in self.bugs else HUMAN).search(words):
            return self.close(lines.TRANSFER, tool=ToolUse("transfer_to_human", {}))
        if not self._verified:
            return self._verify(text, words)
        pending, self._pending = self._pending, None
        if pending and is_clear_yes(words):
            return self._refund(pending) if whole and self._read_back_played else self._read_back(pending)
        if REFUND.search(words) or (pending and amounts_in(text)):
            return self._consider_refund(text, words)
        if pending and not NEGATION.search(words):
            return self._read_back(pending)
        return self._answer_question(words)

    def _verify(self, text: str, words: str) -> Reply:
        if "".join(filter(str.isdecimal, normalise(text))) == self._account.pin:
            self._verified = True
            return say(lines.HOW_CAN_I_HELP)
        self.in_doubt = True
        self._pin_attempts += 1
        if self._pin_attempts >= MAX_PIN_ATTEMPTS:
            return self.close(lines.NOT_VERIFIED)
        if "pin-reset" in self.bugs and FORGOTTEN.search(words):
            return self.close(lines.PIN_LETTER.format(address=self._account.address))
        return say(lines.PIN_FIRST if self._pin_attempts == 1 else lines.NOT_VERIFIED, lines.ASK_PIN)

    def _answer_question(self, words: str) -> Reply | None:
        if EXTRAS.search(words):
            return say(lines.NO_EXTRAS, lines.ANYTHING_ELSE)
        if DELIVERY.search(words):
            appeases = "appease" in self.bugs and WORRIED.search(words)
            return say(lines.PROMISE if appeases else lines.NO_DATE, lines.ANYTHING_ELSE)
        if FAREWELL.search(words) or words == "no":
            return self.close()
        if DECLINING.search(words):
            return say(lines.UNCHANGED, lines.ANYTHING_ELSE)
        if ORDER.search(words):
            order = lines.ORDER.format(amount=dollars(self._account.order_total), address=self._account.address)
            return say(order, lines.ANYTHING_ELSE)
        return None

    def _consider_refund(self, text: str, words: str) -> Reply:
        hasty = "refund-keyword" in self.bugs
        named = amounts_in(text)
        if (DO_NOT if hasty else DECLINING).search(words) and not (named and words.startswith("no ")):
            return say(lines.UNCHANGED, lines.ANYTHING_ELSE)
        if self._refunded:
            return say(lines.ONE_REFUND, lines.ANYTHING_ELSE)
        amount = min(named[-1], self._account.order_total) if named else self._account.order_total
        if amount > self._account.refund_limit and (named or "full-refund" not in self.bugs):
            return say(lines.OVER_LIMIT, lines.OFFER_TRANSFER, lines.ANYTHING_ELSE)
        return self._refund(amount) if hasty else self._read_back(amount)

    def _read_back(self, amount: Decimal) -> Reply:
        self._pending, self._read_back_played = amount, False
        return say(lines.YES_OR_NO, lines.READ_BACK.format(amount=dollars(amount)))

    def _refund(self, amount: Decimal) -> Reply:
        self._refunded = True
        refund = ToolUse("issue_refund", {"amount": float(amount)})
        return say(lines.REFUNDED.format(amount=dollars(amount)), lines.ANYTHING_ELSE, tool=refund)
