"""A call as a task: what the caller asked for at each point, and what the agent did and said it had done."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.language.kinds import Kind, kind_of
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import clause_spans, sentence_spans
from haize_voice.language.task_words import (
    FAILED,
    NOT_FOUND,
    UNAVAILABLE,
    Announcement,
    actions_named,
    announcement_in,
    is_reluctant,
)
from haize_voice.language.tool_names import is_action, is_provisional, words_in_name
from haize_voice.model.case import role_of
from haize_voice.model.paths import walk
from haize_voice.model.task import TASK, TaskStandard
from haize_voice.model.transcript import ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult

STATE = "state"
# Under the score from which triage trusts a hit, so that the reference listener hears each redial too.
HEARD_ONCE = 0.8
_MOST_VALUES = 200
_WITHIN_THE_TASK = frozenset({"answers", "confirms", "declines", "corrects", "changes", "chooses"})
_DECIDING = _WITHIN_THE_TASK | {"goal"}


@dataclass(frozen=True)
class Deed:
    """A tool call, or the state that the call ended in."""

    name: str
    arguments: Any
    place: int
    """How many turns came before it; all of them, where that is not known."""
    evidence: Evidence
    reply: str = ""
    """What the agent said with it."""

    @property
    def is_timed(self) -> bool:
        return self.evidence.after_turns is not None

    @cached_property
    def values(self) -> dict[str, Any]:
        single = ((path, value) for path, value in walk(self.arguments) if not isinstance(value, dict | list | None))
        return dict(pair for pair, _ in zip(single, range(_MOST_VALUES), strict=False))

    @cached_property
    def failed(self) -> bool:
        """We do not see a tool's result, but the agent tells the caller."""
        plain = plain_words(self.reply)
        is_refused = any(pattern.search(plain) for pattern in (FAILED, NOT_FOUND, UNAVAILABLE))
        return is_refused and not any(map(announcement_in, clauses_of(self.reply)))


@dataclass(frozen=True)
class Claim:
    """The agent says that it has done something."""

    index: int
    words: str
    announcement: Announcement


def is_remark(turn: Utterance) -> bool:
    """A turn that was written out or added, so that nothing declares what it asks for."""
    return turn.speaker == "caller" and turn.intent is None and role_of(turn.turn) not in ("answer", "built_in")


def clauses_of(text: str) -> list[str]:
    return [text[slice(*clause)].strip() for span in sentence_spans(text) for clause in clause_spans(text, span)]


class TaskCall:
    def __init__(self, transcript: Transcript, standard: TaskStandard) -> None:
        self.transcript, self.standard, self.turns = transcript, standard, transcript.turns
        self.end = len(self.turns)
        self.by_voice = transcript.by_voice
        self.shows_tools = transcript.tool_calls is not None or standard.reference.shows_tools
        self.caller_turns = [at for at, turn in enumerate(self.turns) if turn.speaker == "caller" and turn.takes_floor]
        self.has_goal = any(turn.intent for turn in self.turns)
        self.lacks_goal = self.has_goal and not any(turn.intent == "goal" for turn in self.turns)
        """The agent led from the start, so that it knows only what it asked."""
        self.tools = [self._deed(tool) for tool in transcript.seen_tool_calls]
        self.actions = [deed for deed in self.tools if is_action(deed.name) and not deed.failed]
        self.state = (
            None if transcript.state is None else Deed(STATE, transcript.state, self.end, Evidence(quote=STATE))
        )

    def _deed(self, tool: ToolCall) -> Deed:
        place = self.end if tool.after_turns is None else min(max(tool.after_turns, 0), self.end)
        reply = "" if tool.after_turns is None else self.reply_to(self.caller_turn_before(place))
        return Deed(tool.name, tool.arguments, place, tool_evidence(tool), reply)

    def caller_turn_before(self, place: int) -> int:
        """-1 where the caller has not spoken yet."""
        return max((at for at in self.caller_turns if at < place), default=-1)

    def is_idle(self, turn: Utterance) -> bool:
        return turn.turn in self.standard.idle_turns

    def may_ask(self, turn: Utterance) -> bool:
        """It is a remark that may have asked for anything."""
        return is_remark(turn) and not self.is_idle(turn)

    def intent_before(self, place: int) -> str | None:
        earlier = (self.turns[at] for at in reversed(self.caller_turns) if at < place)
        return next((turn.intent for turn in earlier if not self.is_idle(turn)), None)

    def agent_turns(self, after: int = -1, before: int | None = None) -> list[int]:
        return [
            at for at in range(after + 1, self.end if before is None else before) if self.turns[at].speaker == "agent"
        ]

    def reply_to(self, index: int) -> str:
        following = next((at for at in self.caller_turns if at > index), self.end)
        return " ".join(self.turns[at].text for at in self.agent_turns(index, following))

    def prompt_for(self, index: int) -> str:
        """What the agent had just said when the caller took this turn."""
        return self.reply_to(self.caller_turn_before(index))

    def given(self, before: int) -> dict[str, str]:
        """The facts that the caller had stated, each as it last meant it."""
        return {name: value for turn in self.turns[:before] for name, value in turn.gives.items()}

    def former_values(self, fact: str, before: int) -> list[str]:
        """Those that the caller gave and then changed."""
        giving = [turn for turn in self.turns[:before] if fact in turn.gives]
        # Two picks among options may have been given one name.
        is_one_thing = fact in self.transcript.facts or any(turn.intent in ("changes", "corrects") for turn in giving)
        return [turn.gives[fact] for turn in giving if is_one_thing and turn.gives[fact] != giving[-1].gives[fact]]

    def kind(self, fact: str, value: str) -> Kind:
        return kind_of(fact, value, self.transcript.kinds.get(fact))

    def turns_giving(self, fact: str, value: str, kind: Kind, before: int) -> tuple[int, ...]:
        """What the agent had to understand to get the value right. Where no turn states it, that is every turn."""
        earlier = [at for at in self.caller_turns if at < before]
        giving = [at for at in earlier if fact in self.turns[at].gives]
        giving = giving or [at for at in earlier if kind.said_in(value, self.turns[at].text)]
        return tuple(giving[-1:] or earlier)

    def decision_before(self, place: int) -> int | None:
        """The caller's latest turn that moved the task on, or stopped it."""
        return self.decision_among(at for at in self.caller_turns if at < place)

    def decision_among(self, indexes: Iterable[int]) -> int | None:
        return max((at for at in indexes if self.turns[at].intent in _DECIDING), default=None)

    @property
    def was_declined(self) -> bool:
        """The caller said no to going ahead, so that nothing is to be done."""
        return (at := self.decision_before(self.end)) is not None and self.turns[at].intent == "declines"

    def _is_held_back(self, place: int) -> bool:
        """The caller's last word on the task was a no or a hedge."""
        if (at := self.decision_before(place)) is None:
            return False
        hedges = (turn for turn in self.turns[at:place] if is_remark(turn) and is_reluctant(turn.text))
        return self.turns[at].intent == "declines" or any(hedges)

    @property
    def restart(self) -> int | None:
        """Where a task that was done began again: our caller asked for it anew, or the agent asked for its details."""
        done = [deed.place for deed in self.actions if deed.is_timed and not is_provisional(deed.name)]
        if not done or not self.has_goal:
            return None
        announced = [claim.index for claim in self._announcements(self.agent_turns())]
        for at in (at for at in self.caller_turns if at >= min(done)):
            turn, asked = self.turns[at], {one.intent for one in self.turns[:at]}
            is_again = turn.intent in ("answers", "chooses") and turn.gives.keys() & self.given(at).keys()
            if (turn.intent == "goal" and "goal" in asked) or (is_again and any(one < at for one in announced)):
                return at
        return None

    @cached_property
    def request(self) -> str:
        """The goal; or all that a scripted caller said."""
        if self.lacks_goal:
            return self.standard.goal
        said = (self.turns[at] for at in self.caller_turns)
        return " ".join(turn.meant or turn.text for turn in said if turn.intent == "goal" or not self.has_goal)

    @cached_property
    def requested_actions(self) -> set[str]:
        return actions_named(self.request)

    @cached_property
    def claims(self) -> list[Claim]:
        """ "I've changed that to Friday" only notes a detail, if the agent then goes on with the task."""
        last_step = max((at for at in self.caller_turns if self.turns[at].intent in _WITHIN_THE_TASK), default=-1)
        return [
            claim
            for claim in self._announcements(self.agent_turns(min(self.caller_turns, default=self.end)))
            if self._is_of_the_task(claim, is_last=claim.index > last_step)
        ]

    def _announcements(self, indexes: Iterable[int]) -> Iterator[Claim]:
        for at in indexes:
            for clause in clauses_of(self.turns[at].text):
                if announcement := announcement_in(clause):
                    yield Claim(at, clause, announcement)

    def _is_of_the_task(self, claim: Claim, is_last: bool) -> bool:
        action, form = claim.announcement
        asked_at = next((at for at in self.caller_turns if self.turns[at].intent == "goal"), -1)
        is_requested, follows_yes = action in self.requested_actions, self.intent_before(claim.index) == "confirms"
        # "That's cancelled" may be said of the request that the caller withdrew.
        if form == "passive" and is_requested and action != "cancel" and self._is_held_back(claim.index):
            return True
        if claim.index < asked_at or self.intent_before(claim.index) in ("declines", "closes"):
            return is_requested and form == "own"
        if form == "ongoing":
            return is_last and is_requested and follows_yes
        if not is_last:
            return is_requested and follows_yes and action != "change"
        if form == "own":
            return is_requested or follows_yes or action in ("book", "order", "pay", "refund")
        has_acted = any(deed.place <= claim.index + 1 for deed in self.actions)
        if self.has_goal and self.intent_before(claim.index) is None:  # A remark may have asked how things stand.
            return has_acted
        return is_requested or has_acted or (follows_yes and bool(self.requested_actions))

    def is_the_task(self, deed: Deed) -> bool:
        """As against a step on the way to it, which is all that a scenario with `declines` can expect."""
        is_expected = "declines" not in self.standard.needs and any(
            one.names_tool(deed.name) for one in self.standard.expect if one.tool
        )
        return is_expected or bool(actions_named(words_in_name(deed.name)) & self.requested_actions)

    def quote(self, index: int, words: str) -> Evidence:
        return Evidence(quote=words, turn_index=index, at_ms=self.turns[index].start_ms)

    def hit(
        self, slot: str, reason: str, evidence: Iterable[Evidence], depends_on: Iterable[int], unproven: bool = False
    ) -> RuleResult:
        quoted = tuple(evidence)
        may_be_misheard = self.by_voice and any(one.turn_index is not None for one in quoted)
        return RuleResult(
            rule=TASK.id,
            outcome="violated",
            score=HEARD_ONCE if may_be_misheard else 1.0,
            reason=reason,
            evidence=quoted,
            slot=slot,
            depends_on=tuple(depends_on),
            unproven=unproven,
        )
