"""The caller starts a turn during the agent's reply."""

from dataclasses import replace

from haize_voice.model.cue import Anchor, Cue
from haize_voice.perturb.options import one_of
from haize_voice.perturb.spec import EffectContext, TimingSpec


def _interrupt(cue: Cue, context: EffectContext) -> Cue:
    if cue.turn.follows == "caller":  # no reply comes before such a turn
        return cue
    anchor = Anchor.model_validate({"event": context.options["after"], "offset_ms": round(context.value)})
    return replace(cue, anchor=anchor)


SPEC = TimingSpec(
    name="barge_in",
    summary="the turn starts this far into the reply before it",
    phrase="barge-in at {:g} ms",
    limits=(0, 60_000),
    mild=0,
    harsh=4000,
    ordinary=4000,
    curve=2,  # half of the scale lies in the first second, where turn-taking is most fragile
    options={"after": one_of("agent_speaks", "agent_sent", "tool_call")},
    direct=_interrupt,
)
