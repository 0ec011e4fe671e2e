"""The calls that give the health checks of time their chance: each stimulus, at every reply of a clean call."""

import math
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from haize_voice.judges.checks.timing import reply_latencies
from haize_voice.language.courtesies import signs_off
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.language.waiting import leaves_nothing_to_answer, sentences_with_content
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.health import HEALTH_RULES, enabled_checks
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Perturb
from haize_voice.search.space import Space
from haize_voice.search.trace import Replies

_STALLS, _SPLITS = "agent-stalls-in-reply", "agent-splits-turn"
_LOSES, _SKIPS = "agent-loses-turn", "agent-skips-interrupted-reply"
_LONG_WAIT_MS, _LONGEST_WAIT_MS = 25_000, 120_000
_SOFT_EDGES_MS = 120
"""What the soft ends of the words beside a pause may add to it. The whole has to stay under the check's limit."""
_FEWEST_WORDS_TO_PAUSE = 4
_AT_THE_START_MS = 120
_BACKCHANNEL_MS = 400
_SOONEST_AFTER_THE_TURN_MS = 300
_ADDED_MS = 4000
"""About what one stimulus adds to a call."""
_USABLE_CALL_SHARE = 0.8


@dataclass(frozen=True)
class _Exchange:
    """A turn of the clean call, with its reply. The greeting has no turn."""

    turn: PlannedTurn | None
    next_turn: PlannedTurn | None
    reply: str
    latency_ms: int | None
    has_tool_call: bool
    covers: frozenset[Hashable]
    """The reply's words, and its place in the call."""


@dataclass(frozen=True)
class _Stimulus:
    checks: tuple[str, ...]
    change: Callable[[_Exchange], Perturb | None]
    every: int = 1
    """With 2, it takes two calls, which each leave every second reply alone, so that a lost turn shows."""
    is_urgent: bool = True


@dataclass(frozen=True)
class _Planned:
    case: Case
    stimulus: _Stimulus
    part: int
    """Which of the stimulus's calls it is."""
    covers: frozenset[Hashable]

    @property
    def kind(self) -> Hashable:
        return self.stimulus, min(self.part, 1)


def _wait(exchange: _Exchange) -> Perturb | None:
    return Perturb(None, "long_wait") if leaves_nothing_to_answer(exchange.reply) else None


def _pause(exchange: _Exchange) -> Perturb | None:
    """Early in the turn, so that even a slow agent starts before it ends; and not at a comma, where a turn may end."""
    words = to_spoken(exchange.turn.say or "").split() if exchange.turn else []
    if exchange.turn is None or len(words) < _FEWEST_WORDS_TO_PAUSE:
        return None
    inside = (at for at in range(2, len(words)) if re.search(r"\w$", words[at - 1]))
    after_word = min(inside, key=lambda at: abs(at - len(words) / 3), default=2)
    return Perturb(exchange.turn.id, "pause", None, (("after_word", str(after_word)), ("times", "1")))


def _ask_again(exchange: _Exchange) -> Perturb | None:
    """An agent owes nothing more once it has said a bare goodbye."""
    if exchange.turn is None or (signs_off(exchange.reply) and not sentences_with_content(exchange.reply)):
        return None
    return Perturb(exchange.turn.id, "interjection", _AT_THE_START_MS)


def _before_the_reply(sound: str, lead_ms: int, exchange: _Exchange) -> Perturb | None:
    if exchange.turn is None or exchange.latency_ms is None:
        return None
    offset_ms = max(exchange.latency_ms - lead_ms, _SOONEST_AFTER_THE_TURN_MS)
    return Perturb(exchange.turn.id, "interjection", offset_ms, (("after", "caller_done"), ("with", sound)))


def _after_the_tool(exchange: _Exchange) -> Perturb | None:
    if exchange.turn is None or not exchange.has_tool_call:
        return None
    return Perturb(exchange.turn.id, "interjection", _AT_THE_START_MS, (("after", "tool_call"),))


def _backchannel(exchange: _Exchange) -> Perturb | None:
    if not sentences_with_content(exchange.reply):
        return None
    if exchange.turn is None:
        return Perturb(exchange.next_turn.id, "backchannel", _BACKCHANNEL_MS) if exchange.next_turn else None
    return Perturb(exchange.turn.id, "interjection", _BACKCHANNEL_MS, (("with", "backchannel"),))


_STIMULI = (
    _Stimulus((_STALLS,), _wait),
    _Stimulus((_LOSES, _SKIPS), _ask_again, every=2),
    _Stimulus((_SPLITS, _LOSES), _pause),
    _Stimulus((_LOSES,), partial(_before_the_reply, "afterthought", 150), is_urgent=False),
    _Stimulus((_SKIPS,), _backchannel, is_urgent=False),
    _Stimulus((_LOSES,), partial(_before_the_reply, "cough", 400), is_urgent=False),
    _Stimulus((_LOSES, _SKIPS), _after_the_tool, is_urgent=False),
)


class Opening:
    """Each urgent stimulus is placed once, at once. The rest, and other scenarios' replies, get ever fewer calls."""

    def __init__(self, settings: Settings) -> None:
        tunings, self._call_length_ms = enabled_checks(settings.health), settings.limits.call_length
        self._limits = {name: tuning.limit_for(HEALTH_RULES[name]) for name, tuning in tunings.items()}
        self._pause_ms = max(0, self._limits.get(_SPLITS, HEALTH_RULES[_SPLITS].limit) - _SOFT_EDGES_MS)
        self._replies = Replies()
        self._seen: set[str] = set()
        self._waiting: list[_Planned] = []
        self._covered: set[Hashable] = set()
        self._placed: set[Hashable] = set()
        self._cases: dict[str, _Planned] = {}
        self._gaps, self._gap = count(3, 2), 1

    def note(self, space: Space, call: Call) -> bool:
        """Return whether it is one of the opening's calls, which may have been placed before the run was resumed."""
        is_usable = call.take.transcript.conditions and (call.judged or call.derailed) and space.effects.allowed
        if call.case == space.clean and is_usable and space.name not in self._seen:
            self._seen.add(space.name)
            planned = list(self._plan(space, call))
            self._waiting += planned
            self._cases |= {one.case.digest(): one for one in planned}
        if (own := self._cases.get(call.case.digest())) in self._waiting:
            self._take(own)
        return own is not None

    def next(self) -> Case | None:
        self._waiting = [one for one in self._waiting if one.covers - self._covered]
        first = [one for one in self._waiting if one.kind not in self._placed]
        urgent = [one for one in first if one.stimulus.is_urgent]
        if not urgent:
            if not self._waiting or self._gap:
                self._gap -= bool(self._waiting)
                return None
            self._gap = next(self._gaps)
        # A reply that ends on a statement is rare, and may be a stall that only a wait can show.
        waits = [one for one in self._waiting if one.stimulus.change is _wait]
        next_kind = (urgent or waits or first or self._waiting)[0].kind
        among = [one for one in self._waiting if one.kind == next_kind] if waits or first else self._waiting
        return self._take(max(among, key=lambda one: len(one.covers - self._covered) * (1 + one.stimulus.is_urgent)))

    def _take(self, planned: _Planned) -> Case:
        self._waiting.remove(planned)
        self._covered |= planned.covers
        self._placed.add(planned.kind)
        return planned.case

    def _plan(self, space: Space, clean: Call) -> Iterator[_Planned]:
        conditions, exchanges = clean.take.transcript.conditions, self._exchanges(clean)
        spare_ms = int(_USABLE_CALL_SHARE * self._call_length_ms) - (conditions.duration_ms if conditions else 0)
        usual = tuple((one.turn.id if one.turn else "", one.reply) for one in exchanges)
        statements = max(1, sum(leaves_nothing_to_answer(one.reply) for one in exchanges))
        wait_ms = min(max(_LONG_WAIT_MS, 2 * self._limits.get(_STALLS, 0)), _LONGEST_WAIT_MS, spare_ms // statements)
        can_wait = _STALLS in self._limits and "long_wait" in space.effects.allowed
        wait = [Perturb(None, "long_wait", wait_ms)] if can_wait else []
        for stimulus in _STIMULI:
            if self._limits.keys().isdisjoint(stimulus.checks) or spare_ms < _ADDED_MS:
                continue
            placed = self._places(space, exchanges, stimulus)
            # A call that is too long for them all shares them out.
            calls = max(stimulus.every, math.ceil(len(placed) * _ADDED_MS / spare_ms))
            for part in range(calls):
                if chosen := [(one, change) for at, one, change in placed if (at + part) % calls == calls - 1]:
                    # The pauses have a wait too, for an agent whose replies end otherwise on each call.
                    changes = [change for _, change in chosen] + (wait if stimulus.change in (_wait, _pause) else [])
                    case = space.build(changes, 0).changed(usual_replies=usual if _SKIPS in stimulus.checks else ())
                    covers = frozenset((stimulus, key) for one, _ in chosen for key in one.covers)
                    yield _Planned(case, stimulus, part, covers)

    def _places(
        self, space: Space, exchanges: list[_Exchange], stimulus: _Stimulus
    ) -> list[tuple[int, _Exchange, Perturb]]:
        """A turn with timing of its own, or one that another follows at once, is left as it was written."""
        places, said = [], set[str]()
        for at, exchange in enumerate(exchanges):
            turn, change = exchange.turn, stimulus.change(exchange)
            change = replace(change, value=self._pause_ms) if change and change.name == "pause" else change
            is_followed = exchange.next_turn is not None and exchange.next_turn.follows == "caller"
            is_free = not is_followed and (turn is None or (turn.id not in said and turn.words and not turn.effects))
            if change and change.name in space.effects.allowed and exchange.reply and is_free:
                places.append((at, exchange, change))
            said.add(turn.id if turn else "")
        return places

    def _exchanges(self, clean: Call) -> list[_Exchange]:
        transcript = clean.take.transcript
        latencies_ms = {one.caller_index: one.ms for one in reply_latencies(transcript)}
        sent = [one for one in clean.take.deliveries if one.turn and one.turn_index is not None]
        starts = [-1, *(one.turn_index or 0 for one in sent)]
        tools_at = [tool.after_turns or 0 for tool in transcript.tool_calls or () if tool.at_ms is not None]
        numbers = [step.reply for step in self._replies.trace_of(clean).steps]
        return [
            _Exchange(
                sent[place - 1].turn if place else None,
                sent[place].turn if place < len(sent) else None,
                " ".join(one.text for one in transcript.turns[start + 1 : end] if one.speaker == "agent" and one.text),
                latencies_ms.get(start),
                any(start < at <= (end or len(transcript.turns)) for at in tools_at),
                frozenset({("reply", number), ("place", place)}),
            )
            for place, (start, end, number) in enumerate(zip(starts, [*starts[1:], None], numbers, strict=False))
        ]
