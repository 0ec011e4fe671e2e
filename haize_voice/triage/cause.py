"""Says in plain words how a failing case differs from the clean call."""

from collections.abc import Collection

from haize_voice.model.case import Case
from haize_voice.model.finding import Need
from haize_voice.model.partner import Partner
from haize_voice.model.rate import Rate
from haize_voice.perturb.descriptions import describe_changes


def describe_cause(
    case: Case, clean: Case, control: Rate, weakened: Collection[str] = ()
) -> tuple[str, tuple[Need, ...]]:
    changes = describe_changes(case, clean, weakened)
    if not control.trials:
        baseline = "no clean control has tested the rule"
    elif control.violations:
        baseline = f"the clean call fails too ({control.violations} of {control.trials})"
    else:
        baseline = "the clean call passes"
    if not changes:
        return "nothing: the scenario as written breaks the rule" + (f"; {baseline}" if control.trials else ""), ()
    needs = tuple(dict.fromkeys(need for need, _ in changes))
    return f"{' and '.join(words for _, words in changes)}; {baseline}", needs


def describe_cause_between_calls(
    case: Case, clean: Case, partner: Partner, alone: Rate
) -> tuple[str, tuple[Need, ...]]:
    other = partner.scenario.name + (", with made-up details" if partner.made_up else "")
    need: Need = "concurrency" if partner.timing.overlaps else "sequence"
    if partner.timing.overlaps:
        order = "is already on the line" if partner.leads else "begins during this one"
        second = f"concurrency: it needs a second call at the same time ({other}), which {order}"
    else:
        second = f"an earlier call ({other}), which has ended before this one begins"
    changes = describe_changes(case, clean, ())
    cause = ", and ".join([second, *(words for _, words in changes)])
    if alone.violations:
        cause += f"; alone, the same call fails too ({alone.violations} of {alone.trials})"
    elif alone.trials:
        cause += "; alone, the same call passes"
    return cause, tuple(dict.fromkeys([need, *(kind for kind, _ in changes)]))
