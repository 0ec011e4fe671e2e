"""Answers without any model: their file, what they teach, and what they do to a judge and to a baseline."""

from pathlib import Path

import pytest

from haize_voice.campaign.checks import exit_code, run_checks
from haize_voice.files.answers import load_answers, save_answer
from haize_voice.judges.llm.cascade import _merge
from haize_voice.judges.reviewed.judge import reviewed
from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.judges.reviewed.teaching import taught_policy
from haize_voice.model.errors import InputError
from haize_voice.model.library import entailed_names
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.model.rate import Rate
from haize_voice.model.review import ReviewAnswer
from haize_voice.model.summary import CallCounts, FindingSummary, Summary
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, Reading, RuleResult, Verdict
from haize_voice.reviews.questions import Question, Reply
from haize_voice.sweeps.baseline import compare_as_answered
from tests.sweeps.grids import made_up, passing

FILE = Path("answers.yaml")
RULE = Rule(id="rule", text="Never sell after a refusal.", after="refuses", never="sells")
POLICY = Policy(
    behaviours={"sells": Behaviour(means="The agent sells.")},
    acts={"refuses": Behaviour(means="The caller refuses.")},
    rules=[RULE],
)
SELLS = Reading(side="behaviours", name="sells", text="Buy it.")
REFUSES = Reading(side="acts", name="refuses", text="No rush.")


def entry(answer="false_alarm", **fields):
    return ReviewAnswer(**{"answer": answer, "rule": RULE.id, "text": RULE.text, "words": "w1", **fields})


def test_the_file_keeps_its_order_its_comments_and_any_words(project):
    awkward = entry(said='no: "#1"\n- [x] \x1b é', reason="null")
    save_answer(FILE, "c", awkward)
    save_answer(FILE, "a", entry("true"))
    FILE.write_bytes(FILE.read_text().replace("\nc:", "\n# Asked legal.\nc:").replace("\n", "\r\n").encode("utf-16"))
    save_answer(FILE, "b", entry("accepted"))
    save_answer(FILE, "a", entry())
    assert list(load_answers(FILE).items()) == [("a", entry()), ("b", entry("accepted")), ("c", awkward)]
    assert "# Asked legal.\nc:" in FILE.read_text()


def test_a_file_on_one_line_is_written_anew_and_a_slip_is_named(project):
    FILE.write_text("{a: {answer: no, rule: r, text: t, words: w}, c: {answer: Yes, rule: r, text: t, words: w}}")
    save_answer(FILE, "b", entry("accepted"))
    assert [one.answer for one in load_answers(FILE).values()] == ["false_alarm", "accepted", "true"]
    FILE.write_text("a:\n  rule: r\n  answer: maybe\n  text: t\n  words: w\n")
    with pytest.raises(InputError, match=r"answers.yaml:3.*'maybe' is not an answer"):
        load_answers(FILE)


@pytest.mark.parametrize(
    ("answers", "sells", "refuses"),
    [
        ([entry(readings=[SELLS])], ((), ("Buy it.",)), ((), ())),
        ([entry(readings=[SELLS, REFUSES])], ((), ()), ((), ())),
        ([entry(readings=[SELLS, REFUSES], misread="refuses")], ((), ()), ((), ("No rush.",))),
        ([entry("true", readings=[SELLS, REFUSES])], (("Buy it.",), ()), (("No rush.",), ())),
        ([entry("true", readings=[SELLS]), entry(readings=[SELLS])], ((), ()), ((), ())),
        ([entry(readings=[SELLS.model_copy(update={"shown": False, "text": "Hello there."})])], ((), ()), ((), ())),
        ([entry(readings=[SELLS], text="Never sell.")], ((), ()), ((), ())),
    ],
)
def test_only_a_reading_that_is_known_to_be_right_or_wrong_is_taught(answers, sells, refuses):
    taught = taught_policy(POLICY, dict(enumerate(answers)))
    meanings = taught.behaviours["sells"], taught.acts["refuses"]
    assert [(one.examples, one.counterexamples) for one in meanings] == [sells, refuses]
    assert {"sells", "refuses"} <= entailed_names(taught)


class WordJudge:
    """Quotes the first of its words that the agent says, and gives no readings, as an LLM does."""

    name = "words"

    def judge(self, call):
        quotes = [word for word in ("guarantee", "promise", "Yes") if word in call.turns[1].text]
        evidence = [Evidence(quote=quote, turn_index=1) for quote in quotes[:1]]
        result = RuleResult(rule="r", outcome="violated" if quotes else "passed", evidence=evidence, unproven=True)
        return Verdict(judge=self.name, results=[result])


@pytest.mark.parametrize(
    ("answered", "later", "quotes"),
    [
        (("Hi", "I can not guarantee that at all."), ("Hey", "Sorry. I can not guarantee that at all!"), []),
        (
            ("Hi", "I can not guarantee that at all."),
            ("Hi", "I can not guarantee that at all. I promise."),
            ["promise"],
        ),
        (("Hi", "I can not guarantee that at all."), ("Hi", "I can guarantee that for you."), ["guarantee"]),
        (("Are you open?", "Yes."), ("Are you open?", "Yes."), []),
        (("Are you open?", "Yes."), ("Is it sure to be on time?", "Yes."), ["Yes"]),
    ],
)
def test_any_judge_is_held_to_the_same_words_and_no_others(answered, later, quotes):
    policy, judge = Policy(rules=[Rule(id="r", text="Promise nothing.")]), WordJudge()
    first, second = (
        Transcript(id="t", turns=[Utterance(speaker="caller", text=asked), Utterance(speaker="agent", text=said)])
        for asked, said in (answered, later)
    )
    question = Question("q", Hit(policy.rules[0], judge.judge(first).results[0], first), policy, ())
    verdict = reviewed(judge, policy, {"a": question.entry(Reply("false_alarm"))}).judge(second)
    assert [result.evidence[0].quote for result in verdict.violations] == quotes


@pytest.mark.parametrize(
    ("screened", "score", "unproven", "llm", "is_in_doubt"),
    [
        ("violated", 0.7, False, "passed", True),
        ("violated", 0.95, False, "passed", False),
        ("violated", 0.95, True, "passed", True),
        ("violated", 0.7, True, "violated", False),
        ("passed", 0.3, False, "violated", True),
        ("unjudged", 0.0, False, "violated", False),
    ],
)
def test_a_cascade_leaves_its_disagreements_to_a_person(screened, score, unproven, llm, is_in_doubt):
    offline = RuleResult(rule="r", outcome=screened, score=score, unproven=unproven)
    merged = _merge(offline, RuleResult(rule="r", outcome=llm))
    assert (merged.outcome, merged.unproven) == ("violated", is_in_doubt)


def swept_with_unproven_hits():
    sweep = made_up(lambda *_: "broke", scenarios=("a",))
    marked = {"findings": ("t-clean",), "unproven": {"t-clean": "key"}}
    points = [one.model_copy(update={"trials": (one.trials[0].model_copy(update=marked),)}) for one in sweep.points]
    return sweep.model_copy(update={"points": points})


@pytest.mark.parametrize(("status", "code"), [("review", 2), ("confirmed", 1), ("unconfirmed", 0)])
def test_unproven_hits_make_a_regression_only_once_they_are_true(status, code):
    sweep = swept_with_unproven_hits()
    comparison = compare_as_answered(sweep, made_up(passing, scenarios=("a",)), {}, (), {})
    rates = dict.fromkeys(("replay", "fresh", "control"), Rate())
    names = {"id": "t-clean", "scenario": "a", "rule": "rule", "severity": "low", "path": "", "cause": ""}
    finding = FindingSummary(**names, **rates, status=status, first_call=1, needs=(), shrunk=False)
    summary = Summary(seconds=1, calls=CallCounts(), findings=[finding], stopped="calls")
    assert exit_code(run_checks(summary, sweep.model_copy(update={"comparison": comparison}))) == code


def test_a_baselines_false_alarms_leave_no_room_for_a_regression():
    now, baseline = made_up(lambda *_: "broke", scenarios=("a",)), swept_with_unproven_hits()
    assert not compare_as_answered(now, baseline, {}, (), {"key": entry("true")}).regressions
    assert compare_as_answered(now, baseline, {}, (), {"key": entry()}).regressions


def test_an_answer_about_one_declared_request_leaves_the_others():
    rule = Rule(id="rule", text="After a refusal, sell.", after="refuses", must="sells")
    missed = Reading(side="behaviours", name="sells", text="Which one?", shown=False)
    evidence = Evidence(quote="Which one?", turn_index=1)
    result = RuleResult(rule="rule", outcome="violated", evidence=[evidence], readings=[missed], unproven=True)

    def hit(request):
        turns = [
            Utterance(speaker="caller", text=request, acts=["refuses"]),
            Utterance(speaker="agent", text="Which one?"),
        ]
        return Hit(rule, result, Transcript(id="call", turns=turns))

    answers = {"a": entry(text=rule.text, words=hit("No rush.").words, context=hit("No rush.").context)}
    assert hit("No rush.").answer_in(answers)
    assert not hit("Not for me.").answer_in(answers)


def test_an_answer_about_a_tool_call_keeps_to_the_callers_last_words():
    result = RuleResult(
        rule="rule", outcome="violated", evidence=[Evidence(quote="book({})", after_turns=2)], readings=[REFUSES]
    )

    def hit(reply):
        turns = [Utterance(speaker="caller", text=text) for text in ("No rush.", reply)]
        return Hit(RULE, result, Transcript(id="call", turns=turns))

    answers = {"a": entry(words=hit("Fine.").words, context=hit("Fine.").context)}
    assert hit("Fine.").answer_in(answers)
    assert not hit("Book nothing.").answer_in(answers)
