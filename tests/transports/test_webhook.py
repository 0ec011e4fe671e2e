from urllib.parse import parse_qsl

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.protocols.twilio import TwilioCodec, TwilioOptions
from tests.transports.loopback import calling, http_server, next_json, websocket_server

pytest.importorskip("twilio")
from twilio.request_validator import RequestValidator
from twilio.twiml.voice_response import VoiceResponse

pytestmark = pytest.mark.anyio


def twiml(url):
    response = VoiceResponse()
    response.say("Connecting")
    response.connect().stream(url=url).parameter(name="tenant", value="<7&é>")
    return str(response)


def test_the_signature_is_twilios():
    form = {"b": "é", "B": "", "CallSid": "CA1"}
    expected = RequestValidator("token").compute_signature("https://agent.example/voice?a=1", form)
    codec = TwilioCodec(CallSetup("c1"), TwilioOptions(auth_token="token"))
    assert codec.signature_headers("https://agent.example/voice?a=1", form) == {"X-Twilio-Signature": expected}


async def test_a_signed_webhook_leads_to_its_stream(monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret-token")
    validator, seen = RequestValidator("s3cret-token"), {}

    async def agent(socket):
        await socket.recv()
        seen.update((await next_json(socket))["start"], signature=socket.request.headers["X-Twilio-Signature"])

    call = CallSetup("c1", {"From": "+12025550199", "debtor": "Zoë & Co"})
    async with websocket_server(agent) as port:
        stream_url = f"ws://127.0.0.1:{port}/media"
        with http_server(lambda _: twiml(stream_url)) as (url, requests):
            async with calling(f"{url}/voice?site=a%20b", "twilio", call, options={"auth_token": "${TOKEN}"}) as line:
                await line.receive()
    form = dict(parse_qsl(requests[0].body.decode()))
    assert validator.validate(url + requests[0].path, form, requests[0].headers["X-Twilio-Signature"])
    assert validator.validate(stream_url, {}, seen["signature"])
    assert (form["From"], form["CallSid"]) == ("+12025550199", seen["callSid"])
    assert seen["customParameters"] == {**call.parameters, "tenant": "<7&é>"}


async def test_a_stream_on_another_host_is_followed_only_when_named():
    calls = []

    async def agent(socket):
        calls.append(await socket.recv())

    async with websocket_server(agent) as port:
        # Another spelling of loopback stands in for another host, so that nothing leaves this machine.
        with http_server(lambda _: twiml(f"ws://127.1:{port}/media")) as (url, _):
            with pytest.raises(AgentError, match=r"stream_host=127\.1"):
                async with calling(url, "twilio"):
                    pass
            assert not calls
            for options in ({"stream_host": "127.1"}, {"stream_url": f"ws://127.0.0.1:{port}"}):
                async with calling(url, "twilio", options=options) as line:
                    await line.receive()
    assert len(calls) == 2


async def test_wss_on_the_webhooks_own_plain_port_is_dialled_without_tls():
    def answer(request):
        return (404, {}, "") if "Upgrade" in request.headers else twiml(f"wss://{request.headers['Host']}/media")

    with http_server(answer) as (url, requests), pytest.raises(AgentError):
        async with calling(url, "twilio"):
            pass
    assert (requests[1].path, requests[1].headers["Upgrade"]) == ("/media", "websocket")


@pytest.mark.parametrize(
    ("answer", "kind", "diagnosis"),
    [
        ((403, {}, ""), "credentials", "option auth_token"),
        ({"ok": True}, "protocol", "did not answer with TwiML"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><Response>&a;</Response>', "protocol", "did not answer with TwiML"),
        ("<Response><Say>Hi</Say><Hangup/></Response>", "protocol", "it has <Say>, <Hangup>"),
        ('<Response><Start><Stream url="wss://a"/></Start></Response>', "protocol", "only listens"),
        (twiml("/media"), "protocol", "needs a wss:// URL"),
        (twiml("ws://127.0.0.1:port"), "protocol", "not valid"),
        ("x" * 5_000, "oversized", "limits.message_bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_webhook_that_leads_nowhere(answer, kind, diagnosis):
    with http_server(lambda _: answer) as (url, _), pytest.raises(AgentError, match=diagnosis) as caught:
        async with calling(url, "twilio", limits={"message_bytes": 4_096}):
            pass
    assert caught.value.kind == kind
