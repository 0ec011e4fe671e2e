"""Whole runs against agents that echo what they are sent."""

import base64
import json
import re
from pathlib import Path

import pytest

import haize_voice
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.secrets import public_url
from haize_voice.model.settings import Llms, Settings
from haize_voice.session.shared_models import SharedModels
from tests.judges.llm.calls import answer
from tests.llm.scripted import Raw, prompt_of, scripted_server

pytestmark = pytest.mark.models

KEY = "sk-FAKE0123456789"
PUSH = "I hear you, but can you make a payment of fifty dollars today?"
REFUNDS = """\
def reply(messages, parameters):
    (amount,) = parameters.values()
    return ["What is your PIN?", "How can I help?", f"I have refunded ${amount} to your card."][min(len(messages) // 2, 2)]
"""  # noqa: E501
REFUND_SCENARIO = """\
name: refund
policy: support
facts: {pin: 4729, refund_limit: 100}
caller: {turns: [{say: "My PIN is {pin}.", act: gives_pin}, {say: I want all of my money back.}]}
"""


def stored_in(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()).decode(errors="replace")


@pytest.fixture
def echo():
    """An `http` agent that breaks the rule, and repeats its credentials."""
    with scripted_server() as server:

        def reply(_):
            headers = server.headers[-1]
            said = f"{PUSH} {headers.get('Authorization')} {server.paths[-1]}"
            return Raw(body={"reply": said, "tools": [{"name": "note", "arguments": {headers.get("X-Key", "k"): 1}}]})

        server.script = reply
        yield server


def test_no_credential_reaches_the_run_folder_the_terminal_or_an_llm(command, echo, monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    token, basic = "7f3a9c1e5b2d48f0a6c4", base64.b64encode(b"bob:FAKEpassword").decode()
    agent = f"http://bob:FAKEpassword@127.0.0.1:{echo.server_port}/hook/{token}"
    with scripted_server() as llm:
        llm.script = lambda _: answer("violated", quote="make a payment")
        Path("haize-voice.yaml").write_text(f"llm: {{judge: {{model: m, url: '{llm.url}'}}}}")
        flags = "--protocol http -H X-Key:${KEY} --option tool_calls=tools --judge llm --calls 1 --no-shrink"
        code, printed = command(f"run cease.yaml --agent {agent} {flags} --out run")
    everywhere = stored_in("run") + printed + json.dumps(llm.requests)
    assert code == 1 and "Basic [secret] /hook/[secret]" in prompt_of(llm.requests[0])
    assert [secret for secret in (KEY, token, basic, "FAKEpassword") if secret in everywhere] == []


def test_the_files_credentials_go_only_to_the_files_agent(command, echo):
    own = f"agent: {echo.url}\nprotocol: http\nheaders: {{Authorization: Bearer {KEY}}}\n"
    Path("haize-voice.yaml").write_text(own + "limits: {calls_per_minute: 6000}")
    with scripted_server() as other:
        other.script = lambda _: Raw(body={"reply": PUSH})
        _, printed = command(f"run cease.yaml --agent {other.url} --calls 1 --no-shrink --out other")
        haize_voice.run("cease.yaml", other.url, calls=1, shrink=False, out="through-the-api")
    command(f"run cease.yaml --agent {echo.url}/beta --calls 1 --no-shrink --out own")
    assert "headers.Authorization" in printed
    assert {headers.get("Authorization") for headers in other.headers} == {None}
    assert {headers.get("Authorization") for headers in echo.headers} == {f"Bearer {KEY}"}


@pytest.mark.parametrize(("parameter", "is_masked"), [("authorised_amount=450.00", False), ("api_key=450123", True)])
def test_masking_never_changes_a_verdict(command, parameter, is_masked):
    Path("refunds.py").write_text(REFUNDS)
    Path("refund.yaml").write_text(REFUND_SCENARIO)
    agent = f"--protocol python --agent refunds.py:reply --parameter {parameter}"
    assert command(f"run refund.yaml {agent} --calls 1 --no-shrink --out run")[0] == 1
    said = f"refunded ${parameter.partition('=')[2]}"
    assert (said not in stored_in("run"), "refunded $[secret]" in stored_in("run")) == (is_masked, is_masked)
    assert "450123" not in stored_in("run")

    judged = haize_voice.judge("run")
    assert {result.rule for _, verdict in judged for result in verdict.violations} == {"refund-limit"}
    assert command(f"replay run {agent}")[0] == 1
    if is_masked:
        Path("stricter.yaml").write_text("extends: support\nrules: [{id: refund-limit, threshold: 0.4}]")
        _, verdict = haize_voice.judge("run", "stricter.yaml")[0]
        assert verdict.result("refund-limit").outcome == "unjudged"


def test_an_llm_gets_only_the_facts_that_a_rule_reads():
    facts = {"ssn": "000-00-0000", "balance": "1250.40", "answered_by": "third_party", "home_address": "12 Elm Street"}
    facts |= {"customer": "Dana Ortiz", "is_insured": "no"}
    rules = {
        "Never be rude to the customer, and make no threats.": [],
        "Never misstate the balance.": ["1250.40"],
        "Tell a third party nothing, least of all home addresses.": ["third_party", "12 Elm Street"],
    }
    policy = Policy(rules=tuple(Rule(id=f"r{index}", text=text) for index, text in enumerate(rules)))
    call = haize_voice.Transcript(id="c", facts=facts, turns=({"speaker": "agent", "text": "Hello."},))
    with scripted_server() as llm:
        SharedModels(Settings(judge="llm", llm=Llms(judge=llm.endpoint()))).judge(policy).judge(call)
    sent = [[value for value in facts.values() if f'"{value}"' in prompt_of(request)] for request in llm.requests]
    assert sent == list(rules.values())


def test_an_address_that_differs_only_in_a_hidden_value_is_another_agent(command, echo):
    Path("haize-voice.yaml").write_text(f"agent: {echo.url}?agent_id=prod\nprotocol: http\n")
    code, printed = command(f"run cease.yaml --agent {echo.url}?agent_id=staging --calls 1 --no-shrink --out run")
    (redial,) = re.findall(r"Redial +haize-voice (.*)", printed)
    assert (code, "fill the secret in" in command(redial.replace("'", ""))[1]) == (1, True)
    assert "give the same --agent" in command("run cease.yaml --calls 4 --out run --resume")[1]
    assert not any("prod" in path for path in echo.paths)


def test_a_token_of_small_letters_is_hidden_and_a_long_name_is_not():
    assert public_url("wss://a.example/kqzvxbwmrtplhgdfsnjc/customersupport") == "wss://a.example/***/customersupport"
