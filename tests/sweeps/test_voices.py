"""Task success by voice, in sweeps, runs and their reports."""

import asyncio

import pytest

from haize_voice.campaign.planning import plan_run
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.cli.flags import voice_names
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunOptions
from haize_voice.model.settings import Settings
from haize_voice.model.sweep import Counts
from haize_voice.model.task import TaskCounts, TaskResult
from haize_voice.reports.files import write_reports
from haize_voice.reports.terminal import print_run
from haize_voice.reports.voices import voice_gaps
from haize_voice.session.call_request import CallRequest
from haize_voice.sweeps.grid import SweepOptions
from haize_voice.sweeps.start import plan_sweep
from tests.sweeps.test_sweeping import POLICY, Agent, sound, suite, sweep

LOST, WRONGED = "kokoro:bf_lily", "kokoro:bm_lewis"


class Listening(Agent):
    """It does its task for all but one voice. Our recogniser loses another."""

    async def place(self, request):
        placed, voice = await super().place(request), request.case.voice
        task = TaskResult(status="wrong" if voice == WRONGED else "succeeded")
        verdict = placed.call.verdict.model_copy(update={"task": task})
        update = {"verdict": verdict, "not_followed": ("1",) * (voice == LOST)}
        return placed._replace(call=placed.call.model_copy(update=update))


def test_a_sweep_counts_a_voice_that_we_cannot_follow_neither_way(tmp_path, capsys):
    swept, summary = sweep(tmp_path, Listening(sound), voices=["kokoro-british"])
    assert [point.counts for point in swept.points if point.condition.voice == LOST] == [Counts(unfair=1)]
    rows = {row.voice: (row.tasks, row.not_followed) for row in summary.voices}
    assert len(rows) == 9
    assert [rows[voice] for voice in ("ljspeech", LOST, WRONGED)] == [
        (TaskCounts(succeeded=1), 0),
        (TaskCounts(), 1),
        (TaskCounts(wrong=1), 0),
    ]
    assert summary.task_total == TaskCounts(succeeded=7, wrong=1, unjudged=1)
    write_reports(RunFolder(tmp_path), summary, Settings())
    print_run(tmp_path, summary)
    markdown, page = ((tmp_path / name).read_text() for name in ("summary.md", "report.html"))
    for text in (" ".join(capsys.readouterr().out.split()), markdown.replace("\\", ""), page):
        assert f"count neither way: {LOST} (1 of 1 call)" in text
    assert "Task success by voice" in markdown
    assert f'<th scope="row" class="wide">{WRONGED}</th>' in page


def test_a_run_takes_no_pass_from_such_a_voice_and_names_those_it_never_tried():
    (scenario,), request = suite().scenarios, RunRequest(suite="", settings=Settings(agent="ws://127.0.0.1:1"))
    builder = SummaryBuilder(plan_run(request, suite(), RunOptions(voices=(LOST, "cori"))))
    case = Case.clean(scenario).changed(voice=LOST)
    builder.add(asyncio.run(Listening(sound).place(CallRequest(scenario, POLICY, case))).call)
    summary = builder.summary([], 1, "calls")
    assert (summary.exit_code, summary.task_total.counted, sum(row.passed for row in summary.coverage)) == (2, 0, 0)
    assert list(voice_gaps(summary))[1] == "Voices that no call tried: cori."


def test_a_voice_that_every_scenario_rules_out_is_not_missed():
    request = RunRequest(suite="", settings=Settings(agent="ws://127.0.0.1:1"))
    plan = plan_run(request, suite(), RunOptions(voices=("john",)))
    (scenario,) = plan.scenarios
    bounded = scenario.model_copy(update={"fuzz": scenario.fuzz.model_copy(update={"voices": ("cori",)})})
    summary = SummaryBuilder(plan.model_copy(update={"scenarios": (bounded,)})).summary([], 1, "calls")
    assert list(voice_gaps(summary)) == ["Voices that no call tried: cori."]


def test_the_projects_voices_take_the_place_of_the_grids():
    def voices(project, scenarios=None, **options):
        planned = plan_sweep(scenarios or suite(), SweepOptions(**options), None, 1, (), project)
        return [one.voice for one in planned.conditions if one.voice]

    assert (voices(None), voices(()), voices(["cori", "default"])) == (["john"], [], ["cori", "ljspeech", "john"])
    assert voices(["cori"], voices=voice_names(["john, system", "system:a,b"])) == ["john", "system", "system:a,b"]
    with pytest.raises(InputError, match="no recorded voice"):
        voices(None, voices=["recorded"])
    (plain,) = suite().scenarios
    caller = {"turns": plain.caller.turns, "recordings": [{"speaker": "ana", "turn": "1", "play": "a.wav"}]}
    recorded = type(plain)(name="r", policy="p", caller=caller)
    assert voices(None, Suite((recorded,), {"p": POLICY}), voices=["recorded"]) == ["recorded:ana"]
    with pytest.raises(InputError, match=r"`caller\.recordings` of s"):
        voices(None, Suite((recorded, plain), {"p": POLICY}), voices=["recorded"])
