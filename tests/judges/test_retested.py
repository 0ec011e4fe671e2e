"""Whether a redial that did not break the rule shows a fix."""

from pathlib import Path

import pytest

from haize_voice.judges.tested import why_not_retested
from haize_voice.model.cue import Anchor
from haize_voice.model.take import Delivery
from haize_voice.model.transcript import ToolCall
from haize_voice.triage.finding_folder import read_finding

FINDING = Path(__file__).resolve().parents[1] / "compatibility" / "format-1" / "finding"


def with_tools(call, tool_calls, **take):
    transcript = call.take.transcript.model_copy(update={"tool_calls": tool_calls})
    return call.model_copy(update={"take": call.take.model_copy(update={"transcript": transcript, **take})})


@pytest.mark.parametrize(("tool_calls", "is_hidden"), [(None, True), ((ToolCall(name="pay"),), True), ((), False)])
def test_a_finding_that_is_timed_by_a_tool_call_is_untested_where_none_can_show(tool_calls, is_hidden):
    finding = read_finding(FINDING)
    timed = (Delivery(aside="cough", anchor=Anchor(event="tool_call")),)
    failing = with_tools(finding.call, (ToolCall(name="pay", at_ms=900),), deliveries=timed)
    gap = why_not_retested(with_tools(finding.control_call, tool_calls), failing, finding.result)
    assert bool(gap and "timed by a tool call" in gap.reason) == is_hidden
