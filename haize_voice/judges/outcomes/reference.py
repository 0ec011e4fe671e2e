"""Learns from a scenario's clean calls what a call that goes well does."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from haize_voice.judges.outcomes.call import Deed, TaskCall
from haize_voice.judges.outcomes.values import Meant
from haize_voice.language.kinds import kind_of
from haize_voice.language.tool_names import is_action, is_free_text, is_hand_over, is_incidental, key_words
from haize_voice.model.take import Call
from haize_voice.model.task import LearnedTool, TaskReference

_CLEAN_CALLS = 3
_LONGEST_CONSTANT_WORDS = 3


class TaskReferences:
    """Those of a run. They follow from its calls in their order, so a resumed run has the same."""

    def __init__(self) -> None:
        self._clean: dict[str, list[TaskCall]] = defaultdict(list)
        self._learned: dict[str, TaskReference] = {}
        self._shows_tools = False

    def add(self, call: Call) -> None:
        task, clean = call.verdict.task, self._clean[call.case.scenario]
        self._shows_tools |= bool(call.take.transcript.tool_calls)
        if task and task.standard.is_clean and task.status in ("succeeded", "wrong") and len(clean) < _CLEAN_CALLS:
            clean.append(TaskCall(call.take.transcript, task.standard))
            self._learned[call.case.scenario] = learn(clean)

    def of(self, scenario: str) -> TaskReference:
        return self._learned.get(scenario, TaskReference()).model_copy(update={"shows_tools": self._shows_tools})


def wants_second_clean_call(call: Call) -> bool:
    """It takes two to tell the arguments that stay the same from those that vary."""
    standard, tools = call.task_standard, call.take.transcript.tool_calls or ()
    is_learned = standard is not None and not (standard.expect or standard.may_refuse)
    return is_learned and any(is_action(tool.name) and tool.arguments for tool in tools)


def learn(calls: Sequence[TaskCall]) -> TaskReference:
    deeds = [{deed.name: deed for deed in final_deeds(call)} for call in calls]
    names = (name for name in deeds[0] if all(name in each for each in deeds))
    given = [call.given(call.end) for call in calls]
    return TaskReference(
        tools=tuple(_learn_tool(calls, [each[name] for each in deeds], given.count(given[0])) for name in names),
        given=given[0],
        announces=all(call.claims for call in calls),
    )


def final_deeds(call: TaskCall) -> list[Deed]:
    """The last use of each action, and the state. Where the caller only asked a question, of each look-up."""
    only_asks = not (call.actions or call.claims or call.requested_actions)
    look_ups = [one for one in call.tools if only_asks and not (is_action(one.name) or is_hand_over(one.name))]
    latest = {deed.name: deed for deed in call.actions or look_ups}
    return [*(deed for deed in latest.values() if not deed.failed), *filter(None, [call.state])]


def _learn_tool(calls: Sequence[TaskCall], deeds: Sequence[Deed], like_calls: int) -> LearnedTool:
    facts, constants = dict[str, str](), dict[str, Any]()
    for path, value in deeds[0].values.items():
        held = set.intersection(*(_facts_held(call, deed, path) for call, deed in zip(calls, deeds, strict=True)))
        # Two nights for two guests: only the argument's name can tell which it is.
        named = held if len(held) == 1 else {fact for fact in held if key_words(fact) & key_words(path)}
        if len(named) == 1:
            facts[path] = named.pop()
        elif like_calls == len(calls) > 1 and all(deed.values.get(path) == value for deed in deeds):
            constants |= {path: value} if _may_be_constant(path, value) else {}
    return LearnedTool(name=deeds[0].name, facts=facts, constants=constants)


def _facts_held(call: TaskCall, deed: Deed, path: str) -> set[str]:
    meant = (Meant.of(call, fact, deed.place) for fact in call.given(deed.place))
    held = (one for one in meant if one.matches(path, deed.values.get(path), call.by_voice))
    return {one.fact for one in held if not (is_free_text(path) and one.kind.name in ("choice", "text"))}


def _may_be_constant(path: str, value: Any) -> bool:
    """A date or a time may be today's, and so differ when the finding is replayed."""
    kind = kind_of(path.rpartition(".")[2], str(value)).name
    is_short = len(str(value).split()) <= _LONGEST_CONSTANT_WORDS
    return is_short and kind in ("choice", "quantity", "money") and not (is_incidental(path) or is_free_text(path))
