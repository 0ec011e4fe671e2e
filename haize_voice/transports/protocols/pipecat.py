"""Pipecat's protobuf frames, with RTVI messages inside them."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, Frame, HangUp, Sound
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, MalformedMessageError, Message, Options, SampleRateHz
from haize_voice.transports.messages import Json, parse_object, text_frames, to_json, tool_frame
from haize_voice.transports.protocols.audio_codec import AudioCodec
from haize_voice.transports.protocols.pipecat_frames import ProtobufFrame, is_pipecat_frame
from haize_voice.transports.wire_audio import WireFormat

RTVI_VERSION = "2.3.0"


class PipecatOptions(Options):
    sample_rate: SampleRateHz = 16_000
    """The pipeline's input rate; its serializer does not resample."""
    shows_tools: bool = False
    """The bot reports every function call in full, which Pipecat does not by default."""


class PipecatCodec(AudioCodec[PipecatOptions]):
    options_model = PipecatOptions
    parameters_in_url = True
    has_separate_rates = True
    is_common = True
    carries_dtmf = True
    recognises = staticmethod(is_pipecat_frame)

    def __init__(self, call: CallSetup, options: PipecatOptions) -> None:
        super().__init__(call, options)
        self.shows_tools = options.shows_tools
        self._rtvi_sent = 0
        self._tool_call_ids: set[str] = set()

    def opening(self) -> list[Message]:
        """`bot-ready` is not awaited, since a bot without RTVI never sends it."""
        return [self._rtvi("client-ready", {"version": RTVI_VERSION, "about": {"library": "haize-voice"}})]

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Sound(audio):
                pcm = {"audio": self._writer.write(audio), "sample_rate": self.options.sample_rate, "num_channels": 1}
                return [ProtobufFrame(audio=pcm).SerializeToString()]
            case Dtmf(digit):
                return [self._rtvi("dtmf", {"buttons": [digit]})]
            case HangUp():
                return [self._rtvi("disconnect-bot", {})]
        return []

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, str):
            raise MalformedMessageError(f"the agent sent text, where this protocol has only protobuf: {message}")
        try:
            frame = ProtobufFrame.FromString(message)
        except (DecodeError, UnicodeDecodeError):
            raise MalformedMessageError("the agent sent a binary message that is not a Pipecat frame") from None
        match frame.WhichOneof("frame"):
            case "audio":
                return self._read_audio(frame.audio)
            case "interruption":
                return self._clear()
            case "text":
                return text_frames(True, frame.text.text)
            case "transcription":
                return text_frames(False, frame.transcription.text)
            case "message":
                return self._read_rtvi(parse_object(frame.message.data))
        raise MalformedMessageError("the agent sent a protobuf message that holds no Pipecat frame")

    def for_log(self, message: Message) -> Message:
        try:
            frame = ProtobufFrame.FromString(message)
        except (DecodeError, UnicodeDecodeError, TypeError):
            return message
        return message if frame.WhichOneof("frame") in ("audio", None) else to_json(MessageToDict(frame))

    def _rtvi(self, kind: str, data: Json) -> Message:
        self._rtvi_sent += 1
        message = {"label": "rtvi-ai", "type": kind, "id": str(self._rtvi_sent), "data": data}
        return bytes(ProtobufFrame(message={"data": to_json(message)}).SerializeToString())

    def _read_audio(self, audio: Any) -> list[Frame]:
        if audio.num_channels > 1:
            raise AgentError(f"the agent sent {audio.num_channels} channels of audio; set its audio_out_channels to 1")
        self._reader.expect(WireFormat("pcm16", audio.sample_rate or self.options.sample_rate))
        return self._reader.read(audio.audio)

    def _read_rtvi(self, message: Json) -> list[Frame]:
        match message.get("type"):
            case "bot-tts-text":
                return text_frames(True, find(message, "data.text"))
            case "user-transcription" if find(message, "data.final"):
                return text_frames(False, find(message, "data.text"))
            case "llm-function-call-in-progress" | "llm-function-call":
                return self._read_tool_call(message)
            case "error" if find(message, "data.fatal"):
                raise AgentError(f"the agent's pipeline failed: {find(message, 'data.error')}", "dropped")
            case "error" | "error-response":
                self.warn(f"the agent reported an error: {find(message, 'data.error')}")
        return []

    def _read_tool_call(self, message: Json) -> list[Frame]:
        name, call_id = find(message, "data.function_name"), find(message, "data.tool_call_id")
        if not isinstance(name, str):
            problem = "the agent called a function without naming it; set its RTVI function_call_report_level to FULL"
            if self.shows_tools:
                raise AgentError(problem)
            self.warn(problem)
            return []
        if isinstance(call_id, str):
            # Some releases announce one call under both message types.
            if call_id in self._tool_call_ids:
                return []
            self._tool_call_ids.add(call_id)
        return [tool_frame(name, find(message, "data.arguments") or find(message, "data.args"))]
