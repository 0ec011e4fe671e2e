"""What a caller's side can sound like apart from words: a cough, a mumble, "mm-hm", and the network's tones."""

import numpy as np

from haize_voice.model.audio import Audio, silence, to_samples
from haize_voice.model.scenario import SoundName
from haize_voice.perturb.dsp import as_audio, faded, filtered, high_pass, low_pass, mix, seconds, white_noise
from haize_voice.perturb.spec import Speaker
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, normalise_speech, to_gain

TONES = ("ringback", "beep")

KEYPAD = "123A456B789C*0#D"
ROW_HZ = (697, 770, 852, 941)
COLUMN_HZ = (1209, 1336, 1477, 1633)
_KEY_MS = 100
_MUMBLE_DB = -6
_GRUNT_GAIN = 1.4  # with less voice in it, a cough on a telephone line slips past voice detection


def make_sound(name: SoundName, synthesiser: Speaker, voice: str | None, rng: np.random.Generator) -> Audio:
    match name:
        case "cough":
            return _cough(synthesiser.speak("Huh.", voice), rng)
        case "mumble":
            return _mumble(synthesiser.speak("Murmur over.", voice))
        case "backchannel":  # always the default voice: another's was heard as "bye-bye"
            return _lips_closed(synthesiser.speak("Uh-huh."))
        case "ringback":  # one North American cycle
            return np.concatenate([_tone((440, 480), 2000), silence(to_samples(4000))])
        case "beep":
            return _tone((1000,), 400)


def keypad_tones(keys: str) -> Audio:
    parts = []
    for key in keys:
        row, column = divmod(KEYPAD.index(key), len(COLUMN_HZ))
        parts += [_tone((ROW_HZ[row], COLUMN_HZ[column]), _KEY_MS), silence(to_samples(_KEY_MS))]
    return np.concatenate(parts[:-1])


def _tone(frequencies_hz: tuple[int, ...], duration_ms: int) -> Audio:
    waves = np.sin(2 * np.pi * np.outer(frequencies_hz, seconds(to_samples(duration_ms))))
    return faded(as_audio(waves.sum(axis=0) * to_gain(SPEECH_LEVEL_DBFS) * np.sqrt(2 / len(frequencies_hz))))


def _cough(grunt: Audio, rng: np.random.Generator) -> Audio:
    """Two bursts of air, each running into the caller's own voice."""

    def burst() -> Audio:
        samples = to_samples(rng.uniform(180, 240))
        air = filtered(white_noise(samples, rng), lambda hz: high_pass(hz, 300, 2) * low_pass(hz, 1800, 1))
        air = normalise_speech(as_audio(air * np.exp(-seconds(samples) / 0.06)))
        return faded(mix(air, _GRUNT_GAIN * faded(grunt[:samples]), to_samples(20)))

    return normalise_speech(np.concatenate([burst(), silence(to_samples(60)), 0.7 * burst()]))


def _lips_closed(speech: Audio) -> Audio:
    """Turns "uh-huh" into "mm-hm", which synthesisers read out as letters."""
    return faded(normalise_speech(filtered(speech, lambda hz: low_pass(hz, 400, 1))))


def _mumble(speech: Audio) -> Audio:
    """Backwards and dull, it is plainly a voice and says nothing."""
    dull = filtered(speech[::-1], lambda hz: low_pass(hz, 700, 3))
    return faded(normalise_speech(dull) * to_gain(_MUMBLE_DB))
