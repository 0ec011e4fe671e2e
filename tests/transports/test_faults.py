import asyncio
import json
import socket as sockets
import ssl

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Sound
from tests.transports.loopback import (
    call_to,
    calling,
    http_server,
    receive_until,
    says,
    sounds,
    tone,
    websocket_server,
)

pytestmark = pytest.mark.anyio
AUDIO = bytes(640)


async def fault_at(url, protocol="pcm", **settings):
    with pytest.raises(AgentError) as caught:
        async with calling(url, protocol, **settings) as line:
            await receive_until(line)
    return caught.value


async def fault_from(agent, protocol="pcm", server=None, **settings):
    async with websocket_server(agent, **server or {}) as port:
        return await fault_at(f"ws://127.0.0.1:{port}", protocol, **settings)


def assert_fault(fault, kind, words):
    assert fault.kind == kind, fault
    assert words in str(fault)


async def never_answers(socket):
    await socket.wait_closed()


@pytest.mark.parametrize("scheme", ["ws", "http"])
async def test_refused(scheme):
    with sockets.socket() as unopened:
        unopened.bind(("127.0.0.1", 0))
        fault = await fault_at(f"{scheme}://jo:hunter22@127.0.0.1:{unopened.getsockname()[1]}/a?key=k3y", "twilio")
    assert_fault(fault, "unreachable", "/a?key=*** was refused; is the agent running")
    assert "hunter22" not in str(fault)


@pytest.mark.parametrize("scheme", ["ws", "http"])
async def test_unknown_host(scheme, monkeypatch):
    def find_nothing(*_, **__):
        raise sockets.gaierror(sockets.EAI_NONAME, "not known")

    monkeypatch.setattr(sockets, "getaddrinfo", find_nothing)
    assert_fault(await fault_at(f"{scheme}://localhost:1", "twilio"), "unreachable", "host name")


@pytest.mark.parametrize("scheme", ["ws", "http"])
async def test_a_port_that_says_nothing(scheme):
    with sockets.create_server(("127.0.0.1", 0)) as mute:
        url = f"{scheme}://127.0.0.1:{mute.getsockname()[1]}"
        assert_fault(await fault_at(url, "twilio", limits={"connect_timeout": 100}), "timeout", "connect_timeout")


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        (200, "protocol", "is not a websocket"),
        (401, "credentials", "check `headers`"),
        (403, "unreachable", "the path that we dialled"),
        (404, "unreachable", "check the URL's path"),
        (429, "rate_limited", "lower --concurrency"),
        (503, "unreachable", "not ready"),
    ],
)
async def test_http_statuses(status, kind, words):
    def reject(connection, _):
        response = connection.respond(status, "")
        response.headers["Retry-After"] = "7"
        return response

    fault = await fault_from(never_answers, server={"process_request": reject})
    assert_fault(fault, kind, words)
    assert fault.retry_after_s == (None if status in (200, 403) else 7)


async def test_an_old_http_server_is_not_a_websocket():
    with http_server(lambda _: "<html>") as (url, _):
        assert_fault(await fault_at(url.replace("http", "ws")), "protocol", "websocket")


async def test_redirects_stay_with_the_configured_server():
    reached = []

    async def agent(socket):
        reached.append(socket.request.path.partition("?")[0])

    async with websocket_server(agent) as other_port:

        def redirect(connection, request):
            if not request.path.startswith("/new"):
                response = connection.respond(307, "")
                away = request.path.startswith("/away")
                response.headers["Location"] = f"ws://127.0.0.1:{other_port}/other" if away else "/new"
                return response
            return None

        async with websocket_server(agent, process_request=redirect) as port:
            assert_fault(await fault_at(f"ws://127.0.0.1:{port}/away"), "unreachable", "it redirects to")
            async with calling(f"ws://127.0.0.1:{port}/old", "pcm") as line:
                await line.receive()
    assert reached == ["/new"]


async def test_no_proxy_and_no_compression(monkeypatch):
    async def agent(socket):
        assert "Sec-WebSocket-Extensions" not in socket.request.headers

    with http_server(lambda _: "") as (proxy, requests):
        for name in ("ws_proxy", "http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy)
        monkeypatch.setenv("no_proxy", "")
        async with call_to(agent, "pcm") as line:
            assert await line.receive() == [HangUp()]
    assert not requests


async def test_tls_and_headers(tmp_path, monkeypatch):
    authority = pytest.importorskip("trustme").CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(ca_file := str(tmp_path / "ca.pem"))
    monkeypatch.setenv("KEY", "k3y-k3y")
    keys = []

    async def agent(socket):
        keys.append(socket.request.headers["Authorization"])

    async with websocket_server(agent, ssl=context) as port:
        twiml = f'<Response><Connect><Stream url="wss://127.0.0.1:{port}"/></Connect></Response>'
        with http_server(lambda _: twiml, tls=context) as (webhook, _):
            for url in (f"wss://127.0.0.1:{port}", webhook):
                assert_fault(await fault_at(url, "twilio"), "unreachable", "set `ca_file`")
                async with calling(url, "twilio", ca_file=ca_file, headers={"Authorization": "Bearer ${KEY}"}) as line:
                    await line.receive()
        assert_fault(await fault_at(f"ws://127.0.0.1:{port}"), "protocol", "wss://")
    assert keys == ["Bearer k3y-k3y"] * 2
    with http_server(lambda _: "") as (plain, _):
        assert_fault(await fault_at(plain.replace("http", "wss")), "unreachable", "TLS")


@pytest.mark.parametrize(
    ("messages", "code", "kind", "words"),
    [
        ([AUDIO], 1011, "dropped", "internal error; see its log. It said: why"),
        ([], 1011, "dropped", "check that its protocol is pcm"),
        ([], 1008, "protocol", "refused the call; check that its protocol is pcm"),
        ([], 4401, "credentials", "refused the call"),
        ([AUDIO], 1008, "dropped", "code 1008"),
        ([], 1013, "rate_limited", "overloaded"),
        ([], 1003, "protocol", "--protocol"),
        ([bytes(5_000)], 1000, "oversized", "4096 bytes (limits.message_bytes)"),
    ],
)
async def test_broken_endings(messages, code, kind, words):
    fault = await fault_from(says(*messages, code=code, reason="why"), limits={"message_bytes": 4_096})
    assert_fault(fault, kind, words)


async def test_a_policy_close_that_speaks_of_credentials():
    assert_fault(await fault_from(says(code=1008, reason="Invalid token")), "credentials", "It said: Invalid token")


async def test_a_crash_is_reported_after_the_last_audio():
    crashed = asyncio.Event()

    async def agent(socket):
        await socket.send(AUDIO)
        socket.transport.close()
        await socket.wait_closed()
        crashed.set()

    async with call_to(agent, "pcm") as line:
        await crashed.wait()
        await line.send(sounds(tone(440, 0.02)))
        assert isinstance((await line.receive())[0], Sound)
        with pytest.raises(AgentError, match="may have crashed") as caught:
            await line.receive()
    assert caught.value.kind == "dropped"


async def test_how_the_agent_leaves_after_our_hang_up_is_no_fault():
    async with call_to(says(code=1011), "pcm") as line:
        await line.send([HangUp()])
        assert await line.receive() == [HangUp()]


@pytest.mark.parametrize(
    ("protocol", "message", "guess"),
    [
        ("native", AUDIO, "pcm"),
        ("twilio", AUDIO, "pcm"),
        ("native", {"event": "media", "streamSid": "MZ1"}, "twilio"),
        ("twilio", {"event": "playAudio"}, "plivo"),
        ("native", {"type": "session.created"}, "openai-realtime"),
        ("pcm", {"type": "Welcome"}, "deepgram"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_another_protocol_is_named(protocol, message, guess):
    assert_fault(await fault_from(says(message), protocol), "protocol", f"try --protocol {guess}")


async def test_a_handshake_that_never_ends():
    fault = await fault_from(never_answers, "native", limits={"connect_timeout": 1_000})
    assert_fault(fault, "timeout", "did not send `ready` within 1 s; it may speak another protocol")
    assert_fault(await fault_from(says(), "native"), "protocol", "hung up before `ready`")


async def test_endless_malformed_messages():
    assert_fault(await fault_from(says(*["{"] * 60), "twilio"), "protocol", "50 messages in a row")


async def test_an_agent_that_stops_reading_holds_up_neither_sending_nor_closing(monkeypatch):
    monkeypatch.setattr("haize_voice.transports.network.connection.CLOSE_TIMEOUT_S", 0.1)
    done = asyncio.Event()

    async def agent(socket):
        socket.transport.pause_reading()
        await done.wait()
        socket.transport.abort()

    async with call_to(agent, "pcm", limits={"connect_timeout": 1_000}) as line:
        with pytest.raises(AgentError, match="stopped reading"):
            await line.send([Sound(tone(440, 30))] * 30)
        await asyncio.wait_for(line.close(), 10)
        done.set()


async def test_secrets_and_escapes_that_the_agent_echoes_are_not_repeated(monkeypatch):
    monkeypatch.setenv("KEY", "from-environment")

    async def agent(socket):
        echo = f"\x1b[2J{socket.request.path} {socket.request.headers['X-One']} {socket.request.headers['X-Api-Key']}"
        await socket.send(echo)
        await socket.send(json.dumps({"type": "error", "message": echo + "x" * 9_000}))

    headers = {"X-One": "a ${KEY}", "X-Api-Key": "written-out"}
    async with websocket_server(agent) as port:
        url = f"ws://127.0.0.1:{port}/?t=in-the-query"
        texts = [str(await fault_at(url, "native", headers=headers))]
        async with calling(url, "twilio", headers=headers) as line:
            with pytest.raises(AgentError):
                await line.receive()
            texts.append(line.warnings[0])
    for text in texts:
        assert " [2J/?t=*** a *** ***" in text
        assert len(text) < 600
