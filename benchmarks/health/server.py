"""Serves one sound agent or faulty mock on the native and Twilio protocols, and prints what it does."""

import argparse
import itertools
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from voice_kit.options import HOST
from voice_kit.wire import accept
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from benchmarks.health import CHECKOUT
from benchmarks.health.agent import SoundAgent
from benchmarks.health.faults import MOCKS, Mock
from benchmarks.health.trade import NAMES, Trade
from benchmarks.health.voice import speak
from haize_voice.speech.voices.piper import model_of


@contextmanager
def serving(name: str, seed: int, log: Path, render_first: bool = False) -> Iterator[str]:
    """Gives the URL of an agent in a process of its own, so that its CPU time is not the harness's."""
    command = [sys.executable, "-m", __name__, name, f"--seed={seed}", *["--render-first"] * render_first]
    with log.open("w") as output, subprocess.Popen(command, cwd=CHECKOUT, stdout=output) as server:
        try:
            while "\n" not in (printed := log.read_text()):
                if server.poll() is not None:
                    sys.exit(f"{name} did not start.")
                time.sleep(0.2)
            yield printed.splitlines()[0]
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*NAMES, *MOCKS])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--render-first", action="store_true", help="for real time: no call waits for the synthesiser")
    arguments = parser.parse_args()
    mock = MOCKS.get(arguments.name) or Mock(arguments.name, SoundAgent)
    trade, numbers = Trade.load(mock.trade), itertools.count()
    if arguments.render_first:
        model_of(trade.voice).load()  # For details that no scenario has.
        for sentence in trade.every_sentence():
            speak(sentence, trade.voice)

    def take_call(socket: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            wire = accept(socket)
            agent = mock.agent(trade, wire, random.Random(f"{trade.name} {arguments.seed} {next(numbers)}"))
            try:
                agent.answer()
                wire.run(agent)
            finally:
                agent.note(f"{'hung up' if agent.ended else 'the caller left'}; unplayed: {len(agent.playing)}")
                agent.ended = True

    with serve(take_call, HOST, 0, compression=None, max_queue=None, ping_interval=None) as server:
        print(f"ws://{HOST}:{server.socket.getsockname()[1]}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
