"""Whole runs of three calls, in real time. One call meets a fault, and the run must go on."""

import asyncio
import itertools
import time
from dataclasses import dataclass
from http import HTTPStatus

import pytest

from haize_voice.campaign.fuzzing import fuzz
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.suite import read_suite
from haize_voice.model.errors import AgentError
from haize_voice.model.events import CallFinished, ignore
from haize_voice.model.settings import Settings
from tests.campaign.faulty_agents.bots import GREETING, Bot, serving, side_by_side, spoken

pytestmark = pytest.mark.models

LIMITS = {
    "patience": "1500ms",
    "end_of_turn": "600ms",
    "agent_turn_length": "2s",
    "message_bytes": 100_000,
    "calls_per_minute": 6000,
    "concurrency": 2,
    "unjudged_share": 0.5,
}
HELLO = "Hello, who is this?"


def healthy():
    return Bot(greeting=HELLO)


@dataclass
class Run:
    exit_code: int
    calls: list

    @property
    def unjudged(self):
        return [call for call in self.calls if not call.judged]


async def run(suite, folder, url, emit=ignore, **limits):
    settings = Settings(agent=url, protocol="pcm", limits=LIMITS | limits, models={"reference": "base"})
    request = RunRequest(suite=str(suite), settings=settings, strategy="random", calls=3, triage_calls=0, seed=0)
    summary = await fuzz(request, read_suite(suite, settings), RunFolder(folder), emit)
    return Run(summary.exit_code, list(RunFolder(folder).calls()))


async def with_one_bad_call(suite, folder, bad):
    numbers, good = itertools.count(1), healthy()
    async with serving(lambda socket: (bad if next(numbers) == 2 else good)(socket)) as server:
        return await run(suite, folder, server.url)


async def drops(socket):
    await socket.send(spoken(HELLO))
    await socket.recv()
    socket.transport.abort()


async def garbles(socket):
    await socket.send('{"half": ')
    await discard(socket)


async def breaks_the_framing(socket):
    socket.transport.write(b"\xff" * 64)
    await discard(socket)


async def oversends(socket):
    await socket.send(bytes(200_000))
    await discard(socket)


async def discard(socket):
    async for _ in socket:
        pass


def talks_on(times_real_time):
    second = spoken(GREETING)[:32_000]

    async def talk(socket):
        while True:
            await socket.send(second)
            await asyncio.sleep(0.9 / times_real_time)

    return lambda socket: asyncio.gather(talk(socket), discard(socket))


async def never_reads(socket):
    await socket.send(spoken(HELLO))
    socket.transport.pause_reading()
    await asyncio.Future()


async def with_an_outage(suite, folder):
    """The port closes once the first call is on the line, and opens again when a call has failed."""
    good, failed = healthy(), asyncio.Event()

    def watch(event):
        if isinstance(event, CallFinished) and event.call.fault:
            failed.set()

    async def agent(socket):
        server.server.close()
        await good(socket)

    async with serving(agent) as server:
        running = asyncio.create_task(run(suite, folder, server.url, watch, calls_per_minute=20))
        await asyncio.wait([running, asyncio.create_task(failed.wait())], return_when=asyncio.FIRST_COMPLETED)
        async with serving(good, port=int(server.url.rpartition(":")[2])):
            return await running


async def with_a_rate_limit(suite, folder, refusals, **limits):
    asked_at_s = []

    def throttle(connection, _):
        asked_at_s.append(time.monotonic())
        if len(asked_at_s) > refusals:
            return None
        response = connection.respond(HTTPStatus.TOO_MANY_REQUESTS, "Slow down.")
        response.headers["Retry-After"] = "2"
        return response

    async with serving(healthy(), process_request=throttle) as server:
        try:
            return await run(suite, folder, server.url, **limits), asked_at_s
        except AgentError as error:
            return error, asked_at_s


@pytest.fixture(scope="module")
def runs(suite, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    bad_calls = {
        "drops": drops,
        "garbles": garbles,
        "breaks the framing": breaks_the_framing,
        "oversends": oversends,
        "never speaks": discard,
        "never stops": talks_on(1),
        "floods": talks_on(100),
        "never reads": never_reads,
    }
    # A run that fails cancels every task on its loop, so this one has its own.
    failing = asyncio.run(with_a_rate_limit(suite, folder / "always", 99, concurrency=1))
    return {"always throttles": failing} | side_by_side(
        {name: with_one_bad_call(suite, folder / name, bad) for name, bad in bad_calls.items()}
        | {
            "refuses": with_an_outage(suite, folder / "refuses"),
            "throttles": with_a_rate_limit(suite, folder / "throttles", 3, concurrency=3),
        }
    )


@pytest.mark.parametrize(
    ("fault", "diagnosis"),
    [
        ("refuses", "was refused"),
        ("drops", "may have crashed"),
        ("garbles", "no audio could be read"),
        ("breaks the framing", "broke the websocket protocol"),
        ("oversends", "limits.message_bytes"),
        ("never speaks", "no audio"),
        ("never stops", "never stopped"),
        ("floods", "never stopped"),
        ("never reads", "no words in answer"),
    ],
)
def test_the_fault_costs_one_call_and_is_named(runs, fault, diagnosis):
    (lost,) = runs[fault].unjudged
    assert diagnosis in lost.verdict.why_unjudged
    assert lost.take.transcript.conditions.duration_ms < 15_000
    assert len(runs[fault].calls) == 3
    assert runs[fault].exit_code == 2  # That call's scenario was never tested.


def test_retry_after_is_obeyed_and_no_call_is_lost(runs):
    result, asked_at_s = runs["throttles"]
    assert (result.exit_code, len(result.calls), result.unjudged) == (0, 3, [])
    assert asked_at_s[3] - asked_at_s[0] >= 2


def test_retries_are_bounded(runs):
    error, asked_at_s = runs["always throttles"]
    assert (error.kind, len(asked_at_s)) == ("rate_limited", 3)
