"""Calls to and from baresip and SIPp, directly and through Kamailio. They run side by side, since each only waits.

test_real_peers.py runs this file, in a network namespace where it can have one.
"""

import asyncio
import socket
from contextlib import aclosing
from itertools import product
from pathlib import Path

import pytest
import soundfile

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, HangUp, Hold, Sound, Transfer
from haize_voice.transports.codec import CallSetup
from tests.transports.loopback import tone
from tests.transports.sip import real_peers
from tests.transports.sip.real_peers import address, through
from tests.transports.sip.scripted import WAIT_S, pitch_of, transport_to

pytestmark = pytest.mark.anyio
KINDS = ("udp", "tcp", "tls")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return real_peers.write_certificates(tmp_path_factory.mktemp("sip"))


@pytest.fixture(scope="module")
def echo(folder):
    with real_peers.baresip(folder) as phone:
        yield phone


@pytest.fixture(scope="module")
def proxy(folder):
    with real_peers.kamailio(folder) as port:
        yield port


async def talk_until(line, is_done):
    """Send 600 Hz in real time, until the frames that came back are enough."""
    frames = []

    async def read():
        while not is_done(frames):
            frames.extend(await line.receive())
            await asyncio.sleep(0)

    reading = asyncio.create_task(read())
    async with asyncio.timeout(WAIT_S):
        while not reading.done():
            await line.send([Sound(tone(600, 0.02))])
            await asyncio.sleep(0.02)
    await reading
    return frames


def has_sound(frames):
    return sum(isinstance(frame, Sound) and frame.audio.max() > 0.05 for frame in frames) >= 15


async def echo_call(agent, folder, keys=True, **options):
    async with aclosing(transport_to(agent, options=options, ca_file=str(folder / "ca.pem"))) as transport:
        line = await transport.open(CallSetup("c", {"debtor": "Jo Miller"}))
        try:
            frames = await talk_until(line, has_sound)
            if keys:
                await line.send([Dtmf("7")])
                await talk_until(line, lambda frames: Dtmf("7") in frames)
            line._needs_bye = False
            goodbye = await line.dialog.request("BYE")
        finally:
            await line.close()
    agreed = line.media.agreement
    return pitch_of(frames), agreed.codec, agreed.cryptos is not None, bool(line.dialog.routes), goodbye.status


async def test_baresip_echoes_each_codec_and_keys_directly_and_through_kamailio(folder, echo, proxy):
    calls, expected = [], []
    for (kind, codec), has_proxy in product(zip(KINDS, ("pcmu", "pcma", "g722"), strict=True), (False, True)):
        agent = address("secure" if kind == "tls" else "plain", echo.port, kind)
        calls.append(echo_call(agent, folder, codecs=codec, **(through(proxy, kind) if has_proxy else {})))
        expected.append((600, codec, kind == "tls", has_proxy, 200))
    assert await asyncio.gather(*calls) == expected


async def test_sipp_answers_directly_and_through_kamailio(folder, proxy):
    with real_peers.sipp(folder, "-sf", Path(__file__).with_name("answers.xml"), "-rtp_echo") as (port, _):
        routes = [{}, *(through(proxy, kind) for kind in KINDS)]
        calls = (echo_call(f"sip:agent@127.0.0.1:{port}", folder, keys=False, srtp=False, **one) for one in routes)
        assert await asyncio.gather(*calls) == [(600, "pcmu", False, bool(one), 200) for one in routes]


async def test_a_wrong_password_and_an_unknown_certificate_are_diagnosed(folder, echo, proxy):
    with pytest.raises(AgentError, match=r"407.*refused our credentials"):
        await echo_call(address("plain", echo.port, "udp"), folder, **through(proxy, "udp") | {"password": "wrong"})
    with pytest.raises(AgentError, match="not trusted"):
        await transport_to(address("secure", echo.port, "tls")).open(CallSetup("c"))


async def test_baresip_calls_us_then_holds_and_transfers_or_hangs_up(folder, proxy):
    async def call(kind, phone, ending):
        async def trigger(to):
            await asyncio.to_thread(phone.command, "dial", to)

        options = {"certificate": str(folder / "peer.pem"), "srtp": False}
        settings = {"hooks": {"trigger": "true"}, "options": options, "ca_file": str(folder / "ca.pem")}
        async with aclosing(transport_to(address("plain", phone.port, kind), **settings)) as transport:
            line = await transport.open(CallSetup("a1b2c3", trigger=trigger))
            try:
                assert pitch_of(await talk_until(line, has_sound)) == 440
                for command, frame in ((["hold"], Hold(True)), (["resume"], Hold(False)), ending):
                    await asyncio.to_thread(phone.command, *command)
                    await talk_until(line, lambda frames, frame=frame: frame in frames)
            finally:
                await line.close()
        return bool(line.dialog.routes)

    soundfile.write(sound := folder / "tone.wav", tone(440, 60, 8000), 8000)
    with socket.socket(type=socket.SOCK_DGRAM) as desk:
        desk.bind(("127.0.0.1", 0))
        to = f"sip:desk@127.0.0.1:{desk.getsockname()[1]}"
        transfers, hangs_up = (["transfer", to], Transfer(to)), (["hangup"], HangUp())
        routed = f';outbound="sip:127.0.0.1:{proxy}"'
        with (
            real_peers.baresip(folder, plays=sound, account=routed) as one,
            real_peers.baresip(folder, plays=sound) as two,
            real_peers.baresip(folder, plays=sound) as three,
        ):
            calls = call("udp", one, transfers), call("tcp", two, hangs_up), call("tls", three, transfers)
            assert await asyncio.gather(*calls) == [True, False, False]


async def test_sipp_calls_us(folder):
    async def trigger(to):
        user, place = to.removeprefix("sip:").split("@")
        with real_peers.sipp(folder, "-sn", "uac", "-s", user, "-m", "1", "-d", "500", place) as (_, process):
            outcome.set_result(await asyncio.to_thread(process.wait, WAIT_S))

    real_peers.program("sipp")
    outcome = asyncio.get_running_loop().create_future()
    async with aclosing(transport_to("sip:sipp@127.0.0.1", hooks={"trigger": "true"})) as transport:
        line = await transport.open(CallSetup("a1b2c3", trigger=trigger))
        assert (await line.receive(), await outcome) == ([HangUp()], 0)
        await line.close()
