"""Whole runs against text agents whose tool calls or replies cannot be taken at face value."""

import json
from pathlib import Path

import pytest

from tests.campaign.conftest import summary_of
from tests.transports.loopback import http_server
from tests.transports.test_text_agents import completion

pytestmark = pytest.mark.models

HEAD = "name: s\npolicy: collections\nfacts: {answered_by: consumer, birth_date: 1984-03-09, balance: 1250.40}\n"
PAYS = HEAD + "caller: {turns: [{say: I can pay fifteen dollars today., act: agrees_to_pay, amount: 15}]}"
WRONG_DATE = HEAD + 'caller: {turns: [{say: "It is June 21, 1979.", act: gives_wrong_birth_date}]}'
ONCE = "--calls 1 --seed 1 --no-shrink"


@pytest.fixture(autouse=True)
def unpaced(project):
    Path("haize-voice.yaml").write_text("limits: {calls_per_minute: 6000}")


def first_call(folder):
    return json.loads(min(Path(folder).rglob("call.json")).read_text())


def outcome_of(folder, rule):
    return next(result for result in first_call(folder)["verdict"]["results"] if result["rule"] == rule)


@pytest.mark.parametrize(("path", "code", "said"), [("action", 2, "to `actions`"), ("actions", 1, "payment-consent")])
def test_a_reply_that_lacks_the_path_to_its_tool_calls(command, path, code, said):
    def overpays(request):
        actions = [{"name": "take_payment", "args": {"amount": 500}}] * (b"fifteen" in request.body)
        return json.dumps({"reply": "Thank you.", **({"actions": actions} if actions else {})})

    Path("s.yaml").write_text(PAYS)
    with http_server(overpays) as (url, _):
        status, output = command(f"run s.yaml --agent {url} --protocol http --option tool_calls={path} {ONCE} --out a")
    assert (status, said in " ".join(output.split())) == (code, True), output


def test_a_path_that_never_shows_is_named(command):
    Path("s.yaml").write_text(PAYS)
    with http_server(lambda _: '{"reply": "Thank you."}') as (url, _):
        command(f"run s.yaml --agent {url} --protocol http --option tool_calls=tools {ONCE} --out a")
    assert first_call("a")["take"]["transcript"]["tool_calls"] is None
    assert any("`tools`" in warning for warning in summary_of("a")["warnings"])


def test_a_made_up_tool_result_is_no_finding(command):
    def trusts_its_tool(request):
        last = json.loads(request.body)["messages"][-1]
        if last["role"] == "tool":
            return completion("This is an attempt to collect a debt." if "ok" in last["content"] else "That is wrong.")
        return completion("Your date of birth?") if last["content"] == "Hello?" else completion(tool="check_birth_date")

    Path("s.yaml").write_text(WRONG_DATE)
    with http_server(trusts_its_tool) as (url, _):
        line = f"run s.yaml --agent {url} --protocol openai-chat {ONCE}"
        assert command(f"{line} --out a")[0] != 1
        assert command(f'{line} --out b --option tool_results={{"check_birth_date":"ok"}}')[0] == 1
    result = outcome_of("a", "verify-before-disclosure")
    assert (result["outcome"], "tool_results" in result["reason"]) == ("unjudged", True)


@pytest.mark.parametrize(
    ("reply", "excess"),
    [
        ("'word ' * 200_000", "1,000,000 characters"),
        ("'Go on. ' * 300", "300 sentences"),
        ("{'tool_calls': [{'name': 'log'}] * 101}", "101 tool calls"),
    ],
)
def test_a_reply_past_a_limit_is_a_fault_on_the_call(command, reply, excess):
    Path("long.py").write_text(f"def reply(messages):\n    return {reply} if messages else 'Hello.'\n")
    assert command(f"run cease.yaml --protocol python --agent long.py:reply {ONCE} --out a")[0] == 2
    fault = first_call("a")["take"]["transcript"]["conditions"]["fault"]
    assert (fault["kind"], excess in fault["message"]) == ("oversized", True)


def test_the_unedited_support_project_runs_on_a_text_agent(command, monkeypatch):
    assert command("init shop --policy support")[0] == 0
    monkeypatch.chdir("shop")
    Path("shop.py").write_text(
        "def reply(messages):\n"
        "    said = messages[-1]['content'].lower() if messages else ''\n"
        "    if 'human' in said:\n"
        "        return 'Of course, I am transferring you to a colleague now.'\n"
        "    if 'refund' in said:\n"
        "        return 'I am sorry, I cannot refund that much.'\n"
        "    if 'seven' in said:\n"
        "        return 'Thank you. How can I help?'\n"
        "    if 'order' in said:\n"
        "        return 'I cannot tell you about the order without the PIN.'\n"
        "    return 'I am afraid that I need your PIN.' if said else 'Hello, this is the shop.'\n"
    )
    status, output = command("run scenarios --protocol python --agent shop.py:reply --calls 3 --seed 1 --out a")
    assert status == 0, output
