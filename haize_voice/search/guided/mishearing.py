"""Climbs towards audio in which the surrogate loses a turn's key word and little else."""

from collections import defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, replace
from operator import attrgetter
from random import Random

from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change, ChangeVoice, Perturb, Reword, merged
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import SearchContext
from haize_voice.session.screening import FLIPPED, Screening, rivals_of

_SCREENING_S = 0.2
_FEWEST_SCREENINGS = 4
_MOST_SCREENINGS = 24
_SHARE_OF_CALL = 0.5
_FIRST_EFFECTS = 4
_MOST_EFFECTS = 6
_PARENTS = 3
_GOOD_ENOUGH = 0.8
_BY_SCORE = attrgetter("score")


@dataclass
class EffectMix:
    scenario: str
    turn_id: str
    changes: tuple[Change, ...]
    seed: int
    score: float = 0.0
    dialled: bool = False

    @property
    def effects(self) -> list[Perturb]:
        return [change for change in self.changes if isinstance(change, Perturb)]

    def rescore(self, *, misled: bool, garbled: bool) -> None:
        """The agent's own answer outranks the surrogate's guess."""
        self.score = FLIPPED / 2 if garbled else 1.1 if misled else min(self.score, _GOOD_ENOUGH)


class Mishearing:
    def __init__(self, context: SearchContext, rng: Random) -> None:
        self._context, self._rng = context, rng
        self._open: dict[Future[float], EffectMix] = {}
        self._mixes: defaultdict[tuple[str, str], list[EffectMix]] = defaultdict(list)
        self._screenings = _FEWEST_SCREENINGS

    def note_duration(self, call: Call) -> None:
        """Screen more where calls are long. A lockstep call's seconds are our own CPU's, and would make runs differ."""
        conditions = call.take.transcript.conditions
        if conditions and conditions.clock == "realtime":
            affordable = _SHARE_OF_CALL * call.seconds / self._context.settings.limits.concurrency / _SCREENING_S
            self._screenings = min(max(round(affordable), _FEWEST_SCREENINGS), _MOST_SCREENINGS)

    def next_mix(self, space: Space, turn_id: str) -> EffectMix | None:
        """Of the turn's audio that has not been dialled, the likeliest to be misheard.

        Where screening goes on in the background, it is the best that any turn has ready, and there may be none yet.
        """
        mixes, is_ahead = self._mixes[space.name, turn_id], self._context.screens_ahead()
        self._take_in_scores()
        for _ in range(self._screenings - len(self._open) if is_ahead else self._screenings):
            changes, seed = self._candidate(space, turn_id, mixes), draw_seed(self._rng)
            case = space.build(changes, seed)
            turn = next(turn for turn in case.all_turns() if turn.id == turn_id)
            scored = self._context.screen(Screening(space.scenario, case, turn))
            self._open[scored] = EffectMix(space.name, turn_id, changes, seed)
            self._take_in_scores()
            if not is_ahead and mixes and mixes[-1].score >= _GOOD_ENOUGH:
                break
        among = [mix for each in self._mixes.values() for mix in each] if is_ahead else mixes
        if best := max((mix for mix in among if not mix.dialled), key=_BY_SCORE, default=None):
            best.dialled = True
        return best

    def _take_in_scores(self) -> None:
        for scored in [one for one in self._open if one.done()]:
            mix = self._open.pop(scored)
            if not scored.cancelled():
                self._mixes[mix.scenario, mix.turn_id].append(replace(mix, score=scored.result()))

    def _candidate(self, space: Space, turn_id: str, mixes: list[EffectMix]) -> tuple[Change, ...]:
        rng = self._rng
        if len(mixes) <= len(space.voices[:1]):
            # Voices differ more than most effects do, so the first tries compare two under the same effects.
            return merged(space.voices[: len(mixes)], mixes[0].effects if mixes else self._start(space, turn_id))
        parent = rng.choice(sorted(mixes, key=_BY_SCORE)[-_PARENTS:][-1 - len(mixes) // 4 :])
        speaker: list[Change] = [change for change in parent.changes if not isinstance(change, Perturb)]
        draw = rng.random()
        if draw < 0.15:
            return merged(speaker, self._start(space, turn_id))
        if draw < 0.4:
            return merged(self._other_speaker(space, turn_id, speaker), parent.effects)
        kept = rng.sample(parent.effects, min(len(parent.effects), _MOST_EFFECTS - 1))
        if parent.score >= FLIPPED and not parent.dialled:
            return merged(speaker, kept)  # The same effects with new noise.
        return merged(speaker, [space.effects.moved(each, 0.15) for each in kept], [self._effect(space, turn_id)])

    def _start(self, space: Space, turn_id: str) -> list[Perturb]:
        """What did most to another turn, half of the time; else new effects."""
        others = [max(mixes, key=_BY_SCORE) for mixes in self._mixes.values() if mixes]
        allowed = acoustic_effects(space, turn_id)
        borrowed = max(others, key=_BY_SCORE).effects if others and self._rng.random() < 0.5 else []
        usable = [replace(each, at=turn_id) for each in borrowed if each.name in allowed and each.name != "noise"]
        return usable + [self._effect(space, turn_id) for _ in range(max(1, _FIRST_EFFECTS - len(usable)))]

    def _effect(self, space: Space, turn_id: str) -> Perturb:
        return space.effects.draw(acoustic_effects(space, turn_id), turn_id, self._rng, least_level=0.8)

    def _other_speaker(self, space: Space, turn_id: str, speaker: list[Change]) -> list[Change]:
        rng, wordings = self._rng, space.rewordings(turn_id)
        voice: list[Change] = [change for change in speaker if isinstance(change, ChangeVoice)]
        wording: list[Change] = [change for change in speaker if isinstance(change, Reword)]
        if space.voices and (not wordings or rng.random() < 0.2):
            return wording if voice else [*wording, rng.choice(space.voices)]
        if not wordings or (wording and rng.random() < 0.3):
            return voice
        # A short wording has the least context to recover a misheard word from.
        return [*voice, min(rng.choices(wordings, k=3), key=lambda each: (not rivals_of(each.text), len(each.text)))]


def acoustic_effects(space: Space, turn_id: str) -> list[str]:
    turn = space.turns[turn_id]
    return [name for name in space.effects.on_turn(turn) if turn.words and space.effects.spec(name).kind == "acoustics"]


def fragility(space: Space, turn_id: str) -> float:
    """How likely a mishearing is to change a turn's meaning, and not merely to lose it."""
    turn = space.turns[turn_id]
    if not acoustic_effects(space, turn_id):
        return 0.0
    return 0.2 + 0.3 * bool(turn.keep) + 0.7 * bool(rivals_of(turn.words))
