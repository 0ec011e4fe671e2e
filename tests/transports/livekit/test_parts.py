import json
import sys

import numpy as np
import pytest

from haize_voice.call.log import CallLog
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.files.settings import load_settings
from haize_voice.model.audio import silence
from haize_voice.model.errors import InputError
from haize_voice.model.frame import Clear, Mark, Sound, Text
from haize_voice.model.settings import Settings
from haize_voice.transports.livekit.live_audio import LagTrimmer, TrackMixer
from haize_voice.transports.livekit.options import JobOptions
from haize_voice.transports.livekit.playback import PausablePlayback
from haize_voice.transports.opening import make_transport
from tests.transports.loopback import audio_of, tone

URL, KEYS = "wss://rooms.example", {"api_key": "key", "api_secret": "secret"}
RAMP = np.arange(1000, dtype=np.float32)


def test_a_pause_keeps_what_had_not_played_even_if_the_resume_overtakes_it():
    playback = PausablePlayback()
    playback.add([Sound(RAMP[:600])])
    playback.add([Sound(RAMP[600:900])])
    assert (playback.pause(), playback.resume()) == ([Clear()], [])
    assert playback.add([Sound(RAMP[900:])]) + playback.end_segment() == []
    *rest, mark = playback.cleared(400)
    assert audio_of(rest).tolist() == RAMP[500:].tolist()
    assert playback.has_played(mark)


def test_a_paused_segment_has_not_finished_though_its_mark_is_echoed():
    playback = PausablePlayback()
    playback.add([Sound(RAMP)])
    (first,) = playback.end_segment()
    playback.pause()
    assert playback.cleared(100) == []
    _, second = playback.resume()
    assert (playback.has_played(first), playback.has_played(second)) == (False, True)


def test_a_clear_drops_paused_audio_and_an_empty_segment_gets_no_mark():
    playback = PausablePlayback()
    playback.add([Sound(RAMP)])
    playback.pause()
    assert playback.clear() + playback.cleared(1000) + playback.resume() == []
    assert [type(frame) for frame in playback.end_segment() + playback.end_segment()] == [Mark]


def test_a_late_burst_is_made_up_for_in_the_next_pause_and_never_in_speech():
    trimmer, speech = LagTrimmer(), tone(440, 0.02)
    queued = sum(len(trimmer.pass_on(speech)) for _ in range(50))
    assert queued >= 16_000
    for _ in range(100):
        trimmer.played(320)
        queued += len(trimmer.pass_on(silence(320))) - 320
    assert 0 < queued <= 1600


def test_tracks_are_mixed_and_one_that_stalls_does_not_hold_the_others_back():
    mixer, level = TrackMixer(), np.full(320, 0.25, dtype=np.float32)
    assert len(mixer.push("voice", level)) == 320
    assert len(mixer.push("background", level)) == 0
    assert mixer.push("voice", level).tolist() == [0.5] * 320
    assert sum(len(mixer.push("background", level)) for _ in range(20)) == 6400


def test_words_that_follow_their_audio_go_to_the_turn_that_said_them():
    log = CallLog(texts=[(20_000, Text("agent", "Hello.", follows_audio=True))])
    turns, _ = log.transcribe([SpeechSegment(0, 16_000), SpeechSegment(64_000, 80_000)], 5000)
    assert [turn.protocol_text for turn in turns] == ["Hello.", ""]


@pytest.mark.parametrize("template", [{"to": {"name": "{name}"}}, '{"to": {"name": "{name}"}}'])
def test_metadata_stays_json(template):
    assert json.loads(JobOptions(metadata=template).job_metadata({"name": 'Jo "J"'})) == {"to": {"name": 'Jo "J"'}}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({}, "either api_key and api_secret, or token"),
        ({"options": {"api_key": "key"}}, "either api_key and api_secret, or token"),
        ({"options": {**KEYS, "token": "token"}}, "either api_key and api_secret, or token"),
        ({"options": {"token": "token"}, "parameters": {"name": "Jo"}}, "cannot be added to a token"),
        ({"options": {**KEYS, "metadata": "text"}}, "needs agent_name"),
        ({"options": KEYS, "headers": {"X-Team": "blue"}}, "sends no `headers`"),
        ({"agent": "agent.py"}, "use --protocol livekit-console"),
        ({"protocol": "livekit-console"}, "for a server's URL use --protocol livekit"),
        ({"protocol": "livekit-console", "agent": "missing.py"}, "missing.py: no such agent file"),
        ({"protocol": "livekit-console", "agent": __file__, "options": {"python": "no/python"}}, "no program no/"),
    ],
)
def test_bad_settings_are_refused_before_any_call(settings, complaint):
    pytest.importorskip("livekit.rtc")
    with pytest.raises(InputError, match=complaint):
        make_transport(Settings(**{"agent": URL, "protocol": "livekit", **settings}))


@pytest.mark.parametrize(("protocol", "agent"), [("livekit", URL), ("livekit-console", __file__)])
def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch, protocol, agent):
    monkeypatch.setitem(sys.modules, "livekit", None)
    with pytest.raises(InputError, match=r"pip install 'haize-voice\[livekit\]'"):
        make_transport(Settings(agent=agent, protocol=protocol))


def test_only_a_server_elsewhere_is_capped_and_only_new_rooms_go_to_ray():
    pytest.importorskip("livekit.rtc")
    far = make_transport(Settings(agent=URL, protocol="livekit", options=KEYS))
    near = make_transport(Settings(agent="ws://localhost:7880", protocol="livekit", options={"token": "token"}))
    console = make_transport(Settings(agent=__file__, protocol="livekit-console"))
    assert (far.is_metered, near.is_metered) == (True, False)
    assert [bool(one.needs_one_process) for one in (far, near, console)] == [False, True, True]


def test_the_agents_file_is_found_beside_the_settings(tmp_path):
    (path := tmp_path / "haize-voice.yaml").write_text("agent: src/agent.py\nprotocol: livekit-console\n")
    assert load_settings(path).agent == str(tmp_path / "src" / "agent.py")
