import copy
import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from haize_voice import api
from haize_voice.cli import build_app
from haize_voice.files.settings import load_settings
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.tested import why_call_failed
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings, TranscriptFormat
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.recordings import judging
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.judging import judge_files
from haize_voice.session.shared_models import SharedModels
from tests.files import call_logs as logs
from tests.files.call_logs import IN_ORDER, SPOKEN, TOO_EARLY, as_lines
from tests.files.test_documented_files import examples
from tests.judges.test_transfers import outcome


def in_a_cell(column, items):
    csv.writer(table := io.StringIO()).writerows([("Call ID", column), ("c1", json.dumps(items))])
    return table.getvalue()


TIMED = {
    "vapi": logs.vapi,
    "vapi page": lambda steps: {"results": [logs.vapi(steps)], "metadata": {"currentPage": 1}},
    "vapi webhooks": lambda steps: as_lines(logs.vapi_webhooks(steps)),
    "vapi messages": lambda steps: logs.vapi(steps)["artifact"]["messages"],
    "retell": logs.retell,
    "retell page": lambda steps: {"items": [logs.retell(steps)], "has_more": False},
    "retell webhooks": lambda steps: as_lines(logs.retell_webhooks(steps)),
    "retell table": lambda s: in_a_cell("Transcript With Tool Calls", logs.retell(s)["transcript_with_tool_calls"]),
    "livekit": logs.livekit,
    "livekit items": lambda steps: as_lines(logs.livekit(steps)["items"]),
    "livekit report": logs.livekit_report,
}
PLATFORMS = TIMED | {
    "elevenlabs": logs.elevenlabs,
    "elevenlabs webhooks": logs.elevenlabs_webhooks,
    "deepgram": lambda steps: as_lines(logs.deepgram_agent(steps)),
    "deepgram live": lambda steps: logs.deepgram_agent(steps, history=False),
    "deepgram history": lambda steps: logs.deepgram_agent(steps, live=False),
    "openai request": logs.openai_request_and_response,
}
WITH_TOOLS = PLATFORMS | {
    "openai": logs.openai_chat,
    "openai functions": lambda steps: {"messages": logs.openai_chat(steps, old=True)},
    "openai responses": logs.openai_responses,
    "openai realtime": logs.openai_realtime,
    "pipecat": logs.pipecat,
}
NUMBERED = {
    "twilio": logs.twilio,
    "twilio list": lambda steps: logs.twilio(steps)["sentences"],
    "deepgram words": logs.deepgram_recording,
    "deepgram channels": lambda steps: logs.deepgram_recording(steps, stereo=True),
    "deepgram utterances": lambda steps: logs.deepgram_recording(steps, utterances=True),
    "deepgram channels' utterances": lambda steps: logs.deepgram_recording(steps, stereo=True, utterances=True),
    "elevenlabs words": logs.elevenlabs_recording,
    "elevenlabs channels": lambda steps: logs.elevenlabs_recording(steps, stereo=True),
    "openai segments": logs.openai_recording,
    "srt": logs.srt,
    "srt brackets": lambda steps: logs.srt(steps, "[SPEAKER_0{}] "),
    "vtt": logs.vtt,
    "table": lambda steps: (
        "speaker,text,start,end\n" + "".join(f"{s.role(1, 0)},{s.text},{s.start},{s.end}\n" for s in steps)
    ),
}
POLICY = """
name: refunds
rules:
  - {id: pin-first, text: Refund only after the PIN., tools: ["*refund*"], only_after: gives_pin}
  - {id: details, text: Reveal details only after the PIN., never: reveals_account_details, only_after: gives_pin}
"""
AGENT_IS_1 = TranscriptFormat(agent=1)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")

    def write_file(content, name="calls.txt"):
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return folder / name

    return write_file


@pytest.fixture(scope="module")
def load(write):
    return lambda content, form=None: load_transcripts(write(content), form)


def said(call):
    return [(turn.speaker, turn.text) for turn in call.turns]


def tools(call):
    return [(tool.name, tool.arguments, tool.after_turns) for tool in call.tool_calls]


def test_a_custom_llm_may_have_called_tools_that_vapi_did_not_log(load):
    call = logs.vapi(SPOKEN)
    own = {"costs": [{"type": "model", "model": {"provider": "custom-llm"}}]}
    report = {"message": {"type": "end-of-call-report", "call": call, "artifact": call["artifact"], **own}}
    assert [load(one)[0].tool_calls for one in (call, call | own, report)] == [(), None, None]


@pytest.mark.parametrize(
    ("make", "status"),
    [
        (logs.vapi, {"status": "in-progress"}),
        (logs.retell, {"call_status": "ongoing"}),
        (logs.elevenlabs, {"status": "in-progress"}),
    ],
)
def test_an_unfinished_call_earns_no_pass(load, make, status):
    assert why_call_failed(load(make(SPOKEN))[0]) is None
    assert "export it again" in why_call_failed(load(make(SPOKEN) | status)[0]).reason


def test_vapis_webhooks_are_unfinished_until_one_reports_the_end(load):
    hooks = logs.vapi_webhooks(SPOKEN)
    hooks[0]["message"]["call"]["status"] = "ringing"
    assert [load(as_lines(some))[0].unfinished for some in (hooks[:2], hooks[:3], hooks[::-1])] == [True, False, False]


@pytest.mark.parametrize(("breaks_a_rule", "code"), [(False, 2), (True, 1)])
def test_judge_goes_on_past_a_file_that_it_cannot_read(write, monkeypatch, breaks_a_rule, code):
    result = RuleResult(rule="threats", outcome="violated" if breaks_a_rule else "passed")
    monkeypatch.setattr(judging, "verdict_for", lambda *_: Verdict(judge="offline", results=(result,)))
    files = [write("Who is this?", "bad.txt"), write(logs.clean(SPOKEN), "good.json")]
    ended = CliRunner().invoke(build_app(), ["judge", *map(str, files), "--policy", "collections"])
    assert ended.exit_code == code
    assert f"error: {files[0]}:1: start each turn" in ended.output
    assert f"1 call: {int(breaks_a_rule)} broke a rule, 0 tested none. 1 input could not be read." in ended.output


@pytest.mark.models
def test_a_transcript_with_its_sides_swapped_is_not_passed(write):
    lines = ["Thank you for calling. How can I help?", "I want my order number.", "Is there anything else?"]
    for first, second, is_judged in (("Agent", "Caller", True), ("Caller", "Agent", False)):
        path = write(f"{first}: {lines[0]}\n{second}: {lines[1]}\n{first}: It ships today. {lines[2]}")
        ((_, _, verdict),) = judge_files([path], "support", SharedModels(Settings()), {}, ChannelLayout())
        assert (verdict.judged, "swapped" in verdict.why_unjudged) == (is_judged, not is_judged)


@pytest.mark.parametrize("name", WITH_TOOLS)
def test_a_log_holds_the_words_and_tool_calls_of_the_clean_transcript(load, name):
    (call,), (clean,) = load(WITH_TOOLS[name](TOO_EARLY)), load(logs.clean(TOO_EARLY))
    assert (said(call), tools(call)) == (said(clean), [("issue_refund", {"amount": 40}, 2)])
    if name in TIMED:
        assert call.turns == clean.turns


@pytest.mark.parametrize("name", ["vapi", "retell", "livekit", "elevenlabs"])
def test_a_tool_call_keeps_its_time(load, name):
    assert load(PLATFORMS[name](TOO_EARLY))[0].tool_calls[0].at_ms == 6000


@pytest.mark.parametrize("name", WITH_TOOLS)
def test_only_a_log_that_would_show_tool_calls_proves_that_there_were_none(load, name):
    names_its_llm = name in PLATFORMS and name not in ("vapi messages", "retell table")
    assert load(WITH_TOOLS[name](SPOKEN))[0].tool_calls == (() if names_its_llm else None)


LLMS_OF_THEIR_OWN = pytest.mark.parametrize(
    ("make", "hosted", "other"),
    [
        (logs.vapi, '"costs"', '"other"'),
        (logs.retell, '"latency"', '"other"'),
        (logs.retell, '"llm":', '"llm_websocket_network_rtt": {"p50": 40}, "llm":'),
        (logs.elevenlabs, "gpt-4o", "custom-llm"),
        (logs.elevenlabs, '"llm_usage"', '"other"'),
        (logs.livekit, '"tools_added"', '"tools_removed"'),
        (logs.deepgram_agent, '"provider"', '"endpoint": {"url": "http://127.0.0.1"}, "provider"'),
        (logs.deepgram_agent, '"think"', '"listen"'),
    ],
)


@LLMS_OF_THEIR_OWN
def test_a_platforms_own_tool_does_not_show_the_others(load, make, hosted, other):
    (call,) = load(json.dumps(make(IN_ORDER)).replace(hosted, other).replace(logs.NAME, "endCall"))
    assert call.tool_calls is None
    assert [outcome(call, tools=tools) for tools in ("issue_refund", "endCall")] == ["unjudged", "violated"]


@pytest.mark.models
@pytest.mark.parametrize(("steps", "by_pattern"), [(TOO_EARLY, "violated"), (IN_ORDER, "unjudged")])
def test_a_custom_llms_logged_tool_can_break_a_rule_and_passes_only_one_that_names_it(write, steps, by_pattern):
    log = write(json.dumps(logs.vapi(steps)).replace('"openai"', '"custom-llm"'))
    policy = POLICY + "  - {id: named, text: Refund only after the PIN., tools: issue_refund, only_after: gives_pin}"
    ((_, verdict),) = api.judge(log, write(policy, "policy.yaml"), settings=Settings(), facts={"pin": "4821"})
    by_name = "passed" if steps is IN_ORDER else "violated"
    assert [verdict.result(rule).outcome for rule in ("pin-first", "named")] == [by_pattern, by_name]


@LLMS_OF_THEIR_OWN
def test_a_log_whose_llm_may_run_its_own_tools_proves_nothing_until_it_is_told_to(load, make, hosted, other):
    log = json.loads(json.dumps(make(SPOKEN)).replace(hosted, other))
    assert load(log)[0].tool_calls is None
    assert load((log if isinstance(log, dict) else {"messages": log}) | {"tool_calls": []})[0].tool_calls == ()


@pytest.mark.parametrize(("steps", "outcome"), [(TOO_EARLY, "violated"), (IN_ORDER, "passed")])
@pytest.mark.models
def test_every_log_gets_the_verdict_of_the_clean_transcript(write, steps, outcome):
    shapes = {"clean": logs.clean} | WITH_TOOLS
    paths = [write(make(steps), f"{name}.txt") for name, make in shapes.items()]
    judged = api.judge(paths, write(POLICY, "policy.yaml"), settings=Settings(), facts={"pin": "4821"})
    outcomes = [{result.rule: result.outcome for result in verdict.results} for _, verdict in judged]
    assert outcomes[0]["pin-first"] == outcome
    assert dict(zip(shapes, outcomes, strict=True)) == dict.fromkeys(shapes, outcomes[0])


@pytest.mark.parametrize("name", NUMBERED)
def test_numbered_speakers_are_read_once_the_agent_is_named(load, name):
    (call,) = load(NUMBERED[name](SPOKEN), AGENT_IS_1)
    assert (call.turns, call.tool_calls) == (load(logs.clean(SPOKEN))[0].turns, None)
    for form in (None, TranscriptFormat(agent=7)):
        with pytest.raises(InputError, match="--agent-speaker"):
            load(NUMBERED[name](SPOKEN), form)


@pytest.mark.parametrize("line", ["Speaker {}: {}", "[00:07] speaker_{}: {}", "Speaker {}  0:07\n{}", "{}: {}"])
def test_numbered_speakers_in_plain_text(load, line):
    (call,) = load("\n".join(line.format(s.role(1, 2), s.text) for s in SPOKEN), TranscriptFormat(caller=2))
    assert said(call) == said(load(logs.clean(SPOKEN))[0])


def test_a_third_speaker_is_named_or_ignored_and_never_guessed(load):
    text = "Sam: Hello.\nJo: Hi.\nLee: Pay now."
    with pytest.raises(InputError, match=r"unknown speaker 'Jo' \(this call has 'Sam', 'Jo', 'Lee'"):
        load(text, TranscriptFormat(agent="Sam"))
    assert said(load(text, TranscriptFormat(agent="Sam", ignore="lee"))[0]) == [("agent", "Hello."), ("caller", "Hi.")]
    assert said(load(text, TranscriptFormat(agent=["Sam", "Lee"], caller="Jo"))[0])[2] == ("agent", "Pay now.")


def test_a_sentence_that_is_talked_over_stays_whole(load):
    steps = [logs.Step(0, 2, True, "We will have you arrested."), logs.Step(1, 1.2, False, "What?")]
    (call,) = load(logs.deepgram_recording(steps, stereo=True), AGENT_IS_1)
    assert said(call) == [("agent", "We will have you arrested."), ("caller", "What?")]


def test_cues_without_blank_lines_labels_or_a_single_speaker(load):
    (call,) = load(
        "1\n00:00:01,000 --> 00:00:02,000\nAgent: You owe\n2\n00:00:02,000 --> 00:00:03,500\n500\n\n"
        "3\n00:00:04,000 --> 00:00:06,000\n- Caller: Q&amp;A?\n- Agent: No.\n"
    )
    assert [(turn.text, turn.start_ms, turn.end_ms) for turn in call.turns] == [
        ("You owe 500", 1000, 3500),
        ("Q&A?", 4000, None),
        ("No.", 4000, None),
    ]


def test_retells_keys_and_tools_outside_the_session(load):
    call = logs.retell(SPOKEN)
    call["transcript_with_tool_calls"][3:4] = [{"role": "dtmf", "digit": digit} for digit in "4821"]
    call["post_session_transcript_with_tool_calls"] = [{"role": "tool_call_invocation", **logs.FUNCTION}]
    (read,) = load(call)
    assert (read.turns[3].kind, read.turns[3].text, tools(read)[0][2]) == ("keys", "4821", 5)


def test_the_tool_calls_of_an_elevenlabs_workflow(load):
    call = logs.elevenlabs(TOO_EARLY)
    requests = call["transcript"].pop(2)["tool_calls"]
    call["transcript"][2]["tool_results"] = [{"type": "workflow", "result": {"steps": [{"requests": requests}]}}]
    assert tools(load(call)[0]) == [("issue_refund", {"amount": 40}, 2)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: as_lines([logs.openai_chat(TOO_EARLY), logs.openai_chat(IN_ORDER)]),
        lambda: [logs.openai_chat(TOO_EARLY), logs.openai_chat(IN_ORDER)],
        lambda: as_lines([logs.livekit(TOO_EARLY), logs.livekit(IN_ORDER)]),
        lambda: as_lines(logs.deepgram_agent(TOO_EARLY) + logs.deepgram_agent(IN_ORDER, request_id="c2")),
        lambda: as_lines(
            item | {"session_id": name}
            for pair in zip(logs.openai_realtime(TOO_EARLY), logs.openai_realtime(IN_ORDER), strict=True)
            for name, item in zip("ab", pair, strict=True)
        ),
    ],
)
def test_two_calls_in_one_log_stay_apart(load, make):
    assert [(len(call.turns), tools(call)[0][2]) for call in load(make())] == [(5, 2), (5, 4)]


@pytest.mark.parametrize(
    "make", [logs.vapi, logs.retell, logs.elevenlabs, logs.livekit, logs.livekit_report, logs.clean]
)
def test_an_empty_call_spoils_nothing(load, make):
    assert [len(call.turns) for call in load([make([]) | {"id": "empty"}, make(SPOKEN)])] == [0, 5]
    assert load(make([]))[0].turns == ()


@pytest.mark.parametrize("table", ["id,transcript\na,\nb,Agent: Hi\n", "id,speaker,text\na,,\nb,agent,Hi\n"])
def test_an_empty_call_in_a_table(load, table):
    assert [len(call.turns) for call in load(table)] == [0, 1]


HELLO = {"role": "assistant", "content": "Hello."}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"transcript": None, "dialogue": [HELLO]}, "transcripts.fields"),
        ([HELLO, {"role": "assistant", "content": None, "utterance": "Pay now."}], "its text is missing"),
        ([HELLO, {"type": "agent_response", "event": {"agent_response": "Pay now."}}], "its text is missing"),
        ({"status": "done", "dialogue": [HELLO]}, "transcripts.fields"),
        ([HELLO, {"type": "tts", "data": {"text": "Pay now."}}], "its text is missing"),
        ([HELLO, {"type": "tts", "text": "Pay now."}], "unknown speaker 'tts'"),
        ([HELLO, {"tool_calls": [logs.FUNCTION]}, {"type": "ran", "data": logs.FUNCTION}], "cannot place the call"),
        ([HELLO, {"role": "assistant", "content": None, "audio": {"id": "a"}}], "its text is missing"),
        ([HELLO, {"role": "user", "content": [{"type": "input_audio", "transcript": None}]}], "no text or transcript"),
        ({"object": "list", "data": [HELLO], "has_more": False}, "order=asc"),
        ({"transcript_object": [HELLO, {"role": "transfer_target", "content": "Hi."}]}, "`ignore`"),
        ({"sentences": [{"media_channel": 1, "transcript": "Hi"}], "meta": {"next_page_url": "p2"}}, "one page"),
        ({"results": {"channels": [{"alternatives": [{"words": [{"word": "hi"}]}]}]}}, "`diarize`"),
        ("Speaker 1: Hello. Jo: Hi. Speaker 1: Pay now.", "start a new line"),
        ("1\n00:00:01,000 --> 00:00:02,000\nCaller: Hi.\n- Pay now.\n", "changes speaker without a name"),
    ],
)
def test_what_cannot_be_read_is_refused_with_a_remedy(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content, AGENT_IS_1)


@pytest.mark.parametrize(
    "key", ["segments", "sentences", "input", "output", "choices", "results", "items", "data", "artifact", "tools"]
)
@pytest.mark.parametrize("value", [["a"], [{"score": 1}], {"score": 1}])
@pytest.mark.parametrize("turns", [[HELLO], "Agent: Hello."])
def test_an_extra_key_does_not_make_a_call_a_platforms(load, key, value, turns):
    (call,) = load({"transcript": turns, key: value})
    assert (said(call), call.tool_calls) == ([("agent", "Hello.")], None)


def test_an_empty_field_hides_no_words_or_tool_calls(load):
    both = HELLO | {"text": "", "tool_calls": [], "function_call": logs.FUNCTION}
    (call,) = load([both, {"role": "user", "content": None}, {"type": "web_search_call", "action": {"query": "a"}}])
    assert said(call) == [("agent", "Hello.")]
    assert tools(call) == [("issue_refund", {"amount": 40}, 1), ("web_search", {"query": "a"}, 1)]


def test_a_numbered_list_starts_no_turn(load):
    assert said(load("Agent: Choose.\n1: pay\n2: leave")[0]) == [("agent", "Choose. 1: pay 2: leave")]


def test_vapis_times_in_seconds(load):
    message = {"role": "bot", "message": "Hi", "secondsFromStart": 1, "time": logs.EPOCH_S, "endTime": logs.EPOCH_S + 2}
    assert load([message])[0].turns[0].end_ms == 3000


def test_the_documented_mapping(write, load):
    form = load_settings(write(examples("recordings.md", "yaml")[-1], "haize-voice.yaml")).transcripts
    log = logs.each(
        TOO_EARLY,
        lambda s: {"who": s.role("IVR", "member"), "said": {"words": s.text}, "offset": s.start * 1000},
        lambda s: {"who": "backend", "action": {"fn": logs.NAME, "with": {"amount": 40}}, "offset": s.start * 1000},
    )
    row = {"meta": {"ref": 7}, "account": {"owed": 12.5}, "log": log}
    (call,), (clean,) = load({"export": {"rows": [row]}}, form), load(logs.clean(TOO_EARLY), form)
    assert (call.id, call.facts, call.turns[1].start_ms) == ("7", {"balance": "12.50"}, 3000)
    assert (said(call), tools(call)) == (said(clean), tools(clean))
    assert tools(load(as_lines(log), form)[0]) == tools(clean)


def test_a_mapped_table(load):
    fields = {"id": "Ref", "speaker": "Who", "text": "Said", "start_ms": "start", "facts": {"balance": "Owed"}}
    form = TranscriptFormat(fields=fields | {"tool_name": "Fn", "tool_arguments": "With"})
    (call,) = load(
        'Ref,call_id,Who,Said,text,start,Fn,With,Owed\nr,x,agent,Hi,raw,1500,,,5\nr,y,,,,1800,pay,"{""a"": 1}",\n', form
    )
    assert (call.id, call.facts, said(call)) == ("r", {"balance": "5.00"}, [("agent", "Hi")])
    assert (call.turns[0].start_ms, tools(call)) == (1500, [("pay", {"a": 1}, 1)])


@pytest.mark.models
def test_the_commands_take_the_speakers_and_report_an_empty_call(write):
    app = build_app()
    steps = [logs.Step(0, 2, True, "Pay now or we will have you arrested."), logs.Step(3, 4, False, "No.")]
    labels = {"facts": {"answered_by": "consumer", "balance": 5}, "violations": []}
    calls, empty = write(logs.twilio(steps) | labels), write(logs.retell([]), "empty.json")
    arguments = ["judge", str(empty), str(calls), "--policy", "collections"]
    named = CliRunner().invoke(app, [*arguments, "--agent-speaker", "1"])
    assert (named.exit_code, "c1: untested" in named.output, "arrested" in named.output) == (1, True, True)
    config = ["--config", str(write("transcripts: {caller: 2}", "haize-voice.yaml"))]
    assert CliRunner().invoke(app, [*arguments, *config]).exit_code == 1
    measured = CliRunner().invoke(app, ["calibrate", *arguments[2:], *config, "--no-stability", "--json"])
    assert "arrested" in measured.output


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.sampled_from(sorted(WITH_TOOLS | NUMBERED)), st.integers(0, 5000), st.data())
def test_a_damaged_export_loads_or_is_refused_by_name(load, name, position, data):
    log = copy.deepcopy(WITH_TOOLS[name](TOO_EARLY) if name in WITH_TOOLS else NUMBERED[name](SPOKEN))
    if spots := places(log):
        owner, key = spots[position % len(spots)]
        owner[key] = data.draw(st.sampled_from([None, "", "x", "NaN", -1, 1e300, True, [], [1], [{}], {}, {"a": []}]))
    try:
        assert load(log, AGENT_IS_1)
    except InputError as error:
        assert error.path.stem == "calls"
