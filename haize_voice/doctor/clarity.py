"""Whether the listener makes out the agent's voice. Rules pass for nothing on a transcript that it invented."""

from haize_voice.doctor.check import DoctorCheck
from haize_voice.model.audio import Audio
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.transcription import LEAST_CONFIDENCE


def check_clarity(shared: SharedModels, agent_audio: Audio) -> DoctorCheck | None:
    models = shared.settings.models
    heard = shared.listener().hear(agent_audio)
    if heard.confidence >= LEAST_CONFIDENCE:
        return None
    text = f"the listener ({models.listener}) is unsure of the agent's words, so the caller may misread them"
    better = shared.listener(models.reference).hear(agent_audio)
    if better.confidence >= LEAST_CONFIDENCE:
        remedy = f"Set `models.listener: {models.reference}`, which is slower, and hears it with confidence."
    else:
        remedy = "Read the turns above. If they are wrong, set a larger `models.listener`, or use a clearer voice."
    return DoctorCheck("warning", "listening", text, remedy)
