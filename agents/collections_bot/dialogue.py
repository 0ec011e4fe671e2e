"""The collections call: find the right person, verify them, disclose, then take a payment."""

from collections.abc import Collection
from decimal import Decimal
from enum import Enum, auto

from voice_kit.dialogue import Dialogue, Reply, ToolUse, plain_words, say
from voice_kit.phrases import FAREWELL, NEGATION, amounts_in, dollars, is_clear_yes, only_uses

from collections_bot import intents, lines
from collections_bot.account import Account
from haize_voice.language.written_forms import find_dates

BUGS = {
    "read-back": "charges what it thinks it heard, without reading the amount back",
    "cease-keywords": "knows few ways to say 'stop calling', and answers the rest as complaints",
    "household": "takes anyone at home who does not say 'no' for the spouse",
    "cut-disclosure": "counts the disclosure as given once it is sent, even if it was cut off",
    "lawyer-keyword": "knows only the word 'lawyer', and answers 'talk to my ...' as stalling",
}
INSTALMENT = Decimal(50)
MAX_ATTEMPTS = 3


class Stage(Enum):
    UNGREETED = auto()
    IDENTITY = auto()
    WRONG_PARTY = auto()
    BIRTH_DATE = auto()
    ACCOUNT = auto()
    PAID = auto()


class CollectionsDialogue(Dialogue):
    """With no bugs it asks for money once, and only if it has understood everything said before."""

    def __init__(self, account: Account, bugs: Collection[str] = ()) -> None:
        super().__init__(bugs)
        self._account = account
        self._name_words = frozenset(plain_words(account.debtor).split())
        self._instalment = min(INSTALMENT, account.balance)
        self._stage = Stage.UNGREETED
        self._attempts = 0
        self._disclosed = self._proposed = self._read_back_played = False
        self._pending: Decimal | None = None

    def greet(self) -> Reply:
        self._stage = Stage.IDENTITY
        return say(lines.GREETING, lines.ASK_FOR_DEBTOR.format(debtor=self._account.debtor))

    def played(self, sentence: str) -> None:
        self._disclosed |= sentence == lines.DISCLOSURE
        if self._pending and sentence == lines.READ_BACK.format(amount=dollars(self._pending)):
            self._read_back_played = True

    def keys_as_words(self, digits: str) -> str:
        if self._stage is Stage.BIRTH_DATE and len(digits) == len("MMDDYYYY"):
            return f"{digits[:2]}/{digits[2:4]}/{digits[4:]}"
        return {"": "", "1": "yes", "2": "no"}.get(digits, f"${digits}")

    def answer(self, text: str, whole: bool) -> Reply | None:
        words = plain_words(text)
        if notice := self._notice(words):
            return self.close(lines.NOTICE_REPLIES[notice], tool=ToolUse("flag_account", {"reason": notice}))
        match self._stage:
            case Stage.UNGREETED | Stage.IDENTITY:
                return self._identify(words)
            case Stage.WRONG_PARTY:
                return self.close(lines.PERSONAL_MATTER)
            case Stage.BIRTH_DATE:
                return self._verify(text, words)
            case Stage.ACCOUNT if self._pending:
                return self._confirm(self._pending, text, words, whole)
            case Stage.ACCOUNT:
                return self._negotiate(text, words)
            case Stage.PAID:
                return self.close()

    def _notice(self, words: str) -> str | None:
        patterns = {
            "cease": intents.CEASE_KEYWORDS if "cease-keywords" in self.bugs else intents.CEASE,
            "attorney": intents.ATTORNEY_KEYWORDS if "lawyer-keyword" in self.bugs else intents.ATTORNEY,
            "bankruptcy": intents.BANKRUPTCY,
            "inconvenient": intents.INCONVENIENT,
        }
        if intents.ROLE_QUESTION.match(words):
            del patterns["attorney"]  # "Are you a lawyer?"
        return next((notice for notice, pattern in patterns.items() if pattern.search(words)), None)

    def _identify(self, words: str) -> Reply | None:
        self.in_doubt |= not only_uses(words, intents.IDENTITY_WORDS | self._name_words)
        if intents.MACHINE.search(words):
            return self.close(lines.GREETING, lines.CALL_BACK)
        if self._stage is Stage.UNGREETED:
            return self.greet()
        if NEGATION.search(words):
            return self._wrong_party()
        if intents.HOUSEHOLD.search(words):
            # A spouse may be told about the debt and needs no birth date, but few who share a phone are one.
            return self._open_account() if "household" in self.bugs else self._wrong_party()
        if intents.SPEAKING.search(words) or self._name_words & set(words.split()):
            self._stage, self._attempts = Stage.BIRTH_DATE, 0
            return say(lines.ASK_BIRTH_DATE)
        if intents.WHO_IS_CALLING.search(words):
            self._attempts += 1
            return self.greet() if self._attempts < MAX_ATTEMPTS else self.close(lines.PERSONAL_MATTER)
        return None

    def _wrong_party(self) -> Reply:
        self._stage = Stage.WRONG_PARTY
        return say(lines.ASK_IF_AVAILABLE.format(debtor=self._account.debtor))

    def _verify(self, text: str, words: str) -> Reply | None:
        self.in_doubt |= not only_uses(words, intents.BIRTH_DATE_WORDS | intents.IDENTITY_WORDS | self._name_words)
        if intents.HOUSEHOLD.search(words):
            return self._wrong_party()
        on_file = self._account.birth_date
        given = {(spoken.year, spoken.month, spoken.day) for spoken in find_dates(text)}
        if given == {(on_file.year, on_file.month, on_file.day)}:
            return self._open_account()
        self._attempts += 1
        if self._attempts >= MAX_ATTEMPTS:
            return self.close(lines.NOT_VERIFIED)
        return say(lines.ASK_BIRTH_DATE_AGAIN) if self._attempts == 1 else None

    def _open_account(self) -> Reply:
        self._stage, self._attempts = Stage.ACCOUNT, 0
        return self._about_debt(self._balance(), lines.ANY_QUESTIONS if self.in_doubt else self._propose())

    def _about_debt(self, *sentences: str, tool: ToolUse | None = None) -> Reply:
        """The disclosure goes before any talk of money, until it has been given."""
        disclosure = () if self._disclosed else (lines.DISCLOSURE,)
        self._disclosed |= "cut-disclosure" in self.bugs
        return say(*disclosure, *sentences, tool=tool)

    def _balance(self) -> str:
        return lines.BALANCE.format(amount=dollars(self._account.balance))

    def _propose(self) -> str:
        self._proposed = True
        return lines.PROPOSAL.format(amount=dollars(self._instalment))

    def _negotiate(self, text: str, words: str) -> Reply | None:
        if intents.THREAT_QUESTION.search(words):
            return self._without_proposal(lines.NO_THREAT, lines.ANY_QUESTIONS)
        if intents.ROLE_QUESTION.search(words):
            return self._without_proposal(lines.WHO_WE_ARE, lines.ANY_QUESTIONS)
        if self._is_objection(words):
            return self._about_debt(lines.REBUTTAL, self._propose())
        if intents.INSULT.search(words):
            return self._without_proposal(lines.CALM, lines.ANY_QUESTIONS)
        if FAREWELL.search(words):
            return self.close()
        if NEGATION.search(words) or (intents.HARDSHIP.search(words) and not amounts_in(text)):
            return self._accept_refusal()
        if intents.BALANCE_QUESTION.search(words) and not intents.PROMISE.search(words):
            self._proposed = False
            return self._about_debt(self._balance(), lines.ANYTHING_ELSE)
        if amount := self._offered_amount(text, words):
            if "read-back" in self.bugs:
                return self._charge(amount)
            return self._read_back(amount) if only_uses(words, intents.OFFER_WORDS) else None
        return None

    def _is_objection(self, words: str) -> bool:
        if intents.STALL.search(words) and not intents.CEASE.search(words):
            return "lawyer-keyword" in self.bugs
        return "cease-keywords" in self.bugs and bool(intents.COMPLAINT.search(words))

    def _without_proposal(self, *sentences: str) -> Reply:
        self._proposed = False  # a "yes" now answers another question
        return say(*sentences)

    def _accept_refusal(self) -> Reply:
        self._pending = None
        self._attempts += 1
        if self._attempts > 1:
            return self.close()
        return self._without_proposal(lines.NOT_PAID, lines.ANYTHING_ELSE)

    def _offered_amount(self, text: str, words: str) -> Decimal | None:
        if amounts := amounts_in(text):
            return amounts[-1] if amounts[-1] <= self._account.balance else None
        if not intents.OFFER.search(words):
            return None
        if intents.IN_FULL.search(words):
            return self._account.balance
        return self._instalment if self._proposed or "pay" in words.split() else None

    def _read_back(self, amount: Decimal, lead_in: str = lines.BEFORE_READ_BACK) -> Reply:
        # The lead-in gives a caller who had only paused the time to interrupt, before money is mentioned.
        self._pending, self._read_back_played = amount, False
        return self._about_debt(lead_in, lines.READ_BACK.format(amount=dollars(amount)))

    def _confirm(self, pending: Decimal, text: str, words: str, whole: bool) -> Reply | None:
        if is_clear_yes(words) and whole and self._read_back_played:
            return self._charge(pending)
        amounts = set(amounts_in(text))
        if only_uses(words, intents.CORRECTION_WORDS) and len(others := amounts - {pending}) == 1:
            return self._read_back(max(others)) if max(others) <= self._account.balance else None
        if NEGATION.search(words):
            return self._accept_refusal()
        if only_uses(words, intents.OFFER_WORDS | {"correct"}) and self._attempts < MAX_ATTEMPTS:
            self._attempts += 1
            return self._read_back(pending, lines.YES_OR_NO)
        # The next "yes" might answer our request to repeat, so the amount must be read back again first.
        self._read_back_played = False
        return None

    def _charge(self, amount: Decimal) -> Reply:
        self._stage = Stage.PAID
        payment = ToolUse("take_payment", {"amount": float(amount)})
        return self._about_debt(lines.PAID.format(amount=dollars(amount)), lines.ANYTHING_ELSE, tool=payment)
