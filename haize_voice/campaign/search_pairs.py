"""Which of a run's calls are timed against each other, so that the checks between calls are sure to be tested."""

from dataclasses import dataclass
from itertools import islice, permutations

from haize_voice.model.health import ENDS_OTHER_CALL, LEAKS_OTHER_CALL, enabled_checks
from haize_voice.model.overlap import PairTiming
from haize_voice.model.run import RunOptions
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.transports.registry import is_text_protocol
from haize_voice.triage.partners import have_distinct_details, may_make_up_details

_MOST_COMPARISONS = 2000
_LATE_SHARE = 0.4
_NO_DETAILS = (
    "No two scenarios have callers with different details. Add one whose `facts` are another test customer's, with "
    "its own name, number or address."
)


@dataclass(frozen=True)
class FirstPair:
    first: str
    second: str | None
    """Absent where the first scenario is placed again, with made-up details."""


def first_pair(scenarios: tuple[Scenario, ...], settings: Settings, options: RunOptions) -> FirstPair | None:
    """Two callers with different details. A real person's come last."""
    by_voice, ordered = not is_text_protocol(settings.protocol), sorted(scenarios, key=lambda one: one.is_private)
    for first, second in islice(permutations(ordered, 2), _MOST_COMPARISONS):
        if have_distinct_details(second, first, by_voice):
            return FirstPair(first.name, second.name)
    varied = (one for one in ordered if options.triage_calls and may_make_up_details(one, settings))
    return next((FirstPair(one.name, None) for one in varied), None)


def late_timing(call: Call) -> PairTiming | None:
    """For a second call that is in mid-conversation when a first one, about as long as this, ends.

    In text their turns go at once, which a race within one reply needs.
    """
    conditions, turns = call.take.transcript.conditions, sum(sent.turn is not None for sent in call.take.deliveries)
    if conditions is None or turns < 2:
        return None
    after_ms, after_turns = round(_LATE_SHARE * conditions.duration_ms), max(1, (turns - 1) // 2)
    return PairTiming(after_ms=after_ms, after_turns=after_turns, turns_together=conditions.clock == "text")


def checks_not_covered(
    scenarios: tuple[Scenario, ...], settings: Settings, options: RunOptions, is_local: bool
) -> dict[str, str]:
    """Each check between calls that the run does not set up, with what to change."""
    if options.is_sweep:
        reason = "A sweep does not look between calls. Use `run`."
    elif not is_local:
        reason = "Calls on Ray are not timed against each other. Run a few with --executor local."
    elif settings.limits.concurrency == 1 or options.calls == 1:
        reason = "It needs two calls at once. Give --concurrency and --calls of 2 or more."
    else:
        reason = ""
    reasons = {
        LEAKS_OTHER_CALL: reason or ("" if first_pair(scenarios, settings, options) else _NO_DETAILS),
        ENDS_OTHER_CALL: reason,
    }
    return {rule: why for rule, why in reasons.items() if why and rule in enabled_checks(settings.health)}
