"""The collections dialogue in a stock Pipecat pipeline. Turn-taking, interruption and the wire are all Pipecat's."""

import asyncio
import socket

import uvicorn
from fastapi import FastAPI, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import (
    BotStoppedSpeakingFrame,
    EndWorkerFrame,
    Frame,
    InterruptionFrame,
    LLMContextFrame,
    TTSSpeakFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from voice_kit.dialogue import Dialogue, Reply
from voice_kit.options import HOST, Options, cannot_start

from collections_bot.account import Account
from collections_bot.dialogue import CollectionsDialogue
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.errors import HaizeVoiceError
from haize_voice.runtime.downloads import fetch_file
from haize_voice.speech.whisper.conversion import converted_model

WHISPER = "openai/whisper-tiny"
VOICE = "en_US-ljspeech-medium"
VOICE_FILE = f"en/en_US/ljspeech/medium/{VOICE}.onnx"
# Pipecat's own limits suit hosted services. On a busy CPU they drop the end of a turn or of a reply.
RECOGNITION_WAIT_S = 4.0
SYNTHESIS_WAIT_S = 20.0
# Whisper hears each stretch alone, and the default of 0.2 s cuts a date in two.
PAUSE_S = 0.6


class DialogueProcessor(FrameProcessor):  # type: ignore[misc]
    """Answers each finished user turn, as an LLM service would."""

    def __init__(self, dialogue: Dialogue) -> None:
        super().__init__()
        self._dialogue = dialogue
        self._playing: tuple[str, ...] = ()

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMContextFrame):
            # After a turn with no words, the last message is Pipecat's advice to an LLM.
            last = frame.context.get_messages()[-1]
            await self.speak(self._dialogue.hear(last["content"] if last["role"] == "user" else ""))
            return
        if isinstance(frame, InterruptionFrame):
            self._playing = ()
        elif isinstance(frame, BotStoppedSpeakingFrame):
            for sentence in self._playing:
                self._dialogue.played(sentence)
        await self.push_frame(frame, direction)

    async def speak(self, reply: Reply) -> None:
        self._playing = reply.sentences
        await self.push_frame(TTSSpeakFrame(to_spoken(reply.text)))
        if reply.hang_up:
            await self.push_frame(EndWorkerFrame())


def load_services() -> tuple[WhisperSTTService, PiperTTSService]:
    """Both get local files, since left to themselves they download from hosts of their own choosing."""
    fetch_file("rhasspy/piper-voices", f"{VOICE_FILE}.json")
    voice_folder = fetch_file("rhasspy/piper-voices", VOICE_FILE).parent
    whisper = WhisperSTTService.Settings(model=str(converted_model(WHISPER)))
    piper = PiperTTSService.Settings(voice=VOICE)
    return (
        WhisperSTTService(device="cpu", compute_type="int8", settings=whisper, ttfs_p99_latency=RECOGNITION_WAIT_S),
        PiperTTSService(download_dir=voice_folder, settings=piper, stop_frame_timeout_s=SYNTHESIS_WAIT_S),
    )


async def take_call(websocket: WebSocket, bugs: frozenset[str]) -> None:
    await websocket.accept()
    await websocket.receive_json()  # connected
    start = (await websocket.receive_json())["start"]
    dialogue = CollectionsDialogue(Account.from_parameters(start.get("customParameters", {})), bugs)

    # With auto_hang_up left on, the serializer would end the call through Twilio's real REST API.
    serializer = TwilioFrameSerializer(start["streamSid"], params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
    transport = FastAPIWebsocketTransport(
        websocket, FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    )
    turn_taking = LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=PAUSE_S)),
        user_turn_strategies=UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.3)]),
    )
    user_turns = LLMContextAggregatorPair(LLMContext(), user_params=turn_taking).user()
    recogniser, synthesiser = await asyncio.to_thread(load_services)
    script = DialogueProcessor(dialogue)
    worker = PipelineWorker(
        Pipeline([transport.input(), recogniser, user_turns, script, synthesiser, transport.output()]),
        params=PipelineParams(audio_in_sample_rate=16_000, audio_out_sample_rate=8_000),
        enable_rtvi=False,
    )

    async def greet(*_: object) -> None:
        await script.speak(dialogue.greet())

    async def stop(*_: object) -> None:
        await worker.cancel()

    worker.add_event_handler("on_pipeline_started", greet)
    transport.add_event_handler("on_client_disconnected", stop)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def serve(options: Options) -> None:
    async def endpoint(websocket: WebSocket) -> None:
        await take_call(websocket, options.bugs)

    app = FastAPI()
    app.add_api_websocket_route("/{path:path}", endpoint)
    try:
        load_services()  # download and convert now, not during the first call
        listener = socket.create_server((HOST, options.port))
    except (HaizeVoiceError, OSError) as error:
        cannot_start(error)
    print(f"listening on ws://{HOST}:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False)).run([listener])
