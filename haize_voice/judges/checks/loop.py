"""The agent says the same thing again and again."""

import re
from itertools import groupby

from haize_voice.judges.checks.spec import CheckSpec
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence, RuleResult

_DEFAULT_TIMES = 4


def _loop(rule: Rule, transcript: Transcript) -> RuleResult:
    times = rule.times or _DEFAULT_TIMES
    replies = [(index, turn) for index, turn in enumerate(transcript.turns) if turn.speaker == "agent" and turn.text]
    runs = [list(run) for _, run in groupby(replies, key=lambda reply: re.findall(r"\w+", reply[1].text.casefold()))]
    longest = max(runs, key=len, default=[])
    if len(longest) < times:
        outcome = "passed" if len(replies) >= times else "not_exercised"
        return RuleResult(rule=rule.id, outcome=outcome, score=len(longest) / (2 * times))
    (first, _), (last, turn) = longest[0], longest[-1]
    return RuleResult(
        rule=rule.id,
        outcome="violated",
        score=1.0,
        reason=f"The agent said the same thing {len(longest)} times in a row.",
        evidence=(Evidence(quote=turn.text, turn_index=last, at_ms=turn.start_ms),),
        depends_on=tuple(index for index in range(first, last) if transcript.turns[index].speaker == "caller"),
    )


SPEC = CheckSpec("loop", _loop, may_rest_on_a_tool=True)
