"""The caller's side of a room: a microphone track and keys."""

import asyncio

import numpy as np
from livekit import rtc

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_int16
from haize_voice.model.frame import Dtmf, Sound
from haize_voice.transports.livekit.live_audio import LagTrimmer
from haize_voice.transports.livekit.options import KEY_CODES


class Microphone:
    """The SDK answers each frame from another thread, and the call's clock must not wait for that."""

    def __init__(self, caller: rtc.LocalParticipant) -> None:
        self._caller = caller
        self._source = rtc.AudioSource(SAMPLE_RATE_HZ, 1)
        self._sounds: asyncio.Queue[Audio] = asyncio.Queue()
        self._keys: asyncio.Queue[str] = asyncio.Queue()

    async def publish(self) -> None:
        track = rtc.LocalAudioTrack.create_audio_track("microphone", self._source)
        # Agents listen only to a microphone. With DTX, the codec would replace the line's quiet noise with its own.
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE, dtx=False)
        await self._caller.publish_track(track, options)

    def put(self, frame: Sound | Dtmf) -> None:
        if isinstance(frame, Sound):
            self._sounds.put_nowait(frame.audio)
        else:
            self._keys.put_nowait(frame.digit.upper())

    async def send_sounds(self) -> None:
        loop, trimmer, clock_samples = asyncio.get_running_loop(), LagTrimmer(), 0
        while True:
            sounds = [await self._sounds.get(), *(self._sounds.get_nowait() for _ in range(self._sounds.qsize()))]
            before_samples, clock_samples = clock_samples, round(loop.time() * SAMPLE_RATE_HZ)
            trimmer.played(clock_samples - before_samples)
            samples = to_int16(np.concatenate([trimmer.pass_on(sound) for sound in sounds]))
            if len(samples):
                await self._source.capture_frame(rtc.AudioFrame(samples.tobytes(), SAMPLE_RATE_HZ, 1, len(samples)))

    async def send_keys(self) -> None:
        while True:
            key = await self._keys.get()
            await self._caller.publish_dtmf(code=KEY_CODES.index(key), digit=key)

    async def aclose(self) -> None:
        await self._source.aclose()
