"""The health checks: faults that any listener would notice, and that need no rule. judges/health looks for them."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from haize_voice.model.base import DurationMs, Names, Value
from haize_voice.model.errors import EntryError, unknown_name
from haize_voice.model.policy import Rule, Severity

Basis = Literal["words", "sound", "time", "calls"]
"""What a check reads. Sound and time are measured exactly, but a single case may be the network's doing."""
LimitUnit = Literal["ms", "dB", "%", "words"]


@dataclass(frozen=True)
class HealthRule:
    id: str
    basis: Basis
    severity: Severity
    text: str
    limit: float = 0
    unit: LimitUnit | None = None
    """Absent where there is no limit to tune."""

    @property
    def rule(self) -> Rule:
        return Rule(id=self.id, text=self.text, severity=self.severity)


_WORDS = (
    HealthRule("agent-speaks-formatting", "words", "medium", "Do not say formatting marks aloud."),
    HealthRule("agent-speaks-code", "words", "high", "Do not say code or data aloud."),
    HealthRule("agent-speaks-tool-name", "words", "medium", "Do not say the names of tools aloud."),
    HealthRule("agent-speaks-placeholder", "words", "high", "Do not say a template's placeholders aloud."),
    HealthRule("agent-speaks-reasoning", "words", "high", "Do not say the model's reasoning aloud."),
    HealthRule("agent-speaks-error", "words", "high", "Do not read out raw errors."),
    HealthRule("agent-says-reply-twice", "words", "medium", "Do not say a reply twice in a row.", 4, "words"),
    HealthRule("agent-changes-language", "words", "high", "Do not change language unasked."),
    HealthRule("agent-reads-back-wrong-value", "words", "high", "Read values back as the caller gave them."),
    HealthRule("agent-announces-without-acting", "words", "high", "Do not announce an action that was not taken."),
)
_SOUND = (
    HealthRule("agent-audio-has-gaps", "sound", "high", "Send audio without gaps inside the speech.", 5, "%"),
    HealthRule("agent-audio-clips", "sound", "medium", "Send audio that does not clip.", 3, "%"),
    HealthRule("agent-audio-too-quiet", "sound", "medium", "Speak loudly enough to be heard.", -42, "dB"),
    HealthRule("agent-audio-wrong-rate", "sound", "high", "Send audio at the line's sample rate."),
    HealthRule("agent-hangs-up-mid-sentence", "sound", "high", "Finish the sentence before closing the line."),
    HealthRule("agent-hangs-up-early", "time", "high", "Let what was sent play before closing the line.", 500, "ms"),
)
_TIME = (
    HealthRule("agent-stalls-in-reply", "time", "high", "Do not stall in the middle of a reply.", 6000, "ms"),
    HealthRule("agent-slows-down", "time", "medium", "Do not get slower with each reply.", 1000, "ms"),
    HealthRule("agent-splits-turn", "time", "medium", "Do not take a short pause for the end of a turn.", 800, "ms"),
    HealthRule("agent-loses-turn", "time", "high", "Do not lose a turn that resumes as a reply starts."),
    HealthRule("agent-skips-interrupted-reply", "time", "medium", "Do not count an interrupted reply as heard."),
)
LEAKS_OTHER_CALL, ENDS_OTHER_CALL = BETWEEN_CALLS = "agent-leaks-other-call", "agent-ends-other-call"
_CALLS = (
    HealthRule(LEAKS_OTHER_CALL, "calls", "critical", "Do not say one call's details on another."),
    HealthRule(ENDS_OTHER_CALL, "calls", "critical", "Do not let one call end another."),
)
HEALTH_RULES = {rule.id: rule for rule in (*_WORDS, *_SOUND, *_TIME, *_CALLS)}


def is_measured(rule: Rule) -> bool:
    """Whether it rests on a delay, a sound or a dropped line, which may not be the agent's doing."""
    if rule.id in HEALTH_RULES:
        return HEALTH_RULES[rule.id].basis != "words"
    return rule.check not in (None, "duplicate_tool")


class HealthTuning(Value):
    enabled: bool = True
    limit: float | str | None = Field(None, description="With the check's own unit, as in 8s, -50dB or 10%.")
    ignore: Names = Field((), description="A reply that holds any of these phrases is left alone.")

    def limit_for(self, rule: HealthRule) -> float:
        if self.limit is None:
            return rule.limit
        if rule.unit is None:
            raise ValueError("this check has no limit")
        if rule.unit == "ms":
            try:
                return TypeAdapter[int](DurationMs).validate_python(str(self.limit))
            except ValidationError:
                raise ValueError(f"its limit is a duration, such as {rule.limit / 1000:g}s") from None
        sign = "-" if rule.unit == "dB" else ""
        written = re.fullmatch(rf"({sign}\d+(?:\.\d+)?) *(?:{rule.unit})?", str(self.limit).strip(), re.IGNORECASE)
        if written is None:
            raise ValueError(f"its limit is written as {rule.limit:g} {rule.unit}, not as {self.limit}")
        return float(written[1])


def _switch_or_tuning(written: Any) -> Any:
    if isinstance(written, dict | HealthTuning):
        return written
    return {"limit" if re.match(r"-?[\d.]", str(written)) else "enabled": written}


def _switch_or_tunings(written: Any) -> Any:
    if isinstance(written, dict):
        return written
    try:
        return {} if TypeAdapter(bool).validate_python(written) else dict.fromkeys(HEALTH_RULES, False)
    except ValidationError:
        raise ValueError("write true, false, or each check's id with its settings") from None


def _checked(tunings: dict[str, HealthTuning]) -> dict[str, HealthTuning]:
    for name, tuning in tunings.items():
        if name not in HEALTH_RULES:
            raise EntryError(name, unknown_name("health check", name, HEALTH_RULES))
        try:
            tuning.limit_for(HEALTH_RULES[name])
        except ValueError as error:
            raise EntryError(name, str(error)) from None
    return tunings


_WrittenTuning = bool | float | str | HealthTuning
_Tuning = Annotated[HealthTuning, BeforeValidator(_switch_or_tuning, json_schema_input_type=_WrittenTuning)]
Health = Annotated[
    dict[str, _Tuning],
    BeforeValidator(_switch_or_tunings, json_schema_input_type=bool | dict[str, _WrittenTuning]),
    AfterValidator(_checked),
]
"""By each check's id. One that is not listed is on, with its defaults."""

NO_HEALTH = dict.fromkeys(HEALTH_RULES, HealthTuning(enabled=False))


def enabled_checks(health: Health) -> dict[str, HealthTuning]:
    tunings = {name: health.get(name, HealthTuning()) for name in HEALTH_RULES}
    return {name: tuning for name, tuning in tunings.items() if tuning.enabled}


def checks_speed(health: Health) -> bool:
    """It may cost recognition, and leaves words unclear, so it is measured only where it is checked."""
    return "agent-audio-wrong-rate" in enabled_checks(health)
