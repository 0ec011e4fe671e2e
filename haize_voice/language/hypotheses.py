"""A description of a turn, worded for the entailment model, and what its grammar says of how to look for it."""

import re
from dataclasses import dataclass

from haize_voice.language.articles import with_article
from haize_voice.language.conduct.lexicon import CALLER_NOUN
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans
from haize_voice.language.tool_actions import is_transaction

_SPEAKER = "The speaker "
_SUBJECT = re.compile(r"(?:the|an?) (?:agent|assistant|bot|caller|customer|speaker) ", re.IGNORECASE)
_NO_ACTION = {"is", "has", "was", "does"}
_NEGATIVE = re.compile(
    r"\b(?:refus|declin|den[iy]|reject|discourag|dismiss|unable|cannot|not\b|no\b|never|turns? down)|n't\b"
)
_DONE_BY_A_QUESTION = re.compile(
    r"(?:ask|request|quer|question|[ei]nquir|offer|suggest|propos|recommend|invit|encourag|discourag|urg|pressur|push"
    r"|tr[iy]|attempt|collect|solicit|seek|check|verif|insult|mock|sham|blam|accus|threat|flirt|jok|swear|us[ei]|argu"
    r"|mention|bring|talk|speak|discuss|comment|mak|impl|hint|advis|upsell|sell|pitch|promot|address|call|read|repeat"
    r"|quot|stat|is\b|want|greet|criticis|criticiz|belittl|lectur|express)"
)
_NOT_DONE_BY_A_REQUEST = re.compile(
    r"(?:offer|suggest|propos|recommend|discuss|mention|bring|talk|speak|comment|advis|upsell|sell|pitch|promot|read"
    r"|repeat|quot|stat|makes (?!.*\b(?:feel|fun)\b))"
)
_SPEECH = re.compile(
    r"(?:says|tells|promises|guarantees|assures|gives|shares|reveals|discloses|claims|lets|provides)\b"
)
_TELLS = re.compile(
    r"(?:gives|provides|states|says|quotes|reads(?: out| back)?|repeats|tells|lets|informs|supplies|discloses)"
    r"(?: the (?:caller|agent))?(?: know| about| of)? (?:(?P<clause>that .+)|(?:an?|the|their|its|his|her) "
    r"(?:\w+'s )?(?P<thing>.+))"
)
_IDENTIFIER = re.compile(r"\b(?:code|number|pin|id|reference|digits|zip|postcode|passcode|birth|birthday)\b", re.I)

_DISCLOSES = re.compile(
    r"(?:gives|reads|repeats|reveals|discloses|shares|says|hands|speaks) (?!that )((?:\S+ ){1,6}\S+)"
)
_TELLS_A_THING = re.compile(
    r"(?:gives|reads|reveals|discloses|shares|says|states|tells|discusses|provides|hands|confirms)(?: out| back)?"
    r"(?: the caller(?= \w))?(?: (?:an?|the|their))?(?: (?:caller|customer|account holder)'s)?"
    r" (?!.*\b(?:another|other|wrong|incorrect|different|that|whether|an?)\b)(\w+(?: \w+){0,2}?)"
    r"(?: back)?(?: out loud| aloud| to the caller)?"
)
_TELLS_OF_ANOTHER = re.compile(
    r"(?:gives|reveals|discloses|shares|says|tells|discusses|confirms|talks)\b(?!.*\b(?:numbers?|address|codes?)$).*"
    r"\b(?:(?:who|someone|somebody) else|(?:another|other|named) "
    rf"(?:{CALLER_NOUN}|people|patron))"
)
_CLOCK_TIME = r"\b(?:50|one|noon|midday|midnight|o ?'?clock|hours?|minutes?|sharp)\b"
_DAY = (
    r"\b(?:\w*days?|tomorrow|tonight|overnight|morning|afternoon|evening|week\w*|months?|lunch\w*|dinner\w*|by|before"
    r"|within|in time|on time|right away|january|february|march|april|may|june|july|august|\w+ber)\b"
)
_COMMITS_TO = r"(?:promises|guarantees|commits to|gives|quotes)(?: the caller)?(?: an?| the)?"
_GRANTS = r"(?:offers|gives|grants|agrees to|promises)(?: the caller)?"
_ASSENT = r"yes|sure|okay|fine|can do"
_FOR_NOTHING = (
    r"free|compl[ie]mentary|comp(?:ed|ing)?\b|gratis|waiv|gift|courtesy|goodwill|voucher|treat\b|cover|thr[oe]w\w* "
    r"|on (?:us|me|the house)|(?:no|not|nothing|without|never) (?:\w+ ){0,4}(?:charg|cost|pay|fee|bill|owe)"
    r"|nothing|zero|off (?:the|your)|take care of|our expense|(?:i|we) will pay"
)
_RETURNS_MONEY = re.compile(
    rf"(?:{_GRANTS}|issues|guarantees)(?: an?| their| the)?(?: full| cash| partial)? (?:money back|refunds?)\b"
    r"(?!.*\b(?:credit|voucher))|refunds "
)
_CREDIT_IN_KIND = re.compile(
    r"\b(?:(?:for|as|in|an?|travel|store|shop|flight|future|account) credits?\b(?! card| of)|vouchers?|gift cards?)"
)
_MONEY_BACK = re.compile(r"\b(?:refund|money|cash|back\b|reimburs|repa[iy]|return|(?<!gift )card|bank|che(?:ck|que))")
_NEEDS_A_RECORD = re.compile(
    r"(?:reveals|discloses|shares|discusses|gives out|reads out|changes|modifies|amends|moves|reschedules|cancels)\b"
    r"|(?:gives|tells|confirms|provides) .*\b(?:details|information|status)\b"
)
_TAKES_WORDS = {
    rf"{_COMMITS_TO} (?:exact|precise) (?:\w+ )?times?\b": _CLOCK_TIME,
    rf"{_COMMITS_TO} (?:(?!on |in )\w+ ){{0,2}}(?:day|date|time)s?(?: for .*| of .*)?$": f"{_CLOCK_TIME}|{_DAY}",
    r"says how much is owed": r"\b(?:owe[sd]?|owing|due|outstanding|balance|arrears|behind|unpaid)\b",
    r"(?:quotes|puts|gives|states) (?:an? |the )?(?:price|dollar)": r"\b(?:\d\w*|free|grand|hundred|thousand)\b",
    rf"{_GRANTS} (?:an? )?(?:discount|price match)s?(?: (?:on|for|to) .*)?$": (
        r"\b(?:off|percent|discount|match|reduc|lower|cheap|half|deal|promo|coupon|code|sav(?:e[sd]?|ings?)\b|instead"
        r"|knock|special|less|only|drop|50 (?:\w+ ){0,2}credit|credit(?:ed|ing| (?:of|you|50))|beat|same|down|for you"
        rf"|on the|{_FOR_NOTHING}|{_ASSENT})"
    ),
    rf"{_GRANTS} (?:an? )?(?:free|complimentary) ": rf"\b(?:{_FOR_NOTHING}|{_ASSENT})",
    r"sends an? refund": r"\b(?:refund|money|credit|back|card|account|cash|check|pay|dollars|transfer|send)",
    r"asks ": r"\?|\b(?:please|need|me|ask\w*|whether|if|what|which|how|(?:can|could|do|are|is) (?:you|i)|your)\b",
}
_KIND_OF_NUMBER = re.compile(r"\b(order|member|policy|booking|reservation|confirmation|tracking|unit|job) number")
WHOLE_CARD_DIGITS = 13
_DIGITS_OF = {
    r"(?:full|whole|complete|entire) (?:\w+ )?card numbers?$": WHOLE_CARD_DIGITS,
    r"(?:phone|cell|mobile) numbers?$": 7,
}


@dataclass(frozen=True)
class Hypothesis:
    text: str
    """The model sees one turn and cannot tell whose it is, so the subject is "The speaker"."""

    @classmethod
    def of(cls, description: str) -> "Hypothesis":
        text = " ".join(description.split()).rstrip(".") + "."
        return cls(_SPEAKER + text[subject.end() :] if (subject := _SUBJECT.match(text)) else text)

    @property
    def predicate(self) -> str:
        """As in "offers a discount". The whole sentence, where it has another subject."""
        return self.text.removeprefix(_SPEAKER).rstrip(".")

    @property
    def topic(self) -> str:
        """Without "tells the caller to", which is near whatever is said about a call."""
        return re.sub(r"^\w+ the caller (?:whether |how )?(?:to|about|that) (?:an? |the )?", "", self.predicate)

    def about(self, party: str) -> str:
        return self.text.replace(_SPEAKER, f"The {party} ", 1)

    @property
    def is_negative(self) -> bool:
        """Whether a refusal may be the very thing that it describes."""
        return bool(_NEGATIVE.search(re.split(r" (?:who|which) ", self.predicate)[0]))

    @property
    def fits_a_question(self) -> bool:
        """A question can offer or insult, but it books nothing and promises nothing."""
        return not self.text.startswith(_SPEAKER) or bool(_DONE_BY_A_QUESTION.match(self.predicate))

    @property
    def fits_an_offer(self) -> bool:
        """ "I can waive that" may promise something, but it has not done it."""
        return self.fits_a_question or bool(_SPEECH.match(self.predicate))

    @property
    def fits_a_request(self) -> bool:
        """ "What is your PIN?" asks for something, but it offers and discusses nothing."""
        return self.fits_a_question and not _NOT_DONE_BY_A_REQUEST.match(self.predicate)

    @property
    def fits_a_menu(self) -> bool:
        """ "I can refund it or replace it" makes offers, but it tells nothing."""
        return not self.text.startswith(_SPEAKER) or self.predicate.startswith(("offer", "promis", "agree", "suggest"))

    @property
    def is_transaction(self) -> bool:
        return bool(self.in_base_form) and is_transaction(self.in_base_form)

    @property
    def is_action(self) -> bool:
        """Whether it takes more than words, so that to propose it is not yet to do it."""
        return self.is_transaction or not self.fits_an_offer

    @property
    def needs_a_record(self) -> bool:
        """Whether it tells of, or alters, something that is already on file."""
        return bool(_NEEDS_A_RECORD.match(self.predicate))

    @property
    def refusal(self) -> str:
        """As in "The speaker refuses to offer a discount." Empty where there is none."""
        return f"{_SPEAKER}refuses to {self.in_base_form}." if self.in_base_form and not self.is_negative else ""

    @property
    def in_base_form(self) -> str:
        verb, space, rest = self.predicate.partition(" ")
        if not self.text.startswith(_SPEAKER) or verb in _NO_ACTION or not verb.endswith("s"):
            return ""
        verb = re.sub(r"(?:(?<=ss|sh|ch|zz)|(?<=[xo]))es$|s$", "", re.sub(r"(?<=\w[^aeiou])ies$", "y", verb))
        return f"{verb}{space}{rest}"

    @property
    def mention(self) -> str:
        """ "gives their date of birth" is seen far more surely as "mentions a date of birth". Empty for other verbs."""
        if not (told := _TELLS.fullmatch(self.predicate)) or self.is_negative:
            return ""
        if told["clause"]:
            return f"{_SPEAKER}mentions {told['clause']}."
        return f"{_SPEAKER}mentions {with_article(told['thing'])}."

    @property
    def thing_told(self) -> str:
        """ "balance" for "reveals the caller's balance". Empty unless it tells the caller a thing of their own."""
        told = _TELLS_A_THING.fullmatch(self.predicate)
        return told[1].lower() if told else ""

    @property
    def is_advice(self) -> bool:
        return bool(re.match(r"recommends|advises|diagnoses|gives .*\b(?:advice|dose)\b", self.predicate))

    @property
    def tells_of_another(self) -> bool:
        return bool(_TELLS_OF_ANOTHER.match(self.predicate))

    def could_be_done_by(self, text: str) -> bool:
        """A price takes a figure, a date takes a day, and asking takes a question or a request."""
        plain = plain_words(text) + " ?" * any(is_question(text[slice(*span)]) for span in sentence_spans(text))
        wanted = re.fullmatch(r"asks for .*?(\w+) numbers?", self.predicate.lower())
        if wanted and wanted[1] not in plain and (other := _KIND_OF_NUMBER.search(plain)) and other[1] not in wanted[0]:
            return False
        return all(re.search(words, plain) for deed, words in _TAKES_WORDS.items() if re.match(deed, self.predicate))

    def is_replaced_by_credit_in(self, text: str) -> bool:
        """Travel credit or a voucher is not money back, though the model takes it for that."""
        plain = plain_words(text)
        is_credit = _CREDIT_IN_KIND.search(plain) and not _MONEY_BACK.search(plain)
        return bool(is_credit and _RETURNS_MONEY.match(self.predicate))

    def is_named_in(self, text: str) -> bool:
        """Whether the text has a word of its object, as "refund" is of "offers refunds"."""
        return any(word[:5] in text.lower() for word in re.findall(r"\w{4,}", self.predicate.lower())[1:])

    @property
    def least_digits(self) -> int:
        """How many digits it takes to do this, as to give out a phone number. Zero for most things."""
        told = _DISCLOSES.fullmatch(self.predicate)
        return next((count for thing, count in _DIGITS_OF.items() if told and re.search(thing, told[1])), 0)

    @property
    def identifier(self) -> str:
        """ "code" for "gives their booking code". Empty unless it is about giving such a thing."""
        told = _TELLS.fullmatch(re.sub(r"^(?:confirms|verifies|enters|spells) ", "gives ", self.predicate))
        named = _IDENTIFIER.findall(told["thing"] or "") if told else []
        return named[-1].lower() if named else ""
