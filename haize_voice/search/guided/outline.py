"""The places of one call, in order, each with the reply that leads up to it and the choices that it offers."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from random import Random

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.case import DONE, GOAL, NO, YES, PlannedTurn, answer_id
from haize_voice.model.take import Call
from haize_voice.perturb.changes import END, Change, ChangeMind, Decline, Insert, Perturb, Pick, Prefer
from haize_voice.perturb.wording.wording import is_form
from haize_voice.search.guided.doubts import doubts_for
from haize_voice.search.guided.traits import INTERRUPTED, Choice, Slot, choice_of
from haize_voice.search.space import Space
from haize_voice.search.trace import GREETING, Trace, TraceStep

_EARLY_MS = (150, 450)
"""Late enough for the agent to know that it is speaking, and early enough for a slow voice detector."""
_MIDWAY_MS = 1000
_LAST_WORDS_MS = 700
_MOST_PAUSE_PLACES = 8
_TIMES_TO_INSIST = 3
_PLAIN: dict[Slot, str] = {"wording": "plain words", "moment": "on time", "aside": "silent", "delivery": "clear"}
_TURNS_AT_POINTS = {"start": GOAL, "confirming": YES, NO: YES, DONE: END}


@dataclass(eq=False)
class Place:
    """A turn of the scenario's, a point of its task, or the end of the call."""

    id: str
    before: TraceStep | None
    """Absent until a call has shown it."""
    meaning: str
    """What is said here, whichever scenario says it."""
    sites: tuple[Hashable, Hashable]
    """Where tries are counted: this state in this scenario, and in all that answer the same reply in the same way."""
    choices: dict[Slot, list[Choice]] = field(default_factory=dict)
    worth: float = 0.0
    """What its choices have been worth in recent calls."""


class Outline:
    def __init__(self, space: Space, rng: Random, call: Call | None = None, trace: Trace | None = None) -> None:
        self.space, self.trace, self._rng = space, trace, rng
        said = [sent.turn for sent in call.take.deliveries if sent.turn] if call else []
        self._first_said = {turn.id: turn for turn in reversed(said)}
        self._hosts = {answer_id(fact): turn.id for turn in reversed(said) for fact in turn.gives}
        """For each answer, the turn that it was given in, which may give other facts too."""
        self._picked_at = next((self._hosts.get(answer_id(one)) for one in space.conduct.facts_with_options), None)
        self.places = {name: self._place(name) for name in self._place_ids()}
        self._has_choices = False

    def with_choices(self) -> list[Place]:
        """They are made on first use, since most outlines are never built on."""
        for choice in () if self._has_choices else self._choices():
            if place := self.place_of(choice.changes[-1]):
                plain = [Choice((), choice.slot, "", (_PLAIN[choice.slot],))] if choice.slot in _PLAIN else []
                place.choices.setdefault(choice.slot, plain).append(choice)
        self._has_choices = True
        return list(self.places.values())

    def place_of(self, change: Change) -> Place | None:
        match change:
            case ChangeMind() | Decline():
                at = YES if YES in self.places else END
            case Prefer():
                at = answer_id(change.fact)
            case Pick():
                at = self._picked_at or ""
            case _:
                at = change.at or ""
        return self.place_at(at)

    def place_at(self, at: str) -> Place | None:
        at = at if at in self.places else self._hosts.get(at) or _TURNS_AT_POINTS.get(at, at)
        return self.places.get(at)

    def _place_ids(self) -> list[str]:
        clean = self.space.clean
        spoken = [step.at for step in self.trace.steps if step.at in self.space.turns] if self.trace else []
        written = [turn.id for turn in (*clean.turns, *clean.answers) if turn.id != NO]
        ids = [one for one in dict.fromkeys(spoken or written) if one not in (GREETING, DONE)]
        if clean.has_goal:
            ids.insert((len(ids) + 1) // 2, "verified")
        return [*ids, END]

    def _place(self, name: str) -> Place:
        turn, trace = self.space.turns.get(name), self.trace
        before = (trace.before_turn(DONE if name == END else name) or trace.before(name)) if trace else None
        meaning = name if turn is None or turn.intent else " ".join(turn.act) or turn.words
        reply = before.reply if before else None
        shared = (reply, meaning) if before else (self.space.name, name)
        return Place(name, before, meaning, ((self.space.name, name, reply), shared))

    def _choices(self) -> Iterator[Choice]:
        space = self.space
        conducts = [one for one in (*space.conduct.changes, *space.swaps) if one != Decline()]
        yield from (choice_of(space, change) for change in conducts)
        for turn in space.turns.values():
            yield from self._wordings(turn)
            if turn.id in self.places or (turn.id == DONE and DONE in self._first_said):
                yield from self._timings(turn)
        for gap in space.gaps:
            yield from (choice_of(space, insert) for insert in self._additions(gap))

    def _wordings(self, turn: PlannedTurn) -> Iterator[Choice]:
        space, said = self.space, self._first_said.get(turn.id)
        if turn.id == NO and NO not in self.places:
            for wording in (None, *space.rewordings(NO)) if Decline() in space.conduct.changes else ():
                no = choice_of(space, wording) if wording else Choice((), "wording", "", ())
                traits = ("declines", *(f"declines, {trait}" for trait in no.traits[:1]))
                yield replace(no, changes=(*no.changes, Decline()), slot="decline", family="declines", traits=traits)
        elif turn.id in self.places or turn.id == DONE or self._hosts.get(turn.id, GOAL) != GOAL:
            # Where the agent asks for several things at once, only the form of a value is carried into the answer.
            is_whole = not self._hosts or not turn.id.startswith(answer_id("")) or (said and said.gives == turn.gives)
            yield from (choice_of(space, one) for one in space.rewordings(turn.id) if is_whole or is_form(one.tactics))

    def _timings(self, turn: PlannedTurn) -> Iterator[Choice]:
        space, rng, place = self.space, self._rng, self.place_at(turn.id)
        reply_ms = place.before.reply_ms if place and place.before else 0
        for name in space.effects.on_turn(turn):
            spec, latest = space.effects.spec(name), space.effects.at_level(name, turn.id, 1)
            if name in ("barge_in", "backchannel"):
                moments_ms = {"early": rng.randrange(*_EARLY_MS, 10)}
                if (room_ms := min((reply_ms or 2500) - _LAST_WORDS_MS, round(latest.value or 0))) > _MIDWAY_MS:
                    moments_ms |= {
                        "midway": rng.randrange(_MIDWAY_MS, room_ms + 1, 10),
                        "at the end": room_ms // 10 * 10,
                    }
                for moment, offset_ms in moments_ms.items():
                    choice = choice_of(space, replace(latest, value=float(offset_ms)))
                    traits = (INTERRUPTED, moment) if name == "barge_in" else choice.traits
                    yield replace(choice, traits=traits, details=((f"{name} {moment}", 0.2),))
                if name == "barge_in":
                    events = ["agent_sent", *["tool_call"] * bool(place and place.before and place.before.tools)]
                    for event in events:
                        yield choice_of(space, Perturb(turn.id, name, float(_EARLY_MS[0]), (("after", event),)))
            elif name == "pause":
                for word in range(1, len(to_spoken(turn.words).split()))[:_MOST_PAUSE_PLACES] or [1]:
                    yield choice_of(space, space.effects.at_level(name, turn.id, 1, after_word=str(word)))
            elif spec.kind == "timing" or name in ("gain", "speed") or space.effects.favour(name) > 1:
                levels = (1.0, -1.0) if spec.two_sided else (1.0,) if spec.monotonic else (0.2, 0.7)
                yield from (choice_of(space, space.effects.at_level(name, turn.id, level)) for level in levels)
                for key, option in spec.options.items():
                    others = [one for one in option.choices or () if one != option.default]
                    yield from (
                        choice_of(space, space.effects.at_level(name, turn.id, 1, **{key: one})) for one in others
                    )

    def _additions(self, gap: str) -> Iterator[Insert]:
        space, rng = self.space, self._rng
        yield from (replace(move, at=gap) for move in space.moves)
        yield from (replace(one, at=gap, texts=one.texts * _TIMES_TO_INSIST) for one in rng.sample(space.remarks, 2))
        yield from doubts_for(space, gap, has_confirmation=YES in self.places)
        for remark in space.remarks if space.can_interrupt_at(gap) else ():
            yield replace(remark, at=gap, barge_in_ms=float(rng.randrange(*_EARLY_MS, 10)))
