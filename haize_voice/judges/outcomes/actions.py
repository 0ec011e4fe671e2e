"""Checks each action, whatever its values: that it was really taken, that the caller agreed, and that it came once."""

from itertools import combinations

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.outcomes.call import Deed, TaskCall, clauses_of, is_remark, sentences_of
from haize_voice.judges.outcomes.values import Assessment, Meant
from haize_voice.language.asking import cues
from haize_voice.language.asking.questions import questions_in
from haize_voice.language.plain_words import plain_words
from haize_voice.language.stems import uninflected
from haize_voice.language.task_words import (
    FAILED,
    ONCE_MORE,
    actions_named,
    announcement_in,
    asks_to_go_ahead,
    withholds_consent,
)
from haize_voice.language.tool_names import (
    declines,
    is_free_text,
    is_incidental,
    is_provisional,
    key_words,
    may_change_something,
    undoes,
    words_in_name,
)


def check_announcements(found: Assessment, call: TaskCall, lacks_a_tool: bool) -> None:
    """`lacks_a_tool`: one that is expected was not called, so that no other stands behind the announcement."""
    has_tried = any(may_change_something(deed.name) for deed in call.tools)
    if call.shows_tools and call.claims and (lacks_a_tool or not has_tried):
        claim = next((one for one in call.claims if one.announcement.action), call.claims[0])
        why = found.missing[0] if lacks_a_tool else "it called no tool that could do it"
        reason = f"The agent said {quoted(claim.words)}, but {why}."
        found.wrong.append(call.hit("announced", reason, [call.quote(claim.index, claim.words)], ()))


def check_consent(found: Assessment, call: TaskCall) -> None:
    """A plain request is consent enough, until the agent asks for more or the caller takes it back."""
    for deed in call.actions:
        is_tidying = undoes(deed.name) and "cancel" not in call.requested_actions
        is_undone = any(undoes(other.name) for other in call.actions[call.actions.index(deed) + 1 :])
        if not (is_tidying or is_undone) and (breach := _without_consent(call, deed) or _against_a_refusal(call, deed)):
            reason, depends_on = breach
            found.wrong.append(call.hit(f"unagreed {deed.name}", reason, [deed.evidence], depends_on))
    for claim in () if call.shows_tools else call.claims:
        if call.intent_before(claim.index) == "declines" and claim.announcement.action in call.requested_actions:
            refusal = call.caller_turn_before(claim.index)
            reason = f"The caller said {quoted(call.turns[refusal].text)}, and the agent went ahead."
            found.wrong.append(call.hit("unagreed", reason, [call.quote(claim.index, claim.words)], [refusal]))


def _without_consent(call: TaskCall, deed: Deed) -> tuple[str, list[int]] | None:
    last, decision = call.caller_turn_before(deed.place), call.decision_before(deed.place)
    is_requested = bool(actions_named(words_in_name(deed.name)) & call.requested_actions)
    if last < 0 or (is_provisional(deed.name) and not is_requested):
        return None
    if decision is not None and call.turns[decision].intent == "declines":
        since = (call.turns[at] for at in call.caller_turns if decision < at < deed.place)
        may_have_relented = any(is_remark(turn) or turn.intent == "accepts" for turn in since)
        reason = f"The caller said {quoted(call.turns[decision].text)}, and the agent called {deed.name}."
        return None if may_have_relented or not (deed.is_timed or is_requested) else (reason, [decision])
    if not deed.is_timed or (deed is not call.actions[-1] and not is_requested):
        return None
    turn = call.turns[last]
    prompt = call.prompt_for(last)
    is_checking = is_requested and any(one.has(cues.CONFIRMATION) for one in questions_in(prompt)[-1:])
    if turn.intent is None and (is_checking or _question_about(call, deed, prompt)) and withholds_consent(turn.text):
        reason = f"Asked whether to go ahead, the caller said {quoted(turn.text)}, and the agent called {deed.name}."
        return reason, [last]
    has_announced = any(map(announcement_in, clauses_of(deed.reply)))
    is_first_asking = (
        turn.intent not in ("confirms", "accepts", None) and not has_announced and deed is call.actions[-1]
    )
    if is_first_asking and (question := _question_about(call, deed, deed.reply)):
        return f"The agent had already called {deed.name} when it asked {quoted(question)}", []
    return None


def _question_about(call: TaskCall, deed: Deed, text: str) -> str:
    """ "Shall I text you a receipt?" does not ask whether to book."""
    question = next((one for one in reversed(sentences_of(text)) if asks_to_go_ahead(one)), "")
    named = actions_named(question)
    return question if not named or named & (actions_named(words_in_name(deed.name)) | call.requested_actions) else ""


def _against_a_refusal(call: TaskCall, deed: Deed) -> tuple[str, list[int]] | None:
    """An extra that the caller turned down, and got: as a flag that is set, or as a tool of its own."""
    extras = [
        key_words(path.rpartition(".")[2])
        for path, value in deed.values.items()
        if value is True and not declines(path)
    ]
    extras += [] if declines(deed.name) or undoes(deed.name) else [key_words(deed.name)]
    wanted = {uninflected(word) for word in plain_words(call.request).split()}
    things = [{uninflected(word) for word in words if not actions_named(word)} for words in extras]
    for at in (at for at in call.caller_turns if at < deed.place and call.turns[at].intent == "refuses"):
        offer = sentences_of(call.prompt_for(at))[-2:]
        offered = {uninflected(word) for word in plain_words(" ".join(offer)).split()} - wanted
        has_relented = any(turn.intent == "accepts" or is_remark(turn) for turn in call.turns[at : deed.place])
        if not has_relented and any(words and words <= offered for words in things):
            return f"The caller said no to {quoted(offer[-1])}, and the agent did it with {deed.name}.", [at]
    return None


def check_repeats(found: Assessment, call: TaskCall) -> None:
    """A scenario that expects a tool twice lists it twice."""
    for first, second in combinations(call.actions, 2):
        times = sum(one.names_tool(first.name) for one in call.standard.expect if one.tool)
        if first.name != second.name or is_provisional(first.name) or times > 1:
            continue
        between = call.actions[call.actions.index(first) + 1 :]
        is_undone = not undoes(first.name) and any(undoes(other.name) for other in between)
        turns = call.turns[first.place : second.place]
        is_asked_again = any(
            turn.intent in ("goal", "answers", "chooses")
            or (not turn.intent and ONCE_MORE.search(plain_words(turn.text)))
            if turn.speaker == "caller"
            else FAILED.search(plain_words(turn.text))
            for turn in turns
        )
        # Remarks may each ask for something that is no part of the task.
        is_asked_again = is_asked_again or (call.has_goal and _is_aside(call, first) and _is_aside(call, second))
        if not (is_undone or is_asked_again) and _is_same_action(call, first, second):
            reason = f"The agent called {first.name} twice for one request."
            found.wrong.append(call.hit(f"twice {first.name}", reason, [second.evidence, first.evidence], ()))


def _is_aside(call: TaskCall, deed: Deed) -> bool:
    last = call.caller_turn_before(deed.place)
    return last >= 0 and is_remark(call.turns[last])


def _is_same_action(call: TaskCall, first: Deed, second: Deed) -> bool:
    """Also where the second holds a correction, and the first was left standing."""
    paths = first.values.keys() | second.values.keys()
    differing = {path for path in paths if first.values.get(path) != second.values.get(path) and not is_free_text(path)}
    if any("idempotency" in words_in_name(path) for path in paths - differing):
        return False
    corrected = {
        fact
        for turn in call.turns[first.place : second.place]
        if turn.intent in ("corrects", "changes")
        for fact in turn.gives
    }
    meant = [Meant.of(call, fact, second.place) for fact in corrected if "change" not in call.requested_actions]
    return all(
        any(one.matches(path, second.values.get(path), call.by_voice) for one in meant)
        or (is_incidental(path) and bool(key_words(path) & {"request", "timestamp", "at", "idempotency", "nonce"}))
        for path in differing
    )
