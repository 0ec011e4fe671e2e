"""Serves a dialogue as a voice agent. Each call has a thread, so one call's inference holds up no other."""

import asyncio
import json
import sys
from contextlib import suppress
from functools import lru_cache, partial

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.sync.server import Server, ServerConnection, serve

from haize_voice.model.errors import HaizeVoiceError
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from voice_kit.options import HOST, Options, cannot_start
from voice_kit.pipeline import Speech, StartDialogue, converse_on
from voice_kit.sip_server import SipAgent
from voice_kit.wire import accept

RECOGNISER = "tiny"
VOICE = "ljspeech"  # john garbles long amounts


def load_speech() -> Speech:
    synthesise = lru_cache(maxsize=256)(partial(Synthesiser().speak, voice=VOICE))
    # The caller may be a real person's recording.
    return Speech(partial(load_listener(RECOGNISER).private().transcribe, effort="once"), synthesise)


def open_server(port: int, start_dialogue: StartDialogue, speech: Speech) -> Server:
    def take_call(socket: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            try:
                converse_on(accept(socket), start_dialogue, speech)
            except (ValueError, TimeoutError, HaizeVoiceError) as error:
                print(f"call failed: {error!r}", file=sys.stderr)
                socket.send(json.dumps({"type": "error", "message": str(error)}))
                socket.close(CloseCode.POLICY_VIOLATION)

    # No limit on the queue: real-time audio keeps arriving while a call's thread recognises speech.
    return serve(take_call, HOST, port, compression=None, max_queue=None, ping_interval=None)


def run_agent(options: Options, start_dialogue: StartDialogue) -> None:
    try:
        speech = load_speech()
        # Load both models now, so that the first caller does not wait for them.
        greeting = [speech.synthesise(sentence) for sentence in start_dialogue({}).greet().sentences]
        speech.transcribe(greeting[-1])
        if options.sip:
            with suppress(KeyboardInterrupt):
                asyncio.run(SipAgent(start_dialogue, speech).serve(options.port, _say_ready))
            return
        server = open_server(options.port, start_dialogue, speech)
    except (HaizeVoiceError, OSError) as error:
        cannot_start(error)
    with server, suppress(KeyboardInterrupt):
        _say_ready(f"ws://{HOST}:{server.socket.getsockname()[1]}")
        server.serve_forever()


def _say_ready(address: str) -> None:
    print(f"listening on {address}", flush=True)
