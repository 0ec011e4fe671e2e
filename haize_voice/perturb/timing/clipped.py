"""An answer with its end, or its start, cut off."""

from haize_voice.model.audio import Audio, to_samples
from haize_voice.perturb.dsp import faded
from haize_voice.perturb.options import one_of
from haize_voice.perturb.spec import EffectContext, TimingSpec

_SHORTEST_SAMPLES = to_samples(100)


def _cut(audio: Audio, context: EffectContext) -> Audio:
    kept = max(len(audio) - to_samples(context.value), _SHORTEST_SAMPLES)
    return faded(audio[:kept] if context.options["edge"] == "end" else audio[-kept:])


SPEC = TimingSpec(
    name="clipped",
    summary="this much cut off the turn, leaving at least 100 ms",
    phrase="an answer cut short by {:g} ms",
    neutral=0,
    limits=(0, 10_000),
    mild=40,
    harsh=450,
    ordinary=250,
    options={"edge": one_of("end", "start")},
    stage="speaker",
    process=_cut,
    stretches=True,
)
