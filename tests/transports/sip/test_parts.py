"""The parts of SIP and RTP that need no socket."""

import random
from contextlib import suppress

import pytest

from haize_voice.model.errors import InputError
from haize_voice.model.overrides import with_agent
from haize_voice.model.secrets import public_settings, public_url
from haize_voice.model.settings import Settings
from haize_voice.transports.sip import digest
from haize_voice.transports.sip.media import media_host
from haize_voice.transports.sip.message import MalformedSipError, SipMessage, framed_length, parse_message
from haize_voice.transports.sip.negotiation import Negotiation
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.rtp import parse_packet
from haize_voice.transports.sip.sdp import MediaError
from haize_voice.transports.sip.uri import parse_uri
from tests.transports.sip.scripted import transport_to

SDP = b"v=0\r\nc=IN IP4 127.0.0.1\r\nm=video 5000 RTP/AVP 96\r\nm=audio 4000 RTP/AVP 18 8 0 96\r\n"
SDP += b"a=rtpmap:96 telephone-event/8000\r\n"
INVITE = (
    b"INVITE sip:a@b SIP/2.0\r\nv: SIP/2.0/UDP a;branch=z9hG4bK1, SIP/2.0/UDP b;branch=2\r\n"
    b'f: "Smith, Jo" <sip:jo@a>;tag=1\r\nt:\r\n <sip:a@b>\r\ni: 1\r\nCSeq: 1 INVITE\r\n'
    b'Record-Route: "a,b" <sip:p;lr>, <sip:q,r@s;lr>\r\nl: %d\r\n\r\n' % len(SDP)
) + SDP


def negotiation(needs_srtp=False):
    return Negotiation("127.0.0.1", 2000, SipOptions(), needs_srtp)


@pytest.mark.parametrize(
    ("address", "place"),
    [
        ("sip:agent@Host", ("host", 5060, "udp")),
        ("sip:+15550100;npdi@[::1]:70;transport=TCP", ("::1", 70, "tcp")),
        ("sips:host;transport=tcp", ("host", 5061, "tls")),
    ],
)
def test_addresses(address, place):
    uri = parse_uri(address)
    assert (uri.host, uri.port, uri.kind) == place
    assert public_url(address) == address


@pytest.mark.parametrize(
    ("address", "settings", "complaint"),
    [
        ("ws://127.0.0.1", {}, "write it as sip:user@host"),
        ("sip:a@127.0.0.1\r\nX: y", {}, "not a SIP address"),
        ("sip:a@127.0.0.1:99999", {}, "port"),
        ("sips:a@127.0.0.1;transport=udp", {}, "always TLS"),
        ("sip:a:hunter22@127.0.0.1", {}, "may hold no password"),
        ("sips:a@127.0.0.1", {"options": {"proxy": "sip:127.0.0.1"}}, "proxy must too"),
        ("sips:a@127.0.0.1", {"hooks": {"trigger": "true"}}, "certificate: it is required"),
        ("sips:a@127.0.0.1", {"options": {"certificate": __file__}}, "needs a PEM certificate"),
        ("sip:a@127.0.0.1", {"options": {"codecs": "opus"}}, "option codecs"),
        ("sip:a@127.0.0.1", {"options": {"listen": "everywhere"}}, "IP:PORT"),
        ("sip:a@127.0.0.1", {"options": {"rtp_ports": "9-1"}}, "a range"),
        ("sip:a@127.0.0.1", {"options": {"password": "hunter22"}}, "username"),
        ("sip:a@127.0.0.1", {"options": {"from_number": "1>\r\nX: y"}}, "option from_number"),
        ("sip:a@127.0.0.1", {"options": {"numbers": "+15550100"}}, "hooks.trigger"),
        ("sip:a@127.0.0.1", {"headers": {"v": "x"}}, "cannot be set"),
        ("sip:a@127.0.0.1", {"parameters": {"a b": "x"}}, "name of a SIP header"),
    ],
)
def test_bad_settings_fail_before_dialling(address, settings, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        transport_to(address, **settings)
    assert "hunter22" not in str(raised.value)


def test_credentials_and_routes_stay_with_their_own_agent():
    options = {"username": "jo", "password": "pw", "proxy": "sip:edge.test", "listen": "0.0.0.0", "codecs": "pcma"}
    own = Settings(agent="sips:+15550100@trunk.test", protocol="sip", options=options)
    assert with_agent(own, "sip:+15550199@trunk.test:5061;transport=tls").options == options
    for other in ("sips:+15550100@other.test", "sip:+15550100@trunk.test:5061", "sips:+15550100@trunk.test:7"):
        assert with_agent(own, other).options == {"codecs": "pcma"}
    assert public_settings(own).options == options | {"password": "***"}
    assert public_url("sip:jo:p@ss@trunk.test") == "sip:jo@trunk.test"


def test_compact_folded_and_listed_headers():
    message = parse_message(INVITE + b"trailing")
    assert (message.branch, message.get("to"), message.body) == ("z9hG4bK1", "<sip:a@b>", SDP)
    assert message.listed("record-route") == ['"a,b" <sip:p;lr>', "<sip:q,r@s;lr>"]
    assert (framed_length(INVITE[:-1]), framed_length(INVITE * 2)) == (None, len(INVITE))
    with pytest.raises(MalformedSipError):
        framed_length(b"x" * 70_000)


def test_damaged_packets_raise_only_what_is_handled():
    chance, read = random.Random(1), 0
    for _ in range(3000):
        data = bytearray(INVITE)
        for at in chance.sample(range(len(data) - 3), 3):
            data[at] = chance.choice(b'\r\n\0\xff :;,<>"09=/')
        parse_packet(b"\x90" + chance.randbytes(chance.randrange(30)))
        with suppress(MalformedSipError, MediaError):
            message = parse_message(bytes(data))
            assert message.sequence and message.to_bytes() and message.for_log()
            read += bool(negotiation().answer(message.body))
    assert read > 100


@pytest.mark.parametrize(
    ("algorithm", "proof"),
    [
        ("MD5", "8ca523f5e9506fed4657c9700eebdbec"),
        ("SHA-256", "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"),
    ],
)
def test_digest_gives_the_answers_of_rfc_7616(monkeypatch, algorithm, proof):
    monkeypatch.setattr(digest, "_cnonce", lambda: "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ")
    fields = 'realm="http-auth@example.org", qop="auth, auth-int", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"'
    offered = [("WWW-Authenticate", f"Digest {fields}, algorithm={name}") for name in ("MD5", algorithm)]
    answers, challenge = digest.Digest("Mufasa", "Circle of Life"), SipMessage(status=401, headers=offered)
    assert answers.learn(challenge)
    assert f'response="{proof}"' in answers.headers(SipMessage("GET", "/dir/index.html"))[0][1]
    assert not answers.learn(challenge)


def test_an_answer_takes_the_peers_first_usable_codec_and_declines_video():
    answer, agreement = negotiation().answer(SDP)
    assert (agreement.codec, agreement.keys_type) == ("pcma", 96)
    assert b"m=video 0 RTP/AVP 96\r\nm=audio 2000 RTP/AVP 8 96\r\n" in answer


def test_srtp_is_never_given_up():
    for step in (negotiation(needs_srtp=True).answer, negotiation(needs_srtp=True).take_answer):
        with pytest.raises(MediaError, match="srtp=false"):
            step(SDP)


@pytest.mark.parametrize(
    ("described", "peer", "chosen"),
    [
        ("127.0.0.2", "127.0.0.1", "127.0.0.2"),
        ("10.0.0.9", "10.0.0.1", "10.0.0.9"),
        ("10.0.0.9", "127.0.0.1", "127.0.0.1"),
        ("127.0.0.1", "10.0.0.1", "10.0.0.1"),
        ("169.254.0.9", "10.0.0.1", "10.0.0.1"),
        ("224.0.0.9", "10.0.0.1", "10.0.0.1"),
        ("media.test", "10.0.0.1", "10.0.0.1"),
    ],
)
def test_where_audio_may_be_sent(described, peer, chosen):
    assert media_host(described, peer) == chosen
