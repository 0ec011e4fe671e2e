"""Calls by the real SDK to the stand-in server. test_room.py runs these in a network namespace of their own."""

import asyncio
import json
import socket
from contextlib import aclosing, asynccontextmanager

import numpy as np
import pytest
from livekit import api
from livekit.protocol import models

from haize_voice.model.audio import silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, HangUp, Text
from haize_voice.model.settings import Settings
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport
from tests.transports.livekit import stand_in
from tests.transports.livekit.stand_in import KEY, SECRET, stand_in_server
from tests.transports.loopback import CALL, audio_of, events_of, receive_until, sounds, tone

pytestmark = pytest.mark.anyio


def transport_to(server, limits=None, **options):
    credentials = {} if "token" in options else {"api_key": KEY, "api_secret": SECRET}
    settings = Settings(agent=server.url, protocol="livekit", options=credentials | options, limits=limits or {})
    return make_transport(settings)


@asynccontextmanager
async def room_call(server, **options):
    async with aclosing(transport_to(server, **options)) as transport:
        connection = await transport.open(CALL)
        try:
            yield connection
        finally:
            await connection.close()


async def speak(call, audio):
    loop = asyncio.get_running_loop()
    started_s = loop.time()
    for count, sound in enumerate(sounds(audio)):
        await asyncio.sleep(started_s + count * 0.02 - loop.time())
        await call.send([sound])


def strength(audio, hz):
    return np.abs(np.fft.rfft(audio, 64_000))[4 * (hz - 20) : 4 * (hz + 20)].max()


async def test_a_whole_call():
    ready = asyncio.Event()

    async def crowded_room(room):
        await room.add("supervisor", ["bystander"], kind="STANDARD")
        await room.add("unnamed", [], **{"lk.agent.name": ""})
        await room.add("agent", ["voice", "background"], **{"lk.agent.state": "initializing", "lk.agent.name": "desk"})
        await asyncio.sleep(0.3)
        ready.set()
        await room.update("agent", attributes={"lk.agent.state": "listening"})

    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        async with (
            stand_in_server(crowded_room, f"stun:127.0.0.1:{stun.getsockname()[1]}") as server,
            room_call(server, agent_name="desk") as call,
        ):
            assert ready.is_set()
            (room,) = server.rooms
            room.speakers["voice"].say(stand_in.tone(500, 0.4))
            room.speakers["background"].say(stand_in.tone(900, 0.4))
            room.speakers["bystander"].say(stand_in.tone(1300, 2))
            await room.update("supervisor", state="DISCONNECTED", disconnect_reason="CLIENT_INITIATED")
            await call.send([Dtmf("7"), Dtmf("#")])
            await speak(call, np.concatenate([tone(700, 0.3), silence(8000)]))
            caller = room.claims["sub"]
            room.transcribe(caller, "sev", final=False)
            room.transcribe(caller, "seven", final=True)
            room.transcribe("unnamed", "Not me.", final=True)
            room.transcribe("agent", "Hello.", final=False)
            await speak(call, silence(16_000))
            await room.update("agent", state="DISCONNECTED", disconnect_reason="CLIENT_INITIATED")
            frames = await receive_until(call)
            assert call.unreadable is None
        with pytest.raises(BlockingIOError):
            stun.recv(100, socket.MSG_DONTWAIT)
    assert events_of(frames) == [Text("caller", "seven"), Text("agent", "Hello.", follows_audio=True), HangUp()]
    heard = audio_of(frames)
    voice, echo, background, bystander = (strength(heard, hz) for hz in (500, 700, 900, 1300))
    assert min(voice, echo, background) > 10 * bystander, (voice, echo, background, bystander)
    assert room.keys == [("7", 7), ("#", 11)]
    assert [track.source for track in room.published] == [models.MICROPHONE]
    (dispatch,) = room.claims["roomConfig"]["agents"]
    assert (dispatch["agentName"], json.loads(dispatch["metadata"])) == ("desk", CALL.parameters)
    assert room.claims["attributes"] == CALL.parameters
    assert (room.caller_left, server.deleted, call.warnings) == (True, [room.name], [])


async def test_how_calls_end():
    async def ending_after(act):
        async with stand_in_server() as server, room_call(server) as call:
            await act(server.rooms[0])
            try:
                return (await receive_until(call))[-1]
            except AgentError as error:
                return error.kind

    assert await asyncio.gather(
        ending_after(lambda room: room.close("ROOM_DELETED")),
        ending_after(lambda room: room.close("SERVER_SHUTDOWN")),
        ending_after(lambda room: room.update("agent", state="DISCONNECTED", disconnect_reason="CONNECTION_TIMEOUT")),
    ) == [HangUp(), "unreachable", "dropped"]


async def test_an_agent_that_cannot_be_heard_is_diagnosed_and_its_room_deleted():
    async def check(script, diagnosis):
        async with stand_in_server(script) as server:
            with pytest.raises(AgentError, match=diagnosis):
                await transport_to(server, agent_name="desk", start_timeout="500ms").open(CALL)
        assert server.deleted == [server.rooms[0].name]

    await asyncio.gather(
        check(lambda room: asyncio.sleep(0), "the agent never joined; is a worker named 'desk' running"),
        check(lambda room: room.add("bot", [], kind="STANDARD"), "one of bot, name it with the option agent_identity"),
        check(lambda room: room.add("agent", []), "the agent joined, but no audio track came"),
    )


async def test_a_stop_while_waiting_for_the_agent_deletes_the_room():
    joined = asyncio.Event()

    async def no_agent(_):
        joined.set()

    async with stand_in_server(no_agent) as server, aclosing(transport_to(server)) as transport:
        opening = asyncio.create_task(transport.open(CALL))
        await joined.wait()
        opening.cancel()
        with pytest.raises(asyncio.CancelledError):
            await opening
        assert server.deleted == [server.rooms[0].name]


async def test_a_token_is_one_room_which_an_earlier_agent_must_leave():
    grants = api.VideoGrants(room_join=True, room="lobby")
    token = api.AccessToken(KEY, SECRET).with_identity("tester").with_grants(grants).to_jwt()
    async with stand_in_server() as server:
        transport = transport_to(server, token=token, start_timeout="1s")
        first = await transport.open(CallSetup("first"))
        second = asyncio.create_task(transport.open(CallSetup("second")))
        await asyncio.sleep(0.2)
        assert len(server.rooms) == 1
        await first.close()
        with pytest.raises(AgentError, match="an earlier call's agent is still in the token's room"):
            await second
    assert server.deleted == []


async def test_a_join_that_hangs_has_a_deadline(monkeypatch):
    async def never(*_):
        await asyncio.Event().wait()

    monkeypatch.setattr(stand_in.StandInRoom, "_offer", never)
    async with stand_in_server() as server:
        with pytest.raises(AgentError, match=r"joining took over 0\.5 s.*media ports"):
            await transport_to(server, limits={"connect_timeout": "500ms"}).open(CALL)
