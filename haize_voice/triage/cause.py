"""Says in plain words how a failing case differs from the clean call."""

from collections.abc import Collection

from haize_voice.model.case import Case
from haize_voice.model.finding import Need
from haize_voice.model.rate import Rate
from haize_voice.perturb.changes import describe_changes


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
