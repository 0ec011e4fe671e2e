"""A Pipecat bot on Twilio Media Streams: Silero, Whisper tiny and Piper around the collections dialogue.

It needs the `pipecat` extra. The dialogue stands where an LLM service would, so the bot runs offline.
"""

import os

from collections_bot.dialogue import BUGS
from voice_kit.options import cannot_start, parse_options


def main() -> None:
    options = parse_options(__doc__, BUGS)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads
    os.environ.setdefault("LOGURU_LEVEL", "WARNING")
    try:
        from collections_bot.pipecat_bot import serve
    except ImportError as error:
        cannot_start(f"it needs the pipecat extra: pip install 'haize-voice[pipecat]' ({error})")
    serve(options)


if __name__ == "__main__":
    main()
