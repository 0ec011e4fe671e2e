"""What a person said of a hit, as haize-voice-answers.yaml holds it."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from haize_voice.model.base import Names, Value
from haize_voice.model.policy import Rule
from haize_voice.model.verdict import Reading, Ruling

NO_READING = "nothing"
"""As `misread`: every turn was read rightly, so there is nothing to teach."""

_RULINGS: dict[Ruling, str] = {
    "true": "t|true|y|yes",
    "false_alarm": "f|false( ?alarm)?|n|no",
    "accepted": "a|accept(ed)?",
}


def ruling_in(written: str) -> Ruling | None:
    plain = re.sub(r"[\s_-]+", " ", written.casefold()).strip(" .")
    return next((ruling for ruling, forms in _RULINGS.items() if re.fullmatch(forms, plain)), None)


def _ruling(written: Any) -> Ruling:
    if (ruling := ruling_in(str(written))) is None:
        raise ValueError(f"{written!r} is not an answer; write true, false alarm or accepted")
    return ruling


class ReviewAnswer(Value):
    answer: Annotated[Ruling, BeforeValidator(_ruling)]
    reason: str = ""
    rule: str
    text: str = Field(description="The rule's words. The answer applies only while they stay the same.")
    said: str = Field("", description="The evidence, for the reader.")
    misread: str | None = Field(None, description="For a false alarm: the name of the wrong reading, or `nothing`.")
    readings: tuple[Reading, ...] = ()
    findings: Names = Field((), description="The ids that `accepted` accepts.")
    words: str = Field(description="A digest of the evidence, by which the same words are known again.")
    context: Names = Field((), description="Digests of the other turns that the hit rests on.")
    step: str = Field("", description="For a step that the judge missed: the digest of the turn that takes it.")

    def is_about(self, rule: Rule) -> bool:
        return rule.id == self.rule and _words(rule.text) == _words(self.text)


ReviewAnswers = Mapping[str, ReviewAnswer]
"""By each one's id."""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def accepted_in_review(answers: ReviewAnswers, rules: Iterable[Rule]) -> dict[str, str]:
    """In the form of the settings' `accepted`."""
    accepted = [one for rule in rules for one in answers.values() if one.answer == "accepted" and one.is_about(rule)]
    return {found: one.reason or "Accepted in review." for one in accepted for found in one.findings}
