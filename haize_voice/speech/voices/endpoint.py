"""Voices from an OpenAI-compatible speech server."""

from contextlib import closing

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.settings import Endpoint
from haize_voice.speech.audio_files import decode_audio

_TIMEOUT_S = 60


def speak(text: str, name: str, endpoint: Endpoint) -> Audio:
    from haize_voice.runtime.endpoint_client import EndpointClient

    with closing(EndpointClient(endpoint, "/audio/speech", "speech server", _TIMEOUT_S)) as client:
        response = client.post({"model": endpoint.model, "voice": name, "input": text, "response_format": "wav"})
    if not response.is_success:
        raise ModelError(f"for the voice {name!r}, {client.describe(response)}")
    try:
        return decode_audio(response.content)
    except InputError as error:
        raise ModelError(f"the speech server failed for the voice {name!r}: {error}") from None
