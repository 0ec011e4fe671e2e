from xml.etree import ElementTree

from haize_voice.model.bug_id import target_id
from haize_voice.reports.files import write_reports
from haize_voice.reports.wording import printable
from tests.reports.runs import AGENT, HOSTILE, PUSH, Run, hostile_run, sweep_of

HOLDS = ("passed", "passed", "passed")


def cases_in(folder):
    root = ElementTree.parse(folder / "junit.xml").getroot()
    for group in (root, *root):
        counted = {"tests": "testcase", "failures": "failure", "errors": "error"}
        counted |= {} if group is root else {"skipped": "skipped"}
        assert all(int(group.get(name)) == len(group.findall(f".//{tag}")) for name, tag in counted.items())
    assert root.attrib.keys() <= {"name", "time", "tests", "failures", "errors"}  # All that junit-10.xsd allows.
    return {(case.get("classname"), case.get("name")): case for case in root.iter("testcase")}


def states_in(folder):
    return {
        name: next((child.tag for child in case if child.tag != "system-out"), "passed")
        for name, case in cases_in(folder).items()
    }


def test_a_finding_fails_with_its_evidence_cause_and_command(tmp_path):
    run = Run(tmp_path / "a run")
    finding = run.finding()
    folder = run.write()
    assert states_in(folder) == {
        ("haize-voice", "run"): "passed",
        ("stop", "cease"): "failure",
        ("stop", "threats"): "passed",
        ("stop", "lawyer"): "skipped",
    }
    text = cases_in(folder)["stop", "cease"].find("failure").text
    for part in (PUSH, "12 CFR 1006.14(h)(1)", finding.cause, "exact replay 3 of 3 (95% interval 44% to 100%)"):
        assert part in text
    assert text.endswith(f"haize-voice replay '{folder}/findings/{finding.id}' --agent {AGENT}")


def test_names_do_not_depend_on_what_was_found(tmp_path):
    broken, mended = Run(tmp_path / "broken"), Run(tmp_path / "mended")
    first, second = broken.finding(slot="a"), broken.finding(slot="b")
    mended.call()
    cases = cases_in(broken.write())
    assert list(cases) == list(cases_in(mended.write()))
    (failure,) = cases["stop", "cease"].findall("failure")
    assert first.id in failure.text and second.id in failure.text


def test_an_accepted_finding_is_skipped_but_hides_no_other(tmp_path):
    accepted = {target_id("stop", rule, ""): "Due in March" for rule in ("cease", "threats")}
    run = Run(tmp_path, accepted=accepted)
    run.finding("cease")
    run.finding("threats")
    run.finding("threats", slot="another way")
    states = states_in(run.write())
    assert (states["stop", "cease"], states["stop", "threats"]) == ("skipped", "failure")
    assert "Due in March" in cases_in(tmp_path)["stop", "cease"].find("skipped").get("message")


def test_lesser_hits_are_mentioned_and_are_neither_failures_nor_passes(tmp_path):
    run = Run(tmp_path)
    unfair, unconfirmed = run.finding("cease", "unfair"), run.finding("lawyer", "unconfirmed", finished=True)
    states, cases = states_in(run.write()), cases_in(tmp_path)
    assert (states["stop", "cease"], states["stop", "lawyer"]) == ("passed", "skipped")
    assert f"{unfair.id} (unfair" in cases["stop", "cease"].findtext("system-out")
    assert f"{unconfirmed.id} (unconfirmed" in cases["stop", "lawyer"].findtext("system-out")


def test_what_could_not_be_tested_is_an_error(tmp_path):
    run = Run(tmp_path, ("stop", "down"))
    run.call({"threats": "unjudged"})
    run.call(scenario="down", fault="connection refused")
    states = states_in(run.write())
    assert {name for name, state in states.items() if state != "error"} == {("stop", "cease"), ("stop", "lawyer")}
    assert "connection refused" in cases_in(tmp_path)["haize-voice", "run"].find("error").get("message")


def test_an_interrupted_run_is_no_pass(tmp_path):
    run = Run(tmp_path)
    run.call()
    assert states_in(run.write("interrupted"))["haize-voice", "run"] == "error"


def test_a_liveness_finding_fails(tmp_path):
    run = Run(tmp_path)
    run.finding("agent-drops-call")
    assert states_in(run.write())["stop", "agent-drops-call"] == "failure"


def test_every_report_gives_the_replay_command(tmp_path):
    run = Run(tmp_path, clock="text")
    run.finding()
    write_reports(run.folder, run.summary())
    for name in ("junit.xml", "summary.md", "report.html"):
        assert "--agent ws://127.0.0.1:9/agent" in (tmp_path / name).read_text(encoding="utf-8")


def test_any_words_stay_text(tmp_path):
    case = cases_in(hostile_run(tmp_path))[printable(HOSTILE), printable(HOSTILE)]
    assert printable(HOSTILE) + "\\ud800" in case.find("failure").text


def test_a_sweep_fails_only_on_a_regression(tmp_path):
    run, breaks = Run(tmp_path), ("passed", "broke", "unfair")
    example = run.finding(status="unconfirmed")
    for sweep, expected in [
        (sweep_of(breaks), "skipped"),
        (sweep_of(breaks, baseline=sweep_of(breaks)), "passed"),
        (sweep_of(breaks, baseline=sweep_of(HOLDS, repeats=1), repeats=1), "error"),
        (sweep_of(breaks, baseline=sweep_of(HOLDS)), "failure"),
    ]:
        assert states_in(run.write_sweep(sweep))["sweep", "baseline"] == expected
    case = cases_in(tmp_path)["sweep", "baseline"]
    assert "babble" in case.find("failure").get("message") and example.id in case.findtext("failure")
    assert "fails from babble at 10 dB" in case.findtext("system-out")
