from urllib.parse import parse_qsl, urlsplit

import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Transfer, Words
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.protocols.twilio import TwilioCodec
from haize_voice.transports.protocols.twilio_call import TwilioOptions
from haize_voice.transports.protocols.twiml_urls import request_url, socket_url
from tests.transports.loopback import calling, http_server, next_json, receive_until, says, websocket_server

pytest.importorskip("twilio")
from twilio.request_validator import RequestValidator
from twilio.twiml.voice_response import VoiceResponse

pytestmark = pytest.mark.anyio
CONNECT = '<Connect><Stream url="{}"/></Connect>'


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
                await receive_until(line)
    form = dict(parse_qsl(requests[0].body.decode()))
    assert validator.validate(url + requests[0].path, form, requests[0].headers["X-Twilio-Signature"])
    assert validator.validate(stream_url, {}, seen["signature"])
    assert (form["From"], form["CallSid"]) == ("+12025550199", seen["callSid"])
    assert (form["FromCountry"], form["CalledState"]) == ("US", "DC")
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
                    await receive_until(line)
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
        (twiml("https://127.0.0.1/media"), "protocol", "needs a wss:// URL"),
        (twiml("wss://None/ws"), "protocol", r"set the option stream_url=ws://127\.0\.0\.1:"),
        (f"<Response><Hangup/>{CONNECT.format('ws://127.0.0.1:1')}</Response>", "protocol", "ends the call before"),
        ("<Response><Redirect>http://127.1:1/a</Redirect></Response>", "protocol", "not the webhook's own origin"),
        ("<Response><Redirect>/again</Redirect></Response>", "protocol", "more than 20 other documents"),
        ("<Response><Gather><Say>Press 1.</Say></Gather></Response>", "protocol", "option gather_digits"),
        ("<Response><Play>/audio/notice.mp3?v=2</Play></Response>", "protocol", 'recordings={"notice.mp3"'),
        ("<Response><Connect><Room>a</Room></Connect></Response>", "protocol", "it has <Connect><Room>"),
        (
            '<Response><Start><Stream url="/a"/></Start><Connect><ConversationRelay url="/b"/></Connect></Response>',
            "protocol",
            "use --protocol conversation-relay",
        ),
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


@pytest.mark.parametrize(
    ("webhook", "named", "options", "dialled"),
    [
        ("http://127.0.0.1:5050/in", "wss://127.0.0.1/media", {}, "ws://127.0.0.1:5050/media"),
        ("http://a.example/in", "wss://a.example/media", {}, "wss://a.example/media"),
        ("http://127.0.0.1:5050/in", "wss://127.0.0.1:6060/media", {}, "wss://127.0.0.1:6060/media"),
        ("https://a.example/calls/in", "media", {}, "wss://a.example/calls/media"),
        (
            "http://localhost:1/in",
            "wss://a.example/call/7",
            {"stream_url": "ws://localhost:2"},
            "ws://localhost:2/call/7",
        ),
        ("http://localhost:1/in", "wss://a.example/call/7", {"stream_url": "ws://localhost:2/"}, "ws://localhost:2/"),
        ("http://localhost:1/in", "wss://a.example/ws", {"public_origin": "https://a.example"}, "ws://localhost:1/ws"),
    ],
)
def test_where_a_streams_url_leads(webhook, named, options, dialled):
    assert socket_url(named, webhook, TwilioOptions(**options)) == dialled


@pytest.mark.parametrize(
    ("named", "asked"),
    [
        ("next?a=1", "http://127.0.0.1:5050/calls/next?a=1"),
        ("https://127.0.0.1/next", "http://127.0.0.1:5050/next"),
        ("https://a.example/next", "http://127.0.0.1:5050/next"),
        ("http://127.0.0.1:6060/next", None),
        ("//b.example/next", None),
        ("file:///next", None),
    ],
)
def test_further_twiml_comes_only_from_the_webhooks_own_server(named, asked):
    options = TwilioOptions(public_origin="https://a.example")
    assert request_url(named, "http://127.0.0.1:5050/calls/in", options) == asked


async def run_twiml(documents, **options):
    """Each document, by its path, has {} for a stream that closes at once."""
    sockets = []

    async def agent(socket):
        sockets.append(socket.request)
        await says()(socket)

    async with websocket_server(agent) as port:

        def answer(request):
            return f"<Response>{documents[urlsplit(request.path).path]}</Response>".format(f"ws://127.0.0.1:{port}/m")

        with http_server(answer) as (url, requests):
            async with calling(url, "twilio", options=options) as line:
                frames = await receive_until(line, Transfer)
    return frames, line.warnings, requests, sockets


async def test_verbs_run_in_order_around_the_stream():
    before = (
        "<Say>This call is <emphasis>recorded</emphasis>.</Say><Pause/><Play>/a/ai.mp3</Play><Play>/ring.wav</Play>"
    )
    after = "<Say>One moment.</Say><Dial><Number>+12025550199</Number></Dial><Say>Never said.</Say>"
    recordings = {"ai.mp3": "I am an AI.", "*.wav": ""}
    frames, warnings, requests, _ = await run_twiml({"/": before + CONNECT + after}, recordings=recordings)
    said = [Words("This call is recorded."), Words("I am an AI."), Words("One moment.")]
    assert (frames, warnings, len(requests)) == ([*said, Transfer("+12025550199")], [], 1)


async def test_gather_action_and_redirect_lead_on_to_further_twiml():
    documents = {
        "/": '<Gather action="/menu"><Say>Press one.</Say></Gather><Hangup/>',
        "/menu": '<Connect action="/ended" method="GET"><Stream url="{}"/></Connect><Say>Never said.</Say>',
        "/ended": "<Redirect>/again</Redirect>",
        "/again": CONNECT + "<Hangup/>",
    }
    frames, _, requests, sockets = await run_twiml(documents, gather_digits="1", auth_token="s3cret-token")
    assert (frames, len(sockets)) == ([Words("Press one."), HangUp()], 2)
    assert [urlsplit(request.path).path for request in requests] == list(documents)
    assert dict(parse_qsl(requests[1].body.decode()))["Digits"] == "1"
    ended = requests[2]
    assert ("CallStatus=in-progress" in ended.path, ended.body) == (True, b"")
    url = f"http://{ended.headers['Host']}{ended.path}"
    assert RequestValidator("s3cret-token").validate(url, {}, ended.headers["X-Twilio-Signature"])


async def test_an_action_elsewhere_is_not_followed_and_a_streams_query_is_not_sent():
    connect = '<Connect action="http://127.1:1/ended"><Stream url="{}?tenant=7"/></Connect>'
    frames, warnings, requests, sockets = await run_twiml({"/": connect})
    assert (frames, len(requests), sockets[0].path) == ([HangUp()], 1, "/m")
    assert "has a query" in warnings[0]
    assert "not followed" in warnings[1]


async def test_the_public_origin_is_what_is_signed():
    options = {"auth_token": "s3cret-token", "public_origin": "https://agent.example"}
    _, _, [request], [socket] = await run_twiml({"/": CONNECT}, **options)
    validator, form = RequestValidator("s3cret-token"), dict(parse_qsl(request.body.decode()))
    assert validator.validate("https://agent.example/", form, request.headers["X-Twilio-Signature"])
    assert validator.validate("wss://agent.example/m", {}, socket.headers["X-Twilio-Signature"])
