"""One call's pipeline: audio in, recognition, dialogue, synthesis, audio out. Its clock is the audio received."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio, silence, to_ms, to_samples
from haize_voice.speech.level import SPEECH_LEVEL_DBFS
from voice_kit.dialogue import Dialogue, Reply
from voice_kit.endpointing import Endpointer, Utterance
from voice_kit.phrases import asks_again, is_backchannel
from voice_kit.wire import Wire

SENTENCE_GAP_MS = 200
IDLE_MS = 6_000
KEYPAD_PAUSE_MS = 1_500
BARGE_IN_MS = 200
MAX_INTERRUPTIONS_IN_A_ROW = 3
MAX_BACKCHANNEL_MS = 600
# Quieter sound, while we speak and just after, is taken for our own echo or for the room.
BARGE_IN_DBFS = SPEECH_LEVEL_DBFS - 3.0
ECHO_TAIL_MS = 800
# Speech runs at about 15 letters a second. Far fewer means that the recogniser dropped words.
MIN_LETTERS_PER_S = 7

StartDialogue = Callable[[Mapping[str, str]], Dialogue]
"""Takes the call's parameters."""


@dataclass(frozen=True)
class Speech:
    """The models, shared by all calls."""

    transcribe: Callable[[Audio], str]
    synthesise: Callable[[str], Audio]


@dataclass(frozen=True)
class _Queued:
    sentence: str
    mark: str
    ends_ms: int


class Pipeline:
    def __init__(self, dialogue: Dialogue, speech: Speech, wire: Wire) -> None:
        self._dialogue, self._speech, self._wire = dialogue, speech, wire
        self._endpointer = Endpointer()
        self._partial_frame = silence(0)
        self._playing: deque[_Queued] = deque()
        self._now_ms = self._last_played_ms = self._last_key_ms = 0
        self._marks_sent = self._interruptions = 0
        self._marks_come_back = self._hang_up_when_played = False
        self._keys = ""
        self._unplayed: tuple[str, ...] = ()
        self.ended = False

    def greet(self) -> None:
        self._speak(self._dialogue.greet())

    def on_audio(self, audio: Audio) -> None:
        audio = np.concatenate([self._partial_frame, audio])
        whole = len(audio) - len(audio) % FRAME_SAMPLES
        self._partial_frame = audio[whole:]
        frames = list(audio[:whole].reshape(-1, FRAME_SAMPLES))
        for position, frame in enumerate(frames, 1):
            if not self.ended:
                self._on_frame(frame, islice(frames, position, None))

    def on_key(self, digit: str) -> None:
        self._interrupt()
        self._keys += digit
        self._last_key_ms = self._now_ms
        if digit == "#":
            self._submit_keys()

    def on_mark(self, name: str) -> None:
        self._marks_come_back = True
        while any(queued.mark == name for queued in self._playing):
            self._finish_sentence()

    def _on_frame(self, frame: Audio, following: Iterable[Audio]) -> None:
        self._now_ms += FRAME_MS
        if self._playing:
            self._last_played_ms = self._now_ms
            # Marks are exact. Where none come back, a sentence has played once its length has passed.
            if not self._marks_come_back and self._now_ms >= self._playing[0].ends_ms:
                self._finish_sentence()
        finished = self._endpointer.feed(frame, following)
        speaking = self._endpointer.current
        if self.ended:
            return
        if finished:
            self._on_utterance(finished)
        elif speaking and speaking.speech_ms:
            if self._barges_in(speaking):
                self._interrupt()
        elif self._keys:
            if self._now_ms - self._last_key_ms >= KEYPAD_PAUSE_MS:
                self._submit_keys()
        elif self._now_ms - self._last_played_ms >= IDLE_MS:
            self._speak(self._dialogue.idle())

    def _barges_in(self, utterance: Utterance) -> bool:
        # A line that interrupts everything must not keep us silent for ever.
        allowed = self._interruptions < MAX_INTERRUPTIONS_IN_A_ROW
        return allowed and utterance.speech_ms >= BARGE_IN_MS and utterance.peak_dbfs >= BARGE_IN_DBFS

    def _on_utterance(self, utterance: Utterance) -> None:
        in_echo_tail = self._now_ms - utterance.quiet_ms - self._last_played_ms < ECHO_TAIL_MS
        if self._playing or (in_echo_tail and utterance.peak_dbfs < BARGE_IN_DBFS):
            if utterance.speech_ms >= BARGE_IN_MS:
                self._dialogue.overheard()
            return
        text = self._speech.transcribe(utterance.audio())
        self._wire.send_text("caller", text)
        self._dialogue.line_is_noisy = self._endpointer.is_noisy
        whole = len(to_spoken(text)) * 1000 >= MIN_LETTERS_PER_S * utterance.speech_ms
        is_a_nod = is_backchannel(text) and utterance.speech_ms <= MAX_BACKCHANNEL_MS
        if self._unplayed and (is_a_nod or asks_again(text)):
            self._speak(Reply(self._unplayed, hang_up=self._hang_up_when_played))
        else:
            self._speak(self._dialogue.hear(text, whole))

    def _submit_keys(self) -> None:
        digits, self._keys = "".join(filter(str.isdecimal, self._keys)), ""
        self._speak(self._dialogue.press(digits))

    def _speak(self, reply: Reply) -> None:
        # Synthesise everything first: on a busy machine, a late sentence would sound like the end of the turn.
        clips = [self._speech.synthesise(sentence) for sentence in reply.sentences]
        if reply.tool:
            self._wire.send_tool(reply.tool)
        self._wire.send_text("agent", reply.text)
        self._hang_up_when_played, self._unplayed = reply.hang_up, ()
        ends_ms = self._now_ms
        for sentence, clip in zip(reply.sentences, clips, strict=True):
            audio = np.concatenate([silence(to_samples(SENTENCE_GAP_MS)), clip]) if self._playing else clip
            ends_ms += to_ms(len(audio))
            self._marks_sent += 1
            self._playing.append(_Queued(sentence, f"sentence-{self._marks_sent}", ends_ms))
            self._wire.send_audio(audio)
            self._wire.send_mark(self._playing[-1].mark)

    def _finish_sentence(self) -> None:
        self._dialogue.played(self._playing.popleft().sentence)
        if not self._playing:
            self._interruptions = 0
            self.ended = self._hang_up_when_played

    def _interrupt(self) -> None:
        if self._playing:
            self._unplayed = tuple(queued.sentence for queued in self._playing)
            # The marks of cleared audio come back too; forgetting them keeps them from counting as played.
            self._playing.clear()
            self._interruptions += 1
            self._wire.send_clear()


def converse_on(wire: Wire, start_dialogue: StartDialogue, speech: Speech) -> None:
    pipeline = Pipeline(start_dialogue(wire.parameters), speech, wire)
    if wire.agent_opens:
        pipeline.greet()
    wire.run(pipeline)
