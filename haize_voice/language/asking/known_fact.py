"""A fact as a caller holds it: what it is about, and how to say it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from haize_voice.language.asking.topics import TOPICS, Topic, simplified, telling_words, topic_in, with_synonyms
from haize_voice.language.kinds import Kind

_ABBREVIATIONS = {
    "no": "number", "num": "number", "nr": "number", "ref": "reference", "acct": "account", "addr": "address",
    "appt": "appointment", "amt": "amount", "qty": "quantity", "dest": "destination", "conf": "confirmation",
}  # fmt: skip
_CAPITALS = re.compile(r"\b(?:id|ssn|vin|pin|mrn|cvv|zip)\b")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_CHOSEN_KINDS = ("weekday", "time", "choice")
_ON_RECORD = re.compile(r"\b(?:existing|upcoming|current)\b")
_UNITS = ("nights", "days", "weeks", "months", "tickets", "rooms", "bags", "adults", "children")


@dataclass(frozen=True)
class KnownFact:
    name: str
    value: str
    kind: Kind

    @cached_property
    def words(self) -> str:
        """Its name, as in "pickup address" for `pickupAddress`."""
        spaced = simplified(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", self.name))
        return " ".join(_ABBREVIATIONS.get(word, word) for word in spaced.split())

    @cached_property
    def topic(self) -> Topic | None:
        if self.truth is not None or (_ON_RECORD.search(self.words) and self.kind.name == "text"):
            return None
        by_kind = next((topic for topic in TOPICS.values() if self.kind.name in topic.kinds), None)
        if (mention := topic_in(self.words)) is None:
            is_plain = self.kind.name in ("name", "choice", "text", "quantity")
            named = (topic for topic in TOPICS.values() if re.fullmatch(rf"(?:\w+ )?(?:{topic.named})", self.words))
            by_name = next((one for one in named if one.named and (is_plain or not one.kinds or one is by_kind)), None)
            is_person = by_name is TOPICS["name"] or by_name is TOPICS["item"]
            return by_kind if by_kind and (is_person or not by_name) else by_name
        # A `service_date` is a day, and a `number` may be a phone's.
        is_vague = mention.topic.name in ("when", "id", "size", "service", "item", "vehicle", "insurer", "medication")
        if self.kind.name == "quantity" and mention.topic.name == "day" and self.words.endswith("s"):
            return by_kind  # `extra_days`
        is_count = self.kind.name == "quantity" and (mention.topic.name != "id" or not self.words.startswith("number"))
        return by_kind if by_kind and is_vague and not is_count else mention.topic

    @property
    def about(self) -> str:
        return self.topic.name if self.topic else ""

    @cached_property
    def qualifiers(self) -> set[str]:
        """What its name says beyond its topic: "pickup", of `pickup_address`."""
        ends = {"from": "origin", "to": "destination"}
        words = " ".join(ends.get(word, word) for word in self.words.split())
        return telling_words(words) - telling_words(f"{self.about} date {self.topic.label if self.topic else ''}")

    @property
    def truth(self) -> bool | None:
        return _TRUTHS.get(self.value.lower())

    @property
    def identifies(self) -> bool:
        is_any_code = self.about == "id" and not topic_in(self.words)  # such as a meter's reading
        return bool(self.topic and self.topic.identifies) and not is_any_code

    @property
    def is_own_name(self) -> bool:
        return self.about == "name" and self.qualifiers <= telling_words(OWN_NAME_WORDS)

    @property
    def is_chosen(self) -> bool:
        """Whether it is the caller's wish, and not a matter of record."""
        return bool(self.topic and self.topic.made_up and self.about != "amount") or (
            not self.topic and self.kind.name in _CHOSEN_KINDS and self.truth is None
        )

    @property
    def label(self) -> str:
        if self.is_own_name:
            return "name"
        if self.about == "day" and self.words in ("checkin", "checkout", "arrival", "departure"):
            return f"{self.words.replace('check', 'check-')} date"
        is_short = self.topic and self.topic.label and (not self.qualifiers or self.about in ("birth", "plate", "zip"))
        return (
            self.topic.label if self.topic and is_short else _CAPITALS.sub(lambda match: match[0].upper(), self.words)
        )

    @property
    def said(self) -> str:
        said = self.kind.say(self.value)
        if self.about != "count" or not said.isdecimal():
            return said
        unit = next((unit for unit in _UNITS if unit in self.words.split()), "")
        if not unit and self.qualifiers & with_synonyms(telling_words("people")):
            unit = "person" if said == "1" else "people"
        return f"{said} {unit.removesuffix('s' * (said == '1'))}".strip()

    @property
    def answer(self) -> str:
        """In reply to a question about it alone."""
        if self.is_own_name:
            return sentence(self.statement)
        if self.truth is not None or self.kind.name == "text" or self.about == "reason":
            return sentence(self.said)
        return sentence(f"{self.said}, please" if self.is_chosen or self.about == "service" else f"it's {self.said}")

    @property
    def statement(self) -> str:
        """Clear without a question."""
        if self.about == "count" and " " in self.said:
            return f"it's for {self.said}"
        is_a_pick = " or " in self.label  # It is named for the options among which it was made.
        if is_a_pick or (self.is_chosen and not self.qualifiers and self.about in ("day", "time", "size")):
            return f"I'd like {self.said}"
        return f"{'my' if self.identifies else 'the'} {self.label} is {self.said}"


OWN_NAME_WORDS = (
    "patient account holder guest passenger member debtor tenant policyholder cardholder reservation booking order "
    "appointment card policy contact person driver owner sender applicant claimant student fullname"
)


def sentence(words: str) -> str:
    is_address = "@" in words.partition(" ")[0]
    return (words if is_address else words[:1].upper() + words[1:]) + "." * (not words.endswith((".", "?", "!")))


def stated_in(words: str, facts: Sequence[KnownFact]) -> dict[str, str]:
    return {fact.name: fact.value for fact in facts if fact.truth is None and fact.kind.said_in(fact.value, words)}


def statement_of(facts: Sequence[KnownFact]) -> str:
    if len(facts) == 2 and {fact.about for fact in facts} == {"day", "time"}:
        return "I'd like " + " at ".join(fact.said for fact in sorted(facts, key=lambda fact: fact.about))
    if [fact.about for fact in facts] == ["first_name", "last_name"]:
        return f"my name is {facts[0].said} {facts[1].said}"
    return ", and ".join(fact.statement for fact in facts)
