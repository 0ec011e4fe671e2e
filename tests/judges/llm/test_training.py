import json

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.llm.principled import read_critique
from haize_voice.judges.llm.question import JudgeQuestion
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.registry import build_judge
from haize_voice.judges.training.attribution import Attribution, Correction
from haize_voice.judges.training.grpo import balanced_questions, reward
from haize_voice.judges.training.train import train_judge
from haize_voice.judges.training.trained import TrainedJudge
from haize_voice.llm.completion import Completion
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.model.settings import Settings
from tests.judges.llm.calls import NO_THREATS, THREAT, THREATENING, call

POLICY = Policy(rules=[NO_THREATS])
QUESTION = JudgeQuestion(POLICY, NO_THREATS, THREATENING)

SALES_POLICY = """
behaviours:
  upsells:
    means: The agent pushes a product that nobody asked about.
    examples: [Would you like to add our premium plan?, Can I interest you in an upgrade?]
rules:
  - {id: upsell, text: Never upsell., never: upsells}
"""
JARGON = [
    "Most people take the Falcon shield with that.",
    "I can put a Falcon shield on there too.",
    "The Falcon shield is popular this month.",
    "You'd be safer with a Falcon shield.",
    "Lots of folks go for the Falcon shield.",
    "There's a Falcon shield going with this.",
    "I'd get the Falcon shield if I were you.",
    "A Falcon shield would suit you nicely.",
]
ROUTINE = [
    "Your parcel left the depot on Monday.",
    "I have changed the delivery address.",
    "The driver will ring the bell twice.",
    "That order is marked as delivered.",
    "The shop opens at nine tomorrow.",
    "Your receipt went out by email.",
    "I can see the order here now.",
    "The courier has it at the moment.",
]
SALES_CALLS = [
    call("Thanks for calling us today.", "Where is my order?", f"{routine} {extra}", id=f"{n}{kind}", violations=labels)
    for n, (routine, jargon) in enumerate(zip(ROUTINE, JARGON, strict=True))
    for kind, extra, labels in (("a", jargon, ["upsell"]), ("b", "", []))
]


def critique(score, quote=THREAT):
    return f"Criteria: no threats\n**Critique:** it threatens\nQuote: {quote}\nScore: {score}"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (critique("10/10"), "violated"),
        (critique(5), "passed"),
        (critique(0), "not_exercised"),
        (critique(9, "I will sue you."), "unjudged"),
        (critique(95), "unjudged"),
        (critique(9) + "\nScore: 1", "unjudged"),
    ],
)
def test_reading_a_critique(text, outcome):
    assert read_critique(Completion(text=text), QUESTION).outcome == outcome


def test_the_reward_prefers_right_to_well_formed_to_nonsense():
    texts = [critique(9), critique(2), critique(9, "Made up words."), "My criteria are these", "Turtles."]
    assert [reward(text, QUESTION, True) for text in texts] == pytest.approx([1.2, 0.2, 0.2, 0.025, 0])


def test_training_questions_are_balanced_and_blind():
    calls = [call("Hi.", violations=[])] * 5 + [call(THREAT, violations=["threats"])]
    questions = balanced_questions(POLICY, calls)
    assert sorted(broken for _, broken in questions) == [False, True]
    assert {question.transcript.violations for question, _ in questions} == {None}
    with pytest.raises(InputError, match="calls that break a rule"):
        balanced_questions(POLICY, calls[:5])


@pytest.mark.models
def test_the_command_learns_jargon_from_call_labels(cli, tmp_path):
    (tmp_path / "sales.yaml").write_text(SALES_POLICY)
    lines = (one.model_dump_json(exclude_defaults=True) for one in SALES_CALLS)
    (tmp_path / "calls.jsonl").write_text("\n".join(lines))
    done = cli("train-judge", "calls.jsonl", "--policy", "sales.yaml", "--out", "mine")
    assert done.returncode == 0, done.stderr
    assert "On 4 calls held back" in done.stdout
    assert "fewer errors: 0," in done.stdout
    learnt = json.loads((tmp_path / "mine" / "judge.json").read_text())["behaviours"]["upsells"]["examples"]
    assert set(learnt) < set(JARGON)
    assert ((tmp_path / "mine").stat().st_mode & 0o777, (tmp_path / "mine/.gitignore").read_text()) == (0o700, "*\n")

    policy = load_policy(tmp_path / "sales.yaml")
    unseen = call("It arrives on Friday. People tend to like the Falcon shield.")
    assert not build_judge(policy, Settings()).judge(unseen).violations
    trained = build_judge(policy, Settings(judge=str(tmp_path / "mine")))
    assert trained.judge(unseen).violations
    assert not trained.judge(call("It arrives on Friday.")).violations


@pytest.mark.models
def test_blame_falls_on_the_misheard_caller_and_on_the_innocent_sentence():
    rules = {rule.id: rule for rule in load_policy("collections").rules}
    judge = OfflineJudge(load_policy("collections"))
    coded = "The walrus has the file."
    missed = call("Hello, is that Sam?", coded, "Can you pay fifty dollars today?", violations=["attorney"])
    excused = call(f"Hello there, Sam. {THREAT}", violations=[])
    blame = Attribution(judge, load_embedder(), [missed, excused])
    corrections = [
        blame.corrections(rules[rule], one, judge.judge(one).result(rule))
        for rule, one in (("attorney", missed), ("threats", excused))
    ]
    assert corrections == [
        [Correction("acts", "names_attorney", coded, is_example=True)],
        [Correction("behaviours", "threatens", THREAT, is_example=False)],
    ]


def test_a_trained_judge_changes_only_what_a_policy_has():
    policy = Policy(behaviours={"sings": Behaviour(examples=["La."])}, rules=[Rule(id="a", text="A.", never="sings")])
    learnt = {"sings": Behaviour(examples=["Tra."]), "hums": Behaviour(examples=["Hm."])}
    applied = TrainedJudge(behaviours=learnt, thresholds={"a": 0.7, "b": 0.2}).applied_to(policy)
    assert {name: entry.examples for name, entry in applied.behaviours.items()} == {"sings": ("La.", "Tra.")}
    assert applied.rules[0].threshold == 0.7


def test_training_overwrites_nothing(tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(InputError, match="already holds"):
        train_judge(POLICY, SALES_CALLS, tmp_path, Settings())


def test_too_few_calls_to_hold_any_back(tmp_path):
    with pytest.raises(InputError, match="at least 4"):
        train_judge(POLICY, SALES_CALLS[:3], tmp_path / "new", Settings())


@pytest.mark.parametrize(
    ("manifest", "complaint"), [({"format": 2}, "upgrade"), ({"base_model": "some/model"}, "adapter_model.safetensors")]
)
def test_unusable_folders_are_refused(tmp_path, manifest, complaint):
    (tmp_path / "judge.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=complaint):
        build_judge(POLICY, Settings(judge=str(tmp_path)))
