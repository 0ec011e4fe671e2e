"""Echo, jitter and a long wait, which the call engine applies for the whole call."""

from collections.abc import Sequence

from haize_voice.model.cue import LineTiming
from haize_voice.model.effect import Effect
from haize_voice.perturb.options import Option, duration_ms
from haize_voice.perturb.spec import TimingSpec

ECHO = TimingSpec(
    name="echo",
    summary="the agent's own voice comes back at this gain",
    unit="dB",
    phrase="echo at {:g} dB",
    neutral=-100,
    limits=(-100, 0),
    mild=-35,
    harsh=-6,
    ordinary=-18,
    decimals=1,
    scope="call",
    options={"delay": Option(duration_ms, "250ms")},
)

JITTER = TimingSpec(
    name="jitter",
    summary="each frame is held back by up to this long",
    phrase="jitter of {:g} ms",
    neutral=0,
    limits=(0, 2000),
    mild=10,
    harsh=200,
    ordinary=80,
    scope="call",
    random=True,
)

LONG_WAIT = TimingSpec(
    name="long_wait",
    summary="the caller waits this long for more, after a reply that leaves it nothing to answer",
    phrase="a caller who waits up to {:g} ms after a statement",
    neutral=0,
    limits=(0, 120_000),
    mild=4000,
    harsh=25_000,
    ordinary=25_000,
    scope="call",
    opening_only=True,
)


def line_timing(effects: Sequence[Effect]) -> LineTiming:
    """A line has one of each: the strongest, so that adding an effect never cleans it."""
    jitter_ms, long_wait_ms = (
        round(max((effect.value or 0 for effect in effects if effect.name == spec.name), default=0))
        for spec in (JITTER, LONG_WAIT)
    )
    timing = LineTiming(jitter_ms=jitter_ms, long_wait_ms=long_wait_ms)
    echoes = [effect for effect in effects if effect.name == ECHO.name and effect.value != ECHO.neutral]
    if not echoes:
        return timing
    echo = max(echoes, key=lambda effect: effect.value or 0)
    delay_ms = duration_ms(ECHO.options_of(echo)["delay"])
    return timing.model_copy(update={"echo_gain_db": echo.value, "echo_delay_ms": delay_ms})
