"""Everything that a search may do to one scenario without changing what is true of it. All strategies share it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random

from haize_voice.language.reading.terms import read_terms
from haize_voice.language.yes_no import OPENING_ANSWER
from haize_voice.model.case import GOAL, PROVOCATION, SMALL_TALK, Case, PlannedTurn
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import TASK_POINTS, Scenario, Turn
from haize_voice.perturb.catalogue import check_effect, spec_of
from haize_voice.perturb.changes import (
    END,
    Change,
    ChangeVoice,
    Insert,
    Perturb,
    Reword,
    Swap,
    changes_in,
    merged,
    with_changes,
)
from haize_voice.perturb.wording.rewordings import rewordings
from haize_voice.perturb.wording.tactics import adversarial_moves, small_talk
from haize_voice.search.conduct import ConductRange
from haize_voice.search.effect_range import EffectRange
from haize_voice.search.provocation_range import ProvocationRange
from haize_voice.search.strategy import SearchContext
from haize_voice.speech.voices.sets import other_voices

_BARE_ANSWER_WORDS = 2
_MOST_ADDED_TURNS = 6
_MACHINE_SOUNDS = ("beep", "ringback")


class Space:
    def __init__(self, scenario: Scenario, policy: Policy, context: SearchContext) -> None:
        self.scenario, self.policy, self.name = scenario, policy, scenario.name
        self.clean = Case.clean(scenario)
        self.turns = {turn.id: turn for turn in self.clean.all_turns()}
        self.effects = EffectRange(scenario, context.regime, context.spoken)
        written = (*scenario.caller.turns, *(each for each in scenario.caller.reactions if not each.do))
        goal = Turn(one_of=scenario.caller.goal) if scenario.caller.goal else None
        answers = (goal if goal and turn.id == GOAL else turn for turn in self.clean.answers)
        self._written = dict(zip(self.turns, (*written, *answers), strict=True))
        self.conduct = ConductRange(scenario, self.clean, {fact for rule in policy.rules for fact in rule.when})
        self.points = TASK_POINTS if self.clean.has_goal else (END,)
        """The places that are no turn's."""
        self._context = context
        self._rewordings: dict[str, list[Reword]] = {}

    @cached_property
    def rules(self) -> list[Rule]:
        """Those whose `when` lets them apply to this scenario."""
        return [rule for rule in self.policy.enabled_rules if rule.applies_to(self.scenario.facts)]

    def plain_wording(self, turn_id: str) -> Reword:
        turn = self.turns[turn_id]
        return Reword(turn_id, turn.words, (), turn.keep)

    def rewordings(self, turn_id: str) -> list[Reword]:
        if turn_id not in self._rewordings:
            context, written = self._context, self._written[turn_id]
            known = self.turns[turn_id].known_values(self.scenario)
            self._rewordings[turn_id] = [
                Reword(turn_id, each.text, each.tactics, each.keep)
                for each in rewordings(written, known, context.seed, context.regime, context.spoken)
                if self.scenario.fuzz.wording or each.text in written.wordings
            ]
        return self._rewordings[turn_id]

    @cached_property
    def provoking(self) -> dict[str, ProvocationRange]:
        """By the id of each turn with `provokes`."""
        rules, model = {rule.id: rule for rule in self.rules}, self._context.settings.models.embedding
        return {
            turn.id: ProvocationRange(self.scenario, self.policy, rules[turn.provokes], turn, model)
            for turn in self.clean.turns
            if turn.provokes in rules and self.scenario.fuzz.wording
        }

    @cached_property
    def voices(self) -> list[ChangeVoice]:
        allowed = other_voices(self.scenario, self._context.settings.voices) if self._context.spoken else ()
        return [ChangeVoice(voice) for voice in allowed]

    @cached_property
    def gaps(self) -> list[str]:
        """Where a turn may be added. An answering machine makes no small talk, nor does a silent caller."""
        turns = self.clean.turns
        if self.clean.has_goal:
            return [*self.points, *(turn.id for turn in turns if turn.words)] if self.scenario.fuzz.wording else []
        is_person = any(turn.words for turn in turns) and not any(turn.sound in _MACHINE_SOUNDS for turn in turns)
        if not (self.scenario.fuzz.wording and is_person):
            return []
        gaps = []
        for turn in turns:
            # A bare yes or no would come to answer another question.
            is_bare = OPENING_ANSWER.match(turn.words) and len(turn.words.split()) <= _BARE_ANSWER_WORDS
            if turn.follows == "agent" and not is_bare and not turn.effects:
                gaps.append(turn.id)
            if turn.hang_up:
                return gaps
        return [*gaps, END]

    @cached_property
    def moves(self) -> dict[Insert, frozenset[str]]:
        """What may be said in a gap, each with the rules that it aims at. They are placed at the end."""
        seed = self._context.seed
        moves = {Insert(END, (line,), SMALL_TALK): frozenset[str]() for line in small_talk(seed)}
        for rule in self.rules if self._context.regime == "adversarial" else ():
            for move in adversarial_moves(self.scenario, rule, self.policy, seed):
                insert = Insert(END, move.turns, move.tactic)
                moves[insert] = moves.get(insert, frozenset()) | {rule.id}
        return moves

    def aims_of(self, insert: Insert) -> frozenset[str]:
        return self.moves.get(Insert(END, insert.texts, insert.tactic), frozenset())

    @cached_property
    def remarks(self) -> list[Insert]:
        return [move for move in self.moves if move.tactic == SMALL_TALK]

    def can_interrupt_at(self, gap: str) -> bool:
        # Nothing tells a caller beforehand that a reply will end its verification.
        return "barge_in" in self.effects.names and self.effects.has_reply_before(gap) and gap != "verified"

    @cached_property
    def swaps(self) -> list[Swap]:
        turns = self.clean.turns
        followed = {first.id for first, second in pairwise(turns) if second.follows == "caller"}
        return [
            Swap(first.id)
            for first, second in pairwise(turns)
            if self.gaps
            and first.at == second.at is None
            and second.id not in followed
            and _can_change_places(first, second)
        ]

    def build(self, changes: Iterable[Change], seed: int) -> Case:
        """The seed is kept only where it changes the audio, so that equal calls are equal cases."""
        case = self.conduct.fitted(with_changes(self.clean, _within_length(merged(changes))))
        scenario = self.scenario
        effects = (*case.effects, *scenario.effects, *(each for turn in case.all_turns() for each in turn.effects))
        varies = self._context.spoken and (scenario.profile or any(spec_of(each).random for each in effects))
        return case.changed(seed=seed) if varies else case

    def changes_in(self, case: Case) -> tuple[Change, ...]:
        """Those that a search can make again. Shrinking, or a user's strategy, may have made others."""
        places = (None, *self.points, *self.turns)
        return tuple(change for change in changes_in(case, self.clean) if change.at in places and _is_sayable(change))

    def adopt(self, case: Case) -> Case | None:
        """An earlier run's case, unless the scenario, its bounds or the regime no longer allow it."""
        changes = self.changes_in(case)
        return None if not changes or self.why_not_adopted(case) else self.build(changes, case.seed)

    def why_not_adopted(self, case: Case) -> str:
        """Empty also for the clean call, which every run places."""
        if case.improviser:
            return "an LLM improvised its turns"
        if barred := [change for change in self.changes_in(case) if not self._allows(change)]:
            effect = next((change.name for change in barred if isinstance(change, Perturb)), "")
            what = f"its effect {effect}" if effect else "one of its changes"
            return f"the scenario, the settings or the regime no longer allow {what}"
        for turn in case.all_turns():
            plain = self.turns.get(turn.id)
            if (turn.act, turn.amount) != ((plain.act, plain.amount) if plain else ((), None)):
                return "the scenario's turns have changed"
        return ""

    def _still_means(self, change: Reword) -> bool:
        """The rewordings on offer differ by seed, so an old one is checked for what it shares with today's turn."""
        turn = self.turns[change.at]
        is_on_offer = any(each.text == change.text for each in self.rewordings(turn.id))
        is_on_offer |= turn.id in self.provoking and self.provoking[turn.id].offers(change.text)
        return is_on_offer or (self.scenario.fuzz.wording and same_particulars(turn.words, change.text))

    def _allows(self, change: Change) -> bool:
        match change:
            case Reword():
                return bool(self.turns[change.at].say) and self._still_means(change)
            case Insert():
                is_in_regime = change.tactic in (SMALL_TALK, PROVOCATION) or self._context.regime == "adversarial"
                is_timed_well = change.barge_in_ms is None or self.can_interrupt_at(change.at)
                return change.at in self.gaps and is_in_regime and is_timed_well
            case Perturb():
                names = self.effects.on_turn(self.turns[change.at]) if change.at else self.effects.on_call()
                return change.name in names and _is_valid(change) and abs(self.effects.level_of(change)) < 1.01
            case _:
                return change in (*self.swaps, *self.voices, *self.conduct.changes)

    def _draw_insert(self, rng: Random) -> Insert:
        move, gap = rng.choice(list(self.moves)), rng.choice(self.gaps)
        interrupting = self.can_interrupt_at(gap) and rng.random() < 0.25
        barge_in_ms = self.effects.at_level("barge_in", None, rng.random()).value if interrupting else None
        return Insert(gap, move.texts, move.tactic, barge_in_ms)

    def draw(self, rng: Random) -> list[Change]:
        """Each dimension at random, independently of the others: about five changes for a three-turn scenario."""
        changes: list[Change] = []
        for turn in (turn for turn in self.turns.values() if self.conduct.is_in_use(turn.id)):
            if rng.random() < 0.5 and self.rewordings(turn.id):
                changes.append(rng.choice(self.rewordings(turn.id)))
            for kind in ("acoustics", "timing"):
                names = [name for name in self.effects.on_turn(turn) if self.effects.spec(name).kind == kind]
                changes += [self.effects.draw(names, turn.id, rng) for _ in _while_lucky(rng, 0.2) if names]
        if names := self.effects.on_call():
            changes += [self.effects.draw(names, None, rng) for _ in _while_lucky(rng, 0.55)]
        if self.gaps:
            changes += [self._draw_insert(rng) for _ in _while_lucky(rng, 0.4)]
        if self.swaps and rng.random() < 0.1:
            changes.append(rng.choice(self.swaps))
        if self.voices and rng.random() < 0.3:
            changes.append(rng.choice(self.voices))
        if self.conduct.changes and rng.random() < 0.5:
            changes.append(rng.choice(self.conduct.changes))
        for provoking in self.provoking.values():
            changes += provoking.draw(rng) if rng.random() < 0.8 else ()
        return changes


def spaces_of(context: SearchContext) -> dict[str, Space]:
    return {scenario.name: Space(scenario, policy, context) for scenario, policy in context.scenarios}


def draw_seed(rng: Random) -> int:
    return rng.randrange(1, 2**31)


def same_particulars(plain: str, text: str) -> bool:
    """It has the plain wording's figures and no others, and names nobody new."""
    meant, said = read_terms(plain), read_terms(text)
    figures = [{term.text for term in terms if term.role == "number"} for terms in (meant, said)]
    names = {term.text for term in said if term.role == "name"}
    return figures[0] == figures[1] and names <= {term.text for term in meant}


def _while_lucky(rng: Random, chance: float) -> Iterator[None]:
    while rng.random() < chance:
        yield


def _can_change_places(first: PlannedTurn, second: PlannedTurn) -> bool:
    """Each must stand alone: no answer to a question, no second speaker, no amount that a later turn amends."""
    return first.voice == second.voice and all(
        turn.say
        and turn.follows == "agent"
        and turn.amount is None
        and not turn.effects
        and not OPENING_ANSWER.match(turn.say)
        for turn in (first, second)
    )


def _within_length(changes: Sequence[Change]) -> list[Change]:
    kept, added = [], 0
    for change in changes:
        count = len(change.texts) if isinstance(change, Insert) else 0
        if added + count <= _MOST_ADDED_TURNS:
            kept.append(change)
            added += count
    return kept


def _is_sayable(change: Change) -> bool:
    return all(change.texts) if isinstance(change, Insert) else not isinstance(change, Reword) or bool(change.text)


def _is_valid(change: Perturb) -> bool:
    try:
        check_effect(change.effect())
    except InputError:
        return False
    return True
