"""ConversationRelay and Retell on the wire, and with the hearing switched off."""

import asyncio
import json
from contextlib import asynccontextmanager
from urllib.parse import parse_qsl

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Prompt, Quiet, Spoken, Text, Tool, Transfer
from haize_voice.model.settings import Settings
from haize_voice.transports.network.text_agents import connect_text
from haize_voice.transports.protocols.conversation_relay import ConversationRelayCodec, ConversationRelayOptions
from haize_voice.transports.protocols.retell import RetellCodec, RetellOptions
from tests.transports.loopback import CALL, call_to, calling, http_server, next_json, says, websocket_server
from tests.transports.relay_agents import (
    RETELL_REQUEST,
    TWILIO_OPTIONS,
    agent_connect_server,
    response,
    retell_agent,
)

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def talking(url, protocol, **settings):
    settings = {"limits": {"end_of_turn": "200ms"}, **settings}
    agent = await connect_text(Settings(agent=url, protocol=f"{protocol}-text", **settings), CALL)
    try:
        yield agent
    finally:
        await agent.aclose()


def said(text):
    return Text("agent", text)


def token(text, last=True, **more):
    return {"type": "text", "token": text, "last": last, **more}


def relay_codec(**attributes):
    return ConversationRelayCodec(CALL, ConversationRelayOptions(attributes=attributes))


async def test_twilios_own_server_takes_a_signed_call_and_hands_it_off():
    def reply(text, session):
        from tac.models.handoff import PendingHandoffData

        if "person" in text:
            session.pending_handoff_data = PendingHandoffData(handoff_data='{"reasonCode": "live-agent-handoff"}')
            return "Putting you through."
        return f"You are {session.author_info.address}. Anything else?"

    async with agent_connect_server(reply) as (url, _):
        async with talking(url, "conversation-relay", options=TWILIO_OPTIONS) as agent:
            replies = [await agent.reply(turn) for turn in (None, "Who am I?", "A person, please.")]
        with pytest.raises(AgentError, match="403") as refusal:
            async with talking(url, "conversation-relay", options={**TWILIO_OPTIONS, "auth_token": "another"}):
                pass
        with pytest.raises(AgentError, match="use --protocol conversation-relay"):
            async with calling(url, "twilio", options=TWILIO_OPTIONS):
                pass
    assert replies == [
        [said("Hello. How can I help?")],
        [said("You are +12025550101. Anything else?")],
        [said("Putting you through."), Transfer()],
    ]
    assert (agent.protocol.warnings, refusal.value.kind) == ([], "credentials")


def test_what_we_send_as_twilio_fits_its_own_types():
    models = pytest.importorskip("tac.models.voice")
    codec = relay_codec()
    played = [Prompt("Hi."), Spoken("One.", 400), Spoken("Two and", 300, was_interrupted=True)]
    sent = [*codec.opening(), *(message for frame in played for message in codec.encode(frame))]
    for message, model in zip(sent, [models.SetupMessage, models.PromptMessage, models.InterruptMessage], strict=True):
        assert model.model_validate_json(message).model_dump(by_alias=True, exclude_none=True) == json.loads(message)
    setup, _, interruption = map(json.loads, sent)
    assert (setup["customParameters"], len(setup["sessionId"])) == (CALL.parameters, 34)
    assert (interruption["utteranceUntilInterrupt"], interruption["durationUntilInterruptMs"]) == ("One. Two and", 700)


def test_twimls_attributes_say_what_interrupts_and_what_is_reported():
    codec = relay_codec(welcomeGreeting="Hi.", welcomeGreetingInterruptible="none", interruptible="dtmf")
    assert [(words.text, words.yields_to, words.hears) for words in codec.first_frames()] == [("Hi.", set(), set())]
    tokens = [token("A", preemptible=True), token("B", False, interruptible=False), token("C")]
    decoded = [codec.decode(json.dumps(one))[0] for one in tokens]
    assert [(words.yields_to, words.preempts) for words in decoded] == [
        ({"keys"}, False),
        (set(), True),
        ({"keys"}, False),
    ]
    assert [json.loads(key) for key in codec.encode(Prompt("4#", "keys"))] == [
        {"type": "dtmf", "digit": "4"},
        {"type": "dtmf", "digit": "#"},
    ]
    codec.configure({})
    assert codec.encode(Prompt("4", "keys")) == []
    assert "dtmfDetection" in codec.warnings[0]


@pytest.mark.parametrize(
    ("data", "ending"),
    [
        (None, HangUp()),
        ('{"reasonCode": "live-agent-handoff"}', Transfer()),
        ("transferToBilling", Transfer()),
        ('{"reason": "done", "transfer": false, "callSummary": "Asked for a human."}', HangUp()),
        ('{"reason": "no human available"}', HangUp()),
    ],
)
def test_without_a_webhook_the_hand_off_data_says_how_the_call_ended(data, ending):
    assert relay_codec().decode(json.dumps({"type": "end", "handoffData": data})) == [ending]


@pytest.mark.parametrize(
    ("verbs", "ending"),
    [("<Dial>+12025550199</Dial>", [Transfer("+12025550199")]), ("<Hangup/>", [HangUp()])],
)
async def test_with_a_webhook_its_action_says_how_the_call_ended(verbs, ending):
    async def agent(socket):
        await socket.recv()
        await socket.send(json.dumps(token("<speak>Good<break time='1s'/>day.</speak>")))
        await socket.send(json.dumps({"type": "end", "handoffData": "to a human"}))
        await socket.wait_closed()

    async with websocket_server(agent) as port:
        connect = f'<Connect action="/ended"><ConversationRelay url="ws://127.0.0.1:{port}/?a=1"/></Connect>'
        with http_server(lambda asked: f"<Response>{connect if asked.path == '/' else verbs}</Response>") as served:
            async with talking(served[0], "conversation-relay") as relay:
                assert await relay.reply(None) == [said("Good day."), *ending]
    form = dict(parse_qsl(served[1][1].body.decode()))
    payload = pytest.importorskip("tac.models.voice").ConversationRelayCallbackPayload(**form)
    assert (payload.session_status, form["HandoffData"]) == ("ended", "to a human")


async def test_a_reply_in_several_parts_is_one_reply_and_a_crash_keeps_what_came_before_it():
    async def agent(socket):
        await socket.recv()
        assert (await next_json(socket))["voicePrompt"] == "Hi."
        await socket.send(json.dumps(token("Thank you.")))
        await asyncio.sleep(0.02)
        await says(token("You owe $1", False), token("50", False), code=1011)(socket)

    async with websocket_server(agent) as port, talking(f"ws://127.0.0.1:{port}", "conversation-relay") as relay:
        assert await relay.reply("Hi.") == [said("Thank you. You owe $150")]
    assert relay.fault.kind == "dropped"


async def test_retell_keeps_the_transcript_and_gives_the_calls_details():
    seen, paths = [], []

    def reply(question):
        return "It is paid." if question.response_id == 1 else ("Hold on.", {"transfer_number": "+12025550199"})

    async def agent(socket):
        paths.append(socket.request.path)
        await retell_agent(reply, seen)(socket)

    async with websocket_server(agent) as port, talking(f"ws://127.0.0.1:{port}/llm/", "retell") as retell:
        replies = [await retell.reply(None), await retell.reply("Pay it."), await retell.press("0")]
    assert replies[1:] == [[said("It is paid.")], [said("Hold on."), Transfer("+12025550199")]]
    last = [one for one in seen if one.interaction_type == "response_required"][-1]
    assert [(turn.role, turn.content) for turn in last.transcript] == [
        ("agent", "Hello. How can I help?"),
        ("user", "Pay it."),
        ("agent", "It is paid."),
        ("user", "0"),
    ]
    assert "ping_pong" in [one.interaction_type for one in seen]
    call = pytest.importorskip("retell.types").PhoneCallResponse.model_validate(seen[0].call)
    assert (call.retell_llm_dynamic_variables, call.model_extra) == (CALL.parameters, {})
    assert paths == [f"/llm/{call.call_id}"]


def asked(codec, frame):
    requests = map(RETELL_REQUEST.validate_json, codec.encode(frame))
    return [(one.interaction_type, one.response_id) for one in requests if one.interaction_type != "update_only"]


def test_retell_voids_a_reply_that_was_interrupted_or_overtaken():
    codec = RetellCodec(CALL, RetellOptions())
    assert asked(codec, Prompt("One.")) + asked(codec, Prompt("Two.")) == [("response_required", n) for n in (1, 2)]
    assert (codec.decode(response(1, "Old.")), codec.is_idle) == ([], False)
    assert [words.text for words in codec.decode(response(2, "New", False))] == ["New"]
    codec.encode(Spoken("", 0, was_interrupted=True))
    assert codec.decode(response(2, ".", end_call=True)) == []


def test_retell_reminds_a_silent_callers_agent_as_often_as_it_is_set_to():
    codec = RetellCodec(CALL, RetellOptions())
    codec.decode(response(0, ""))
    assert (asked(codec, Quiet(9_900)), asked(codec, Quiet(10_000))) == ([], [("reminder_required", 1)])
    codec.decode(response(1, "Hello?"))
    assert asked(codec, Quiet(10_000)) == []
    changed = {"reminder_trigger_ms": 3_000, "reminder_max_count": 2}
    codec.decode(json.dumps({"response_type": "update_agent", "agent_config": changed}))
    assert asked(codec, Quiet(3_000)) == [("reminder_required", 2)]


async def test_retell_shows_tools_and_speech_that_nobody_asked_for():
    tool = {"response_type": "tool_call_invocation", "tool_call_id": "t", "name": "pay", "arguments": '{"amount": 5}'}
    butts_in = {"response_type": "agent_interrupt", "interrupt_id": 1, "content": "Paid.", "content_complete": True}
    async with call_to(says(tool, butts_in | {"end_call": True, "no_interruption_allowed": True}), "retell") as line:
        [called], [words] = await line.receive(), await line.receive()
    assert called == Tool("pay", {"amount": 5})
    assert (words.text, words.preempts, words.yields_to, words.then) == ("Paid.", True, set(), HangUp())


@pytest.mark.parametrize(
    ("message", "chosen", "spoken"),
    [
        (response(0, "Hello."), "native", "retell"),
        (response(0, "Hello."), "conversation-relay", "retell"),
        (token("Hello."), "twilio", "conversation-relay"),
        (token("Hello."), "retell", "conversation-relay"),
        ({"event": "media", "streamSid": "MZ"}, "retell", "twilio"),
    ],
    ids=lambda value: str(value)[:18],
)
async def test_the_wrong_protocol_is_named(message, chosen, spoken):
    with pytest.raises(AgentError, match=f"try --protocol {spoken} "):
        async with call_to(says(message), chosen) as line:
            await line.receive()
