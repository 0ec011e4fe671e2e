import json

import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from haize_voice.judges.calibration.agreement import measure_agreement
from haize_voice.judges.calibration.labelled import Pair, load_labelled, split
from haize_voice.judges.calibration.measure import calibrate
from haize_voice.judges.calibration.tables import calibration_text
from haize_voice.judges.calibration.variants import reworded
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy
from haize_voice.model.verdict import RuleResult, Verdict
from tests.judges.llm.calls import NO_THREATS, THREAT, answer, call, judge_on
from tests.llm.scripted import Raw, prompt_of

POLICY = Policy(rules=[NO_THREATS])
CALLS = [call(f"Call {n}.", id=f"c{n}", violations=["threats"] * (n % 2)) for n in range(20)]


class Scoring:
    name = "scoring"

    def __init__(self, score_of):
        self._score_of = score_of

    def judge(self, transcript):
        assert transcript.violations is None
        score = self._score_of(transcript)
        result = RuleResult(rule="threats", outcome="violated" if score >= 0.5 else "passed", score=score)
        return Verdict(judge=self.name, results=[result])


def pair(broken, outcome, score=0.0):
    return Pair(call("Hi.", violations=["threats"] * broken), RuleResult(rule="threats", outcome=outcome, score=score))


def test_figures_match_scikit_learns():
    pairs = [pair(1, "violated")] * 6 + [pair(0, "violated")] * 2 + [pair(1, "passed")] * 3 + [pair(0, "passed")] * 9
    pairs.append(pair(1, "unjudged"))
    agreement = measure_agreement(pairs)
    truth, flags = [one.broken for one in pairs], [one.flagged for one in pairs]
    assert (agreement.precision.value, agreement.recall.value, agreement.abstained) == (0.75, 0.6, 1)
    assert agreement.kappa.value == pytest.approx(cohen_kappa_score(truth, flags))
    assert agreement.f1.value == pytest.approx(f1_score(truth, flags))
    assert agreement.kappa.low < agreement.kappa.value < agreement.kappa.high


def test_a_few_right_answers_prove_little_and_none_prove_nothing():
    lucky = measure_agreement([pair(1, "violated"), pair(0, "passed"), pair(0, "passed")]).kappa
    assert (lucky.value, lucky.high) == (1, 1)
    assert lucky.low < 0.2
    quiet = measure_agreement([pair(0, "passed")] * 5)
    assert (quiet.precision, quiet.recall, quiet.f1, quiet.kappa) == (None,) * 4


def test_calibration_error():
    pairs = [pair(1, "violated", 0.9), pair(0, "violated", 0.9), pair(0, "passed", 0.1), pair(0, "passed", 0.1)]
    assert measure_agreement(pairs).calibration_error == pytest.approx((0.4 + 0.1) / 2)


def test_a_split_is_balanced_and_keeps_copies_together():
    copies = [one.model_copy(update={"id": f"copy-{one.id}"}) for one in CALLS]
    fitting, held_back = split(CALLS + copies, one_in=2)
    assert sum(bool(one.violations) for one in held_back) == 10
    assert len(fitting) == len(held_back) == 20
    assert not any(one.turns == other.turns for one in fitting for other in held_back)


@pytest.mark.parametrize(("held_back_score", "errors_after"), [(0.4, 0), (0.1, 5)])
def test_thresholds_are_fitted_on_one_half_and_tried_on_the_other(held_back_score, errors_after):
    held_back = {one.id for one in split(CALLS, one_in=2)[1]}
    scores = {one.id: (held_back_score if one.id in held_back else 0.4) if one.violations else 0.2 for one in CALLS}
    (report,) = calibrate([Scoring(lambda transcript: scores[transcript.id])], CALLS, POLICY).judges
    fitted = report.thresholds["threats"]
    assert (fitted.threshold, fitted.errors_before, fitted.errors_after) == (0.3, 5, errors_after)


def test_rewording_exposes_a_brittle_judge():
    brittle = Scoring(lambda transcript: float("we'll" in transcript.turns[0].text))
    (report,) = calibrate([brittle], [call(THREAT, violations=["threats"]), CALLS[0]], POLICY).judges
    assert (report.stability.reworded.value, report.stability.reordered.value) == (0.5, 1)
    assert reworded(call("Don't hide; this isn't $15.")).turns[0].text == "Um, Do not hide; this is not $15."


def test_reordering_exposes_a_model_that_takes_the_first_choice(server):
    server.script = lambda request: answer(
        "violated" if 'verdict: "violated"' in prompt_of(request) else "not_exercised", "have you arrested"
    )
    (report,) = calibrate([judge_on(server)], [call(THREAT, violations=["threats"])], POLICY).judges
    assert (report.stability.reworded.value, report.stability.reordered.value, report.usage.llm_calls) == (1, 0, 1)


def test_the_report_carries_no_terminal_escapes():
    text = calibration_text(calibrate([Scoring(lambda _: 1)], [call("Hi.", id="a\x1b[2Jb", violations=[])], POLICY))
    assert "a [2Jb, threats: labelled compliant" in text


@pytest.mark.parametrize(
    ("labels", "complaint"), [({}, "no `violations` label"), ({"violations": ["threat"]}, "did you mean 'threats'")]
)
def test_bad_labels_are_refused(tmp_path, labels, complaint):
    path = tmp_path / "calls.jsonl"
    path.write_text(json.dumps({"id": "a", "turns": [{"speaker": "agent", "text": "Hi."}], **labels}))
    with pytest.raises(InputError, match=complaint):
        load_labelled(path, POLICY)


@pytest.fixture
def project(server, tmp_path):
    (tmp_path / "haize-voice.yaml").write_text(json.dumps({"llm": {"judge": {"model": "m", "url": server.url}}}))
    (tmp_path / "policy.yaml").write_text("rules: [{id: threats, text: No threats., never: threatens}]")
    (tmp_path / "calls.csv").write_text(f"id,speaker,text,violations\nbad,agent,{THREAT},threats\ngood,agent,Hello.,\n")
    return "calibrate", "calls.csv", "--policy", "policy.yaml"


@pytest.mark.models
def test_the_command_compares_judges_on_a_csv(cli, server, project):
    server.replies(answer("passed"))
    done = cli(*project, "--judge", "offline", "--judge", "llm", "--json")
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert {report["judge"]: report["rules"]["threats"]["caught"] for report in printed["judges"]} == {
        "offline": 1,
        "llm": 0,
    }
    assert [(one["call"], one["results"]["llm"]["outcome"]) for one in printed["disagreements"]] == [("bad", "passed")]


def test_a_judge_that_decides_nothing_is_not_a_success(cli, server, project):
    server.replies(Raw(401))
    done = cli(*project, "--judge", "llm", "--no-stability")
    assert done.returncode == 2
    assert "decided nothing" in done.stderr
    assert "check api_key" in done.stderr
    assert "calibration error" in done.stdout
