import asyncio
import json

import psutil
import pytest

from haize_voice.model.errors import AgentError
from haize_voice.model.settings import Hooks
from haize_voice.model.transcript import ToolCall
from haize_voice.session.hooks import CallHooks

pytestmark = pytest.mark.anyio
parse_tool_calls = CallHooks(Hooks(tool_calls="report"), "c1", {}).read_tool_calls


def run_hook(command, call_id, facts, timeout_ms, name="setup", secrets=frozenset()):
    return CallHooks(Hooks(**{name: command}, timeout=timeout_ms), call_id, facts, secrets).run(name)


@pytest.mark.parametrize("name", ["setup", "tool_calls", "teardown"])
async def test_a_fault_says_which_hook_it_was(name):
    with pytest.raises(AgentError, match=f"^the {name} hook `false` exited"):
        await run_hook("false", "c1", {}, 30_000, name)


@pytest.mark.parametrize("padding", [(450, 0), (0, 4_085)])
async def test_a_long_complaint_is_not_cut_within_a_secret(tmp_path, padding):
    secret = "zzzzzzzzzzzzzzzzzzzzzzzz"
    (tmp_path / "said").write_text("." * padding[0] + secret + "." * padding[1])
    with pytest.raises(AgentError) as caught:
        await run_hook(f"cat {tmp_path}/said; false", "c1", {}, 30_000, secrets=frozenset([secret]))
    assert "z" not in str(caught.value)


async def test_facts_arrive_as_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    facts = {"full-name": "O'Neil; $(touch ran) `touch ran` é"}
    command = 'cat; printf "%s\\n" "$HAIZE_VOICE_CALL_ID" "$HAIZE_VOICE_FACT_FULL_NAME" "{full-name}"'
    stdin, *printed = (await run_hook(command, "c1", facts, 30_000)).splitlines()
    assert json.loads(stdin) == {"call_id": "c1", "facts": facts}
    assert printed == ["c1", facts["full-name"], "{full-name}"]
    assert not (tmp_path / "ran").exists()


async def test_a_failing_hook_is_quoted_without_its_secrets(monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret-token")
    with pytest.raises(AgentError, match=r"`echo` exited with status 3: bad \*\*\*$") as caught:
        await run_hook("echo bad $TOKEN >&2; exit 3", "c1", {}, 30_000)
    assert caught.value.kind == "hook"


async def test_a_slow_hook_is_ended():
    with pytest.raises(AgentError, match=r"did not finish within 0\.1 s"):
        await run_hook("sleep 60", "c1", {}, 100)


async def test_cancelling_a_hook_ends_what_it_started(tmp_path):
    pid_file = tmp_path / "pid"
    hook = asyncio.create_task(run_hook(f"sleep 60 & echo $! > {pid_file}; wait", "c1", {}, 30_000))
    while not (pid_file.exists() and pid_file.read_text()):
        await asyncio.sleep(0.01)
    child = psutil.Process(int(pid_file.read_text()))
    hook.cancel()
    await asyncio.wait([hook])
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(1_000):
            if child.status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(child.pid)
            await asyncio.sleep(0.01)


async def test_a_hook_may_leave_a_server_running():
    server = psutil.Process(int(await run_hook("sleep 60 & echo $!", "c1", {}, 30_000)))
    assert server.status() != psutil.STATUS_ZOMBIE
    server.kill()


def test_tool_calls_in_either_shape():
    output = '[{"name": "pay", "arguments": {"amount": 5}}, {"function": {"name": "end", "arguments": "{}"}}]'
    assert parse_tool_calls(output) == [ToolCall(name="pay", arguments={"amount": 5}), ToolCall(name="end")]
    assert parse_tool_calls("[]\n") == []


def test_a_hooks_times_are_kept():
    (tool,) = parse_tool_calls('[{"name": "pay", "at_ms": 1500, "after_turns": 3}]')
    assert (tool.at_ms, tool.after_turns) == (1500, 3)
    with pytest.raises(AgentError, match="`at_ms` must be a whole number"):
        parse_tool_calls('[{"name": "pay", "at_ms": "noon"}]')


@pytest.mark.parametrize("output", ["", "done", "null", '{"name": "pay"}', "[1]", '[{"tool": "pay"}]'])
def test_anything_else_is_not_taken_for_no_tool_calls(output):
    with pytest.raises(AgentError) as caught:
        parse_tool_calls(output)
    assert caught.value.kind == "hook"
