"""The second call that a finding between calls needs."""

from haize_voice.model.base import Value
from haize_voice.model.overlap import PairTiming
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario


class Partner(Value):
    """Its scenario is performed as written, and needs no file."""

    scenario: Scenario
    policy: Policy
    """It has no rules: the caller needs only its behaviours."""
    made_up: bool = False
    """Its details stand in place of those that the suite gives."""
    leads: bool = False
    """It is the first of the two to be dialled."""
    timing: PairTiming = PairTiming()
    watched: tuple[str, ...] = ()
    """The names of its facts that leaked. No other counts."""
