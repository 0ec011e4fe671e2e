"""Somebody else in the room talks over the caller."""

from haize_voice.model.audio import Audio
from haize_voice.perturb.acoustics.background import NEUTRAL_SNR_DB, SNR_LIMITS_DB, at_snr
from haize_voice.perturb.dsp import mix
from haize_voice.perturb.options import Option, words
from haize_voice.perturb.spec import EffectContext, TimingSpec
from haize_voice.speech.synthesis import DEFAULT_VOICE, FUZZ_VOICES

# None has a yes, a no, a name or a number that an agent could fairly take for the caller's answer.
_REMARKS = ("Has anybody seen my keys?", "Dinner is nearly ready.", "The dog wants his walk.", "It looks like rain.")


def _talk_over(audio: Audio, context: EffectContext) -> Audio:
    start = int(context.rng.random() * len(audio) / 2)
    text = context.options.get("text") or _REMARKS[context.rng.integers(len(_REMARKS))]
    voice = next(voice for voice in FUZZ_VOICES if voice != (context.voice or DEFAULT_VOICE))
    return mix(audio, at_snr(context.synthesiser.speak(text, voice), context), start)


SPEC = TimingSpec(
    name="second_speaker",
    summary="another voice talks over the turn",
    unit="dB SNR",
    phrase="a second speaker at {:g} dB",
    neutral=NEUTRAL_SNR_DB,
    limits=SNR_LIMITS_DB,
    mild=25,
    harsh=3,
    ordinary=12,
    decimals=1,
    random=True,
    options={"text": Option(words)},
    stage="room",
    mixes_at_snr=True,
    process=_talk_over,
)
