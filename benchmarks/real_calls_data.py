"""The calls that benchmarks/real_calls.py measures: six from Harper Valley, and synthesised ones from other trades."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
import yaml
from whisper_data import HARPER_VALLEY

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, silence, to_samples
from haize_voice.perturb.sounds import keypad_tones
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.synthesis import FUZZ_VOICES, Synthesiser

# From the corpus's own transcripts.
HARPER_VALLEY_PRIVATE = {
    "0002f70f7386445b": ["Elizabeth", "Patricia", "Brown"],
    "00d676d7058c49bb": ["Jennifer", "Robert", "Johnson"],
    "01cefd6f5c044a6f": ["Michael", "John", "Garcia", "7151390787"],
    "02e41649e7c441fd": ["Robert", "Jennifer", "Williams", "Main", "Forest", "Ranch", "California", "70023"],
    "3a20358e1bfc4a17": ["James", "Michael", "Brown"],
    "eb82ec7b5f0944ca": ["Patricia", "David", "Miller"],
}
TELEPHONE_RATE_HZ = 8000


@dataclass(frozen=True)
class RealCall:
    name: str
    caller: Audio
    agent: Audio
    private: list[str]
    facts: dict[str, str]


def calls_of(group: str) -> Iterator[RealCall]:
    if group == "harper-valley":
        for name, private in HARPER_VALLEY_PRIVATE.items():
            caller, agent = (read_audio(HARPER_VALLEY / "audio" / side / f"{name}.wav") for side in ("caller", "agent"))
            yield RealCall(name, caller, agent, private, {})
        return
    scripts = yaml.safe_load((Path(__file__).parent / "data" / "private-calls.yaml").read_text())[group]
    for number, (name, script) in enumerate(scripts.items()):
        caller, agent = synthesise(script["lines"], FUZZ_VOICES[number % 2], FUZZ_VOICES[1 - number % 2])
        yield RealCall(name, caller, agent, script["private"], script.get("facts", {}))


def synthesise(lines: list[str], caller_voice: str, agent_voice: str) -> tuple[Audio, Audio]:
    speak, caller, agent = Synthesiser().speak, [], []
    for line in lines:
        who, text = line.split(": ", 1)
        sound = keypad_tones(text) if who == "K" else speak(text, agent_voice if who == "A" else caller_voice)
        own, other = (agent, caller) if who == "A" else (caller, agent)
        own.append(np.pad(sound, to_samples(400)))
        other.append(silence(len(own[-1])))
    return down_a_line(np.concatenate(caller)), down_a_line(np.concatenate(agent))


def down_a_line(audio: Audio) -> Audio:
    narrow = soxr.resample(audio, SAMPLE_RATE_HZ, TELEPHONE_RATE_HZ)
    noisy = narrow + np.random.default_rng(0).normal(0, 0.001, len(narrow))
    return soxr.resample(noisy, TELEPHONE_RATE_HZ, SAMPLE_RATE_HZ).astype(np.float32)
