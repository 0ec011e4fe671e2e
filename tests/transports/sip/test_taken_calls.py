"""Calls that the agent places, played by a scripted peer."""

import asyncio
from contextlib import aclosing

import pytest

from haize_voice.doctor.probe import PROBE_POLICY
from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.sip import numbers
from tests.transports.sip.scripted import heard, pitch_of, scripted_peer, tone_packets, transport_to

pytestmark = pytest.mark.anyio


def listening(**options):
    return aclosing(transport_to("sip:agent@127.0.0.1", hooks={"trigger": "true"}, options=options))


async def awaited(transport, call_id):
    """The task that waits for a call, and the address that its trigger was given."""
    addresses = asyncio.Queue()
    opening = asyncio.create_task(transport.open(CallSetup(call_id, trigger=addresses.put)))
    return opening, await addresses.get()


async def hang_up(line, peer):
    await asyncio.gather(line.close(), peer.accept_bye())


async def test_overlapping_calls_find_their_cases():
    async with listening() as transport, scripted_peer() as one, scripted_peer() as other:
        (first, first_address), (second, address) = [await awaited(transport, name) for name in ("a1b2c3", "d4e5f6")]
        await other.call(address.replace("d4e5f6", "desk"), "X-Call: d4e5f6", body="")  # Its SDP comes in the ACK.
        assert "refresher=uac" in await one.call(first_address, "Supported: timer", "Session-Expires: 90")
        for opening, peer, hz in ((first, one, 440), (second, other, 880)):
            line = await opening
            await peer.play(tone_packets(hz, 10))
            assert pitch_of(await heard(line, 15)) == hz
            await hang_up(line, peer)
        assert (await one.call(first_address)).startswith("SIP/2.0 404")


async def test_the_address_to_call_never_looks_like_a_telephone_number():
    async with listening() as transport:
        opening, address = await awaited(transport, "120255501001")
        opening.cancel()
        await asyncio.wait([opening])
    assert "120255501001" in address and not transport_to(address).is_metered


async def test_a_number_serves_one_call_at_a_time_and_is_retired_if_it_was_never_called():
    async with listening(numbers="+12025550100", ring_timeout="500ms") as transport, scripted_peer() as peer:
        first, number = await awaited(transport, "a1b2c3")
        waiting = asyncio.create_task(awaited(transport, "d4e5f6"))
        await peer.call("sip:2025550100@127.0.0.1", port=transport._shared.sockets.local[1])
        line = await first
        assert number == "+12025550100" and not waiting.done()
        await hang_up(line, peer)
        with pytest.raises(AgentError, match="never called: nothing came"):
            await (await waiting)[0]
        with pytest.raises(AgentError, match="none is left"):
            await transport.open(CallSetup("g7h8i9"))


async def test_a_redial_is_not_taken_for_the_numbers_next_case(monkeypatch):
    async def dial(peer, *lines):
        return (await peer.call("sip:+12025550100@127.0.0.1", *lines, port=transport._shared.sockets.local[1]))[8:11]

    monkeypatch.setattr(numbers, "_REST_S", 0.3)
    async with listening(numbers="+12025550100") as transport, scripted_peer() as peer, scripted_peer() as redial:
        first, _ = await awaited(transport, "a1b2c3")
        assert await dial(peer) == "200"
        waiting = asyncio.create_task(awaited(transport, "d4e5f6"))
        await hang_up(await first, peer)
        assert await dial(redial) == "404" and not waiting.done()  # The number rests.
        second, _ = await waiting
        assert await dial(redial, "X-Call: a1b2c3") == "404" and not second.done()
        assert await dial(redial) == "200"  # Only the call that follows shows this one up.
        line = await second
        assert await dial(peer) == "404"
        with pytest.raises(AgentError, match=r"called \+12025550100 twice"):
            await line.receive()
        await hang_up(line, redial)


async def test_a_stranger_gets_no_answer_and_the_diagnosis_names_it():
    async with listening(ring_timeout="300ms") as transport, scripted_peer("127.0.0.2") as stranger:
        opening, address = await awaited(transport, "a1b2c3")
        calling = asyncio.create_task(stranger.call(address))
        with pytest.raises(AgentError, match=r"never called.*from 127\.0\.0\.2") as raised:
            await opening
        assert raised.value.kind == "never_called" and not stranger.seen and not transport.may_retry
        calling.cancel()


async def test_a_call_without_a_usable_codec_is_refused_and_diagnosed():
    async with listening() as transport, scripted_peer() as peer:
        opening, address = await awaited(transport, "a1b2c3")
        assert (await peer.call(address, body=peer.sdp("96", "a=rtpmap:96 opus/48000/2\r\n"))).startswith("SIP/2.0 488")
        with pytest.raises(AgentError, match="only opus/48000"):
            await opening


async def test_a_trigger_that_fails_ends_the_wait():
    async def trigger(_):
        raise AgentError("the trigger hook exited with status 1", "hook")

    async with listening() as transport:
        with pytest.raises(AgentError, match="status 1"):
            await transport.open(CallSetup("a1b2c3", trigger=trigger))


@pytest.mark.models
async def test_a_fault_that_is_usually_retried_triggers_no_second_call(tmp_path):
    scenario = Scenario(name="s", policy="collections", opens="caller", caller={"turns": [{"wait": "1s"}]})
    asked = tmp_path / "asked"
    hooks, limits = {"trigger": f'echo "$HAIZE_VOICE_TO" >> {asked}'}, {"connect_timeout": "200ms", "retries": 2}
    shared = SharedModels(Settings(agent="sip:agent@127.0.0.1", protocol="sip", hooks=hooks, limits=limits))
    async with aclosing(LocalExecutor(shared)) as executor, scripted_peer() as peer:
        placing = asyncio.create_task(executor.place(CallRequest(scenario, PROBE_POLICY, Case.clean(scenario))))
        while not (placing.done() or (asked.exists() and asked.read_text())):
            await asyncio.sleep(0.02)
        to = asked.read_text().strip()
        peer.ends = f"<{peer.address}>;tag=far", f"<{to}>", "never-acknowledged"
        peer.request("INVITE", body=peer.sdp(), uri=to, to=("127.0.0.1", int(to.rpartition(":")[2])))
        for status in ("180", "200"):
            await peer.expect(f"SIP/2.0 {status}")
        await peer.accept_bye()
        call, _ = await placing
    assert (call.fault.kind, asked.read_text().split()) == ("timeout", [to])
