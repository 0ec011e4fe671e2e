"""Serves a text agent behind Whisper and Piper: python -m benchmarks.goals.serve FOLDER FUNCTION"""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from voice_kit.dialogue import Dialogue, Reply, ToolUse
from voice_kit.options import HOST
from voice_kit.pipeline import Pipeline
from voice_kit.server import load_speech
from voice_kit.wire import Wire, accept
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from benchmarks.goals.loading import load_agent


class ChatDialogue(Dialogue):
    def __init__(self, reply: Callable[..., dict[str, Any]], wire: Wire) -> None:
        super().__init__(bugs=())
        self._reply, self._wire = reply, wire
        self._messages: list[dict[str, Any]] = []

    def greet(self) -> Reply:
        answer = self._reply(self._messages)
        self._messages.append({"role": "assistant", **answer})
        for tool in answer["tool_calls"]:
            self._wire.send_tool(ToolUse(tool["name"], tool["arguments"]))
        sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z])", answer["content"])
        return Reply(tuple(filter(None, sentences)), hang_up=answer["hang_up"])

    def hear(self, text: str, whole: bool = True) -> Reply:
        """The agent does all of its own coping."""
        return self.answer(text, whole)

    def answer(self, text: str, whole: bool) -> Reply:
        self._messages.append({"role": "user", "content": text})
        return self.greet()

    def keys_as_words(self, digits: str) -> str:
        return digits

    def played(self, sentence: str) -> None:
        """It takes all that it sent to have been heard."""


def main() -> None:
    reply, speech = getattr(load_agent(Path(sys.argv[1])), sys.argv[2]), load_speech()

    def take_call(socket: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            wire = accept(socket)
            pipeline = Pipeline(ChatDialogue(reply, wire), speech, wire)
            pipeline.greet()
            wire.run(pipeline)

    with serve(take_call, HOST, 0, compression=None, max_queue=None, ping_interval=None) as server:
        print(f"ws://{HOST}:{server.socket.getsockname()[1]}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
