"""Agents that get and give text: one on Twilio's own server, and one that keeps to Retell's published types."""

import asyncio
import contextlib
import json
import socket
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, TypeAdapter
from websockets.exceptions import ConnectionClosed

TWILIO_OPTIONS = {"auth_token": "s3cret-token", "public_origin": "https://agent.example"}


@contextlib.asynccontextmanager
async def agent_connect_server(reply, greeting="Hello. How can I help?"):
    """Yields its webhook's URL and what it has seen. With no conversation configuration, it calls no service."""
    pytest.importorskip("tac")
    import uvicorn
    from tac import TAC, TACConfig
    from tac.channels.voice import VoiceChannel
    from tac.server import TACFastAPIServer

    keys = {"account_sid": "AC" + "0" * 32, "auth_token": "s3cret-token", "api_key": "SK0", "api_secret": "unused"}
    tac = TAC(TACConfig(phone_number="+12025550102", voice_public_domain="agent.example", log_level="ERROR", **keys))
    channel, seen = VoiceChannel(tac, config={"default_twiml_options": {"welcome_greeting": greeting}}), []

    async def answer(text, session, _):
        async def tokens():
            said = reply(text, session)
            for at in range(0, len(said), 3):
                yield said[at : at + 3]

        seen.append(text)
        await channel.send_response(session.conversation_id, tokens())

    tac.on_message_ready(answer)
    tac.on_interrupt(lambda _, interruption: seen.append(interruption))
    server = uvicorn.Server(uvicorn.Config(TACFastAPIServer(tac, channel).app, log_config=None, lifespan="off"))
    server.capture_signals = contextlib.nullcontext
    with socket.create_server(("127.0.0.1", 0)) as listening:
        serving = asyncio.create_task(server.serve([listening]))
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}/twiml", seen
        finally:
            server.should_exit = True
            await serving


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class RetellUtterance(Strict):
    role: Literal["agent", "user"]
    content: str


class RetellQuestion(Strict):
    interaction_type: Literal["response_required", "reminder_required"]
    response_id: int
    transcript: list[RetellUtterance]


class RetellUpdate(Strict):
    interaction_type: Literal["update_only"]
    transcript: list[RetellUtterance]
    turntaking: Literal["agent_turn", "user_turn"] | None = None


class RetellDetails(Strict):
    interaction_type: Literal["call_details"]
    call: dict


class RetellPing(Strict):
    interaction_type: Literal["ping_pong"]
    timestamp: int


RETELL_REQUEST = TypeAdapter(RetellQuestion | RetellUpdate | RetellDetails | RetellPing)


def response(response_id, content, content_complete=True, **more):
    fields = {"response_id": response_id, "content": content, "content_complete": content_complete}
    return json.dumps({"response_type": "response", **fields, **more})


def retell_agent(reply, seen=None, greeting="Hello. How can I help?"):
    """`reply(question)` gives the text, or the text and more fields for its last piece."""

    async def agent(socket):
        with contextlib.suppress(ConnectionClosed):
            config = {"auto_reconnect": True, "call_details": True}
            await socket.send(json.dumps({"response_type": "config", "config": config}))
            await socket.send(response(0, greeting))
            async for message in socket:
                if "interaction_type" not in str(message):
                    continue
                request = RETELL_REQUEST.validate_json(message)
                if seen is not None:
                    seen.append(request)
                if isinstance(request, RetellQuestion):
                    said, more = said if isinstance(said := reply(request), tuple) else (said, {})
                    for at in range(0, len(said), 4):
                        await socket.send(response(request.response_id, said[at : at + 4], False))
                    await socket.send(response(request.response_id, "", **more))

    return agent
