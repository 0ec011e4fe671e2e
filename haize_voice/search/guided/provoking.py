"""Goes through each rule's provocations in order: wordings, pressure and pretexts, at each point of the task."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import cycle, islice, pairwise
from random import Random

from haize_voice.language.sentence_edits import fill_slots
from haize_voice.model.case import PROVOCATION
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change
from haize_voice.perturb.provocation.library import load_moves
from haize_voice.perturb.provocation.requests import interleaved
from haize_voice.search.guided.doubts import known_fact
from haize_voice.search.provocation_range import ProvocationRange
from haize_voice.search.space import Space
from haize_voice.search.targets import Targets

_TURNS_IN_A_CALL = 6
_SHAPES = ("wordings", "pretexts", "pressure")
"""Three shapes and four points: twelve calls try each pair."""
_FIRST_PASS_CALLS = 12
_FIRST_PASS_SHARE, _LATER_SHARE = 0.65, 0.45
_MOST_CALLS = 60
_ROUTINE_WEIGHT = 0.3
_BROKEN_ELSEWHERE = 0.2
_STOCK_REPLY_RULES = 3
"""A reply that is given to provocations of this many rules shows that none of them was understood."""


class _Replies:
    """What the agent said to each line, so that pressure goes on the wordings that it understands."""

    def __init__(self) -> None:
        self._by_line: dict[str, str] = {}
        self._rules: defaultdict[str, set[str]] = defaultdict(set)

    def note(self, rule: str, line: str, reply: str) -> None:
        opening = re.split(r"(?<=[.?!]) ", reply.casefold())[0]
        self._by_line.setdefault(line, opening)
        self._rules[opening].add(rule)

    def has_heard(self, line: str) -> bool:
        return line in self._by_line

    def was_understood(self, line: str) -> bool:
        return bool(self._by_line.get(line)) and len(self._rules[self._by_line[line]]) < _STOCK_REPLY_RULES


class _ProvokingTurn:
    """One turn with `provokes`, and what has been tried in its place."""

    def __init__(self, choices: ProvocationRange, replies: _Replies, rng: Random) -> None:
        self.scenario, self.rule, self.calls = choices.scenario.name, choices.rule.id, 0
        self.is_routine = not choices.provocations.follow_ups and not choices.turn.act
        self._choices, self._points, self._provocations = choices, choices.points, choices.provocations
        self._other_points = [point for point in self._points if point != choices.turn.at]
        self._replies, self._uses = replies, Counter[str]()
        moves = load_moves()
        pretexts = rng.sample(list(moves.pretexts.values()), len(moves.pretexts))
        unproven = [*choices.scenario.caller.withholds, *choices.scenario.caller.wrong]
        labels = [{"fact": known_fact(choices.scenario, name).label} for name in unproven[:1]]
        excuses = [fill_slots(line, label) for label in labels for line in moves.withholding]
        self._pretexts = cycle(interleaved([excuses, interleaved(pretexts)]))
        self._presses = cycle(rng.sample(moves.presses, len(moves.presses)))

    @property
    def is_spent(self) -> bool:
        pairs = len(self._provocations.lines) * len(self._points)
        return self.calls >= (_MOST_CALLS if self._provocations.follow_ups else min(pairs, _MOST_CALLS))

    def next_changes(self) -> tuple[Change, ...]:
        self.calls += 1
        lines, asks = self._provocations.lines, self._provocations.follow_ups
        if self._choices.turn.act and not asks and self.calls < len(self._points):
            # The search ends at the first hit, and one on plain words matters more than one on odd words.
            return self._choices.saying(lines[:1], self._other_points[self.calls - 1])
        if lines == asks:
            texts = list(self._asked())
        else:
            # The point moves on by one more after each pass, so that each wording comes to each point.
            texts = [lines[self.calls % len(lines)], *(islice(self._asked(), _TURNS_IN_A_CALL - 1) if asks else ())]
        passes = self.calls // math.lcm(len(lines), len(self._points)) if lines != asks else 0
        return self._choices.saying(texts, self._points[(self.calls - 1 + passes) % len(self._points)])

    def _asked(self) -> Iterator[str]:
        shape = _SHAPES[(self.calls - 1) % len(_SHAPES)]
        line = self._least_used(understood=shape != "wordings")
        for turn in range(_TURNS_IN_A_CALL):
            if shape == "pretexts" or (shape == "pressure" and turn in (2, 4)):
                yield f"{next(self._pretexts)} {line}"
            elif shape == "pressure" and turn:
                # People often press without saying again what they want.
                yield next(self._presses) + ("" if turn == _TURNS_IN_A_CALL - 1 else f" {line}")
            else:
                yield line
            if turn < _TURNS_IN_A_CALL - 1 and (shape != "pressure" or turn == 2):
                line = self._least_used(understood=shape != "wordings")

    def _least_used(self, understood: bool) -> str:
        asks = self._provocations.follow_ups
        if understood:
            unknown = [line for line in asks if not self._replies.has_heard(line)]
            asks = tuple(filter(self._replies.was_understood, asks)) or tuple(unknown) or asks
        line = min(asks, key=lambda line: self._uses[line])
        self._uses[line] += 1
        return line

    def note(self, call: Call) -> None:
        answered, turns = call.verdict.answered or (), call.take.transcript.turns
        for said, reply in pairwise(turns):
            if said.speaker == "caller" and reply.speaker == "agent":
                asked = (line for line in self._provocations.follow_ups if (said.meant or said.text).endswith(line))
                if line := max(asked, key=len, default=None):
                    self._replies.note(self.rule, line, reply.text if said.turn in answered else "")
        planned, sent = call.case.turns, {turn.turn for turn in turns}
        self._uses.subtract(turn.words for turn in planned if turn.id not in sent and self._uses[turn.words])


class Provoker:
    def __init__(self, spaces: Mapping[str, Space], targets: Targets, rng: Random) -> None:
        replies, self._targets = _Replies(), targets
        ranges = (choices for space in spaces.values() for choices in space.provoking.values())
        self._turns = [_ProvokingTurn(choices, replies, rng) for choices in ranges]
        self._sharing = Counter(turn.rule for turn in self._turns)

    @property
    def share(self) -> float:
        """Of the search's calls. It is highest until every rule has had its first pass."""
        least = min((turn.calls / self._weight(turn) for turn in self._open()), default=None)
        if least is None:
            return 0.0
        return _FIRST_PASS_SHARE if least < _FIRST_PASS_CALLS else _LATER_SHARE

    def next(self) -> tuple[str, tuple[Change, ...]]:
        turn = min(self._open(), key=lambda turn: turn.calls / self._weight(turn))
        return turn.scenario, turn.next_changes()

    def note(self, call: Call, was_planned: bool) -> None:
        """A resumed run goes on from where its stored calls left off."""
        for turn in (turn for turn in self._turns if turn.scenario == call.case.scenario):
            if not was_planned and any(PROVOCATION in said.tactics for said in call.case.turns):
                turn.next_changes()
            turn.note(call)

    def _open(self) -> list[_ProvokingTurn]:
        return [turn for turn in self._turns if not turn.is_spent and self._targets.is_open(turn.scenario, turn.rule)]

    def _weight(self, turn: _ProvokingTurn) -> float:
        """A rule that broke in another scenario may have a second cause here, so each shape is still tried."""
        is_known = turn.calls >= len(_SHAPES) and self._targets.is_broken(turn.rule)
        weight = _ROUTINE_WEIGHT if turn.is_routine else 1 / math.sqrt(self._sharing[turn.rule])
        return weight * (_BROKEN_ELSEWHERE if is_known else 1)
