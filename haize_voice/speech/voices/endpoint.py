"""Voices from an OpenAI-compatible speech server."""

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.secrets import mask, public_url, secrets_of_endpoint
from haize_voice.model.settings import Endpoint, expand_secrets
from haize_voice.speech.audio_files import decode_audio

_TIMEOUT_S = 60


def speak(text: str, name: str, endpoint: Endpoint) -> Audio:
    import openai

    key = expand_secrets(endpoint.api_key or "")
    # Local servers need no key, but the client insists on one; left alone, it would send them $OPENAI_API_KEY.
    client = openai.OpenAI(base_url=expand_secrets(endpoint.url or ""), api_key=key or "none", timeout=_TIMEOUT_S)
    try:
        with client:
            reply = client.audio.speech.create(model=endpoint.model, voice=name, input=text, response_format="wav")
        return decode_audio(reply.content)
    except (openai.OpenAIError, InputError) as error:
        place, reason = public_url(endpoint.url or ""), mask(str(error), secrets_of_endpoint(endpoint))
        raise ModelError(f"the speech server {place} failed for the voice {name!r}: {reason[:300]}") from None
