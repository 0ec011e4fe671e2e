from haize_voice.model.verdict import Evidence
from haize_voice.reports.terminal import print_run
from haize_voice.reports.wording import exchange
from tests.reports.runs import Run


def test_a_rule_broken_in_many_scenarios_is_told_once_by_its_simplest_finding(tmp_path, capsys):
    run = Run(tmp_path, scenarios=("noisy", "plain", "other"), clock="text")
    compound = run.finding(scenario="noisy", needs=("wording", "timing"), cause="two things at once")
    run.finding(scenario="plain", needs=("wording",))
    run.finding("threats", scenario="other")
    print_run(run.folder.path, run.summary())
    output = capsys.readouterr().out
    assert (output.count("Redial"), "cease in plain" in output, "threats in other" in output) == (2, True, True)
    assert f"Also in  noisy [{compound.id}]: two things at once" in output
    assert "Do not ship. 2 distinct bugs, from 3 confirmed findings" in output


def test_a_tool_call_is_shown_with_the_reply_that_went_with_it(tmp_path):
    finding = Run(tmp_path).finding(audio=False)
    result = finding.result.model_copy(update={"evidence": (Evidence(quote="pay()", at_ms=500),), "depends_on": ()})
    assert [turn.text for turn, _ in exchange(finding.call.take.transcript, result)] == ["Hello"]
