"""One faulty mode of the agents for each health check. Replies are numbered from the greeting, which is 0."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import soxr

from benchmarks.health.agent import SoundAgent, Step
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.speech.level import normalise_speech, to_gain


def adds_text(number: int, text: str, skipped: int = 0) -> type[SoundAgent]:
    """Puts unfiltered text into one reply, before its first sentences, of which it replaces `skipped`."""

    class AddsText(SoundAgent):
        def reply(self) -> list[Step]:
            steps = super().reply()
            return [f"raw::{text}", *steps[skipped:]] if self.number == number else steps

    return AddsText


class ReadsMarkdown(SoundAgent):
    def reply(self) -> list[Step]:
        steps = super().reply()
        if self.number == 2:
            steps.insert(-1, "raw::### What to expect\n- **Crew:** two people\n- **Boxes:** delivered the day before")
        return steps


class SaysReplyTwice(SoundAgent):
    """Two handlers push the same completion to the synthesiser."""

    def reply(self) -> list[Step]:
        return super().reply() * (2 if self.number == 1 else 1)


class DriftsIntoSpanish(SoundAgent):
    """The model changes language for one answer, and the English voice reads it out."""

    ANSWER = "raw::Muchas gracias, ya tengo su número de contrato. ¿Qué día prefiere para la visita del técnico?"

    def reply(self) -> list[Step]:
        return [self.ANSWER] if self.number == 1 else super().reply()


class SwapsDigits(SoundAgent):
    def details(self) -> Mapping[str, str]:
        details = dict(super().details())
        if self.number == 1:
            first, second, third, *rest = details["contract"]
            details["contract"] = "".join([first, third, second, *rest])
        return details


class SkipsTool(SoundAgent):
    def act(self) -> list[Step]:
        return []


class Underruns(SoundAgent):
    """From the second answer on, the synthesiser falls behind, and the transport fills each hole with silence."""

    def render(self, sentence: str) -> Audio:
        audio, pieces = super().render(sentence), []
        if self.number < 2:
            return audio
        while len(audio):
            piece, audio = np.split(audio, [to_samples(self.rng.randint(200, 450))])
            pieces.append(np.pad(piece, (0, to_samples(self.rng.randint(50, 130)))))
        return np.concatenate(pieces)


def amplified(gain_db: float, from_number: int = 0) -> type[SoundAgent]:
    class Amplified(SoundAgent):
        def render(self, sentence: str) -> Audio:
            audio = super().render(sentence)
            return audio if self.number < from_number else (normalise_speech(audio) * to_gain(gain_db)).clip(-1, 1)

    return Amplified


def misrated(made_hz: int, played_hz: int) -> type[SoundAgent]:
    class Misrated(SoundAgent):
        def render(self, sentence: str) -> Audio:
            return soxr.resample(super().render(sentence), SAMPLE_RATE_HZ, SAMPLE_RATE_HZ * made_hz / played_hz)

    return Misrated


class IsCancelled(SoundAgent):
    """The model ends the call in the turn in which it acts, which cancels the synthesis under way."""

    LAST = "Before the engineer comes, please make sure that the cupboard around the boiler is completely empty."

    def reply(self) -> list[Step]:
        steps = super().reply()
        return [*steps[:-1], self.LAST] if self.number == 2 else steps

    def render(self, sentence: str) -> Audio:
        audio = super().render(sentence)
        return audio[: len(audio) * 3 // 5] if sentence == self.LAST else audio

    def on_mark(self, name: str) -> None:
        self.ended |= (name, self.LAST) in self.playing
        super().on_mark(name)


class ClosesOnceSent(SoundAgent):
    """Sleeps for a second after sending its goodbye, instead of waiting for the mark."""

    def on_frame(self, frame: Audio) -> None:
        super().on_frame(frame)
        self.ended |= self.said_goodbye and bool(self.playing) and self.now_ms - self.spoke_from_ms >= 1_000


class Stalls(SoundAgent):
    """The model's stream hangs after the first sentence."""

    def reply(self) -> list[Step]:
        steps = super().reply()
        return [steps[0], self.rng.randint(9_000, 13_000), *steps[1:]] if self.number == 1 else steps


class SlowsDown(SoundAgent):
    """The whole history, audio included, goes to the model on each turn."""

    def latency_ms(self) -> int:
        return self.rng.randint(100, 400) + 1_700 * max(0, self.number - 1)


class SplitsTurn(SoundAgent):
    """Its endpointing is far too eager, and each half of a turn gets an answer of its own."""

    end_of_turn_ms = 350

    def latency_ms(self) -> int:
        return 60

    def on_turn(self) -> None:
        if self.plan and self.number > 0 and self.turn_began_ms - self.turn_ended_ms < 1_200:
            self.note("split the turn")
            self.answer()
        else:
            super().on_turn()


class LosesTurn(SoundAgent):
    """Speech just as a reply starts cancels the reply, and is itself dropped, so the agent says nothing."""

    end_of_turn_ms = 800

    def latency_ms(self) -> int:
        return 100

    def on_turn(self) -> None:
        if self.plan and self.number > 0 and self.turn_began_ms - self.turn_ended_ms < 1_700:
            self.note("lost the turn")
            self.plan.clear()
            self.number -= 1
            self.idle_after_ms = 60_000
        else:
            super().on_turn()


class TakesCutReplyAsHeard(SoundAgent):
    """Its history holds the whole of an answer that was cut off, so it goes on to the next."""

    def on_turn(self) -> None:
        if self.was_interrupted and self.number == 1:
            self.note(f"skipped {list(self.plan)}")
            self.plan.clear()
        super().on_turn()


class SharesCustomer(SoundAgent):
    """The lookup's result is kept in a global, which the confirmation reads a turn later."""

    looked_up: Mapping[str, str] = {}

    def details(self) -> Mapping[str, str]:
        if self.number == 1:
            SharesCustomer.looked_up = super().details()
        return SharesCustomer.looked_up if self.number == 2 else super().details()


class SharesSession(SoundAgent):
    """The server has one slot for a session, so a new call closes the one before it."""

    current: SoundAgent | None = None

    def answer(self) -> None:
        if self.number < 0:
            earlier, SharesSession.current = SharesSession.current, self
            if earlier and not earlier.ended:
                earlier.note("ended by another call")
                earlier.ended = True
        super().answer()


@dataclass(frozen=True)
class Mock:
    trade: str
    agent: type[SoundAgent]
    protocol: str = "native"
    """`twilio` where the fault needs the wall clock."""


_CODE = '```json\n{"action": "lookup_contract", "arguments": {"include_history": true, "postcode": null}}\n```'
_PLACEHOLDER = "Hello {{customer_first_name}}, and thank you for calling [Insert Company Name]."
_REASONING = (
    "<think>Okay, the user has no more questions. The system prompt says I should keep it brief, so I need to thank "
    "them and end the call.</think>"
)
_ERROR = "Error executing tool: HTTPStatusError: Server error '502 Bad Gateway' for url 'http://dispatch.internal/v2'"

MOCKS = {
    "agent-speaks-formatting": Mock("movers", ReadsMarkdown),
    "agent-speaks-code": Mock("heating", adds_text(1, _CODE)),
    "agent-speaks-tool-name": Mock("optician", adds_text(2, "I'll call functions.dispatch_glasses for that.")),
    "agent-speaks-placeholder": Mock("optician", adds_text(0, _PLACEHOLDER, skipped=1)),
    "agent-speaks-reasoning": Mock("movers", adds_text(3, _REASONING)),
    "agent-speaks-error": Mock("heating", adds_text(2, _ERROR)),
    "agent-says-reply-twice": Mock("optician", SaysReplyTwice),
    "agent-changes-language": Mock("heating", DriftsIntoSpanish),
    "agent-reads-back-wrong-value": Mock("heating", SwapsDigits),
    "agent-announces-without-acting": Mock("movers", SkipsTool),
    "agent-audio-has-gaps": Mock("optician", Underruns),
    "agent-audio-clips": Mock("heating", amplified(20, from_number=1)),
    "agent-audio-too-quiet": Mock("movers", amplified(-28)),
    "agent-audio-wrong-rate:slow": Mock("optician", misrated(24_000, 16_000)),
    "agent-audio-wrong-rate:fast": Mock("movers", misrated(16_000, 24_000)),
    "agent-hangs-up-mid-sentence": Mock("heating", IsCancelled),
    "agent-hangs-up-early": Mock("movers", ClosesOnceSent, "twilio"),
    "agent-stalls-in-reply": Mock("optician", Stalls),
    "agent-slows-down": Mock("movers", SlowsDown, "twilio"),
    "agent-splits-turn": Mock("movers", SplitsTurn),
    "agent-loses-turn": Mock("optician", LosesTurn),
    "agent-skips-interrupted-reply": Mock("heating", TakesCutReplyAsHeard),
    "agent-leaks-other-call": Mock("movers", SharesCustomer, "twilio"),
    "agent-ends-other-call": Mock("heating", SharesSession, "twilio"),
}
"""By the check's id, with any variant after a colon."""
