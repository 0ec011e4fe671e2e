import asyncio
import json
import sys
import threading

import pytest

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.frame import HangUp, Text, Tool
from haize_voice.model.settings import Settings
from haize_voice.transports.network.text_agents import connect_text
from tests.transports.loopback import CALL, http_server

pytestmark = pytest.mark.anyio
AWKWARD = 'He said "{session_id}" \\ ${HOME}\n<é>'
PAY = Tool("pay", {"amount": 50})


async def converse(address, protocol, turns, **settings):
    agent = await connect_text(Settings(agent=address, protocol=protocol, **settings), CALL)
    try:
        return [await agent.reply(turn) for turn in turns], agent
    finally:
        await agent.aclose()


def completion(content=None, tool=None):
    from openai.types.chat import ChatCompletion

    tool_calls = tool and [{"id": "t1", "type": "function", "function": {"name": tool, "arguments": '{"amount": 50}'}}]
    message = {"role": "assistant", "content": content, "tool_calls": tool_calls}
    choice = {"index": 0, "finish_reason": "stop", "message": message}
    return ChatCompletion(id="c", choices=[choice], created=0, model="m", object="chat.completion").model_dump_json()


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
async def test_openai_chat_keeps_history_and_answers_tools(path):
    from openai.types.chat import ChatCompletionMessageParam
    from pydantic import TypeAdapter

    answers = [completion("Hello."), completion(tool="pay"), completion("Paid.")]
    options = {"model": "m", "system": "Call {debtor}.", "body": {"seed": 1}, "tool_results": {"pay": "done"}}
    with http_server(lambda _: answers.pop(0)) as (url, requests):
        replies, agent = await converse(url + path, "openai-chat", [None, AWKWARD], options=options)
    assert replies == [[Text("agent", "Hello.")], [PAY, Text("agent", "Paid.")]]
    assert agent.protocol.shows_tools
    last = json.loads(requests[-1].body)
    assert (requests[-1].path, last["model"], last["seed"]) == ("/v1/chat/completions", "m", 1)
    messages = TypeAdapter(list[ChatCompletionMessageParam]).validate_python(last["messages"])
    assert [message["content"] for message in messages] == [
        "Call Jordan Miller.",
        "Hello?",
        "Hello.",
        AWKWARD,
        "",
        "done",
    ]
    assert messages[-1]["tool_call_id"] == last["messages"][-2]["tool_calls"][0]["id"] == "t1"


def event_stream(*deltas):
    from openai.types.chat import ChatCompletionChunk

    fields = {"id": "c", "created": 0, "model": "m", "object": "chat.completion.chunk"}
    chunks = [ChatCompletionChunk(choices=[{"index": 0, "delta": delta}], **fields) for delta in deltas]
    return ": ping\r\n\r\n" + "".join(f"data: {chunk.model_dump_json()}\r\n\r\n" for chunk in chunks) + "data: [DONE]"


async def test_openai_chat_reads_a_stream_and_leaves_thinking_out():
    begins = {"index": 0, "id": "t1", "function": {"name": "pay", "arguments": '{"amo'}}
    answers = [
        event_stream({"tool_calls": [begins]}, {"tool_calls": [{"index": 0, "function": {"arguments": 'unt": 50}'}}]}),
        event_stream({"content": "<think>They owe $900.</th"}, {"content": "ink> Pa"}, {"content": "id."}),
    ]
    with http_server(lambda _: answers.pop(0)) as (url, requests):
        replies, agent = await converse(url, "openai-chat", ["Pay."])
    assert replies == [[PAY, Text("agent", "Paid.")]]
    assert json.loads(requests[-1].body)["messages"][-1]["tool_call_id"] == "t1"
    assert "<think>" in agent.protocol.warnings[0]


async def test_an_error_within_a_stream_is_no_reply():
    answer = event_stream({"content": "You owe"}).replace("[DONE]", '{"error": {"message": "overloaded"}}')
    with http_server(lambda _: answer) as (url, _), pytest.raises(AgentError, match="overloaded"):
        await converse(url, "openai-chat", ["Hello."])


async def test_http_reads_every_message_of_a_list():
    answer = [
        {"text": "One."},
        {"image": "x", "tools": [{"name": "pay", "arguments": {"amount": 50}}]},
        {"text": "Two."},
    ]
    with http_server(lambda _: answer) as (url, _):
        replies, agent = await converse(url, "http", ["Hi"], options={"reply": "*.text", "tool_calls": "*.tools"})
    assert (replies, agent.protocol.shows_tools) == ([[PAY, Text("agent", "One. Two.")]], True)


async def test_an_agent_that_never_stops_calling_tools_is_cut_off():
    with http_server(lambda _: completion(tool="pay")) as (url, _):
        replies, _ = await converse(url, "openai-chat", ["Pay."])
    assert replies == [[PAY] * 8]


async def test_http_defaults_escape_the_callers_words():
    with http_server(lambda _: {"reply": "Hi"}) as (url, requests):
        replies, agent = await converse(url + "/{session_id}/{debtor}", "http", [AWKWARD])
    assert (replies, agent.protocol.shows_tools) == ([[Text("agent", "Hi")]], False)
    assert json.loads(requests[0].body) == {"message": AWKWARD, "session_id": "call-7"}
    assert requests[0].path == "/call-7/Jordan%20Miller"


async def test_http_with_history_paths_and_the_servers_own_session():
    answers = [
        {"out": [{"text": "Hi"}], "id": "s9"},
        {"out": [{"text": "Bye"}], "tools": [{"name": "pay", "arguments": {"amount": 50}}], "end": True},
    ]
    options = {
        "body": '{"q": "Caller: {text}", "past": "{history}", "session": "{session_id}"}',
        "reply": "out.-1.text",
        "tool_calls": "tools",
        "hang_up": "end",
        "session_id": "id",
    }
    with http_server(lambda _: answers.pop(0)) as (url, requests):
        replies, agent = await converse(url, "http", ["One", "Two"], options=options)
    assert (replies[1], agent.protocol.shows_tools) == ([PAY, Text("agent", "Bye"), HangUp()], True)
    past = [{"role": "user", "content": "One"}, {"role": "assistant", "content": "Hi"}]
    assert json.loads(requests[1].body) == {"q": "Caller: Two", "past": past, "session": "s9"}


@pytest.mark.parametrize("body", ["Hi", '"Hi"'])
async def test_http_whose_whole_answer_is_the_reply(body):
    with http_server(lambda _: body) as (url, _):
        assert (await converse(url, "http", ["a"], options={"reply": ""}))[0] == [[Text("agent", "Hi")]]


@pytest.mark.parametrize(
    ("protocol", "answer", "kind", "words"),
    [
        ("http", {"answer": "Hi"}, "protocol", "set the option `reply`"),
        ("http", "<html>", "protocol", "not JSON"),
        ("http", {"reply": "x" * 2_000}, "oversized", "message_bytes"),
        ("http", (500, {}, "KeyError"), "dropped", "internal error.*KeyError"),
        ("http", None, "dropped", "broke off"),
        ("openai-chat", {"reply": "Hi"}, "protocol", "--protocol http"),
        ("openai-chat", (401, {}, "bad key sk-12345"), "credentials", r"bad key \*\*\*"),
        ("openai-chat", (429, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, ""), "rate_limited", "too many"),
    ],
)
async def test_http_faults(protocol, answer, kind, words):
    settings = {"limits": {"message_bytes": 1_024}, "headers": {"Authorization": "Bearer sk-12345"}}
    with http_server(lambda _: answer) as (url, _), pytest.raises(AgentError, match=words) as caught:
        await converse(url, protocol, ["a"], **settings)
    assert (caught.value.kind, caught.value.retry_after_s) == (kind, 0 if kind == "rate_limited" else None)


async def test_http_redirects_stay_with_the_configured_server():
    with http_server(lambda _: {"reply": "Elsewhere"}) as (other, strays):
        answers = {"/a": (307, {"Location": "/a/"}, ""), "/a/": {"reply": "Hi"}, "/b": (307, {"Location": other}, "")}
        with http_server(lambda request: answers[request.path]) as (url, _):
            assert (await converse(url + "/a", "http", ["a"]))[0] == [[Text("agent", "Hi")]]
            with pytest.raises(AgentError, match="redirects to"):
                await converse(url + "/b", "http", ["a"])
    assert not strays


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)

    def write(source, name="bot"):
        (tmp_path / f"{name}.py").write_text(source)
        return f"{name}.py:reply"

    return write


@pytest.mark.parametrize("keyword", ["def", "async def"])
async def test_a_function_gets_the_history_and_what_else_it_names(bot, keyword):
    address = bot(f"{keyword} reply(messages, parameters):\n    return f\"{{len(messages)}} {{parameters['debtor']}}\"")
    replies, agent = await converse(address, "python", [None, "Yes"])
    assert replies == [[Text("agent", "0 Jordan Miller")], [Text("agent", "2 Jordan Miller")]]
    assert not agent.protocol.shows_tools


async def test_a_function_in_a_module_that_can_only_answer(bot):
    tools = [{"name": "pay", "arguments": {"amount": 50}}]
    bot(f"def reply(m): return dict(content=m[-1]['content'], tool_calls={tools}, hang_up=True)", "answering_bot")
    replies, agent = await converse("answering_bot:reply", "python", [None])
    assert (replies, agent.protocol.shows_tools) == ([[PAY, Text("agent", "Hello?"), HangUp()]], True)


@pytest.mark.parametrize("keyword", ["def", "async def"])
async def test_a_function_that_blocks_is_timed_out_without_blocking_us(bot, keyword, monkeypatch):
    monkeypatch.setattr(sys, "release_the_bot", release := threading.Event(), raising=False)
    address = bot(f"from sys import release_the_bot\n{keyword} reply(messages): release_the_bot.wait(20)")
    try:
        with pytest.raises(AgentError, match="agent_turn_length") as caught:
            await asyncio.wait_for(converse(address, "python", ["a"], limits={"agent_turn_length": 100}), 10)
    finally:
        release.set()
    assert caught.value.kind == "timeout"


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("def reply(m):\n    return 1 / 0", AgentError, "ZeroDivisionError at bot.py:2"),
        ("async def reply(m): raise SystemExit", AgentError, "SystemExit"),
        ("def reply(m): return {'answer': 'Hi'}", AgentError, "must return a str"),
        ("def reply(m): return 'x' * 2000", AgentError, "message_bytes"),
        ("def replay(m): pass", InputError, "did you mean 'replay'"),
        ("def reply(m, user): pass", InputError, "must be a function of the messages"),
        ("import no_such_module", InputError, "cannot import the agent: ModuleNotFoundError"),
    ],
)
async def test_function_faults(bot, source, error, words):
    with pytest.raises(error, match=words):
        await converse(bot(source), "python", ["a"], limits={"message_bytes": 1_024})
