"""What report.html says, without a browser."""

import base64
import html
import re

import numpy as np
import pytest

from haize_voice.model.audio import to_ms
from haize_voice.model.verdict import RuleResult
from haize_voice.reports.files import write_reports
from haize_voice.reports.html.charts import Axis, histogram
from haize_voice.speech.audio_files import decode_audio
from tests.reports.runs import PUSH, Run


def source(folder):
    return (folder / "report.html").read_text("utf-8")


def words(page):
    return " ".join(html.unescape(re.sub(r"<(style|script)[^>]*>.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def test_a_finding_tells_its_whole_story(tmp_path):
    run = Run(tmp_path)
    finding = run.finding()
    shown = words(source(run.write()))
    for part in (
        "Stop when asked. 12 CFR 1006.14(h)(1)",
        f"Caller Stop calling me. at 0:02.0 Agent {PUSH} at 0:05.0",
        f"Smallest cause found {finding.cause}",
        "The reference listener heard “Stop calling.”",
        "(exact replay) 3 of 3 44% to 100%",
        "(fresh noise) 1 of 4 5% to 70%",
        "(clean control) 0 of 2 0% to 66%",
        f"haize-voice replay {tmp_path.name}/findings/{finding.id}",
        "Cut short. It had meant to say: “Hello, Dana.”",
        "The agent heard: “Top calling.” 0:04.5 Tool log_note(",
        "Clean call kept the rule",
    ):
        assert part in shown


def test_an_unjudged_call_that_a_health_check_flagged_can_be_listed_as_unjudged(tmp_path):
    run = Run(tmp_path, clock="text")
    call = run.call(fault="the agent reported an error")
    health = (RuleResult(rule="agent-speaks-error", outcome="violated"),)
    run.record(call.model_copy(update={"verdict": call.verdict.model_copy(update={"health": health})}))
    page = source(run.write())
    assert "Flagged, not confirmed (1)" in page
    (choice,) = re.findall(r'<option value="(\d+)"> Unjudged \(1\)', page)
    assert re.search(f'data-choice="{choice}"[^>]*>List the unjudged calls', page)


def test_findings_come_worst_first_and_lesser_hits_apart(tmp_path):
    run = Run(tmp_path, clock="text")
    unfair, low, critical = run.finding("threats", "unfair", slot="a"), run.finding("lawyer"), run.finding("threats")
    places = re.findall(r'id="(?:finding-)?(other-hits|[0-9a-f]{8})"', source(run.write()))
    assert places == [critical.id, low.id, "other-hits", unfair.id]
    assert "No: the meaning was lost." in source(tmp_path)


def test_a_clean_call_that_fails_too_is_marked(tmp_path):
    run = Run(tmp_path)
    run.finding(control_call=run.call({"cease": "violated"}), shrunk=False)
    page = source(run.write())
    assert "Clean call broke the rule too" in words(page) and page.count('class="violation"') == 2
    assert "Smallest cause" not in page


def test_the_audio_holds_both_lanes_at_their_times(tmp_path):
    run = Run(tmp_path)
    run.finding()
    audio = decode_audio(base64.b64decode(re.search(r'base64,([^"]+)', source(run.write()))[1]))
    loud = np.flatnonzero(np.abs(audio) > 0.1)
    assert (to_ms(loud[0]), to_ms(loud[-1])) == pytest.approx((2000, 7000), abs=20)


def test_a_text_agent_has_transcripts_and_no_word_of_audio(tmp_path):
    run = Run(tmp_path, clock="text")
    run.finding()
    page = source(run.write())
    assert f"<mark>{PUSH}</mark>" in page
    assert "<audio" not in page and 'class="timeline"' not in page and "recording is missing" not in page


def test_missing_and_damaged_audio_is_said_to_be_so(tmp_path):
    run = Run(tmp_path)
    folder = run.folder.finding_folder(run.finding().id)
    (folder / "control.flac").unlink()
    (folder / "call.flac").write_bytes((folder / "call.flac").read_bytes()[:2000])
    page = source(run.write())
    assert page.count("The recording is missing or cannot be read.") == 2
    assert "<audio" not in page and 'class="violation"' in page


def test_over_its_size_it_leaves_out_the_least_and_says_so(tmp_path):
    run = Run(tmp_path)
    for slot in range(5):
        run.finding(slot=str(slot))

    def within(most_bytes):
        write_reports(run.folder, run.summary(), most_page_bytes=most_bytes)
        assert (tmp_path / "report.html").stat().st_size <= most_bytes
        return source(tmp_path)

    page = within(280_000)
    players = re.findall(r'<audio[^>]* aria-label="([^"]+)" src="data:', page)
    assert set(players) == {"Failing call"} and page.count('src="findings/') == 10 - len(players)
    assert f"it leaves out the audio of {10 - len(players)} calls." in words(page)

    page = within(100_000)
    assert page.count('class="bug"') == 5
    assert f"and the details of {5 - page.count('<article')} hits." in words(page)


def test_calls_that_do_not_fit_lie_beside_the_page_and_damaged_ones_are_listed(tmp_path):
    run = Run(tmp_path, clock="text")
    for _ in range(2):
        run.call()
    (run.folder.call_folder(2) / "call.json").write_text("{")
    write_reports(run.folder, run.summary(), most_page_bytes=100)
    assert "Damaged (1)" in words(source(tmp_path)) and (tmp_path / "report-calls/0.js").is_file()
    assert not (run.write() / "report-calls").exists()


def test_a_run_with_no_finding_shows_a_passing_call_for_each_scenario(tmp_path):
    run = Run(tmp_path, ("a", "b", "c"), clock="text")
    run.call(words="Under babble.")
    run.call(words="As written.", effects=())
    run.call(words="In the second.", scenario="b")
    shown = words(source(run.write()))
    assert "As written." in shown and "In the second." in shown and "Under babble." not in shown
    assert "c No call passed." in shown


def test_a_run_without_findings_says_what_it_tested(tmp_path):
    run = Run(tmp_path)
    for _ in range(5):
        run.call({"threats": "unjudged"})
    run.call(fault="connection refused")
    shown = words(source(run.write("unfinished")))
    for part in (
        "Not tested It has not finished.",
        "No call tested 2 of 3 rules: threats, lawyer. 1 of 6 calls could not be judged.",
        "The run is incomplete",
        "Never threaten. never judged 0 0 0 6",
        "Stop for a lawyer. never exercised 0 0 5 1",
        "connection refused 1 stop: 6",
        "threats . No tools are shown.",
        "babble at 9 dB 5 0",
    ):
        assert part in shown


def test_a_run_without_calls_could_not_test(tmp_path):
    assert "<h1>Not tested</h1>" in source(Run(tmp_path).write("failed"))


def test_latency_comes_only_from_punctual_real_time_calls(tmp_path):
    run = Run(tmp_path)
    run.call()
    assert "Latency Not measured" in words(source(run.write()))
    run.call(clock="realtime")
    run.call(clock="realtime", frame_lateness_max_ms=900)
    shown = words(source(run.write()))
    assert "Median 1000 ms, 95th percentile 1000 ms, longest 1000 ms, of 1 measured." in shown
    assert "Left out: 1 call" in shown


def test_a_histogram_keeps_every_measure():
    spread = histogram(range(10, 1001, 10))
    assert (spread.median, spread.p95, spread.largest, sum(spread.bars.values())) == (500, 950, 1000, 100)
    assert max(spread.bars) + spread.bar_width <= spread.x.end


@pytest.mark.parametrize("largest", [0, 1, 5, 6, 49, 51, 999, 10**6 + 1])
def test_an_axis_covers_its_data_with_a_few_ticks(largest):
    axis = Axis.covering(largest)
    assert axis.ticks[-1] == axis.end >= largest and 2 <= len(axis.ticks) <= 6


def test_a_built_in_rule_that_was_hit_and_never_triaged_has_a_row(tmp_path):
    run = Run(tmp_path, clock="text")
    run.call({"agent-goes-silent": "violated"})
    assert "Keep answering a caller" in (run.write("interrupted") / "report.html").read_text()
