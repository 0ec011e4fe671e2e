"""Checks what a scenario lists under `expect`."""

from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from haize_voice.judges.outcomes.call import STATE, Deed, TaskCall
from haize_voice.judges.outcomes.read_back import note_wrong_statement
from haize_voice.judges.outcomes.values import Assessment, Meant, note_wrong_value, shown
from haize_voice.language.kinds import kind_of
from haize_voice.language.tool_names import is_action, is_hand_over
from haize_voice.model.expectation import Expectation
from haize_voice.model.facts import fill, fill_raw, placeholders
from haize_voice.model.paths import find_all

_SLIP_LIKENESS = 0.9
_HIDDEN_TOOLS = "`expect` names a tool, but the agent's tool calls do not show; report them with `hooks.tool_calls`"


@dataclass(frozen=True)
class _Comparison:
    path: str
    meant: Meant
    done: Any
    matches: bool | None


def check_expectations(found: Assessment, call: TaskCall) -> None:
    for expectation in call.standard.expect:
        named = (*expectation.tool, *expectation.no_tool)
        is_seen_transfer = all(map(is_hand_over, named)) and any(expectation.names_tool(one.name) for one in call.tools)
        if named and not (call.shows_tools or is_seen_transfer or call.transcript.shows_calls_of(named)):
            found.doubts.append(_HIDDEN_TOOLS)
        elif slip := _misspelling(call, expectation):
            found.doubts.append(slip)
        elif expectation.no_tool:
            _check_no_tool(found, call, expectation)
        elif expectation.state:
            _check_state(found, call, expectation)
        elif not call.was_declined:
            (_check_tool if expectation.tool else _check_says)(found, call, expectation)


def _misspelling(call: TaskCall, expectation: Expectation) -> str:
    """Only a slip of the fingers counts, since `lock_card` and `unlock_card` are two tools."""
    called = [deed.name for deed in call.tools]
    for written in () if any(map(expectation.names_tool, called)) else (*expectation.tool, *expectation.no_tool):
        for name in get_close_matches(written, called, n=1, cutoff=_SLIP_LIKENESS):
            if name[:2] == written[:2] and abs(len(name) - len(written)) <= 1:
                return f"`expect` names {written}, and the agent called {name}; correct it if it is misspelt"
    return ""


def _check_no_tool(found: Assessment, call: TaskCall, expectation: Expectation) -> None:
    for deed in call.tools:
        if expectation.names_tool(deed.name) and all(one.matches for one in _compared(call, deed, expectation)):
            reason = f"The agent called {deed.name}, which the scenario rules out."
            earlier = (at for at in call.caller_turns if at < deed.place)
            found.wrong.append(call.hit(f"called {deed.name}", reason, [deed.evidence], earlier))


def _check_tool(found: Assessment, call: TaskCall, expectation: Expectation) -> None:
    named = [deed for deed in call.tools if expectation.names_tool(deed.name) and not deed.failed]
    # A pattern such as *book* also matches `get_booking`.
    named = [deed for deed in named if is_action(deed.name)] or named
    if not named:
        found.missing.append(f"it never called {' or '.join(expectation.tool)}")
        return
    tries = [(deed, _compared(call, deed, expectation)) for deed in reversed(named)]
    deed, compared = max(tries, key=lambda each: sum(one.matches is not False for one in each[1]))
    others = (other for other in call.standard.expect if other.tool and other is not expectation)
    if not all(one.matches for one in compared) and any(_is_met_by(call, deed, other) for other in others):
        found.missing.append(f"it never called {deed.name} with {shown(expectation.arguments)}")
        return
    for one in compared:
        _note(found, call, deed, one)


def _is_met_by(call: TaskCall, deed: Deed, expectation: Expectation) -> bool:
    compared = _compared(call, deed, expectation)
    return expectation.names_tool(deed.name) and bool(compared) and all(one.matches for one in compared)


def _check_state(found: Assessment, call: TaskCall, expectation: Expectation) -> None:
    if call.state is None:
        found.doubts.append("`expect` names a state, but no `state` hook is set")
        return
    for one in _compared(call, call.state, expectation):
        # Only an action makes something of nothing. Any other state may be what it was before the call.
        expects_nothing = not expectation.values[one.path]
        if expects_nothing or (not call.was_declined and (call.actions or call.claims)):
            _note(found, call, call.state, one)
        elif not one.matches and not call.was_declined:
            found.missing.append(f"the state has {one.path} = {shown(one.done)}, not {shown(one.meant.value)}")


def _check_says(found: Assessment, call: TaskCall, expectation: Expectation) -> None:
    for template in expectation.says:
        fact = _only_fact(template)
        words = fill(template, call.transcript.meant_facts)
        meant = Meant.of(call, fact, call.end) if fact else Meant("", words, kind_of("", words))
        said = (text for at in call.agent_turns() for text in (call.turns[at].text, call.turns[at].protocol_text))
        if not any(meant.kind.said_in(meant.value, text, call.by_voice) for text in said):
            note_wrong_statement(found, call, meant)
            found.missing.append(f"it never said {shown(words)}")


def _note(found: Assessment, call: TaskCall, deed: Deed, one: _Comparison) -> None:
    where = "the state" if deed.name == STATE else deed.name
    held_at = (path for path, done in deed.values.items() if one.meant.matches(path, done, call.by_voice))
    if one.matches is False and one.done is None and (path := next(held_at, None)):
        found.doubts.append(f"{where} has no {one.path}, but has its value at {path}; write that in `expect`")
    elif one.matches is False:
        note_wrong_value(found, call, deed, one.path, one.meant, one.done)
    # Speech does not carry spelling, so a name that sounds right is right.
    elif one.matches is None and not (call.by_voice and one.meant.kind.said_in(one.meant.value, str(one.done), True)):
        problem = f"{where} has {one.path} = {shown(one.done)}, which may or may not be {shown(one.meant.value)}"
        found.doubts.append(f"{problem}; in `expect`, write the value as the agent does, or a pattern with *")


def _compared(call: TaskCall, deed: Deed, expectation: Expectation) -> list[_Comparison]:
    pairs = (
        (path, one)
        for path, expected in expectation.values.items()
        for one in (expected if isinstance(expected, list) and expected else [expected])
    )
    return [_compare(call, deed, path, expected) for path, expected in pairs]


def _compare(call: TaskCall, deed: Deed, path: str, expected: Any) -> _Comparison:
    """Where the path leads to a list, any of its items may be the value."""
    is_plain = isinstance(deed.arguments, dict) and path in deed.arguments
    held = [deed.arguments[path]] if is_plain else find_all(deed.arguments, path)
    items = [item for one in held for item in (one if isinstance(one, list) else [one]) if item is not None]
    done = items[0] if len(items) == 1 else items or None
    if expected is None or expected in ([], {}):
        return _Comparison(path, Meant("", shown(expected), kind_of("", "", "text")), done, not any(items))
    if fact := _only_fact(expected):
        meant = Meant.of(call, fact, deed.place)
        verdicts = {meant.matches(path, item, call.by_voice) for item in items}
        return _Comparison(path, meant, done, True in verdicts or (None if None in verdicts else False))
    facts = call.transcript.facts | call.given(deed.place)
    value = fill_raw(expected, facts) if isinstance(expected, str) else shown(expected)
    meant = Meant("", value, kind_of(path.rpartition(".")[2], value))
    # A value that is written out cannot follow a caller whom the search has change its mind.
    is_outdated = not call.standard.is_clean and any(call.former_values(name, deed.place) for name in facts)
    return _Comparison(
        path, meant, done, is_outdated or any(_is_written(call, meant, expected, item) for item in items)
    )


def _is_written(call: TaskCall, meant: Meant, expected: Any, done: Any) -> bool:
    if isinstance(expected, dict):
        inner = Deed("", done, call.end, call.quote(0, ""))
        return all(one.matches for one in _compared(call, inner, Expectation(state=expected)))
    is_pattern = "*" in meant.value and fnmatchcase(str(done).casefold(), meant.value.casefold())
    return is_pattern or meant.kind.same(meant.value, str(done).lower() if isinstance(done, bool) else done) is True


def _only_fact(template: Any) -> str:
    names = placeholders(template) if isinstance(template, str) else []
    return names[0] if len(names) == 1 and template.strip("${} ") == names[0] else ""
