import logging
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("livekit.rtc")
pytest.importorskip("aiortc")

from livekit.rtc._proto.stats_pb2 import RtcStats

from haize_voice.model.errors import AgentError
from haize_voice.model.settings import Settings
from haize_voice.transports.livekit.room import loss_fault
from haize_voice.transports.opening import make_transport
from tests.transports.livekit.stand_in import IN_OWN_NETWORK, KEY, NO_OWN_NETWORK, can_make_own_network, stand_in_server
from tests.transports.loopback import CALL


def test_calls_by_the_real_sdk():
    if not can_make_own_network():
        pytest.skip(NO_OWN_NETWORK)
    calls = Path(__file__).with_name("room_calls.py")
    command = [*IN_OWN_NETWORK, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", calls]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.anyio
async def test_a_refusal_names_the_options_and_shows_no_token(caplog):
    caplog.set_level(logging.DEBUG, "haize_voice")
    options = {"api_key": KEY, "api_secret": "the-wrong-secret-of-thirty-two-bytes"}
    async with stand_in_server() as server:
        with pytest.raises(AgentError, match=r"check the options api_key and api_secret.*invalid token") as caught:
            await make_transport(Settings(agent=server.url, protocol="livekit", options=options)).open(CALL)
    assert (caught.value.kind, server.rooms) == ("credentials", [])
    assert "invalid token" in caplog.text
    assert "eyJ" not in f"{caught.value} {caplog.text}"


def test_a_lossy_line_is_not_held_against_the_agent():
    def stats(lost_of_agent, lost_of_caller):
        return [
            RtcStats(inbound_rtp={"received": {"packets_lost": lost_of_agent, "packets_received": 900}}),
            RtcStats(remote_inbound_rtp={"received": {"packets_lost": lost_of_caller}}),
            RtcStats(outbound_rtp={"sent": {"packets_sent": 1000}}),
        ]

    def concealed(silently):
        counts = {"total_samples_received": 480_000, "concealed_samples": 96_000, "silent_concealed_samples": silently}
        return [*stats(0, 0), RtcStats(inbound_rtp={"inbound": counts})]

    assert loss_fault(stats(20, 20)) is None
    assert loss_fault(concealed(silently=90_000)) is None
    assert "20% of the agent's audio was lost or late" in str(loss_fault(concealed(silently=0)))
    assert "no audio packet came" in str(loss_fault(stats(0, 0)[1:]))
    assert "100 of the agent's 1000 audio packets" in str(loss_fault(stats(100, 0)))
    assert "60 of the caller's 1000 audio packets" in str(loss_fault(stats(0, 60)))
