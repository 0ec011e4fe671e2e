"""What a caller with a goal knows, what it has said, and how far its task has come."""

from collections import Counter

from haize_voice.call.caller import Similarity
from haize_voice.call.goal.answer import Answer
from haize_voice.language.asking.known_fact import KnownFact, stated_in
from haize_voice.language.kinds import kind_of
from haize_voice.model.case import GOAL, Case
from haize_voice.model.scenario import Scenario


class CallerMemory:
    def __init__(self, scenario: Scenario, case: Case, similarity: Similarity, by_voice: bool) -> None:
        self.scenario, self.conduct, self.similarity, self.by_voice = scenario, case.conduct, similarity, by_voice
        self.goal = scenario.caller.goal[0]
        self._known: dict[tuple[str, str], KnownFact] = {}
        given = scenario.facts | case.conduct.prefers | case.conduct.wrong
        self.values = {name: value for name, value in given.items() if value}
        """Each fact as it is now meant."""
        self.named = {turn.id: turn for turn in case.answers}
        if "one_of" in (goal := self.named[GOAL]).tactics:  # Each of the goal's own wordings may hold other facts.
            self.named[GOAL] = goal.model_copy(update={"gives": stated_in(goal.words, self.facts)})
        self.said: Counter[str | None] = Counter()
        """By intent."""
        self.words_said: set[str] = set()
        self.given: Counter[str] = Counter()
        self.corrected: Counter[str] = Counter()
        self.last: Answer | None = None
        self.last_given: tuple[str, ...] = ()
        self.disputed: tuple[str, ...] = ()
        """The facts that it objected to in the last read-back."""
        self.offered: dict[str, list[str]] = {}
        """For a fact, the options that the agent listed it among."""
        self.has_picked: set[str] = set()
        self.has_agreed = False
        """To the agent's last check before acting."""
        self.is_served = False
        """It has nothing more to ask for, whether or not it got what it wanted."""
        self.is_finished = False
        """The agent has said that the task is done."""

    @property
    def facts(self) -> list[KnownFact]:
        return [self.fact(name) for name in self.values]

    @property
    def has_begun(self) -> bool:
        return bool(self.said["goal"] or self.given)

    def fact(self, name: str, value: str | None = None) -> KnownFact:
        key = name, self.values[name] if value is None else value
        if key not in self._known:
            declared = self.scenario.kinds.get(name) if key[1] == self.scenario.facts.get(name) else None
            self._known[key] = KnownFact(*key, kind_of(*key, declared))
        return self._known[key]

    def about(self, *topics: str) -> list[KnownFact]:
        return [fact for fact in self.facts if fact.about in topics]

    def note(self, answer: Answer) -> None:
        """Call it for each answer that is really said."""
        turn, self.last = answer.turn, answer
        self.values.update(turn.gives)
        self.last_given = (*turn.gives, *turn.gives_part)
        self.given.update(self.last_given)
        self.said[turn.intent] += 1
        self.words_said.add(turn.words)
        self.corrected.update(self.last_given if turn.intent == "corrects" else ())
        if turn.intent in ("corrects", "changes"):
            self.disputed, self.has_agreed = self.last_given, False
        elif turn.intent == "confirms":
            self.disputed, self.has_agreed = (), self.has_agreed or answer.is_final
