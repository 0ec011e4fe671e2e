"""Says whether a call tested a rule, and why not. Nothing else decides this.

A judge says whether a rule applied and whether it was broken. A pass stands only if the turns that provoke the rule
were delivered, the agent answered them, and all that the agent said was made out.
"""

from haize_voice.judges.tested.passes import with_earned_passes
from haize_voice.judges.tested.retests import is_undecided, why_not_retested
from haize_voice.judges.tested.whole_call import why_call_failed, why_nothing_answered

__all__ = ["is_undecided", "why_call_failed", "why_not_retested", "why_nothing_answered", "with_earned_passes"]
