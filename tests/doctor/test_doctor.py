"""Each diagnosis, from real calls to an agent with that fault."""

import asyncio
import socket
import time
from http import HTTPStatus

import numpy as np
import pytest

from haize_voice.doctor.run import run_doctor
from haize_voice.model.audio import to_int16
from haize_voice.model.settings import Settings
from tests.campaign.faulty_agents.bots import ANSWER, GREETING, Bot, serving, side_by_side, spoken, twilio_bot
from tests.transports.loopback import http_server

pytestmark = pytest.mark.models
BRISK = {"patience": "1500ms", "end_of_turn": "600ms", "connect_timeout": "3s"}
ONE_MODEL = {"listener": "base", "reference": "base", "surrogate": "base"}


async def checks_of(suite, url, protocol="pcm", **settings):
    settings = Settings(**{"agent": url, "protocol": protocol, "limits": BRISK, "models": ONE_MODEL, **settings})
    return [check async for check in run_doctor(settings, str(suite))]


async def diagnose(suite, agent, protocol="pcm", server=None, **settings):
    async with serving(agent, **server or {}) as served:
        return await checks_of(suite, served.url, protocol, **settings)


async def diagnose_closed_port(suite):
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        return await checks_of(suite, f"ws://127.0.0.1:{unlistened.getsockname()[1]}")


async def diagnose_llm(suite, answer):
    with http_server(answer) as (url, _):
        return await diagnose(suite, Bot(), llm={"caller": {"model": "m", "url": url}})


async def hisses(socket):
    await socket.send(to_int16(0.1 * np.random.default_rng(0).standard_normal(16_000)).tobytes())
    async for _ in socket:
        pass


async def hogs_the_processor(socket):
    await asyncio.sleep(0.2)
    time.sleep(0.3)  # The harness shares this event loop.
    await Bot()(socket)


def refuses(connection, _):
    return connection.respond(HTTPStatus.UNAUTHORIZED, "Who are you?")


@pytest.fixture(scope="module")
def diagnoses(suite):
    spoken("Hello.")
    return side_by_side(
        {
            "healthy": diagnose(suite, twilio_bot(), "twilio"),
            "closed port": diagnose_closed_port(suite),
            "credentials": diagnose(suite, Bot(), server={"process_request": refuses}),
            "twilio as native": diagnose(suite, twilio_bot(), "native"),
            "pcm as twilio": diagnose(suite, Bot(), "twilio"),
            "speaks at 8 kHz": diagnose(suite, Bot(speaks=("pcm16", 8_000))),
            "pcm on twilio": diagnose(suite, twilio_bot(speaks=("pcm16", 8_000)), "twilio"),
            "listens at 8 kHz": diagnose(suite, Bot(greeting="Hello?", listens_hz=8_000)),
            "mute": diagnose(suite, Bot(greeting=None, answer=None)),
            "hisses": diagnose(suite, hisses),
            "deaf": diagnose(suite, twilio_bot(answer=None), "twilio"),
            "only prompts": diagnose(suite, twilio_bot(answer="Are you still there?"), "twilio"),
            "waits": diagnose(suite, Bot(greeting=None)),
            "missing model": diagnose(suite, Bot(), models={**ONE_MODEL, "reference": "./no such folder"}),
            "failing hook": diagnose(suite, Bot(), hooks={"setup": "echo no such account; exit 3"}),
            "llm down": diagnose_llm(suite, lambda _: (503, {"Retry-After": "0"}, "loading")),
            "slow machine": diagnose(suite, hogs_the_processor, hooks={"tool_calls": "echo []"}),
        }
    )


def about(subject, checks):
    return next(check for check in checks if check.subject == subject)


@pytest.mark.parametrize(
    ("agent", "subject", "words"),
    [
        ("closed port", "connection", "was refused"),
        ("credentials", "credentials", "--header"),
        ("twilio as native", "protocol", "--protocol twilio"),
        ("pcm as twilio", "protocol", "--protocol pcm"),
        ("speaks at 8 kHz", "sample rate", "--option sample_rate=8000"),
        ("pcm on twilio", "encoding", "as pcm16 at 8000 Hz"),
        ("listens at 8 kHz", "sample rate", "--option sample_rate=8000 --option output_sample_rate=16000"),
        ("mute", "audio", "no audio came"),
        ("hisses", "audio", "not speech"),
        ("deaf", "hearing", "never answered"),
        ("only prompts", "hearing", "never answered"),
        ("waits", "opening", "opens: caller"),
        ("missing model", "models", "no such folder"),
        ("failing hook", "hooks", "no such account"),
        ("llm down", "llm", "`llm.caller`"),
    ],
)
def test_the_one_problem_is_named_with_its_remedy(diagnoses, agent, subject, words):
    problems = [check for check in diagnoses[agent] if check.status == "problem"]
    assert [check.subject for check in problems] == [subject], diagnoses[agent]
    assert words in f"{problems[0].text} {problems[0].remedy}"
    assert problems[0].remedy or "try" in problems[0].text


def test_a_healthy_agent_is_heard_and_timed(diagnoses):
    checks = diagnoses["healthy"]
    assert not [check for check in checks if check.status == "problem"]
    said = " ".join(turn.text for turn in about("call", checks).heard if turn.speaker == "agent")
    assert GREETING[-12:] in said and ANSWER[-14:] in said
    assert "replies began after" in about("latency", checks).text


def test_rules_that_need_tools_are_named_unless_tools_show(diagnoses):
    hidden, shown = about("tools", diagnoses["healthy"]), about("tools", diagnoses["slow machine"])
    assert (hidden.status, hidden.text.endswith("cease"), shown.status) == ("warning", True, "ok")


def test_a_slow_machine_is_a_warning(diagnoses):
    assert about("machine", diagnoses["slow machine"]).status == "warning"


def test_exit_codes_and_that_the_agents_words_stay_text(command, tmp_path):
    (tmp_path / "bots.py").write_text(
        "def talks(messages):\n    return f'[red]\\x1b[2J turn {len(messages)}'\ndef fails(messages):\n    1 / 0\n"
    )
    code, output = command("doctor", "--protocol", "python", "--agent", "bots.py:talks")
    assert (code, "[red]" in output, "\x1b" in output) == (0, True, False), output
    code, output = command("doctor", "--protocol", "python", "--agent", "bots.py:fails")
    assert (code, "ZeroDivisionError" in output) == (2, True), output


def test_settings_that_cannot_work_are_refused(command):
    assert command("doctor") == (2, "error: no agent to call; give --agent, or set `agent` in haize-voice.yaml\n")
    code, output = command("doctor", "--agent", "ws://127.0.0.1:1", "--parameter", "who={debtor}")
    assert (code, "doctor SCENARIO" in output) == (2, True)


def test_the_agent_and_hooks_are_found_beside_the_settings_file(command, tmp_path):
    (project := tmp_path / "else where").mkdir()
    (project / "bot.py").write_text("def reply(messages):\n    return f'Turn {len(messages)}.'\n")
    (project / "tools.json").write_text('[{"name": "look_up"}]')
    (project / "s.yaml").write_text("agent: bot.py:reply\nprotocol: python\nhooks: {tool_calls: cat tools.json}\n")
    code, output = command("doctor", "--config", "else where/s.yaml")
    assert (code, "look_up" in output) == (0, True), output
    code, output = command("doctor", "--config", "else where/s.yaml", "--agent", "bot.py:reply")
    assert (code, "no such file" in output) == (2, True), output
