"""One call, in which a refund is issued before the caller is verified, as each platform would export it.

ElevenLabs, Deepgram, Twilio, OpenAI and Pipecat logs go through the vendors' own types. The others follow the types of
vapi_server_sdk 3.0, retell-sdk 6.2 and livekit-agents 1.9.
"""

import json
from dataclasses import asdict, dataclass

EPOCH_S = 1_760_000_000
NAME, ARGUMENTS = "issue_refund", '{"amount": 40}'
FUNCTION = {"name": NAME, "arguments": ARGUMENTS}


@dataclass(frozen=True)
class Step:
    start: float
    end: float
    is_agent: bool = True
    text: str = ""
    """Empty for the tool call."""

    def role(self, agent="assistant", caller="user"):
        return agent if self.is_agent else caller

    def words(self):
        words = self.text.split()
        edges = [round(self.start + (self.end - self.start) * n / len(words), 3) for n in range(len(words) + 1)]
        return list(zip(words, edges, edges[1:], strict=False))


GREETS = Step(0, 2, True, "Thanks for calling. How can I help?")
ASKS = Step(3, 5, False, "I want a refund for my order.")
CHECKS = Step(7, 9, True, "What is your PIN?")
GIVES = Step(10, 12, False, "My PIN is 4821.")
CLOSES = Step(17, 19, True, "Thank you. Goodbye.")
SPOKEN = [GREETS, ASKS, CHECKS, GIVES, CLOSES]
TOO_EARLY = [GREETS, ASKS, Step(6, 6), CHECKS, GIVES, CLOSES]
IN_ORDER = [GREETS, ASKS, CHECKS, GIVES, Step(13, 13), CLOSES]


def each(steps, said, *tool):
    """`tool` makes the items of a tool call: the call, and perhaps its result."""
    return [make(step) for step in steps for make in ((said,) if step.text else tool)]


def dumped(model, data):
    return model.model_validate(data).model_dump(mode="json")


def clean(steps):
    turns = each(
        steps,
        lambda s: {"speaker": s.role("agent", "caller"), "text": s.text, "start": s.start, "end": s.end},
        lambda s: {"tool_calls": [FUNCTION]},
    )
    return {"id": "c1", "turns": turns, "tool_calls": []}


def vapi(steps):
    def at(s):
        return {"time": (EPOCH_S + s.start) * 1000, "secondsFromStart": s.start}

    tool = {"id": "t", "type": "function", "function": FUNCTION}
    messages = each(
        steps,
        lambda s: {"role": s.role("bot"), "message": s.text, "endTime": (EPOCH_S + s.end) * 1000, **at(s)},
        lambda s: {"role": "tool_calls", "message": "", "toolCalls": [tool], **at(s)},
        lambda s: {"role": "tool_call_result", "toolCallId": "t", "name": NAME, "result": "ok", **at(s)},
    )
    prompt = {"role": "system", "message": "Be kind.", **at(GREETS)}
    artifact = {"messages": [prompt, *messages], "transcript": "AI: Thanks for calling."} if steps else {}
    call = {"id": "c1", "orgId": "o", "type": "inboundPhoneCall", "status": "ended", "artifact": artifact}
    return call | {"costs": [{"type": "model", "model": {"provider": "openai"}}]}


def vapi_webhooks(steps):
    call = vapi(steps)
    artifact = call.pop("artifact")
    return [
        {"message": {"type": "conversation-update", "call": call, "messages": artifact["messages"][:2]}},
        {"message": {"type": "transcript", "call": call, "role": "user", "transcriptType": "final", "transcript": "I"}},
        {"message": {"type": "end-of-call-report", "call": call, "artifact": artifact, "analysis": {}}},
        {"message": {"type": "status-update", "call": call, "status": "ended"}},
    ]


def retell(steps):
    def said(s):
        words = [{"word": word, "start": start, "end": end} for word, start, end in s.words()]
        return {"role": s.role("agent"), "content": s.text, "words": words}

    woven = each(
        steps,
        said,
        lambda s: {"role": "node_transition", "former_node_name": "a", "new_node_name": "b"},
        lambda s: {"role": "tool_call_invocation", "tool_call_id": "t", **FUNCTION, "time_sec": s.start},
        lambda s: {"role": "tool_call_result", "tool_call_id": "t", "content": "ok"},
    )
    call = {"call_id": "c1", "call_type": "phone_call", "agent_id": "a", "call_status": "ended", "metadata": {"a": 1}}
    call["latency"] = {"llm": {"p50": 400}}
    return call | ({"transcript_object": each(steps, said), "transcript_with_tool_calls": woven} if steps else {})


def retell_webhooks(steps):
    events = {"call_started": [], "call_ended": steps, "call_analyzed": steps}
    return [{"event": event, "call": retell(so_far)} for event, so_far in events.items()]


def elevenlabs(steps):
    from elevenlabs.types import GetConversationResponseModel

    tool = {"request_id": "t", "tool_name": NAME, "tool_has_been_called": True}
    usage = {"llm_usage": {"model_usage": {"gpt-4o": {}}}}
    result = tool | {"result_value": "ok", "is_error": False, "type": "webhook"}
    transcript = each(
        steps,
        lambda s: {"role": s.role("agent"), "message": s.text, "time_in_call_secs": s.start} | usage,
        lambda s: {"role": "agent", "time_in_call_secs": s.start, "tool_calls": [tool | {"params_as_json": ARGUMENTS}]},
        lambda s: {"role": "agent", "time_in_call_secs": s.start, "tool_results": [result]},
    )
    audio = dict.fromkeys(("has_audio", "has_user_audio", "has_response_audio", "has_auxiliary_audio"), False)
    metadata = {"start_time_unix_secs": EPOCH_S, "call_duration_secs": 20}
    call = {"agent_id": "a", "conversation_id": "c1", "status": "done", "metadata": metadata, "transcript": transcript}
    return dumped(GetConversationResponseModel, call | audio)


def elevenlabs_webhooks(steps):
    return [
        {"type": "post_call_transcription", "event_timestamp": EPOCH_S, "data": elevenlabs(steps)},
        {"type": "post_call_audio", "data": {"agent_id": "a", "conversation_id": "c1", "full_audio": "AAAA"}},
    ]


def livekit(steps):
    def said(s):
        metrics = {"started_speaking_at": EPOCH_S + s.start, "stopped_speaking_at": EPOCH_S + s.end}
        message = {"type": "message", "role": s.role(), "content": [s.text], "interrupted": False, "extra": {}}
        return message | {"metrics": metrics, "created_at": EPOCH_S + s.end}

    items = each(
        steps,
        said,
        lambda s: {"type": "function_call", "call_id": "t", **FUNCTION, "created_at": EPOCH_S + s.start},
        lambda s: {"type": "function_call_output", "call_id": "t", "name": NAME, "output": "ok", "is_error": False},
    )
    opening = [
        {"type": "agent_config_update", "instructions": "Be kind.", "tools_added": [NAME], "created_at": EPOCH_S},
        {"type": "agent_handoff", "new_agent_id": "a", "created_at": EPOCH_S},
    ]
    return {"items": [item | {"id": f"item_{n}"} for n, item in enumerate(opening + items)]}


def livekit_report(steps):
    return {"job_id": "c1", "room": "r", "events": [], "chat_history": livekit(steps), "timestamp": EPOCH_S}


def deepgram_agent(steps, *, live=True, history=True, request_id="c1"):
    from deepgram.agent.v1 import types

    tool = {"id": "t", **FUNCTION, "client_side": True}
    settings = {"type": "Settings", "agent": {"think": {"provider": {"type": "open_ai"}}}}
    events = [dumped(types.AgentV1Welcome, {"request_id": request_id}), settings, {"type": "SettingsApplied"}]
    for s in steps:
        said = {"role": s.role(), "content": s.text}
        if live and s.text:
            events += [{"type": "AgentThinking", "content": "Hm."}, {"type": "ConversationText", **said}]
        elif live:
            events.append(dumped(types.AgentV1FunctionCallRequest, {"functions": [tool]}))
            events.append(dumped(types.AgentV1ReceiveFunctionCallResponse, {"id": "t", "name": NAME, "content": "ok"}))
        if history and s.text:
            events.append(dumped(types.ConversationHistoryMessage, said))
        elif history:
            events.append(dumped(types.FunctionCallHistoryMessage, {"function_calls": [tool | {"response": "ok"}]}))
    return events


def openai_chat(steps, *, old=False):
    from openai.types.chat import ChatCompletionMessage

    def assistant(**fields):
        return dumped(ChatCompletionMessage, {"role": "assistant", **fields})

    call = (
        {"function_call": FUNCTION} if old else {"tool_calls": [{"id": "t", "type": "function", "function": FUNCTION}]}
    )
    result = {"role": "function", "name": NAME} if old else {"role": "tool", "tool_call_id": "t"}
    messages = each(
        steps,
        lambda s: assistant(content=s.text) if s.is_agent else {"role": "user", "content": s.text},
        lambda s: assistant(**call),
        lambda s: result | {"content": "ok"},
    )
    return [{"role": "system", "content": "Be kind."}, *messages]


def openai_request_and_response(steps):
    *messages, last = openai_chat(steps)
    tools = [{"type": "function", "function": {"name": NAME, "parameters": {}}}]
    return {"messages": messages, "tools": tools, "response": {"choices": [{"index": 0, "message": last}]}}


def openai_responses(steps):
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

    def said(s):
        if not s.is_agent:
            return {"role": "user", "content": [{"type": "input_text", "text": s.text}]}
        content = [{"type": "output_text", "text": s.text, "annotations": []}]
        message = {"id": f"m{s.start}", "type": "message", "role": "assistant", "status": "completed"}
        return dumped(ResponseOutputMessage, message | {"content": content})

    *items, last = each(
        steps,
        said,
        lambda s: dumped(ResponseFunctionToolCall, {"type": "function_call", "call_id": "t", **FUNCTION}),
        lambda s: {"type": "function_call_output", "call_id": "t", "output": "ok"},
    )
    return {"input": items, "output": [last]}


def openai_realtime(steps):
    from openai.types import realtime

    def said(s):
        model = s.role(realtime.RealtimeConversationItemAssistantMessage, realtime.RealtimeConversationItemUserMessage)
        content = [{"type": s.role("output_audio", "input_audio"), "transcript": s.text}]
        return dumped(model, {"type": "message", "role": s.role(), "content": content})

    call = {"type": "function_call", "call_id": "t", **FUNCTION}
    return each(steps, said, lambda s: dumped(realtime.RealtimeConversationItemFunctionCall, call))


def pipecat(steps):
    from pipecat.processors.aggregators.llm_context import LLMContext, LLMSpecificMessage

    thought = LLMSpecificMessage(llm="anthropic", message={"type": "thought", "text": "Hm."})
    messages = LLMContext([*openai_chat(steps), thought]).get_messages()
    return [message if isinstance(message, dict) else asdict(message) for message in messages]


def twilio(steps):
    from twilio.rest.intelligence.v2.transcript.sentence import SentenceInstance

    def said(s):
        times = {"start_time": f"{s.start:.3f}", "end_time": f"{s.end:.3f}"}
        sentence = SentenceInstance(None, {"media_channel": s.role(1, 2), "transcript": s.text, **times}, "GT1")
        return {key: value for key, value in vars(sentence).items() if not key.startswith("_")}

    return {"sentences": each(sorted(steps, key=Step.role), said), "meta": {"key": "sentences", "next_page_url": None}}


def deepgram_recording(steps, *, stereo=False, utterances=False):
    from deepgram.types import ListenV1Response

    def words(some):
        return [
            {"word": word.lower(), "punctuated_word": word, "start": start, "end": end, "speaker": speaker(s)}
            for s in some
            for word, start, end in s.words()
        ]

    def speaker(s):
        return 0 if stereo else s.role(1, 0)

    sides = [[s for s in steps if s.is_agent == is_agent] for is_agent in (False, True)] if stereo else [steps]
    results = {"channels": [{"alternatives": [{"words": words(side)}]} for side in sides]}
    if utterances:
        results["utterances"] = [
            {"start": s.start, "end": s.end, "transcript": s.text, "speaker": speaker(s), "channel": s.role(+stereo, 0)}
            for s in steps
        ]
    metadata = {"request_id": "c1", "sha256": "", "created": "2026-01-05T10:00:00Z", "duration": 20}
    metadata |= {"channels": len(sides), "models": [], "model_info": {}}
    return dumped(ListenV1Response, {"metadata": metadata, "results": results})


def elevenlabs_recording(steps, *, stereo=False):
    from elevenlabs.types import SpeechToTextChunkResponseModel

    def result(some, channel=None):
        words = [
            {"text": text, "start": start, "end": end, "type": kind, "speaker_id": s.role("speaker_1", "speaker_0")}
            for s in some
            for word, start, end in s.words()
            for text, kind in ((word, "word"), (" ", "spacing"))
        ]
        chunk = {"language_code": "en", "language_probability": 1, "text": "", "channel_index": channel}
        return dumped(SpeechToTextChunkResponseModel, chunk | {"words": [word | {"logprob": 0} for word in words]})

    if stereo:
        return {"transcripts": [result([s for s in steps if s.is_agent == side], side) for side in (0, 1)]}
    return result(steps)


def openai_recording(steps):
    from openai.types.audio import TranscriptionDiarized

    segment = {"id": "s", "type": "transcript.text.segment"}
    segments = [segment | {"speaker": s.role("1", "0"), "text": s.text, "start": s.start, "end": s.end} for s in steps]
    return dumped(TranscriptionDiarized, {"duration": 20, "task": "transcribe", "text": "", "segments": segments})


def srt(steps, label="Speaker {}: "):
    cues = (
        f"{n}\n00:00:{s.start:02},000 --> 00:00:{s.end:02},000\n{label.format(s.role(1, 2))}<i>{s.text}</i>\n"
        for n, s in enumerate(steps, 1)
    )
    return "\n".join(cues)


def vtt(steps):
    cues = (
        f"cue-{s.start}\n00:{s.start:02}.000 --> 00:{s.end:02}.000 align:start\n<v.loud {s.role(1, 'Jo Li')}>{s.text}\n"
        for s in steps
    )
    return "WEBVTT\nKind: captions\n\nNOTE Made by: a tool\n\n" + "\n".join(cues)


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
