"""What peer.py runs under callback-voice's Python: `agent LINE...` serves its good agent, and `run ...` is its command.

In both, Piper loads a local file on one thread, and soxr replaces a resampler that is slow enough to swamp the rest.
"""

import asyncio
import functools
import json
import sys
from pathlib import Path

import onnxruntime
from callback_voice.providers.tts import piper_tts
from soxr import resample


@functools.cache
def load_voice(file):
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"]), config)


async def serve_agent(voice, lines):
    """It is given the caller's lines in place of a recogniser, so that every call of both harnesses goes alike."""
    from dataclasses import replace

    from callback_voice.providers.stt.base import Transcript
    from callback_voice.providers.tts.cached_tts import CachedTts
    from callback_voice.providers.vad.silero_vad import SileroVad
    from callback_voice.reference_agents.restaurant.bookings.booking_store import BookingStore
    from callback_voice.reference_agents.restaurant.dialog.reservation_brain import ReservationBrain
    from callback_voice.reference_agents.restaurant.voice.agent_session import AgentModels, AgentSession
    from callback_voice.reference_agents.restaurant.voice.behavior import GOOD
    from callback_voice.reference_agents.restaurant.voice.speech_chunks import speech_chunks
    from websockets.asyncio.server import serve

    class PromptedBrain(ReservationBrain):
        turns = 0

        async def transcribe(self, audio, language=None):
            return Transcript(lines[min(self.turns, len(lines) - 1)])

        def respond(self, text):
            self.turns += 1
            return super().respond(text)

    tts, rehearsal = CachedTts(piper_tts.PiperTts(), Path("agent-speech")), PromptedBrain(BookingStore())
    for reply in (rehearsal.greet(), rehearsal.reprompt(), *map(rehearsal.respond, lines)):
        for chunk in speech_chunks(reply.text):
            await tts.synthesize(chunk, voice=voice)

    async def answer(socket):
        brain = PromptedBrain(BookingStore())
        await AgentSession(socket, replace(GOOD, voice=voice), AgentModels(brain, brain, tts, SileroVad()), brain).run()

    async with serve(answer, "127.0.0.1", 0, ping_interval=None, compression=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    piper_tts._voice, piper_tts.resample = load_voice, resample
    if sys.argv[1] == "agent":
        asyncio.run(serve_agent(sys.argv[2], sys.argv[3:]))
    else:
        from callback_voice.cli.app import main

        main()
