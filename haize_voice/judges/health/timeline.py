"""Who spoke when, for the checks of time, and which of the caller's turns nothing of ours had spoilt."""

from haize_voice.judges.health.spec import HealthCall
from haize_voice.judges.timed_turns import TimedTurn, timed_turns

_LEAVE_THE_SOUND_ALONE = frozenset({"pause", "barge_in", "delay", "cough", "backchannel", "interjection", "long_wait"})


class Timeline:
    def __init__(self, call: HealthCall) -> None:
        self._call, conditions = call, call.transcript.conditions
        agent, self.caller = (timed_turns(call.transcript, speaker) for speaker in ("agent", "caller"))
        timed = agent + self.caller
        self.agent = [one for one in agent if not one.turn.exact]
        """Where we spoke the agent's text for it, the timing is ours."""
        self.is_ours = conditions is not None and conditions.clock in ("realtime", "lockstep")
        """We placed it, by voice."""
        is_whole = len(timed) == len(call.transcript.turns) and bool(self.agent)
        self.is_fair = is_whole and not (conditions and conditions.noisy_line)
        """It has times, and no noise of ours could have held the agent's turn open or set it off."""
        self.end_ms = conditions.duration_ms if conditions else max((one.end_ms for one in timed), default=0)
        self.lag_ms = round(conditions.frame_lateness_max_ms) if conditions else 0

    def next_sound(self, after: TimedTurn | None) -> TimedTurn | None:
        """The caller's next turn or aside."""
        return next((one for one in self.caller if after is None or one.index > after.index), None)

    def said_after(self, said: TimedTurn | None) -> list[TimedTurn]:
        """What the agent began between this and the caller's next sound. With no turn, its greeting."""
        first, until = said.index if said else -1, self.next_sound(said)
        return [one for one in self.agent if first < one.index and (until is None or one.index < until.index)]

    def silence_after_ms(self, one: TimedTurn) -> int:
        """Until either side made a sound, or the call ended."""
        starts_ms = (other.start_ms for other in (*self.agent, *self.caller) if other.index > one.index)
        until_ms = min(starts_ms, default=self.end_ms)
        return until_ms - one.end_ms - self._call.transcript.held_ms(one.end_ms, until_ms)

    def is_in_the_clear(self, said: TimedTurn) -> bool:
        """The agent neither talked over it, nor held the call between its start and the reply."""
        until_ms = next((one.start_ms for one in self.agent if one.start_ms >= said.end_ms), said.end_ms)
        is_held = self._call.transcript.held_ms(said.start_ms, until_ms)
        return not is_held and not any(one.overlaps(said) for one in self.agent)

    def follows_a_reply(self, said: TimedTurn) -> bool:
        """Otherwise the agent may still owe a reply to an earlier turn."""
        earlier = [one for one in self.caller if one.index < said.index]
        return not earlier or any(one.start_ms >= earlier[-1].end_ms for one in self.said_after(earlier[-1]))

    def is_undistorted(self, said: TimedTurn) -> bool:
        """The search did nothing to its sound that could hide it from an agent, or blur where it ends."""
        case, turn_id = self._call.case, said.turn.turn
        if case is None:
            return True
        own = (effect for turn in case.all_turns() if turn.id == turn_id for effect in turn.effects)
        covering = (*own, *(effect for effect in case.effects if effect.turn in (None, turn_id)))
        return not said.turn.cut_short and all(effect.name in _LEAVE_THE_SOUND_ALONE for effect in covering)


def words_of(spoken: list[TimedTurn]) -> str:
    return " ".join(one.text for one in spoken if one.text)


def in_seconds(ms: float) -> str:
    return f"{ms / 1000:.1f} s"
