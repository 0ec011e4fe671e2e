"""The caller's side of the line, which is always open: clips over a bed of noise, with echo, stalls and jitter."""

import random
from collections import deque

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, SILENT_FRAME, Audio, Clip, to_samples
from haize_voice.model.cue import LineTiming, Stall
from haize_voice.model.frame import Dtmf, Frame, Sound
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, frame_powers, to_gain

KEY_SAMPLES = to_samples(200)
_SILENCE = Sound(SILENT_FRAME)
_FAINT_DB = -26
_FAINT_POWER = to_gain(SPEECH_LEVEL_DBFS + _FAINT_DB) ** 2
_JITTER_BUFFER_MS = 100
"""A sound agent may discard a later packet, so the recording, and with it the fairness check, lacks that one too."""


class OutboundMixer:
    def __init__(self, bed: Audio | None, timing: LineTiming, seed: int, has_packets: bool = False) -> None:
        self.channel: list[Audio] = []
        self._bed = None if bed is None else np.concatenate([bed, bed[:FRAME_SAMPLES]])
        self.is_heard = True
        """False while the agent has the call on hold."""
        self.timing, self._has_packets = timing, has_packets
        self._lost_at: frozenset[int] = frozenset()
        self._jitter = random.Random(seed)
        self._playing: tuple[Audio, int] | None = None
        self._stalled = range(0)
        self._keys: deque[tuple[int, Dtmf]] = deque()
        self._held: deque[tuple[int, Sound]] = deque()

    @property
    def busy(self) -> bool:
        return self._playing is not None

    @property
    def line_is_quiet(self) -> bool:
        return self._bed is None and self.timing.echo_gain_db is None and not self._keys

    @property
    def line_is_noisy(self) -> bool:
        """Whether an agent might take what it hears between turns for the caller."""
        echo_db = self.timing.echo_gain_db
        if echo_db is not None and echo_db > _FAINT_DB:
            return True
        return self._bed is not None and bool(frame_powers(self._bed).max() > _FAINT_POWER)

    def play(self, clip: Clip, now: int, stall: Stall | None = None) -> None:
        self._playing = (clip.audio, now) if len(clip.audio) else None
        self._lost_at = frozenset(now + place * FRAME_SAMPLES for place in clip.lost_frames)
        if stall:
            start = now + to_samples(stall.at_ms)
            self._stalled = range(start, start + to_samples(stall.duration_ms))

    def press(self, keys: str, now: int) -> None:
        self._keys.extend((now + position * KEY_SAMPLES, Dtmf(key)) for position, key in enumerate(keys))

    def speak(self, now: int, agent_channel: list[Audio]) -> list[Frame]:
        """Return what leaves during the frame that starts now."""
        plays_bed, own = self._bed is not None and not self.busy, self._next_audio(now)
        audio = self._with_echo(own, agent_channel)
        if self._has_packets:
            # Only packet loss leaves a hole in a bed of noise.
            is_lost = now in self._lost_at or now in self._stalled or (plays_bed and not np.count_nonzero(own))
            self._held.append((now, self._packet(audio, is_lost)))
        elif now in self._stalled:
            self.channel.append(SILENT_FRAME)
        else:
            self.channel.append(audio)
            sound = _SILENCE if audio is SILENT_FRAME else Sound(audio)
            if not (self.timing.jitter_ms or self._keys):
                return [sound]
            self._held.append((now + to_samples(self._jitter.uniform(0, self.timing.jitter_ms)), sound))
        frames: list[Frame] = []
        for queue in (self._keys, self._held):
            while queue and queue[0][0] <= now:
                frames.append(queue.popleft()[1])
        return frames

    def _packet(self, audio: Audio, is_lost: bool) -> Sound:
        late_ms = self._jitter.uniform(0, self.timing.jitter_ms)
        is_in_time = self.is_heard and not is_lost and late_ms <= _JITTER_BUFFER_MS
        self.channel.append(audio if is_in_time else SILENT_FRAME)
        return Sound(audio, is_lost, late_ms)

    def _next_audio(self, now: int) -> Audio:
        bed = SILENT_FRAME
        if self._bed is not None:
            position = now % (len(self._bed) - FRAME_SAMPLES)
            bed = self._bed[position : position + FRAME_SAMPLES]
        if self._playing is None:
            return bed
        # A clip carries its own noise, so it replaces the bed.
        clip, start = self._playing
        position = now - start
        part = clip[position : position + FRAME_SAMPLES]
        if position + FRAME_SAMPLES >= len(clip):
            self._playing = None
        return part if len(part) == FRAME_SAMPLES else np.concatenate([part, bed[len(part) :]])

    def _with_echo(self, audio: Audio, agent_channel: list[Audio]) -> Audio:
        if self.timing.echo_gain_db is None:
            return audio
        source = len(agent_channel) - 1 - self.timing.echo_delay_ms // FRAME_MS
        if source < 0 or agent_channel[source] is SILENT_FRAME:
            return audio
        return audio + agent_channel[source] * np.float32(10 ** (self.timing.echo_gain_db / 20))
