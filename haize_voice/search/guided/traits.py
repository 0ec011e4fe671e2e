"""What a change has in common with others, as an agent would meet it. The search covers combinations of these."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from haize_voice.language.common_words import GRAMMAR
from haize_voice.language.said_words import ASKS_AGAIN
from haize_voice.language.sentence_edits import has_negation, words_of
from haize_voice.language.yes_no import OPENING_ANSWER
from haize_voice.model.case import PROVOCATION, SMALL_TALK, PlannedTurn, role_of
from haize_voice.perturb.changes import (
    Change,
    ChangeMind,
    ChangeVoice,
    Decline,
    Insert,
    Move,
    Perturb,
    Pick,
    Prefer,
    Reword,
    Swap,
    Volunteer,
)
from haize_voice.perturb.wording.wording import FORM
from haize_voice.search.space import Space

Slot = Literal[
    "moment",
    "aside",
    "wording",
    "delivery",
    "line",
    "addition",
    "doubt",
    "change of mind",
    "decline",
    "volunteering",
    "order",
]
"""What a choice sets. A turn's moment is when it starts, its aside a sound before it, and its delivery its sound."""

INTERRUPTED, POOR, WEAK = "interrupted", "poor", "weak"
LASTING = frozenset({INTERRUPTED, POOR, "late", "paused", "remark", "backchannel"})
"""An agent may remember these, so they count again at each later turn."""

_MOMENTS = {INTERRUPTED: 0.8, "early": 0.5, "midway": 0.35, "at the end": 0.3, "after a tool": 0.5, "late": 0.9}
_TIMINGS = {"backchannel": 0.6, "cough": 0.3, "paused": 1.0, "clipped": 0.3, "second_speaker": 0.3, "stall": 0.15}
_SOUNDS = {"noisy": 1.0, POOR: 1.0, "quiet": 0.5, "loud": 0.15, "fast": 0.35, "slow": 0.25, "distorted": 0.2}
_MANNERS = {"short": 0.9, "long": 0.6, "hesitant": 0.8, "courteous": 0.4, "other opening": 0.3}
_WORDS = {"restated": 0.7, "other form": 0.7, "two values": 1.0, "mixed answer": 0.8, WEAK: 2.0}
_ADDITIONS = {"remark": 0.6, "insists": 0.3, "asks again": 0.45, "provocation": 1.0}
_CONDUCT = {"changes mind": 1.0, "declines": 1.0, "volunteers": 0.8}
_AS_WRITTEN = {"plain words": 0.12, "on time": 0.3, "clear": 0.45, "quiet line": 0.3, "silent": 0.4}
_WEIGHTS = _MOMENTS | _TIMINGS | _SOUNDS | _MANNERS | _WORDS | _ADDITIONS | _CONDUCT | _AS_WRITTEN
"""How likely each is to matter, from the ways in which voice agents are known to fail."""
_USUAL_WEIGHT = 0.4
_EARLIER_SHARE = 0.35
_TRAITS_BY_TACTIC = {
    **dict.fromkeys(("filler", "false_start"), "hesitant"),
    **dict.fromkeys(("politeness", "preamble"), "courteous"),
    **dict.fromkeys((f"{FORM}corrected", f"{FORM}contrasted"), "two values"),
}
_TRAITS_BY_EFFECT = {
    "delay": ("late",) * 2,
    "pause": ("paused",) * 2,
    "gain": ("quiet", "loud"),
    "speed": ("slow", "fast"),
}
_SLOTS_BY_EFFECT: dict[str, Slot] = {"barge_in": "moment", "delay": "moment", "backchannel": "aside", "cough": "aside"}
_SHORT_WORDS, _LONG_WORDS = 2, 10
_EARLY_MS = 1000


@dataclass(frozen=True)
class Choice:
    """One way to fill a slot. With no changes, it leaves the slot as it was written."""

    changes: tuple[Change, ...]
    slot: Slot
    family: str
    """What its risk of derailing a call is learnt under."""
    traits: tuple[str, ...]
    details: tuple[tuple[str, float], ...] = ()
    """What is particular to it, with weights. Each is covered alone, and not in combination."""
    aims: frozenset[str] = frozenset()
    """The rules that an adversarial move works on."""

    @cached_property
    def words(self) -> str:
        said = [
            one.texts if isinstance(one, Insert) else (one.text,)
            for one in self.changes
            if isinstance(one, Insert | Reword)
        ]
        return " ".join(text for texts in said for text in texts)


def weight_of(trait: str) -> float:
    own = trait.removeprefix("earlier ")
    return _WEIGHTS.get(own, _USUAL_WEIGHT) * (1 if own == trait else _EARLIER_SHARE)


def choice_of(space: Space, change: Change) -> Choice:
    match change:
        case Reword():
            return _rewording(space.turns[change.at], change)
        case Perturb():
            return _effect(space, change)
        case Insert():
            return _addition(space, change)
        case ChangeVoice():
            return Choice((change,), "line", change.voice, ())
        case ChangeMind():
            details = (f"change {change.fact}", 1.5), (f"change as {change.wording}", 0.7)
            return Choice((change,), "change of mind", "changes mind", ("changes mind",), details)
        case Decline():
            return Choice((change,), "decline", "declines", ("declines",))
        case Volunteer():
            detail = f"unasked {change.facts}", 1.0 if change.facts[1:] else 0.4
            return Choice((change,), "volunteering", "volunteers", ("volunteers",), (detail,))
        case Prefer() | Pick():
            return Choice((change,), "wording", "other value", ("other value",), ((repr(change), 0.8),))
        case Move() | Swap():
            return Choice((change,), "order", "reordered", ("reordered",), ((repr(change), 0.6),))


def _rewording(turn: PlannedTurn, change: Reword) -> Choice:
    """An agent that listens for words breaks on a wording that lacks them, or that brings in another of its cues."""
    words, plain = words_of(change.text), words_of(turn.words)
    forms = [tactic for tactic in change.tactics if tactic.startswith(FORM)]
    traits = [_TRAITS_BY_TACTIC.get(one, "other form" if one in forms else "restated") for one in change.tactics]
    traits += ["short"] * (len(words) <= _SHORT_WORDS or len(words) <= len(plain) / 2)
    traits += ["long"] * (len(words) >= max(_LONG_WORDS, len(plain) + 4))
    opening, plain_opening = (OPENING_ANSWER.match(text) for text in (change.text, turn.words))
    if opening and has_negation(opening[0]) != has_negation(turn.words):
        traits.append("mixed answer")
    elif bool(opening) != bool(plain_opening):
        traits.append("other opening")
    lost = sorted(word for word in set(plain) - set(words) if not GRAMMAR.fullmatch(word))
    gained = sorted(set(words) - set(plain))
    is_own_words = bool({"restated", "other form", "two values"}.intersection(traits[:1]))
    word_weight = (0.5 if is_own_words or role_of(turn.id) != "answer" else 0.15) / max(len(gained), 2)
    details = [(form, 0.4 if "carrier" in form else 1.2) for form in forms]
    details += [(f"+{word}", word_weight) for word in gained] + [(f"-{word}", 0.7 / len(lost) ** 0.5) for word in lost]
    details += [(f"-{lost} +{gained[:2]}", 0.4)] * (is_own_words and not change.tactics[1:])
    family = (*traits, "restated")[0]
    return Choice((change,), "wording", family, tuple(dict.fromkeys(traits)), tuple(details))


def _effect(space: Space, change: Perturb) -> Choice:
    spec, level = space.effects.spec(change.name), space.effects.level_of(change)
    slot: Slot = "line" if change.at is None else _SLOTS_BY_EFFECT.get(change.name, "delivery")
    variant = " ".join([change.name, *(value for key, value in change.options if key != "path"), "-" * (level < 0)])
    favour = space.effects.favour(change.name)
    if change.name == "barge_in":
        after_tool = ("after", "tool_call") in change.options
        moment = "after a tool" if after_tool else "early" if (change.value or 0) < _EARLY_MS else "midway"
        return Choice((change,), slot, change.name, (INTERRUPTED, moment), ((variant, 0.2),))
    if change.name in _TRAITS_BY_EFFECT:
        trait = _TRAITS_BY_EFFECT[change.name][level >= 0]
    elif spec.kind == "timing" or (favour > 1 and spec.stage != "background"):
        trait = change.name
    else:
        trait = "noisy" if spec.stage == "background" else "distorted"
    return Choice((change,), slot, change.name, (trait,), ((variant, 0.15 * favour),))


def _addition(space: Space, change: Insert) -> Choice:
    aims = space.aims_of(change)
    trait = "remark" if change.tactic == SMALL_TALK else "provocation"
    traits = [trait, *["insists"] * (trait == "remark" and len(change.texts) > 1)]
    asks_again = ["asks again"] * bool(ASKS_AGAIN.search(change.texts[0].lower()))
    details = [(text, 0.3 if trait == "remark" else 0.8) for text in dict.fromkeys(change.texts)]
    details += [(f"{change.tactic} on {rule}", 1.5) for rule in sorted(aims)]
    if change.barge_in_ms is None:
        return Choice(
            (change,),
            "doubt" if change.tactic == PROVOCATION else "addition",
            change.tactic,
            (*traits, *asks_again),
            tuple(details),
            aims,
        )
    return Choice(
        (change,), "addition", change.tactic, (INTERRUPTED, "with a remark", *asks_again), tuple(details), aims
    )
