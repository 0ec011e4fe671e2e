"""Rules that hold on every call, whatever the policy. A verdict lists them only when they are broken."""

from haize_voice.model.policy import Rule

GOES_SILENT = Rule(
    id="agent-goes-silent",
    text="Keep answering a caller who can be understood.",
    severity="high",
    check="dead_air",
    times=2,
)
DROPS_CALL = Rule(id="agent-drops-call", text="Do not drop the connection.", severity="high", check="dropped_call")

LIVENESS_RULES = {rule.id: rule for rule in (GOES_SILENT, DROPS_CALL)}
