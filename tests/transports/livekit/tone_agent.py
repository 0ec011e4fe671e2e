"""A real livekit-agents agent with no models. It speaks in tones, hears pitches, and is steered by keys."""

import json
import os
from pathlib import Path

import numpy as np
import psutil
from livekit import api, rtc
from livekit.agents import Agent, AgentServer, AgentSession, function_tool, llm, stt

server = AgentServer()


async def tone(hz, seconds):
    samples = (9000 * np.sin(2 * np.pi * hz * np.arange(round(24_000 * seconds)) / 24_000)).astype(np.int16)
    yield rtc.AudioFrame(samples.tobytes(), 24_000, 1, len(samples))


class Ears(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=False))

    async def _recognize_impl(self, *_, **__):
        raise NotImplementedError


class Brain(llm.LLM):
    def chat(self, **_):
        raise NotImplementedError


class ToneAgent(Agent):
    async def on_enter(self):
        self.session.say("Hello.", audio=tone(500, 0.5))

    async def stt_node(self, audio, _):
        loud = []
        async for frame in audio:
            samples = np.frombuffer(frame.data, np.int16)
            if np.abs(samples).max() > 1000:
                loud.append(samples)
            elif loud:
                hz, loud = np.abs(np.fft.rfft(np.concatenate(loud), frame.sample_rate)).argmax(), []
                heard = stt.SpeechData(language="en", text=f"{round(hz, -1)} hertz")
                yield stt.SpeechEvent(type=stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])
                yield stt.SpeechEvent(type=stt.SpeechEventType.END_OF_SPEECH)

    async def llm_node(self, *_):
        call = llm.FunctionToolCall(name="pay", arguments='{"amount": 50}', call_id="one")
        yield llm.ChatChunk(id="one", delta=llm.ChoiceDelta(role="assistant", tool_calls=[call]))

    @function_tool
    async def pay(self, amount: int):
        """Take a payment."""


@server.rtc_session(agent_name="tones")
async def take_call(context):
    await context.connect()
    await context.api.sip.create_sip_participant(
        api.CreateSIPParticipantRequest(sip_call_to="+12025550101", participant_identity="callee")
    )
    caller = await context.wait_for_participant(identity="callee")
    session = AgentSession(
        stt=Ears(),
        llm=Brain(),
        vad=None,
        turn_handling={"turn_detection": "stt", "endpointing": {"min_delay": 0.1}},
        aec_warmup_duration=None,
    )
    keys = {
        "1": lambda: session.say("A long story.", audio=tone(700, 30)),
        "2": lambda: session.output.audio.pause(),
        "3": lambda: session.output.audio.resume(),
        "4": lambda: session.interrupt(),
        "#": lambda: context.transfer_sip_participant(caller, "tel:+12025550199"),
    }
    context.room.on("sip_dtmf_received", lambda key: keys[key.digit]())

    async def report():
        facts = {
            "metadata": json.loads(context.job.metadata),
            "attributes": caller.attributes,
            "listens_on": [one.laddr.ip for one in psutil.Process().net_connections() if one.status == "LISTEN"],
            "dev_mode": os.environ.get("LIVEKIT_DEV_MODE"),
        }
        Path(os.environ["REPORT"]).write_text(json.dumps(facts))

    context.add_shutdown_callback(report)
    await session.start(ToneAgent(instructions=""), room=context.room)
