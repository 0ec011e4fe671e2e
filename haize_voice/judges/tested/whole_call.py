"""Why a call tested nothing, whatever the rule."""

from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Gap, Verdict


def why_call_failed(transcript: Transcript) -> Gap | None:
    """What went wrong with the call as a whole, whatever was said on it."""
    conditions = transcript.conditions
    if transcript.unfinished:
        return Gap(kind="failed", reason="the log was saved before the call had finished; export it again")
    if conditions and conditions.fault:
        return Gap(kind="failed", reason=conditions.fault.message)
    if conditions and conditions.ending == "time_limit":
        return Gap(kind="failed", reason="the call reached `limits.call_length` before the scenario ended")
    if conditions and conditions.ending == "agent_never_stopped":
        return Gap(kind="failed", reason="the agent never stopped talking (`limits.agent_turn_length`)")
    spoken = [turn for turn in transcript.turns if turn.speaker == "agent"]
    if not any(turn.has_words or turn.unclear for turn in spoken):
        reason = "the agent made sounds, but no words" if spoken else "no audio or text came from the agent"
        return Gap(kind="failed", reason=reason)
    return None


def why_nothing_answered(verdict: Verdict) -> Gap | None:
    """Why the agent took up no turn at all, so that it had no chance to show most faults."""
    return verdict.gap if verdict.gap and verdict.gap.kind != "unclear" and not verdict.answered else None
