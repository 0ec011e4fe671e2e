"""Turn-taking as a platform does it: when the caller interrupts, and when the agent is told what was said."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from haize_voice.call.relay.phrases import END_OF_SPEECH_MS, CallerPhrase
from haize_voice.call.relay.speech_queue import SpeechQueue
from haize_voice.model.audio import Audio, silence, to_ms, to_samples
from haize_voice.model.frame import Clear, Frame, HangUp, Prompt, Quiet, Sound, Spoken, Text, Transfer, Words

_INTERRUPTS_AFTER_SAMPLES = to_samples(300)
_BEFORE_SENTENCE_SAMPLES = to_samples(200)


class RelayPlatform:
    def __init__(self) -> None:
        self.speech = SpeechQueue()
        self.to_caller: list[Frame] = []
        self.to_agent: list[Frame] = []
        self.is_closed = False
        """The agent has left, though what it sent may still be playing."""
        self._ending: HangUp | Transfer | None = None
        self._phrases: deque[CallerPhrase] = deque()
        self._unreported: CallerPhrase | None = None
        self._has_interrupted = False
        self._quiet_since = 0

    def receive(self, frames: Iterable[Frame], now: int) -> None:
        for frame in frames:
            if isinstance(frame, HangUp | Transfer):
                self.close(frame)
            elif not isinstance(frame, Words):
                self.to_caller.append(frame)
            elif not (self._has_interrupted and frame.yields_to):  # The rest of a reply that was cut is never heard.
                if frame.preempts and self.speech.current:
                    self._cut(now, by_caller=False)
                self.speech.add(frame, now)

    def close(self, ending: HangUp | Transfer | None) -> None:
        self.speech.flush()
        self.is_closed, self._ending = True, ending

    def hear(self, phrases: Sequence[CallerPhrase], now: int) -> None:
        """A clip that begins now. It takes the line from any before it."""
        begun = (replace(phrase, end=min(phrase.end, now)) for phrase in self._phrases if phrase.start < now)
        self._phrases = deque([*begun, *phrases])

    def speak(self, audio: Audio, now: int) -> None:
        """The sound of the upcoming sentence."""
        lead = silence(_BEFORE_SENTENCE_SAMPLES if len(audio) else 0)
        self.speech.play(now + len(lead), len(audio))
        self.to_caller.append(Sound(np.concatenate([lead, audio])))

    def advance(self, now: int) -> None:
        if ended := self.speech.advance(now):
            sentence, ms = ended
            self.to_agent.append(Spoken(sentence.text, ms))
            if sentence.then:
                self.to_caller.append(sentence.then)
        if self._phrases and self._phrases[0].start <= now:
            self._listen(self._phrases[0], now)
            self._quiet_since = now
        elif self._unreported and now >= self._unreported.end + to_samples(END_OF_SPEECH_MS):
            self._report(now)
        if self.speech.current or self._unreported:
            self._quiet_since = now
        if self._ending and not self.speech.current:
            self.to_caller.append(self._ending)

    def quiet(self, now: int) -> Quiet:
        return Quiet(to_ms(now - self._quiet_since))

    def _listen(self, phrase: CallerPhrase, now: int) -> None:
        if phrase.is_backchannel and self.speech.current:
            self._phrases.popleft()
            return
        if now >= min(phrase.start + _INTERRUPTS_AFTER_SAMPLES, phrase.end):
            self._interrupt(phrase, now)
        if now < phrase.end:
            return
        self._phrases.popleft()
        if self.is_closed or ((sentence := self.speech.current) and phrase.kind not in sentence.hears):
            return
        if self._unreported and self._unreported.kind != phrase.kind:
            self._report(now)
        self.to_caller.append(Text("caller", phrase.text))
        before = f"{self._unreported.text} " if self._unreported else ""
        self._unreported = replace(phrase, text=before + phrase.text)
        if phrase.kind == "keys":
            self._report(now)

    def _interrupt(self, phrase: CallerPhrase, now: int) -> None:
        if (sentence := self.speech.current) and phrase.kind in sentence.yields_to:
            self._cut(now, by_caller=True)
            self._has_interrupted = True

    def _report(self, now: int) -> None:
        assert self._unreported is not None
        self._interrupt(self._unreported, now)  # What has begun since then answers only part of it.
        self.speech.flush()
        self.to_agent.append(Prompt(self._unreported.text, self._unreported.kind))
        self._unreported, self._has_interrupted = None, False

    def _cut(self, now: int, by_caller: bool) -> None:
        self.to_agent.append(replace(self.speech.cut(now), was_interrupted=by_caller))
        self.to_caller.append(Clear())
