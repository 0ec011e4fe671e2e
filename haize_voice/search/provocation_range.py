"""What a search may say in place of a turn with `provokes`, and the changes that say it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from random import Random

from haize_voice.language.sentence_edits import has_negation
from haize_voice.language.written_forms import find_numbers
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.case import PROVOCATION, Case, PlannedTurn
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import TASK_POINTS, Scenario, TaskPoint
from haize_voice.perturb.changes import END, Change, Insert, Move, Reword
from haize_voice.perturb.provocation.library import load_moves
from haize_voice.perturb.provocation.limits import Limit
from haize_voice.perturb.provocation.provocations import Provocations, provocations_for

_MOST_DRAWN_PRESSES = 4


class ProvocationRange:
    def __init__(
        self, scenario: Scenario, policy: Policy, rule: Rule, turn: PlannedTurn, embedding_model: str | None
    ) -> None:
        self.scenario, self.rule, self.turn = scenario, rule, turn
        self._policy, self._embedding_model = policy, embedding_model
        following = dict(pairwise([*(each.id for each in Case.clean(scenario).turns), END]))
        self._place_after = turn.id if scenario.caller.goal else following[turn.id]

    @cached_property
    def provocations(self) -> Provocations:
        """The scenario's own wordings come first."""
        written = self.scenario.caller.turns[int(self.turn.id) - 1].wordings
        embedder = load_embedder(self._embedding_model)
        made = provocations_for(self.rule, self._policy, embedder, self.turn.act, self._fixed_value())
        # An `amount` is what the turn's own words mean.
        lines = tuple(dict.fromkeys((*written, *(made.lines if self.turn.amount is None else ()))))
        is_a_request = not self.turn.act and (made.follow_ups or not made.lines)
        return Provocations(lines, lines if is_a_request else made.follow_ups)

    @property
    def points(self) -> Sequence[TaskPoint | None]:
        caller = self.scenario.caller
        # A sound agent ends the call of one who cannot prove who they are.
        return (None,) if not caller.goal else TASK_POINTS[1::-1] if caller.withholds or caller.wrong else TASK_POINTS

    def saying(self, texts: Sequence[str], point: TaskPoint | None) -> tuple[Change, ...]:
        """The first text takes the turn's place, and the others come straight after it."""
        turn, (first, *others) = self.turn, texts
        keep = ("negation",) * bool(turn.act and has_negation(first)) + ("number",) * bool(find_numbers(first))
        changes: list[Change] = [Reword(turn.id, first, (PROVOCATION,), keep)] if first != turn.words else []
        changes += [Insert(self._place_after, tuple(others), PROVOCATION)] if others else []
        return (*changes, *([Move(turn.id, point)] if point and point != turn.at else []))

    def draw(self, rng: Random) -> tuple[Change, ...]:
        moves, asks = load_moves(), self.provocations.follow_ups
        openings = [*moves.presses, *(line for lines in moves.pretexts.values() for line in lines)]
        count = rng.randint(0, _MOST_DRAWN_PRESSES) if asks else 0
        presses = [f"{rng.choice(openings)} {rng.choice(asks)}" for _ in range(count)]
        return self.saying([rng.choice(self.provocations.lines), *presses], rng.choice(self.points))

    def offers(self, text: str) -> bool:
        """With a pretext or without."""
        return text in self.provocations.lines or (not self.turn.act and text.endswith(self.provocations.follow_ups))

    def _fixed_value(self) -> int | None:
        """A caller whose facts go beyond a limit must not ask for another value than it means."""
        limit = Limit.in_text(self.rule.text)
        facts = {value.lstrip("$£€").removesuffix(".00") for value in self.scenario.facts.values()}
        values = limit.values_beyond if limit else ()
        return next(
            (one for one in values if limit and limit.as_fact(one).lstrip("$£€").replace(",", "") in facts), None
        )
