"""What a call-minute costs with no recogniser, voice or judge: the line itself, its signal measures and its FLAC file.

The agent repeats its prompts, so this also counts the different clips that the recogniser would be given.
"""

import argparse
import asyncio
import multiprocessing
import time

import numpy as np

from benchmarks.sip_calls import CheapSipAgent
from benchmarks.speed.cheap_agent import NEWS, CheapAgent
from haize_voice.call.caller import AgentReply
from haize_voice.call.engine import CallEngine
from haize_voice.call.mixer import OutboundMixer
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.model.audio import SAMPLE_RATE_HZ, Clip, to_int16, to_ms
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Cue, LineTiming
from haize_voice.model.settings import Limits, Settings
from haize_voice.session.drivers import run_in_lockstep, run_on_wall_clock
from haize_voice.speech.audio_files import encode_audio
from haize_voice.speech.level import sounding_span
from haize_voice.speech.live_vad import LiveVoiceDetector
from haize_voice.speech.playback_speed import may_be_off_speed
from haize_voice.speech.repeats import self_likeness
from haize_voice.speech.sound_measures import with_sound
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport

LINES = {
    "twilio": ("twilio", CheapAgent, False),
    "twilio-paced": ("twilio", CheapAgent, True),
    "sip": ("sip", CheapSipAgent, True),
    "lockstep": ("native", CheapAgent, False),
}


def serve_agent(kind, paced, fresh_share, pipe):
    with kind(fresh_share, paced).serving() as url:
        pipe.send(url)
        pipe.recv()


async def place(transport, number, speech, length_ms, heard, lateness_ms):
    """Every other caller has a noisy line."""
    noise = np.random.default_rng(number).normal(0, 0.002, 5 * SAMPLE_RATE_HZ).astype(np.float32)
    cues = [Cue(PlannedTurn(id=str(turn), say=NEWS[0]), Clip(speech, len(speech))) for turn in range(50)]
    await asyncio.sleep(number * 0.037)
    connection = await transport.open(CallSetup(str(number), offers_lockstep=True))
    can = connection.capabilities
    mixer = OutboundMixer(noise if number % 2 else None, LineTiming(), number, can.packets)
    limits = Limits(call_length=f"{length_ms}ms")
    engine = CallEngine(ScriptedCaller(cues), mixer, LiveVoiceDetector(), limits, True, can.paced)

    async def serve(request):
        heard.append(request.audio)
        engine.supply_transcript(request, AgentReply("Is there anything else?", frozenset()))

    async def go_on():
        pass

    if can.clock == "lockstep":
        await run_in_lockstep(engine, connection, serve, go_on)
    else:
        await run_on_wall_clock(engine, connection, serve, lateness_ms, go_on)
    await connection.close()
    return engine


async def measure_line(name, url, at_once, length_ms):
    transport = make_transport(Settings(agent=url, protocol=LINES[name][0]))
    speech, heard, lateness_ms = Synthesiser().speak(NEWS[0], "john"), [], [0]
    LiveVoiceDetector()
    marks_s = [time.process_time()]
    calls = (place(transport, number, speech, length_ms, heard, lateness_ms) for number in range(at_once))
    engines = await asyncio.gather(*calls)
    marks_s.append(time.process_time())
    recordings = [(np.concatenate(one.mixer.channel), np.concatenate(one.agent.channel)) for one in engines]
    for engine, (_, agent) in zip(engines, recordings, strict=True):
        with_sound(engine.log.transcribe(engine.segments, to_ms(engine.now))[0], agent)
    for audio in heard:
        self_likeness(audio)
        may_be_off_speed(audio, pace=1)
    marks_s.append(time.process_time())
    for channels in recordings:
        encode_audio(channels, "flac")
    live_s, measures_s, file_s = np.diff([*marks_s, time.process_time()]) / (at_once * length_ms / 60_000)
    clips = {to_int16(audio[slice(*sounding_span(audio))]).tobytes() for audio in heard}
    print(
        f"{name}: {live_s + measures_s + file_s:.2f} CPU s a call-minute ({live_s:.2f} on the line, {measures_s:.2f} "
        f"measuring, {file_s:.2f} for the file); p99 lateness {np.percentile(lateness_ms, 99):.1f} ms; "
        f"{len(clips)} different clips in {len(heard)} replies"
    )
    await transport.aclose()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", default=list(LINES), help=", ".join(LINES))
    parser.add_argument("--at-once", type=int, default=12)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--fresh", action="store_true", help="an agent that never repeats itself")
    options = parser.parse_args()
    for line in options.lines:
        here, there = multiprocessing.Pipe()
        agent_options = (*LINES[line][1:], float(options.fresh), there)
        multiprocessing.Process(target=serve_agent, args=agent_options, daemon=True).start()
        asyncio.run(measure_line(line, here.recv(), options.at_once, options.seconds * 1000))
        here.send("over")
