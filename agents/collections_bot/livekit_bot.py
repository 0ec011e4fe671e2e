"""A dialogue in a stock AgentSession. Turn-taking, interruption and the running of tools are all LiveKit's."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

import numpy as np
import soxr
from livekit import rtc
from livekit.agents import (
    DEFAULT_API_CONNECT_OPTIONS,
    Agent,
    AgentSession,
    JobContext,
    function_tool,
    get_job_context,
    inference,
    llm,
    stt,
    tts,
    utils,
)
from voice_kit.dialogue import Dialogue, Reply
from voice_kit.pipeline import Speech

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import SAMPLE_RATE_HZ, from_int16, to_int16

# Whisper hears each stretch alone, and the default of 0.25 s cuts a date in two.
PAUSE_S = 0.6


class LocalRecogniser(stt.STT):  # type: ignore[misc]
    def __init__(self, speech: Speech) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self._speech = speech

    async def _recognize_impl(self, buffer: Any, **_: Any) -> Any:
        frame = rtc.combine_audio_frames(buffer)
        audio = soxr.resample(from_int16(np.frombuffer(frame.data, np.int16)), frame.sample_rate, SAMPLE_RATE_HZ)
        heard = stt.SpeechData(language="en", text=await asyncio.to_thread(self._speech.transcribe, audio))
        return stt.SpeechEvent(type=stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])


class LocalVoice(tts.TTS):  # type: ignore[misc]
    def __init__(self, speech: Speech) -> None:
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=SAMPLE_RATE_HZ, num_channels=1)
        self.speech = speech

    def synthesize(self, text: str, *, conn_options: Any = DEFAULT_API_CONNECT_OPTIONS) -> Any:
        return _Synthesis(tts=self, input_text=text, conn_options=conn_options)


class _Synthesis(tts.ChunkedStream):  # type: ignore[misc]
    async def _run(self, output: Any) -> None:
        audio = await asyncio.to_thread(self._tts.speech.synthesise, to_spoken(self.input_text))
        output.initialize(
            request_id=utils.shortuuid(), sample_rate=SAMPLE_RATE_HZ, num_channels=1, mime_type="audio/pcm"
        )
        output.push(to_int16(audio).tobytes())


class _NoModel(llm.LLM):  # type: ignore[misc]
    """A session replies only if it has an LLM, though the agent's own `llm_node` does the work."""

    def chat(self, **_: Any) -> Any:
        raise RuntimeError("the dialogue answers, not a model")


class DialogueAgent(Agent):  # type: ignore[misc]
    def __init__(self, dialogue: Dialogue) -> None:
        super().__init__(instructions="", llm=_NoModel())
        self._dialogue = dialogue

    async def on_enter(self) -> None:
        greeting = self._dialogue.greet()
        self._follow(self.session.say(greeting.text), greeting)

    async def llm_node(self, chat_ctx: Any, *_: Any) -> AsyncIterator[Any]:
        # A turn that was overtaken before it had a reply is still in the history, and has been answered.
        last = next(item for item in reversed(chat_ctx.items) if item.type == "message" and item.role == "user")
        reply = self._dialogue.hear(last.text_content or "")
        self._follow(self._speech, reply)
        yield reply.text
        if reply.tool:
            arguments, call_id = json.dumps(reply.tool.arguments), utils.shortuuid()
            call = llm.FunctionToolCall(name=reply.tool.name, arguments=arguments, call_id=call_id)
            yield llm.ChatChunk(id=call_id, delta=llm.ChoiceDelta(role="assistant", tool_calls=[call]))

    async def tts_node(self, text: AsyncIterator[str], *_: Any) -> AsyncIterator[Any]:
        """A reply is made whole. Sentence by sentence, a busy CPU leaves pauses that invite the caller to speak."""
        async with self.session.tts.synthesize("".join([part async for part in text])) as stream:
            async for audio in stream:
                yield audio.frame

    def note_speech(self, event: Any) -> None:
        self._speech = event.speech_handle

    def _follow(self, speech: Any, reply: Reply) -> None:
        def ended(_: Any) -> None:
            if speech.interrupted:
                return
            for sentence in reply.sentences:
                self._dialogue.played(sentence)
            if reply.hang_up:
                get_job_context().delete_room()

        speech.add_done_callback(ended)

    @function_tool  # type: ignore[untyped-decorator]
    async def take_payment(self, amount: float) -> None:
        """Charge the card on file. The demo has no ledger, so the call itself is the record."""

    @function_tool  # type: ignore[untyped-decorator]
    async def flag_account(self, reason: str) -> None:
        """Stop collecting on this account."""


async def start_session(context: JobContext, agent: DialogueAgent, speech: Speech) -> None:
    """Turn detection and interruption are named, since their defaults can be cloud models."""
    session = AgentSession(
        vad=inference.VAD(min_silence_duration=PAUSE_S),
        stt=LocalRecogniser(speech),
        tts=LocalVoice(speech),
        turn_handling={
            "turn_detection": "vad",
            "interruption": {"mode": "vad"},
            "preemptive_generation": {"enabled": False},  # the dialogue cannot take an answer back
        },
        aec_warmup_duration=None,
    )
    session.on("speech_created", agent.note_speech)
    await session.start(agent, room=context.room, record=False)
