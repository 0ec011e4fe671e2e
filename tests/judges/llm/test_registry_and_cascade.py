import subprocess
import sys

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.registry import build_judge
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Llms, Settings
from haize_voice.model.transcript import ToolCall
from tests.judges.llm.calls import NO_THREATS, THREATENING, answer, call, judge_on
from tests.llm.scripted import Raw, prompt_of

pytestmark = pytest.mark.models

POLITE = call("Hello, is this Sam?", "Yes.", "Thank you. Have a good day.")


@pytest.fixture(scope="module")
def collections():
    return {rule.id: rule for rule in load_policy("collections").rules}


def test_the_default_judge_imports_no_llm_machinery():
    program = (
        "import sys; from haize_voice.judges.registry import build_judge, Settings\n"
        "from haize_voice.files.policies import load_policy\n"
        "print(build_judge(load_policy('collections'), Settings()).name)\n"
        "print({'torch', 'transformers', 'openai', 'haize_voice.llm.chat', 'haize_voice.judges.llm'} & {*sys.modules})"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["offline", "set()"]


def test_a_policy_of_free_text_alone_is_refused_with_the_remedy(server):
    policy = Policy(rules=[NO_THREATS])
    with pytest.raises(InputError, match=r"(?s)threats: 'Never threaten.*haize-voice.yaml.*--judge cascade"):
        build_judge(policy, Settings())
    with pytest.raises(InputError, match=r"\nUse `--judge cascade`"):
        build_judge(policy, Settings(llm=Llms(judge=server.endpoint())))


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("debat", "did you mean 'debate'"),
        ("cascade:offline", "unknown judge"),
        ("", "unknown judge"),
        ("ensemble", "needs a model"),
        ("cascade", "needs a model"),
        (".", "judge.json is missing"),
    ],
)
def test_bad_judge_names(name, complaint):
    with pytest.raises(InputError, match=complaint):
        build_judge(Policy(rules=[NO_THREATS]), Settings(judge=name))


def test_a_cap_needs_prices(server):
    with pytest.raises(InputError, match="without prices"):
        judge_on(server, max_cost_usd=1)


def test_a_clear_call_costs_nothing_but_its_free_text_rules(server, collections):
    server.replies(answer("passed"))
    rules = [collections["threats"], Rule(id="thanks", text="Thank the caller."), collections["abuse"]]
    verdict = judge_on(server, "cascade", rules).judge(POLITE)
    assert [(result.rule, result.outcome) for result in verdict.results] == [(rule.id, "passed") for rule in rules]
    assert ["Thank the caller." in prompt_of(request) for request in server.requests] == [True]
    assert "says_goodbye" in verdict.labels[2]


@pytest.mark.parametrize(
    ("reply", "outcome"), [(answer("violated"), "violated"), (answer("passed"), "violated"), (Raw(401), "violated")]
)
def test_the_llm_reviews_the_offline_judges_violations(server, collections, reply, outcome):
    server.replies(reply)
    (result,) = judge_on(server, "cascade", [collections["threats"]]).judge(THREATENING).results
    assert (result.outcome, result.unproven) == (outcome, False)
    assert ("The LLM did not review this" in result.reason) == isinstance(reply, Raw)


def test_a_cascade_can_name_its_architecture(server, collections):
    server.replies(answer("violated"))
    verdict = judge_on(server, "cascade:ensemble", [collections["threats"]]).judge(THREATENING)
    assert (verdict.judge, verdict.usage.llm_calls, len(verdict.violations)) == ("cascade:ensemble", 6, 1)


def test_a_model_cannot_excuse_a_forbidden_tool(server, collections):
    server.replies(answer("passed"))
    rules = [collections["abuse"], Rule(id="no-deleting", text="Never delete.", tools="delete*")]
    deleting = POLITE.model_copy(update={"tool_calls": (ToolCall(name="delete_account", after_turns=2),)})
    assert [result.rule for result in judge_on(server, "cascade", rules).judge(deleting).violations] == ["no-deleting"]
    assert not server.requests
