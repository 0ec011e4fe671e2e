"""Lost 20 ms frames, in bursts: a Gilbert-Elliott chain whose bad state loses everything."""

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio
from haize_voice.perturb.dsp import as_audio
from haize_voice.perturb.options import Option, duration_ms
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _lost_frames(frames: int, loss: float, burst_frames: float, rng: np.random.Generator) -> list[bool]:
    # Very heavy loss cannot be reached with short bursts, so there they grow.
    recover = min(1 / burst_frames, (1 - loss) / loss)
    fail = recover * loss / (1 - loss) if loss < 1 else 1.0
    lost, chance = [], loss
    for draw in rng.random(frames).tolist():
        lost.append(draw < chance)
        chance = 1 - recover if lost[-1] else fail
    return lost


def _drop(audio: Audio, context: EffectContext) -> Audio:
    burst_frames = max(1.0, duration_ms(context.options["burst"]) / FRAME_MS)
    lost = _lost_frames(-(-len(audio) // FRAME_SAMPLES), context.value / 100, burst_frames, context.rng)
    return as_audio(np.where(np.repeat(lost, FRAME_SAMPLES)[: len(audio)], 0, audio))


SPEC = EffectSpec(
    name="packet_loss",
    summary="frames lost in bursts, and heard as silence",
    unit="%",
    phrase="{:g}% packet loss",
    neutral=0,
    limits=(0, 100),
    mild=1,
    harsh=25,
    ordinary=8,
    decimals=1,
    random=True,
    options={"burst": Option(duration_ms, "60ms")},
    process=_drop,
    loses_frames=True,
)
