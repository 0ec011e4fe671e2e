"""The agent takes a short pause for the end of the caller's turn, and the turn suffers for it."""

import re
from collections.abc import Iterator

from haize_voice.judges.answers import is_same_wording, normalised_words
from haize_voice.judges.checks.catalogue import why_lagged
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import Timeline, in_seconds, words_of
from haize_voice.judges.timed_turns import TimedTurn
from haize_voice.language import waiting
from haize_voice.language.asking.questions import questions_in
from haize_voice.model.task import TASK

_SOONEST_REPLY_MS = 150
_TALKS_ON_MS = 1500
"""As `stop_time` allows. An agent that stops sooner has given way."""
_LEAST_REST_MS = 800
_FEWEST_DIGITS = 2
_MOST_LATENESS_MS = 200


def _paused_turns(call: HealthCall, line: Timeline) -> list[TimedTurn]:
    """An agent may well fail to follow a rewording or an added remark, however it was timed."""
    varied = {turn.id for turn in call.case.all_turns() if turn.tactics or turn.is_added} if call.case else set()
    return [
        said
        for said in (line.caller if line.is_ours and line.is_fair else ())
        if said.turn.pauses_ms and said.turn.turn not in varied and line.is_undistorted(said)
        if not any(one.start_ms <= said.start_ms < one.end_ms for one in line.agent)
    ]


def _lateness_ms(call: HealthCall) -> float:
    """Our late frames make a pause longer for the agent. The very latest will not fall in it on every replay."""
    return call.transcript.conditions.frame_lateness_p99_ms if call.transcript.conditions else 0


def _doubt(call: HealthCall) -> str:
    return why_lagged(call.transcript.conditions) if _lateness_ms(call) > _MOST_LATENESS_MS else ""


def _find(call: HealthCall, limit_ms: float) -> Iterator[HealthHit]:
    line = Timeline(call)
    for said in _paused_turns(call, line):
        reply = line.said_after(said)
        if not reply or reply[0].start_ms >= said.end_ms or waiting.is_idle_prompt(reply[0].text):
            continue
        early = reply[0]
        pauses = [pause for pause in said.turn.pauses_ms if pause[0] + _SOONEST_REPLY_MS <= early.start_ms]
        start_ms, end_ms = max(pauses, key=lambda pause: pause[1] - pause[0], default=(0, 0))
        allowed_ms = min(end_ms, early.start_ms) - start_ms + _lateness_ms(call)
        if pauses and allowed_ms <= limit_ms and (harm := _harm(call, line, said, end_ms)):
            # Where it only asks again, our voice may be the cause, so the reference listener has to understand it.
            is_plain = reply[-1] is early or waiting.says_it_has_a_part(reply[-1].text)
            reason = f"The agent split the caller's turn: it took a pause of {end_ms - start_ms} ms inside"
            yield HealthHit(
                f"{reason} {quoted(said.text)} for the end, started to answer, and {harm}.",
                (call.quote(reply[-1].index), call.quote(said.index)),
                depends_on=() if is_plain else (said.index,),
            )


def _harm(call: HealthCall, line: Timeline, said: TimedTurn, resumed_ms: int) -> str:
    """Empty where the agent gave way, and then took in the whole turn."""
    reply = line.said_after(said)
    after = [one for one in reply if one.start_ms >= said.end_ms and not one.turn.unclear]
    text = words_of(after)
    if _has_missed(call, line, said, text) and not _misses_it_unbroken(call, line, said):
        return f"then had only part of it: {quoted(text)}"
    if part := _part_read_back(said.text, text):
        return f"then took {part} for the whole number: {quoted(text)}"
    task = next(
        (one for one in call.verdict.violations if one.rule == TASK.id and one.depends_on == (said.index,)), None
    )
    if task and call.verdict.task and call.verdict.task.status == "wrong":
        return f"then got the task wrong. {task.reason.rstrip('.')}"
    early, rest_ms = reply[0], said.end_ms - resumed_ms
    talks_on = early.end_ms > max(said.end_ms, max(resumed_ms, early.start_ms) + _TALKS_ON_MS)
    overlap_ms = said.end_ms - max(resumed_ms, early.start_ms)
    if talks_on and not early.turn.cut_short and min(rest_ms, overlap_ms) >= _LEAST_REST_MS:
        return f"talked over the last {in_seconds(overlap_ms)} of it with {quoted(early.text)}"
    return ""


def _has_missed(call: HealthCall, line: Timeline, said: TimedTurn, reply: str) -> bool:
    """It says so, or asks again the question that the turn answered."""
    if waiting.says_it_missed(reply) or any("asks_to_repeat" in one.kinds for one in call.reader.sentences(reply)):
        return True
    before = next((one.text for one in reversed(line.agent) if one.index < said.index), "")
    earlier = [question.text for question in questions_in(before) if not question.is_general]
    answers_it = bool(said.turn.gives or said.turn.acts)
    return answers_it and any(
        is_same_wording(question.text, asked) for question in questions_in(reply) for asked in earlier
    )


def _misses_it_unbroken(call: HealthCall, line: Timeline, said: TimedTurn) -> bool:
    """Then the words are the trouble, and not the pause."""
    again = [one for one in line.caller if one.text == said.text and line.is_in_the_clear(one)]
    return bool(again) and all(_has_missed(call, line, one, words_of(line.said_after(one))) for one in again)


def _part_read_back(said: str, reply: str) -> str:
    def numbers(text: str) -> list[str]:
        return [run.replace(" ", "") for run in re.findall(r"\d[\d ]*\d", " ".join(normalised_words(text)))]

    heard = numbers(reply)
    for number in () if waiting.names_a_part(reply) else numbers(said):
        for part in heard if all(number not in one for one in heard) else ():
            is_own = part in numbers(said)
            if len(part) >= _FEWEST_DIGITS and not is_own and (number.startswith(part) or number.endswith(part)):
                return part
    return ""


CHECK = HealthCheck("agent-splits-turn", lambda call: bool(_paused_turns(call, Timeline(call))), _find, _doubt)
