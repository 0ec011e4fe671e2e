"""An OpenAI-compatible chat completions endpoint."""

from typing import Any
from urllib.parse import urlsplit

from haize_voice.llm.completion import THINKING
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, JsonList, JsonObject
from haize_voice.transports.messages import parse_json, text_frames
from haize_voice.transports.protocols.hosted import ToolOptions, service_fault, with_parameters
from haize_voice.transports.text.conversation import HttpTextProtocol, TextOptions, read_tool_calls
from haize_voice.transports.text.streamed_completion import is_event_stream, joined_completion

_PATH = "/chat/completions"


class OpenAiChatOptions(TextOptions, ToolOptions):
    model: str = "default"
    system: str | None = None
    tools: JsonList = []
    body: JsonObject = {}
    """More keys for each request, such as temperature."""


class OpenAiChat(HttpTextProtocol[OpenAiChatOptions]):
    options_model = OpenAiChatOptions

    def __init__(self, call: CallSetup, options: OpenAiChatOptions) -> None:
        super().__init__(call, options)
        # An endpoint that was given no tools may be running its own out of sight.
        self.shows_tools = bool(options.tools)
        if options.system:
            self.messages.append({"role": "system", "content": with_parameters(options.system, call)})

    def request(self, url: str) -> tuple[str, Any]:
        body = {"model": self.options.model, **with_parameters(self.options.body, self.call), "messages": self.messages}
        if self.options.tools:
            body["tools"] = self.options.tools
        parts = urlsplit(url)
        base_path = parts.path.rstrip("/").removesuffix(_PATH) if parts.path.strip("/") else "/v1"
        return parts._replace(path=base_path + _PATH).geturl(), body

    def read(self, body: str) -> list[Frame]:
        completion = joined_completion(body) if is_event_stream(body) else parse_json(body)
        message = find(completion, "choices.0.message")
        if not isinstance(message, dict):
            if error := find(completion, "error"):
                raise service_fault(find(error, "code"), find(error, "message") or error)
            raise AgentError(f"the answer is not a chat completion; for other JSON use --protocol http: {body}")
        text, tool_calls = _text_of(message), message.get("tool_calls")
        if thoughts := THINKING.match(text):
            self.warn("the agent's replies hold <think> text, which is not judged; see that no platform speaks it")
            text = text[thoughts.end() :].strip()
        tools = read_tool_calls(tool_calls)
        self.has_more_to_say = bool(tools)
        self.shows_tools |= bool(tools)
        self.messages.append({"role": "assistant", "content": text, **({"tool_calls": tool_calls} if tools else {})})
        for tool, tool_call in zip(tools, tool_calls or (), strict=True):
            result = self.options.tool_result(tool.name, self.call)
            self.messages.append({"role": "tool", "tool_call_id": tool_call.get("id"), "content": result})
        return [*text_frames(True, text), *map(self.options.answered, tools)]


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        return "".join(text for part in content if isinstance(text := find(part, "text"), str))
    if not isinstance(content, str):
        raise AgentError(f"the completion's content is not text: {content}")
    return content
