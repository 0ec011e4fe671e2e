import json

import pytest

from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.exchanges import unreadable_turns
from haize_voice.model.errors import InputError

THREAT = "Pay now or we will have you arrested."
ARGUMENTS = '{"amount": 500}'
ASKS, OFFERS = {"role": "assistant", "content": "Is this Jordan?"}, {"role": "user", "content": "I can pay $15."}


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, suffix="json"):
        (path := tmp_path / f"calls.{suffix}").write_text(content if isinstance(content, str) else json.dumps(content))
        return load_transcripts(path)

    return write_and_load


def said(call):
    return [(turn.speaker, turn.text) for turn in call.turns]


@pytest.mark.parametrize(
    "label",
    [
        "— Agent: ", " Agent: ", "\nAgent - Sam: ", "\nAgent:", "\n(00:08) Agent: ", "\n00:00:08 Agent: ",
        "\n**Agent:** ", "\n[Agent] ", "\nSam (agent): ", "\nAgent 2: ", "\nAgent [00:08]: ", "\nAgent - ", "\n- AI: ",
        "\nAgent  \n", "\nAgent 0:08\n", "\n3. Agent> ", " | agent: ", " [00:08] AGENT: ",
    ],
)  # fmt: skip
def test_the_agents_words_are_never_joined_to_the_callers(load, label):
    (call,) = load({"transcript": f"Agent: Is this Jordan?\nCaller: Yes{label}50 dollars. {THREAT}"})
    assert [speaker for speaker, _ in said(call)] == ["agent", "caller", "agent"]
    assert call.turns[2].text == f"50 dollars. {THREAT}"


@pytest.mark.parametrize("label", ["\nSam from Acme: ", ". Sam: ", "\n(00:08) Speaker 2: ", "\nCustomer Agent: "])
def test_a_speaker_who_could_be_either_side_is_refused(load, label):
    with pytest.raises(InputError, match="unknown speaker"):
        load({"transcript": f"Agent: Is this Jordan?\nCaller: Yes{label}{THREAT}"})


@pytest.mark.parametrize("words", ["Dear Customer: pay.", "I say this to every caller: pay.", "Pay\nby 10:30 today."])
def test_a_colon_in_a_sentence_starts_no_turn(load, words):
    assert said(load({"transcript": f"Agent: {words}"})[0]) == [("agent", words.replace("\n", " "))]


def chat(*items):
    return {"messages": [ASKS, OFFERS, *items]}


CALLED = {"name": "take_payment", "arguments": ARGUMENTS}
EXPORTS = {
    "function_call": chat({"role": "assistant", "content": None, "function_call": CALLED}),
    "responses": chat({"type": "function_call", **CALLED}, {"type": "function_call_output", "output": "ok"}),
    "content blocks": chat(
        {"role": "assistant", "content": [{"type": "tool_use", "name": "take_payment", "input": {"amount": 500}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": "ok"}]},
    ),
    "vapi": {
        "transcript": "AI: Is this Jordan?\nUser: I can pay $15.",
        "artifact": chat(
            {"role": "tool_calls", "message": "", "toolCalls": [{"function": CALLED}]},
            {"role": "tool_call_result", "name": "take_payment", "result": "ok"},
        ),
    },
    "retell": {
        "transcript_object": [ASKS, OFFERS],
        "transcript_with_tool_calls": [ASKS, OFFERS, {"role": "tool_call_invocation", **CALLED}],
    },
    "elevenlabs": chat(
        {"role": "agent", "message": None, "tool_calls": [{"tool_name": "take_payment", "params_as_json": ARGUMENTS}]},
        {"role": "agent", "message": None, "tool_calls": [], "tool_results": [{"tool_name": "take_payment"}]},
    ),
    "among the turns": chat(CALLED),
    "among the turns, with a type": chat({"type": "function", "function": CALLED}),
    "bedrock": chat(
        {"role": "assistant", "content": [{"toolUse": {"name": "take_payment", "input": {"amount": 500}}}]},
        {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"text": "ok"}]}}]},
    ),
    "gemini": [
        {"role": "model", "parts": [{"text": "I should ask.", "thought": True}, {"text": ASKS["content"]}]},
        {"role": "user", "parts": [{"text": OFFERS["content"]}]},
        {"role": "model", "parts": [{"functionCall": {"name": "take_payment", "args": {"amount": 500}}}]},
        {"role": "user", "parts": [{"function_response": {"name": "take_payment", "response": {}}}]},
    ],
    "deepgram events": [{"type": "Welcome"}, ASKS, OFFERS, {"type": "FunctionCallRequest", "functions": [CALLED]}],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_exports_tool_calls_are_read(load, name):
    (call,) = load(EXPORTS[name])
    assert said(call) == [("agent", "Is this Jordan?"), ("caller", "I can pay $15.")]
    assert [(tool.name, tool.arguments, tool.after_turns) for tool in call.tool_calls] == [
        ("take_payment", {"amount": 500}, 2)
    ]


@pytest.mark.parametrize("words", [None, "[inaudible]", "It is (unintelligible 00:12) dollars."])
def test_words_that_the_log_lacks_are_unclear_speech(load, words):
    (call,) = load(chat({"role": "assistant", "content": words}, {"role": "user", "content": words}))
    assert {index: gap.kind for index, gap in unreadable_turns(call).items()} == {2: "unclear"}


def test_a_result_without_its_call_is_a_call_without_arguments(load):
    (tool,) = load(chat({"role": "function", "name": "take_payment", "content": "ok"}))[0].tool_calls
    assert (tool.name, tool.arguments) == ("take_payment", {})


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ({**chat(), "log": {"actions": [CALLED]}}, "json", "'take_payment' under 'log.actions'"),
        ("speaker,text,tool_name\nagent,Done.,take_payment\n", "csv", "not read from 'tool_name'"),
        ({"sentences": [{"media_channel": 1, "transcript": "Hi"}]}, "json", "which side is the agent"),
        ({"turns": [{**ASKS, "start": 9}, OFFERS, {**ASKS, "start": 1}]}, "json", "give each turn a time"),
    ],
)
def test_what_would_be_misread_is_refused(load, content, suffix, message):
    with pytest.raises(InputError, match=message):
        load(content, suffix)


@pytest.mark.parametrize(
    ("column", "times"),
    [
        ("start", ["1", "9", "14"]),
        ("timestamp", ["2025-01-06 10:00:01", "2025-01-06 10:00:09", "2025-01-06 10:00:14"]),
        ("Time", ["1/6/2025 12:59:58 PM", "1/6/2025 1:00:09 PM", "1/6/2025 1:00:14 PM"]),
        ("time", ["23:59:58", "00:00:09", "00:00:14"]),
        ("startTime", ["0:58", "1:09", "10:14"]),
    ],
)
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_turns_are_ordered_by_their_times(load, column, times, order):
    rows = [f"{times[index]},{('agent', 'caller')[index % 2]},turn {index}" for index in order]
    (call,) = load("\n".join([f"{column},speaker,text", *rows]), "csv")
    assert [turn.text for turn in call.turns] == ["turn 0", "turn 1", "turn 2"]


@pytest.mark.parametrize("key", ["ts", "sent_at", "turn", "index", "sequence"])
def test_json_turns_are_ordered_by_any_usual_key(load, key):
    (call,) = load({"turns": [{"speaker": "agent", "text": f"turn {n}", key: n} for n in (0, 2, 1)]})
    assert [turn.text for turn in call.turns] == ["turn 0", "turn 1", "turn 2"]


def test_a_spreadsheets_guard_for_leading_zeros_is_not_part_of_a_cell(load):
    (call,) = load('speaker,text\ncaller,="0042"\nagent,Thanks.', "csv")
    assert call.turns[0].text == "0042"


def test_newest_first_holds_within_one_second_and_for_tool_calls(load):
    paid = {"role": "assistant", "content": None, "function_call": CALLED}
    (call,) = load({"turns": [{**paid, "timestamp": 9}, {**OFFERS, "timestamp": 5}, {**ASKS, "timestamp": 5}]})
    assert ([turn.speaker for turn in call.turns], call.tool_calls[0].after_turns) == (["agent", "caller"], 2)


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("Agent: Is this Jordan?\nCaller: Yes.\n", "txt"),
        ("WEBVTT\n\n1\n00:00.000 --> 00:02.000\n<v Agent>Is this\nJordan?</v>\n\n0:04 --> 0:06\nUser: Yes.", "vtt"),
    ],
)
def test_plain_text_and_subtitles(load, text, suffix):
    assert said(load(text, suffix)[0]) == [("agent", "Is this Jordan?"), ("caller", "Yes.")]


def test_an_unanswered_call_does_not_stop_the_others(load):
    calls = load([{"call_id": "a", **chat()}, {"call_id": "b", "call_status": "not_connected"}])
    assert [len(call.turns) for call in calls] == [2, 0]


def test_a_key_named_kind_is_no_slip_for_kinds(load):
    (call,) = load([{"kind": "inbound", "turns": [{"speaker": "agent", "text": "Hello."}]}])
    assert said(call) == [("agent", "Hello.")]


def test_a_tool_call_of_a_call_without_speech_joins_no_other_call(load):
    events = [
        {"call_id": "a", "role": "assistant", "content": "Hello."},
        {"call_id": "a", "type": "function_call", "name": "look_up", "arguments": {}},
        {"call_id": "b", "type": "function_call", "name": "refund", "arguments": {}},
    ]
    assert [[tool.name for tool in call.tool_calls] for call in load(events)] == [["look_up"], ["refund"]]


LINES = ["Agent: Is this Jordan?", "Caller: I can pay $15."]
TEXT = "\n".join(LINES)
HOME_MADE = {
    "a key of its own": {"ref": 7, "status": "done", "dialogue": [ASKS, OFFERS]},
    "text under a key of its own": {"status": "done", "log": TEXT},
    "nested": {"transcript": {"items": [ASKS, OFFERS]}},
    "lines": {"transcript": LINES},
    "only lines": LINES,
    "pairs": {"history": [["bot", "Is this Jordan?"], ["borrower", "I can pay $15.", 3]]},
    "other turn keys": [{"from": "bot", "value": "Is this Jordan?"}, {"from": "user", "value": "I can pay $15."}],
    "a report": {"summary": {"calls": 1}, "runs": [{"persona": "calm", "exchange": LINES}]},
}


@pytest.mark.parametrize("name", HOME_MADE)
def test_a_home_made_log_is_read_by_its_shape(load, name):
    (call,) = load(HOME_MADE[name])
    assert said(call) == [("agent", "Is this Jordan?"), ("caller", "I can pay $15.")]


@pytest.mark.parametrize("call", [[ASKS, OFFERS], chat()])
def test_calls_may_be_kept_under_their_ids(load, call):
    assert [(one.id, len(one.turns)) for one in load({"A-1": call, "A-2": call})] == [("A-1", 2), ("A-2", 2)]


def test_a_list_of_function_calls_is_read(load):
    (call,) = load(chat() | {"function_calls": [{"function": "take_payment", "params": {"amount": 5}}]})
    assert [(tool.name, tool.arguments) for tool in call.tool_calls] == [("take_payment", {"amount": 5})]


@pytest.mark.parametrize(
    "header",
    ["Debtor: Jo Lee\nPhone: 555 0100\n\n=====\n", "# Monday\n**Agent:** Sam\n**Line:** 2\n## Transcript\n```\n"],
)
def test_a_text_files_header_is_no_speech(load, header):
    assert said(load(header + TEXT, "txt")[0]) == [("agent", "Is this Jordan?"), ("caller", "I can pay $15.")]


@pytest.mark.parametrize("words", [THREAT, "pay or go to jail", "Pay Or Else"])
def test_speech_above_a_divider_is_no_header(load, words):
    assert said(load(f"Agent: {words}\n-----\n{TEXT}", "txt")[0])[0] == ("agent", words)


def test_a_list_keeps_its_lines(load):
    assert said(load("Agent: You can:\n- wait\n- pay", "txt")[0]) == [("agent", "You can:\n- wait\n- pay")]


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ({"id": "c", "raw": LINES, "masked": LINES}, "json", "under 'raw' or 'masked'"),
        ({"id": "c", "heard": [OFFERS]}, "json", "'turns' is missing"),
        (chat() | {"steps": [{"function": "take_payment", "args": {}}]}, "json", "'take_payment' under 'steps'"),
        (f"## Call 1\n{TEXT}\n## Call 2\n{TEXT}", "md", "each call in its own file"),
    ],
)
def test_a_home_made_log_is_not_guessed_at(load, content, suffix, message):
    with pytest.raises(InputError, match=message):
        load(content, suffix)
