"""Calls that we place, to a scripted peer."""

import asyncio
import base64
import logging
import re
import struct
import sys

import numpy as np
import pytest

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.frame import Dtmf, HangUp, Hold, Sound, Transfer
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.sip import connection, dialog, outbound, transaction
from tests.transports.loopback import tone
from tests.transports.sip.scripted import (
    QUIET,
    answered,
    dialling,
    header,
    heard,
    packets_of,
    pitch_of,
    rtp,
    scripted_peer,
    tone_packets,
    transport_to,
)

pytestmark = pytest.mark.anyio
LOGIN = {"username": "jo", "password": "open-sesame"}
ALLOW = "Allow: INVITE, ACK, BYE, OPTIONS"


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(transaction, "FIRST_RESEND_S", 0.05)
    for module in (dialog, outbound):
        monkeypatch.setattr(module, "GOODBYE_TIMEOUT_S", 0.5)


async def test_an_invite_and_its_ack_are_sent_again():
    async with dialling() as (peer, opening):
        invite = await peer.expect("INVITE")
        assert await peer.expect("INVITE", again=True) == invite
        peer.reply(invite, "200 OK", body=peer.sdp())
        ack = await peer.expect("ACK")
        await opening
        peer.reply(invite, "200 OK", body=peer.sdp())
        assert await peer.expect("ACK", again=True) == ack


async def test_a_proxy_and_the_agent_may_each_challenge():
    options = LOGIN | {"from_number": "+15550100"}
    async with dialling({"debtor": "Zoë Miller", "X-Case": "7"}, options=options) as (peer, opening):
        for status, name in (("407 Who", "Proxy-Authenticate"), ("401 Who", "WWW-Authenticate")):
            peer.reply(invite := await peer.expect("INVITE"), status, f'{name}: Digest realm="{name}", nonce="n"')
            assert header(await peer.expect("ACK"), "Via") == header(invite, "Via")
        await peer.answer()
        await opening
    assert header(peer.invite, "Authorization") and header(peer.invite, "Proxy-Authorization")
    assert (header(peer.invite, "X-debtor"), header(peer.invite, "X-Case")) == ("Zoë Miller", "7")
    assert header(peer.invite, "From").startswith("<sip:+15550100@127.0.0.1>")


async def test_no_parameter_can_add_a_header():
    async with dialling({"debtor": "Jo\r\nRoute: <sip:127.0.0.2>"}) as (peer, opening):
        with pytest.raises(InputError, match="line break"):
            await opening
        assert peer.sip.queue.empty()


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        ("486 Busy Here", "busy", "busy"),
        ("480 Unavailable", "no_answer", "nobody answered"),
        ("603 Decline", "refused", "declined"),
        ("404 Not Found", "refused", "no such address"),
        ("407 Who", "credentials", "username and password"),
        ("488 No", "protocol", "codecs and srtp"),
        ("302 Moved", "refused", "not dialled"),
    ],
)
async def test_a_refusal_is_diagnosed_and_a_redirect_is_not_followed(status, kind, words):
    async with dialling() as (peer, opening), scripted_peer() as other:
        peer.reply(await peer.expect("INVITE"), status, f"Contact: <{other.address}>")
        await peer.expect("ACK")
        with pytest.raises(AgentError, match=words) as raised:
            await opening
        assert (raised.value.kind, other.sip.queue.empty()) == (kind, True)


@pytest.mark.parametrize("suffix", ["", ";transport=tcp"])
async def test_a_closed_port_is_diagnosed(suffix):
    async with scripted_peer() as peer:
        pass
    await asyncio.sleep(0)
    with pytest.raises(AgentError, match=r"was refused|did not respond"):
        await transport_to(peer.address + suffix, limits={"connect_timeout": "1s"}).open(CallSetup("c"))


async def test_no_answer_is_cancelled():
    async with dialling(options={"ring_timeout": "100ms"}) as (peer, opening):
        peer.reply(invite := await peer.expect("INVITE"), "180 Ringing")
        peer.reply(cancel := await peer.expect("CANCEL"), "200 OK")
        peer.reply(invite, "487 Terminated")
        await peer.expect("ACK")
        with pytest.raises(AgentError, match="did not answer") as raised:
            await opening
    assert (raised.value.kind, header(cancel, "Via")) == ("no_answer", header(invite, "Via"))


async def test_a_stop_cancels_a_ringing_call_and_ends_an_answer_that_crosses_it():
    async with dialling(options=LOGIN) as (peer, opening):
        peer.reply(invite := await peer.expect("INVITE"), "180 Ringing")
        opening.cancel()
        await peer.expect("CANCEL")
        opening.cancel()  # A run that stops cancels its tasks again and again.
        peer.reply(invite, "200 OK", body=peer.sdp())
        await peer.expect("ACK")
        bye = await peer.expect("BYE")
        opening.cancel()
        peer.reply(bye, "407 Who", 'Proxy-Authenticate: Digest realm="r", nonce="n"')
        assert header(await peer.accept_bye(), "Proxy-Authorization")
        with pytest.raises(asyncio.CancelledError):
            await opening


async def test_a_second_phone_that_answers_is_hung_up_on():
    async with answered() as (peer, line):
        peer.reply(peer.invite, "200 OK", body=peer.sdp(), tag="second")
        await peer.expect("ACK")
        assert header(await peer.accept_bye(), "To").endswith("tag=second")
        assert not line.is_over


async def test_a_contact_at_another_host_is_not_followed():
    async with scripted_peer("127.0.0.2") as stranger, answered(f"Contact: <{stranger.address}>") as (peer, line):
        _, bye = await asyncio.gather(line.close(), peer.accept_bye())
        assert bye.startswith(f"BYE {stranger.address}") and stranger.sip.queue.empty()


async def test_the_last_words_before_a_bye_are_heard():
    async with answered() as (peer, line):
        await peer.play(tone_packets(440, 10)[::-1])
        peer.request("BYE")
        await peer.expect("SIP/2.0 200")
        sound, ending = await line.receive()
    assert (len(sound.audio), pitch_of([sound]), ending) == (3200, 440, HangUp())


async def test_a_refer_is_a_transfer_and_is_not_followed():
    async with answered() as (peer, line), scripted_peer() as desk:
        peer.request("REFER", f"Refer-To: <{desk.address}?X-Token=secret>")
        await peer.expect("SIP/2.0 202")
        assert await line.receive() == [Transfer(desk.address)]
        closing = asyncio.create_task(line.close())
        peer.reply(await peer.expect("NOTIFY"), "200 OK")
        await peer.accept_bye()
        await closing
        assert desk.sip.queue.empty() and line.unreadable is None


async def test_keys_go_both_ways():
    async with answered() as (peer, line):
        await line.send([Dtmf("5"), Dtmf("#"), *[QUIET] * 12])
        packets = [await peer.media.next() for _ in range(16)]
        events = [(one[1] >> 7, one[4:8], *struct.unpack("!BBH", one[12:])) for one in packets if one[1] & 127 == 101]
        await peer.play(rtp(at, bytes([7, 0x80, 3, 32]), 101, timestamp=1 + at // 3 * 800) for at in range(6))
        assert await line.receive() == [Dtmf("7"), Dtmf("7")]
    assert [event[2] for event in events] == [5] * 7 + [11] * 7
    assert [(marker, flags >> 7, ticks) for marker, _, _, flags, ticks in events[:7]] == [
        (1, 0, 160), (0, 0, 320), (0, 0, 480), (0, 0, 640), (0, 1, 800), (0, 1, 800), (0, 1, 800)
    ]  # fmt: skip
    assert len({event[1] for event in events}) == 2


async def test_without_key_events_the_caller_is_told_to_send_tones():
    async with answered(formats="8") as (_, line):
        assert not line.capabilities.keys


async def test_loss_and_reordering_happen_to_real_packets():
    async with answered() as (peer, line):
        audio = tone(440, 0.02)
        await line.send([Sound(audio), Sound(audio, lost=True), Sound(audio, late_ms=40), Sound(audio)])
        first, *others = [struct.unpack("!HI", (await peer.media.next())[2:8]) for _ in range(3)]
    assert [(sequence - first[0], time - first[1]) for sequence, time in others] == [(3, 480), (2, 320)]


async def test_hold_and_resume():
    async with answered() as (peer, line):
        for direction, mirrored in (("sendonly", "recvonly"), ("sendrecv", "sendrecv")):
            peer.request("INVITE", body=peer.sdp(more=f"a={direction}\r\n"))
            response = await peer.expect("SIP/2.0 200")
            assert await peer.expect("SIP/2.0 200", again=True) == response and f"a={mirrored}" in response
            peer.request("ACK")
            assert await heard(line, 1) == [Hold(direction == "sendonly")]
        await peer.media.next()
        peer.request("INVITE", body=peer.sdp("18"))
        await peer.expect("SIP/2.0 488")
        assert peer.media.queue.empty() and not line.is_over


async def test_a_session_timer_is_raised_and_refreshed():
    async with dialling() as (peer, opening):
        peer.reply(await peer.expect("INVITE"), "422 Too Small", "Min-SE: 1")
        await peer.expect("ACK")
        await peer.answer("Session-Expires: 1;refresher=uac")
        assert header(peer.invite, "Session-Expires") == "1"
        peer.reply(refresh := await peer.expect("INVITE"), "200 OK", body=peer.sdp())
        await peer.expect("ACK")
        peer.request("OPTIONS")
        await peer.expect("SIP/2.0 200")
        assert header(refresh, "Session-Expires") == "1;refresher=uac" and not (await opening).is_over


@pytest.mark.parametrize(("status", "ending"), [("481 Gone", "hang-up"), ("408 Timeout", "timeout"), (None, "timeout")])
async def test_a_call_that_is_gone_is_not_taken_for_silence(monkeypatch, status, ending):
    monkeypatch.setattr(connection, "QUIET_S", 0.01)
    monkeypatch.setattr(dialog, "REQUEST_TIMEOUT_S", 5 if status else 0.05)
    async with answered(ALLOW) as (peer, line):
        await peer.play(tone_packets(440, 1))
        await asyncio.sleep(0.02)
        await heard(line, 5)
        options = await peer.expect("OPTIONS")
        if status:
            peer.reply(options, status)
        (outcome,) = await asyncio.gather(line.receive(), return_exceptions=True)
    assert ("hang-up" if outcome == [HangUp()] else outcome.kind) == ending


async def test_a_peer_that_lists_no_options_is_asked_only_by_the_bye(monkeypatch):
    monkeypatch.setattr(connection, "QUIET_S", 0.01)
    async with answered() as (peer, line):
        await peer.play(tone_packets(440, 1))
        await asyncio.sleep(0.02)
        await heard(line, 5)
        hanging_up = asyncio.create_task(line.send([HangUp()]))
        peer.reply(await peer.expect("BYE"), "481 Gone")
        with pytest.raises(AgentError, match="audio stopped"):
            await hanging_up


@pytest.mark.parametrize(("reason", "is_fault"), [('Q.850;cause=16;text="a, b"', False), ("Q.850 ;cause=41", True)])
async def test_a_bye_for_a_network_failure_is_no_hang_up(reason, is_fault):
    async with answered() as (peer, line):
        peer.request("BYE", f"Reason: {reason}")
        (outcome,) = await asyncio.gather(line.receive(), return_exceptions=True)
    assert "cause 41" in str(outcome) if is_fault else outcome == [HangUp()]


async def test_a_refresh_with_no_offer_survives_an_ack_with_no_answer():
    async with answered() as (peer, line):
        for answer in ("", peer.sdp(more="a=inactive\r\n")):
            peer.request("INVITE")
            assert "m=audio" in await peer.expect("SIP/2.0 200")
            peer.request("ACK", body=answer)
        assert await line.receive() == [Hold(True)] and not line.is_over


async def test_a_stream_may_move_to_another_port_once_the_first_is_quiet():
    async with answered() as (peer, line), scripted_peer() as moved:
        packets = tone_packets(440, 20)
        await peer.play(packets[:10])
        await asyncio.sleep(0.12)
        await peer.play(packets[10:], through=moved.media)
        assert line.media.buffer.received == 20


@pytest.mark.parametrize(("payload_type", "is_readable"), [(13, True), (18, False)])
async def test_audio_that_turns_unreadable_is_no_silence_but_comfort_noise_is(payload_type, is_readable):
    async with answered() as (peer, line):
        await peer.play([*tone_packets(440, 1), *(rtp(at, b"x" * 20, payload_type) for at in range(2, 60))])
        assert line.unreadable is None if is_readable else "payload type 18" in str(line.unreadable)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports a closed UDP port")
async def test_an_agent_that_crashes_has_dropped_the_call(monkeypatch):
    monkeypatch.setattr(connection, "QUIET_S", 0.01)
    async with answered(ALLOW) as (peer, line):
        peer.sip.udp.close()
        await asyncio.sleep(0.02)
        with pytest.raises(AgentError, match="port closed") as raised:
            await heard(line, 1)
    assert raised.value.kind == "dropped"


async def test_a_stream_that_cannot_be_read_costs_only_its_own_call():
    async def answer(reader, writer):
        invite = await reader.readuntil(b"\r\n\r\n")
        copied = re.findall(rb"(?m)^(?:Via|From|To|Call-ID|CSeq): .*\n", invite)
        writer.write(b"SIP/2.0 486 Busy\r\n%s\r\n" % b"".join(copied) if b"X-good" in invite else b"x" * 70_000)
        await reader.read()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        transport = transport_to(f"sip:a@127.0.0.1:{server.sockets[0].getsockname()[1]};transport=tcp")
        calls = (transport.open(CallSetup("c", {name: "1"})) for name in ("bad", "good"))
        assert [error.kind for error in await asyncio.gather(*calls, return_exceptions=True)] == ["protocol", "busy"]


async def test_calls_may_share_a_named_port_and_a_range_for_audio():
    async with scripted_peer() as free:
        port = free.sip.number
    low = port - port % 2 - 200
    async with answered(options={"listen": f":{port}", "rtp_ports": f"{low}-{low + 100}"}) as (peer, _):
        assert peer.sip.source == ("127.0.0.1", port) and peer.our_media[1] in range(low, low + 100, 2)


async def test_only_the_peer_is_heard_and_bad_packets_cost_nothing():
    async with answered() as (peer, line), scripted_peer("127.0.0.2") as stranger:
        stranger.ends = peer.ends
        stranger.request("BYE", to=peer.sip.source)
        await peer.play(tone_packets(900, 10), through=stranger.media)
        assert "packets from 127.0.0.2" in str(line.unreadable)
        for junk in (b"\xff" * 900, b"BYE x SIP/2.0\r\n\r\n", b"\x80"):
            peer.sip.udp.sendto(junk, peer.sip.source)
            await peer.play([junk])
        await peer.play(tone_packets(440, 10))
        assert pitch_of(await heard(line, 15)) == 440
        assert not line.is_over and line.unreadable is None and stranger.sip.queue.empty()


async def test_behind_nat_we_advertise_an_address_and_send_to_where_audio_comes_from():
    async with dialling(options={"advertise": "127.0.0.9"}) as (peer, opening), scripted_peer() as mapped:
        await peer.answer(body=peer.sdp(host="127.0.0.3"))
        line = await opening
        await peer.play(tone_packets(440, 1), through=mapped.media)
        await line.send([QUIET])
        assert len(await mapped.media.next()) == 172
        assert line.dialog.endpoint.sockets.local[0] == "127.0.0.1"
    assert "c=IN IP4 127.0.0.9" in peer.invite and "@127.0.0.9:" in header(peer.invite, "Contact")


async def test_srtp_is_encrypted_and_no_secret_is_logged(caplog):
    caplog.set_level(logging.DEBUG, "haize_voice")
    their_key = base64.b64encode(b"aaa" * 10).decode()
    async with dialling({"token": "plainword"}, options=LOGIN | {"srtp": True}) as (peer, opening):
        peer.reply(await peer.expect("INVITE"), "401 Who", 'WWW-Authenticate: Digest realm="r", nonce="n"')
        await peer.expect("ACK")
        crypto = f"a=crypto:2 AES_CM_128_HMAC_SHA1_32 inline:{their_key}|2^31\r\n"
        await peer.answer(body=peer.sdp(more=crypto).replace("AVP", "SAVP"))
        line = await opening
        await line.send([QUIET])
        packet = await peer.media.next()
        await peer.play(tone_packets(440, 3))
        assert len(packet) == 176 and len(set(packet[12:])) > 50 and "not valid SRTP" in str(line.unreadable)
    ours = [re.search(pattern, peer.invite)[1] for pattern in (r"inline:(\S+)", r'response="(\w+)')]
    assert "sent INVITE" in caplog.text
    assert [secret for secret in (*ours, their_key, "open-sesame", "plainword") if secret in caplog.text] == []


@pytest.mark.models
@pytest.mark.parametrize("speaks", [True, False])
async def test_early_media_keeps_speech_and_drops_ringing(speaks):
    words = Synthesiser().speak("This call may be recorded.", "ljspeech")[::2] if speaks else ()
    async with dialling() as (peer, opening):
        peer.reply(invite := await peer.expect("INVITE"), "183 Progress", body=peer.sdp())
        await peer.media.next()
        packets = packets_of(np.concatenate([tone(440, 2, 8000), np.zeros(8000), words]))
        for start in range(0, len(packets), 50):
            await peer.play(packets[start : start + 50])
        peer.reply(invite, "200 OK")  # It need not repeat its SDP.
        kept_s = len((await opening).early_speech) / 16_000
    assert kept_s == pytest.approx(len(words) / 8000, abs=0.5 * speaks)


async def test_the_log_shows_facts_and_keys(caplog):
    caplog.set_level(logging.DEBUG, "haize_voice")
    parameters = {"customer_name": "Ana Ruiz", "authToken": "plainword"}
    async with dialling(parameters, headers={"X-Access": "sesame"}) as (peer, opening):
        await peer.answer()
        line = await opening
        await line.send([Dtmf("5")])
        assert line.capabilities.transfers and header(peer.invite, "X-Access") == "sesame"
    assert "X-Access: *** | X-customer_name: Ana Ruiz | X-authToken: ***" in caplog.text
    assert "sent the key 5" in caplog.text


async def test_a_wrong_password_is_told_from_a_missing_one():
    async with dialling(options=LOGIN) as (peer, opening):
        for _ in range(2):
            peer.reply(await peer.expect("INVITE"), "401 Who", 'WWW-Authenticate: Digest realm="r", nonce="n"')
            await peer.expect("ACK")
        with pytest.raises(AgentError, match="it refused our credentials"):
            await opening
