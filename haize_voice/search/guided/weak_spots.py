"""What this agent has trouble with, as its own repeats, read-backs and tool calls show."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from haize_voice.perturb.changes import Perturb
from haize_voice.search.guided.traits import POOR, Choice

Outcome = Literal["understood", "asked_again", "misled"]
"""misled: the agent took the turn for something else, and did not ask."""

_PRIOR_TRIES = 4.0
_PRIOR_TRIES_HERE = 2.0
_USUAL_LOSS = 0.4
_USUAL_RISK = 0.12
_RISKS = {POOR: 0.45, "pause": 0.3, "small_talk": 0.2, "declines": 0.2, "barge_in": 0.15}
_MOST_RISK = 0.7
_SIGNS: dict[Outcome, float] = {"understood": 0.0, "asked_again": 0.3, "misled": 1.0}
_USUAL_SIGN = 0.15
_WEAK_WORD_SIGN = 0.22
_SHARE_OF_WEAKEST = 0.8
_FIRST_LEVEL, _LEAST_LEVEL = 0.85, 0.4
_STEP_UP, _STEP_DOWN = 0.06, 0.1


@dataclass
class SmoothedMean:
    """A mean that starts from a guess."""

    guess: float
    total: float = 0.0
    tries: float = 0.0

    def add(self, value: float) -> None:
        self.total += value
        self.tries += 1

    @property
    def mean(self) -> float:
        return (self.total + self.guess * _PRIOR_TRIES) / (self.tries + _PRIOR_TRIES)


class WeakSpots:
    """Nothing in it depends on a run's numbering of replies, so an earlier run's calls can teach it too."""

    def __init__(self) -> None:
        self.loss_after_trouble = SmoothedMean(_USUAL_LOSS)
        """How often a turn that the agent did not get costs the turns after it, too."""
        self._risks: dict[Hashable, SmoothedMean] = {}
        self._signs: defaultdict[Hashable, SmoothedMean] = defaultdict(lambda: SmoothedMean(_USUAL_SIGN))
        self._words: defaultdict[str, dict[str, SmoothedMean]] = defaultdict(dict)
        self._weak_words: defaultdict[str, set[str]] = defaultdict(set)
        self._levels: dict[str, float] = {}

    def risk(self, meaning: str, choice: Choice) -> float:
        """The chance that the agent does not get a turn with this choice, which leaves the turn's others untested.

        What is known of its family anywhere is only the guess for this turn.
        """
        if not choice.changes:
            return 0.0
        anywhere, here = self._risks.get(choice.family), self._risks.get((meaning, choice.family))
        guess = anywhere.mean if anywhere else _RISKS.get(choice.family, _USUAL_RISK)
        return min(
            (here.total + guess * _PRIOR_TRIES_HERE) / (here.tries + _PRIOR_TRIES_HERE) if here else guess, _MOST_RISK
        )

    def of_slot(self, meaning: str) -> float:
        """About 1 for a turn that is as hard for the agent as most, and up to 2 or 3."""
        return self._against_usual(meaning)

    def of_moment(self, meaning: str, trait: str) -> float:
        return self._against_usual((meaning, trait))

    def has_weak_word(self, meaning: str, choice: Choice) -> bool:
        return any(detail in self._weak_words[meaning] for detail, _ in choice.details)

    def level(self, effect: str) -> float:
        """It steps down after trouble and up after none, and so stays near the edge of what the agent can hear."""
        return self._levels.get(effect, _FIRST_LEVEL)

    def learn(self, meaning: str, choices: Sequence[Choice], outcome: Outcome, cost_later_turns: bool = False) -> None:
        """The blame for one turn is shared among its changes, by how often each has been trouble before.

        Trouble that only ends the call is a risk, and no weak spot.
        """
        made = [choice for choice in choices if choice.changes]
        risks, sign = [self.risk(meaning, choice) for choice in made], _SIGNS[outcome] * (not cost_later_turns)
        self._signs[meaning].add(sign)
        for choice, risk in zip(made, risks, strict=True):
            blame = risk / sum(risks)
            for key in (choice.family, (meaning, choice.family)):
                self._risks.setdefault(key, SmoothedMean(risk)).add(blame * (outcome != "understood"))
            for trait in choice.traits:
                self._signs[meaning, trait].add(sign * blame**0.5)
            for detail, _ in choice.details if choice.slot == "wording" else ():
                self._words[meaning].setdefault(detail, SmoothedMean(_USUAL_SIGN)).add(sign * blame**0.5)
        # Words come together, so only those that were trouble most often count.
        signs = {detail: one.mean for detail, one in self._words[meaning].items()}
        least = max(_WEAK_WORD_SIGN, _SHARE_OF_WEAKEST * max(signs.values(), default=0.0))
        self._weak_words[meaning] = {detail for detail, mean in signs.items() if mean >= least}

    def learn_line(self, line: Sequence[Choice], was_heard: bool) -> None:
        for change in (change for choice in line for change in choice.changes if isinstance(change, Perturb)):
            level = self.level(change.name) + (_STEP_UP if was_heard else -_STEP_DOWN)
            self._levels[change.name] = min(max(level, _LEAST_LEVEL), 1.0)

    def _against_usual(self, key: Hashable) -> float:
        return 0.6 + 0.4 * self._signs[key].mean / _USUAL_SIGN if key in self._signs else 1.0
