import numpy as np
import pytest

from haize_voice.files.scenarios import load_suite
from haize_voice.model.audio import to_samples
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Models
from haize_voice.recordings.channels import ChannelLayout, Channels, read_sides
from haize_voice.recordings.importing import ImportRequest, import_call
from haize_voice.recordings.reading import read_call
from haize_voice.recordings.utterances import find_speech
from haize_voice.speech.audio_files import read_audio, write_audio
from haize_voice.speech.recognition import load_listener

pytestmark = pytest.mark.models

MODELS = Models(reference="base")
NOISE = np.random.default_rng(0).normal(0, 0.1, (3, 16_000)).astype(np.float32)


@pytest.fixture(scope="module")
def sides(shared_data, tmp_path_factory):
    """A Harper Valley call, up to where John Garcia has given the phone number 715-139-0787."""
    paths = [tmp_path_factory.mktemp("call") / f"{side}.wav" for side in ("caller", "agent")]
    for path in paths:
        whole = read_audio(shared_data / "harper-valley" / "audio" / path.stem / "01cefd6f5c044a6f.wav")
        write_audio(path, whole[: to_samples(41_000)])
    return paths


@pytest.mark.parametrize(
    ("channels", "caller_channel", "message"),
    [
        ([NOISE[0]], 0, "mono recording does not show who said what"),
        ([NOISE[0], NOISE[0] / 2], 0, "same mono mix"),
        (NOISE, 0, "3 channels"),
        (NOISE[:2], 2, "channels 0 to 1"),
    ],
)
def test_sides_that_cannot_be_told_apart_are_refused(tmp_path, channels, caller_channel, message):
    write_audio(path := tmp_path / "call.wav", *channels)
    with pytest.raises(InputError, match=message):
        read_sides(path, ChannelLayout(caller_channel=caller_channel))


def test_a_stereo_call_becomes_a_timed_transcript(sides, tmp_path):
    write_audio(path := tmp_path / "call.flac", *map(read_audio, reversed(sides)))
    call = read_call(path, ChannelLayout(caller_channel=1), load_listener("base"))
    (asked,) = [turn for turn in call.turns if "phone number" in turn.text]
    answer = call.turns[call.turns.index(asked) + 1]
    assert (call.conditions.clock, call.conditions.opens) == ("recording", "agent")
    assert (asked.speaker, answer.speaker, answer.acts) == ("agent", "caller", None)
    assert (asked.start_ms, answer.start_ms) == pytest.approx((28_889, 32_220), abs=400)  # the corpus's own times


def test_echo_and_noise_are_not_speech(sides, shared_data):
    caller, agent = (read_audio(path)[: to_samples(16_000)] for path in sides)
    bark = read_audio(shared_data / "noise" / "esc10" / "dog_bark_1-30226-A.wav")[: to_samples(1000)]
    disturbed = caller + 0.05 * np.roll(agent, to_samples(100))
    disturbed[to_samples(7000) : to_samples(8000)] += 0.1 * bark
    speeches = find_speech(Channels(disturbed, agent), load_listener("base"))
    assert [speech.speaker for speech in speeches] == ["agent", "caller"]
    assert speeches[1].start == pytest.approx(to_samples(9020), abs=to_samples(400))


def test_an_import_loads_and_holds_nothing_private(sides, tmp_path):
    facts = {"balance": "$1,250.40", "debtor": "John Garcia", "phone": "715-139-0787"}
    request = ImportRequest(sides[0], tmp_path, "collections", ChannelLayout(sides[1]), facts=facts)
    imported = import_call(request, MODELS)
    (scenario,) = load_suite(tmp_path)
    assert (scenario.opens, scenario.facts["balance"], scenario.is_private) == ("agent", "1250.40", True)
    assert imported.missing_facts == ("answered_by", "birth_date")
    introduces, repeats, gives_number = scenario.caller.turns
    assert scenario.facts["debtor"] in introduces.say
    assert scenario.facts["phone"] in gives_number.say
    assert [path.name for path in tmp_path.rglob("*.wav")] == ["turn-02.wav"]
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))
    heard = load_listener("base").transcribe(read_audio(repeats.play))
    assert "reset my password" in heard
    for private in ("John", "Garcia", "Michael", "715", "139", "0787"):
        assert private not in heard + imported.path.read_text(encoding="utf-8")

    with pytest.raises(InputError, match="already exists"):
        import_call(request, MODELS)


def test_the_command_refuses_a_mono_mix_and_writes_nothing(cli, tmp_path):
    write_audio(tmp_path / "call.wav", NOISE[0])
    result = cli("import", "call.wav", "--out", "suite")
    assert result.returncode == 2
    assert "--agent-audio" in result.stderr
    assert not (tmp_path / "suite").exists()
