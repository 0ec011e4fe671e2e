# acme_voice.py
from haize_voice.model.frame import Clear, Sound
from haize_voice.transports.codec import Codec, MalformedMessageError, Options
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class AcmeOptions(Options):
    queue: str = "support"


class AcmeCodec(Codec):
    options_model = AcmeOptions

    def __init__(self, call, options):
        super().__init__(call, options)
        wire = WireFormat("alaw", 8000)
        self.writer, self.reader = AudioWriter(wire), AudioReader(wire)

    def opening(self):
        return [f"HELLO {self.options.queue} {self.call.call_id}"]

    def encode(self, frame):
        return [self.writer.write(frame.audio)] if isinstance(frame, Sound) else []

    def decode(self, message):
        if isinstance(message, bytes):
            return self.reader.read(message)
        if message == "FLUSH":
            return [Clear()]
        raise MalformedMessageError(f"the agent sent an unknown command: {message}")
