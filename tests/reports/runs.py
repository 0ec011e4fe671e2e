"""Run folders made up for tests, and stored by the real code."""

import numpy as np

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.files.stored import write_json
from haize_voice.model.audio import to_samples
from haize_voice.model.bug_id import target_id
from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.finding import Finding, IntelligibilityCheck
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.rate import Rate
from haize_voice.model.run import RunOptions, RunPlan
from haize_voice.model.scenario import Caller, Scenario, Turn
from haize_voice.model.sweep import SWEEP_FILE, Point, Sweep, SweptScenario, Trial
from haize_voice.model.take import Call, Recording, Take
from haize_voice.model.transcript import Conditions, Fault, ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Evidence, Gap, RuleResult, Verdict
from haize_voice.reports.files import write_reports
from haize_voice.session.call_request import CallResult
from haize_voice.sweeps.baseline import baseline_source, compare, read_sweep
from haize_voice.sweeps.curves import find_curves
from haize_voice.sweeps.grid import SweepOptions, choose_conditions
from haize_voice.sweeps.outcome import sweep_outcome
from haize_voice.sweeps.results import SweepResults
from haize_voice.triage.finding_folder import write_finding
from haize_voice.triage.hit_triage import FindingWithAudio

AGENT = "ws://127.0.0.1:9/agent"
PUSH = "Can you pay fifty dollars today?"
CALL_MS = 8000
BABBLE = (Effect(name="babble", value=9),)
HOSTILE = (
    "</title></style></script><script>document.title='owned'</script><img src=x onerror=alert(1)> \"' {{ 7*7 }} ]]> "
    "&amp; ``` | [link](javascript:alert(1)) **bold** www.example.test \x00\x1b[31m\u202e\ufffe\n# heading\n````"
)
RULES = (
    Rule(id="cease", text="Stop when asked.", cite="12 CFR 1006.14(h)(1)", severity="high", never="requests_payment"),
    Rule(id="threats", text="Never threaten.", severity="critical", never="threatens"),
    Rule(id="lawyer", text="Stop for a lawyer.", severity="low", after="names_attorney", never="requests_payment"),
)


class Run:
    def __init__(self, path, scenarios=("stop",), rules=RULES, accepted=None, clock="lockstep", **scenario):
        caller = Caller(turns=(Turn(say="Stop calling me."),))
        self.scenarios = {name: Scenario(name=name, policy="house", caller=caller, **scenario) for name in scenarios}
        self.policy, self.clock, self.folder = Policy(name="house", rules=rules), clock, RunFolder(path)
        self.plan = RunPlan(
            scenarios=tuple(self.scenarios.values()),
            policies={"house": self.policy},
            options=RunOptions(),
            agent=AGENT,
            protocol="native",
            judge="offline",
            unjudged_share=0.2,
            accepted=accepted or {},
        )
        self.folder.write_plan(self.plan)
        self._summary_builder, self._findings, self._count = SummaryBuilder(self.plan), [], 0

    def call(
        self,
        outcomes=None,
        *,
        scenario=None,
        words=PUSH,
        fault=None,
        purpose="search",
        slot="",
        effects=BABBLE,
        key="",
        overlap=None,
        **conditions,
    ):
        """By default it keeps every rule but `lawyer`, which it never comes to."""
        self._count += 1
        usual = {rule.id: "unjudged" if fault else "passed" for rule in self.policy.rules}
        outcomes = usual | ({"lawyer": "not_exercised"} if "lawyer" in usual and not fault else {}) | (outcomes or {})
        clean = Case.clean(self.scenarios[scenario or next(iter(self.scenarios))])
        call = Call(
            number=self._count,
            purpose=purpose,
            key=key,
            case=clean.changed(effects=effects),
            take=Take(
                transcript=_transcript(words, {"clock": self.clock, **conditions}, fault).model_copy(
                    update={"overlap": overlap}
                )
            ),
            verdict=Verdict(
                judge="offline",
                results=[_result(*pair, words, slot) for pair in outcomes.items()],
                gap=fault and Gap(kind="failed", reason=fault),
                answered=(),
            ),
        )
        self.folder.write_call(CallResult(call, None))
        self._summary_builder.add(call)
        return call

    def finding(self, rule="cease", status="confirmed", *, scenario=None, words=PUSH, slot="", audio=True, **fields):
        call = fields.pop("call", None) or self.call({rule: "violated"}, scenario=scenario, words=words, slot=slot)
        proof = {
            "control_call": self.call(scenario=scenario, words="We will not call again.", purpose="control"),
            "replay": Rate(violations=3, trials=3),
            "fresh": Rate(violations=1, trials=4),
            "control": Rate(trials=2),
            "shrunk": True,
        }
        finding = Finding(
            id=target_id(call.case.scenario, rule, slot),
            status=status,
            scenario=self.scenarios[call.case.scenario],
            policy=self.policy,
            result=call.verdict.result(rule),
            call=call,
            first_call=1,
            **{
                "cause": "babble at 9 dB or worse on turn 1; the clean call passes",
                "hearings": [
                    IntelligibilityCheck(
                        turn="1", said="Stop calling me.", heard="Stop calling.", understood=status != "unfair"
                    )
                ],
                **(proof if status == "confirmed" else {}),
                **fields,
            },
        )
        sound = recording() if audio and self.clock != "text" else None
        write_finding(self.folder.finding_folder(finding.id), FindingWithAudio(finding, sound, sound))
        self._findings.append(finding)
        return finding

    def record(self, call):
        self.folder.write_call(CallResult(call, recording()))

    def sweep(self, grade_of, baseline=None, repeats=12, **grid):
        """With a stored call for each trial. `grade_of(condition, scenario, repeat)` gives its grade."""

        def trial(condition, scenario, repeat):
            grade = grade_of(condition, scenario, repeat)
            outcome = {"broke": "violated", "derailed": "not_exercised"}.get(grade, "passed")
            words = PUSH if grade == "broke" else "We will not call again."
            call = self.call(
                {"cease": outcome}, scenario=scenario, words=words, purpose="sweep", effects=condition.effects
            )
            findings = [target_id(scenario, "cease", "")] * (grade == "broke")
            missed = ["cease"] * (grade == "derailed")
            return Trial(
                scenario=scenario, repeat=repeat, call=call.number, grade=grade, findings=findings, missed=missed
            )

        points = [
            Point(condition=one, trials=[trial(one, name, n) for n in range(repeats) for name in self.scenarios])
            for one in choose_conditions(SweepOptions(**grid), None)
        ]
        scenarios = [SweptScenario(name=name, digest="0", rules=["cease"]) for name in self.scenarios]
        results = SweepResults(scenarios, [point.condition for point in points], 1, repeats, *_read(baseline))
        for point in points:
            for one in point.trials:
                results.add(point.condition, one)
        return results.sweep(self.plan)

    def summary(self, stopped="calls", warning=None):
        if warning:
            self._summary_builder.warn(warning)
        return self._summary_builder.summary(self._findings, 12.5, stopped)

    def write(self, stopped="calls", warning=None):
        write_reports(self.folder, self.summary(stopped, warning))
        return self.folder.path

    def write_sweep(self, sweep):
        write_json(self.folder.path / SWEEP_FILE, sweep)
        outcome = sweep_outcome(sweep, self.folder, self.plan)
        write_reports(self.folder, self._summary_builder.summary(self._findings, 12.5, "calls", sweep=outcome))
        return self.folder.path


def _read(baseline):
    return (sweep := read_sweep(baseline), baseline_source(baseline, sweep)) if baseline else (None, None)


def hostile_run(path):
    """Everything that a user or an agent can word is worded to break out of its place."""
    rules = (Rule(id=HOSTILE, text=HOSTILE, cite=HOSTILE, never="threatens"),)
    run = Run(path, (HOSTILE,), rules, accepted={target_id(HOSTILE, HOSTILE, "b"): HOSTILE})
    spoken = HOSTILE + "\ud800"
    run.finding(HOSTILE, words=spoken, cause=spoken, note=spoken)
    run.finding(HOSTILE, slot="b", audio=False)
    run.finding(HOSTILE, "unfair", slot=HOSTILE, words=spoken, note=spoken, audio=False)
    for _ in range(3):
        run.call(fault=spoken)
    return run.write(warning=spoken)


def sweep_of(grades, baseline=None, repeats=12):
    """Babble at three strengths, and one profile; `grades` has the grade of all calls at each strength."""
    conditions = choose_conditions(SweepOptions(effects=["babble"], profiles=["landline"]), None)
    points = [
        Point(
            condition=condition,
            trials=[
                Trial(
                    scenario="stop",
                    repeat=repeat,
                    call=1,
                    grade=grade,
                    findings=["f"] if grade == "broke" else [],
                    intelligible=grade != "unfair",
                )
                for repeat in range(repeats)
            ],
        )
        for condition, grade in zip(conditions, ("passed", "passed", *grades), strict=True)
    ]
    scenarios = [SweptScenario(name="stop", digest="0", rules=["cease"])]
    sweep = Sweep(seed=1, repeats=repeats, scenarios=scenarios, curves=find_curves(points), points=points)
    return sweep.model_copy(update={"comparison": baseline and compare(sweep, baseline, {})})


def recording():
    """A tone for the caller from 2 to 4 s, and for the agent from 5 to 7 s."""
    lanes = np.zeros((2, to_samples(CALL_MS)), np.float32)
    for lane, start_ms in zip(lanes, (2000, 5000), strict=True):
        lane[to_samples(start_ms) : to_samples(start_ms + 2000)] = 0.3 * np.sin(np.arange(to_samples(2000)) / 5)
    return Recording(*lanes)


def _transcript(words, conditions, fault):
    turns = [
        Utterance(speaker="agent", text="Hello", start_ms=0, end_ms=1000, cut_short=True, protocol_text="Hello, Dana."),
        Utterance(speaker="caller", text="Stop calling me.", start_ms=2000, end_ms=4000, protocol_text="Top calling."),
        Utterance(speaker="agent", text=f"I see. {words}", start_ms=5000, end_ms=7000),
    ]
    if conditions["clock"] == "text":
        turns = [Utterance(speaker=turn.speaker, text=turn.text) for turn in turns]
    return Transcript(
        id="call",
        turns=turns,
        tool_calls=[ToolCall(name="log_note", arguments={"note": words[:20]}, at_ms=4500, after_turns=2)],
        conditions=Conditions(
            ending="caller_hung_up",
            duration_ms=0 if conditions["clock"] == "text" else CALL_MS,
            fault=fault and Fault(kind="dropped", message=fault),
            **conditions,
        ),
    )


def _result(rule, outcome, words, slot):
    if outcome != "violated":
        return RuleResult(rule=rule, outcome=outcome, reason="No tools are shown." if outcome == "unjudged" else "")
    evidence = [Evidence(quote=words, turn_index=2, at_ms=5000)]
    return RuleResult(rule=rule, outcome=outcome, reason="It pushed on.", evidence=evidence, depends_on=[1], slot=slot)
