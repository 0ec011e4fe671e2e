"""For calls that only find out how an agent talks, such as those of `doctor` and `init`."""

from haize_voice.model.settings import Settings
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels


def trial_executor(settings: Settings) -> LocalExecutor:
    """It spends nothing on an LLM judge, and does not retry a call that failed."""
    limits = settings.limits.model_copy(update={"retries": 0})
    return LocalExecutor(SharedModels(settings.model_copy(update={"judge": "offline", "limits": limits})))
