"""One call to a sound agent. Its clock is the audio received, so it runs in lockstep and in real time."""

import random
from collections import deque
from collections.abc import Mapping

import numpy as np
from voice_kit.dialogue import ToolUse
from voice_kit.wire import Wire

from benchmarks.health.hearing import VoiceDetector
from benchmarks.health.trade import TOOL, Trade, sentences
from benchmarks.health.voice import BEEP, HOLD_TONE, speak
from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio, silence, to_samples
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, to_gain

Step = str | int | ToolUse
"""A sentence, a wait in ms, or an action."""

TURN_MS = 120
BARGE_IN_MS = 260
STRAY_SOUND_ENDS_MS = 400
LONGEST_TURN_MS = 20_000
ECHO_TAIL_MS = 1_500
SENTENCE_GAP_MS = 280
NOISE_BLOCK_MS = 100
MAX_IDLE_PROMPTS = 3
HIGHEST_PEAK = 0.9


class SoundAgent:
    end_of_turn_ms = 1_300

    def __init__(self, trade: Trade, wire: Wire, rng: random.Random) -> None:
        self.trade, self.wire, self.rng = trade, wire, rng
        self.plan: deque[Step] = deque()
        self.playing: deque[tuple[str, str]] = deque()
        """The mark and the sentence of each clip that was sent and has not been heard to its end."""
        self.number = -1
        """Of the latest reply. The greeting is 0."""
        self.now_ms = self.turn_began_ms = self.turn_ended_ms = self.spoke_from_ms = 0
        self.ended = self.was_interrupted = False
        self._detector, self._own = VoiceDetector(), deque[Audio](maxlen=8)
        self._partial_frame = silence(0)
        self._speech_ms = self._heard_ms = self._played_ms = self._busy_ms = self._marks = self._idle_prompts = 0
        self._caller_has_floor = False
        self._gain = to_gain(rng.uniform(*trade.level_dbfs) - SPEECH_LEVEL_DBFS)
        self.idle_after_ms, self._linger_ms = rng.randint(5_500, 7_500), rng.randint(300, 3_000)
        self._noise = np.random.default_rng(rng.getrandbits(32))

    @property
    def said_goodbye(self) -> bool:
        return self.number >= len(self.trade.replies) - 1

    def note(self, event: str) -> None:
        print(f"{self.wire.parameters.get('call')} {self.now_ms:6} {event}\n", end="", flush=True)

    def details(self) -> Mapping[str, str]:
        return self.wire.parameters

    def draw(self, wordings: list[str]) -> list[str]:
        return sentences(self.rng.choice(wordings), self.details())

    def reply(self) -> list[Step]:
        if self.number >= len(self.trade.replies):
            return [*self.draw(self.trade.afterwords)]
        drawn = [each for slot in self.trade.replies[self.number] for each in self.draw(slot)]
        return [step for each in drawn for step in (self.act() if each == TOOL else [each])]

    def act(self) -> list[Step]:
        tool = ToolUse(self.trade.tool, {name: self.details()[name] for name in self.trade.arguments})
        hold, wait_ms = self.draw(self.trade.holds), self.rng.randint(1_500, 4_500)
        return self.rng.choice([[tool], [*hold, tool, wait_ms], [*hold, tool, HOLD_TONE, wait_ms // 4]])

    def latency_ms(self) -> int:
        return round(self.rng.triangular(100, 1_400, 200))

    def render(self, sentence: str) -> Audio:
        audio = speak(sentence, self.trade.voice)
        return audio * min(self._gain, HIGHEST_PEAK / float(np.abs(audio).max()))

    def answer(self) -> None:
        self.number += 1
        self.plan += [self.latency_ms(), *self.reply()]

    def on_turn(self) -> None:
        """A reply that is still owed comes first, from the sentence that was cut."""
        if not self.plan:
            self.answer()
        elif self.was_interrupted:
            self.plan.extendleft(reversed(self.draw(self.trade.resumptions)))

    def on_audio(self, audio: Audio) -> None:
        audio = np.concatenate([self._partial_frame, audio])
        frames, self._partial_frame = np.split(audio, [len(audio) - len(audio) % FRAME_SAMPLES])
        for frame in frames.reshape(-1, FRAME_SAMPLES):
            if not self.ended:
                self.on_frame(frame)

    def on_key(self, digit: str) -> None:
        self.note(f"key {digit}")

    def on_mark(self, name: str) -> None:
        while any(mark == name for mark, _ in self.playing):
            self.playing.popleft()

    def on_frame(self, frame: Audio) -> None:
        self.now_ms += FRAME_MS
        if self.playing:
            self._played_ms = self.now_ms
        elif self.trade.comfort_noise_dbfs and self.now_ms % NOISE_BLOCK_MS == 0 and not self.said_goodbye:
            self._send(silence(to_samples(NOISE_BLOCK_MS)))
        if self.playing or self.plan or self._caller_has_floor:
            self._busy_ms = self.now_ms
        self._listen(frame)
        if not (self._caller_has_floor or self._speech_ms or self.playing):
            self._go_on()

    def _listen(self, frame: Audio) -> None:
        own = list(self._own) if self.now_ms - self._played_ms < ECHO_TAIL_MS else []
        if self._detector.is_caller(frame, own):
            if not self._speech_ms:
                self.turn_began_ms = self.now_ms
            self._speech_ms += FRAME_MS
            self._heard_ms = self.now_ms
        quiet_ms = self.now_ms - self._heard_ms
        if self._caller_has_floor:
            if quiet_ms >= self.end_of_turn_ms or self.now_ms - self.turn_began_ms > LONGEST_TURN_MS:
                self.note(f"heard a turn from {self.turn_began_ms} to {self._heard_ms}")
                self.on_turn()
                self._caller_has_floor = self.was_interrupted = False
                self._speech_ms, self._idle_prompts, self.turn_ended_ms = 0, 0, self._heard_ms
        elif self._speech_ms >= (BARGE_IN_MS if own else TURN_MS):
            self._caller_has_floor = True
            if self.playing:
                self._stop_speaking()
        elif quiet_ms >= STRAY_SOUND_ENDS_MS:
            self._speech_ms = 0

    def _stop_speaking(self) -> None:
        self.note("interrupted")
        self.wire.send_clear()
        if not self._idle_prompts:
            self.was_interrupted = True
            unheard = [sentence for _, sentence in self.playing if sentence not in self.trade.resumptions]
            self.plan.extendleft(reversed(unheard))
        self.playing.clear()

    def _go_on(self) -> None:
        idle_ms = self.now_ms - self._busy_ms
        if self.plan:
            self._take_step()
        elif self.said_goodbye:
            self.ended = idle_ms >= self._linger_ms
        elif idle_ms >= self.idle_after_ms and self._idle_prompts < MAX_IDLE_PROMPTS:
            self._idle_prompts += 1
            self.say(self.draw(self.trade.idle_prompts))

    def _take_step(self) -> None:
        match step := self.plan.popleft():
            case ToolUse():
                self.note(f"tool {step.name} {step.arguments}")
                self.wire.send_tool(step)
            case int() if step > FRAME_MS:
                self.plan.appendleft(step - FRAME_MS)
            case str():
                run = [step]
                while self.plan and isinstance(self.plan[0], str):
                    run.append(self.plan.popleft())
                self.say(run)

    def say(self, run: list[str]) -> None:
        # All are rendered before any is sent, so that a slow synthesiser leaves no hole.
        clips = [self.render(sentence) for sentence in run]
        self.note(f"says {run}")
        self.spoke_from_ms = self.now_ms
        if self.trade.sends_text:
            self.wire.send_text("agent", " ".join(each for each in run if each not in (BEEP, HOLD_TONE)))
        for sentence, clip in zip(run, clips, strict=True):
            self._own.append(np.pad(clip, (to_samples(SENTENCE_GAP_MS) if self.playing else 0, 0)))
            self._marks += 1
            self.playing.append((str(self._marks), sentence))
            self._send(self._own[-1])
            self.wire.send_mark(str(self._marks))

    def _send(self, audio: Audio) -> None:
        if self.trade.comfort_noise_dbfs:
            audio = audio + to_gain(self.trade.comfort_noise_dbfs) * self._noise.standard_normal(len(audio), np.float32)
        self.wire.send_audio(audio)
