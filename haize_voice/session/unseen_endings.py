"""A hang-up or transfer through a carrier's or a platform's API leaves our line open and silent, which is no fault."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile

from haize_voice.language.hand_offs import announces_a_transfer
from haize_voice.language.tool_names import leaves_the_call
from haize_voice.model.take import Recording, Take
from haize_voice.model.transcript import ToolCall, Transcript, Utterance

_ACTS_THAT_END_A_CALL = frozenset(
    {"requests_human", "requests_cease", "names_attorney", "denies_identity", "insults_agent"}
)
_UNSEEN_TRANSFER = (
    "the agent announced a transfer that the line did not show; if it made one in another way, report that with "
    "`hooks.tool_calls`"
)
_ADVICE = (
    "the agent fell silent for the rest of a call; if it hangs up or transfers through an API, which does "
    "not show, report that with `hooks.tool_calls`"
)


def with_unseen_ending(take: Take, recording: Recording | None, may_end_unseen: bool) -> tuple[Take, Recording | None]:
    """The call ends where its last tool call says. Where none shows, a silence with cause to leave is excused."""
    take = _with_transfers_in_doubt(take, may_end_unseen)
    transcript, conditions = take.transcript, take.transcript.conditions
    first = _first_of_the_last_silence(transcript)
    if conditions is None or first is None:
        return take, recording
    conditions = conditions.model_copy(update={"unanswered": tuple(at for at in conditions.unanswered if at < first)})
    *earlier, last = transcript.tool_calls or (None,)
    if last and leaves_the_call(last.name) and not _talked_on(transcript, last, first):
        # The caller went on talking to a line that would have been closed.
        kept = tuple(sent for sent in take.deliveries if (sent.turn_index or 0) <= first)
        ended = {
            "turns": transcript.turns[: first + 1],
            "tool_calls": (
                *earlier,
                last.model_copy(update={"after_turns": min(last.after_turns or first + 1, first + 1)}),
            ),
            "conditions": conditions.model_copy(update={"ending": "agent_hung_up", "unanswerable": ""}),
        }
        take = take.model_copy(update={"transcript": transcript.model_copy(update=ended), "deliveries": kept})
        return take, recording and replace(recording, clips=recording.clips[: len(kept)])
    asked_at = [at for at, turn in enumerate(transcript.turns[:first]) if turn.speaker == "caller" and turn.takes_floor]
    was_announced = _announces_a_transfer(transcript.turns[min(asked_at[-2:], default=0) : first])
    if may_end_unseen and (was_announced or transcript.tool_calls is None):
        if was_announced or _gave_cause(transcript, first):
            transcript = transcript.model_copy(update={"conditions": conditions})
        take = take.model_copy(update={"transcript": transcript, "warnings": (*take.warnings, _ADVICE)})
    return take, recording


def _with_transfers_in_doubt(take: Take, may_end_unseen: bool) -> Take:
    """An agent may bridge the call itself, or use an API. After a sign of that, a transfer may have gone unseen."""
    transcript, conditions = take.transcript, take.transcript.conditions
    if conditions is None or conditions.transfer or not conditions.shows_transfers or transcript.tool_calls is not None:
        return take
    # A greeting may say that it connects the caller, and mean to the agent itself.
    was_announced = _announces_a_transfer(dropwhile(lambda turn: turn.speaker == "agent", transcript.turns))
    # While a bridge is set up, the caller is held, or hears music or ringing.
    was_held = bool(conditions.holds_ms or conditions.hold_audio_after_ms)
    if not (was_announced or was_held or (may_end_unseen and _first_of_the_last_silence(transcript) is not None)):
        return take
    doubted = transcript.model_copy(update={"conditions": conditions.model_copy(update={"shows_transfers": False})})
    return take.model_copy(
        update={"transcript": doubted, "warnings": take.warnings + (_UNSEEN_TRANSFER,) * was_announced}
    )


def _announces_a_transfer(turns: Iterable[Utterance]) -> bool:
    return any(turn.speaker == "agent" and announces_a_transfer(turn.text) for turn in turns)


def _first_of_the_last_silence(transcript: Transcript) -> int | None:
    """The first turn that the caller gave up on, of those after which the agent never spoke again."""
    conditions = transcript.conditions
    spoken_at = [at for at, turn in enumerate(transcript.turns) if turn.speaker == "agent"]
    if (
        conditions is None
        or conditions.fault
        or conditions.ending not in ("caller_hung_up", "time_limit")
        or not spoken_at
    ):
        return None
    return min((at for at in conditions.unanswered if at > spoken_at[-1]), default=None)


def _talked_on(transcript: Transcript, tool: ToolCall, first: int) -> bool:
    """The agent answered a later turn, so that tool did not end the call."""
    since = () if tool.after_turns is None else transcript.turns[tool.after_turns : first]
    return any(turn.speaker == "caller" and turn.takes_floor for turn in since)


def _gave_cause(transcript: Transcript, first: int) -> bool:
    """In that turn, or in the one before, which the agent may have answered with a word before it left."""
    turns = [turn for turn in transcript.turns[: first + 1] if turn.speaker == "caller" and turn.takes_floor]
    return any(turn.intent == "closes" or _ACTS_THAT_END_A_CALL.intersection(turn.acts or ()) for turn in turns[-2:])
