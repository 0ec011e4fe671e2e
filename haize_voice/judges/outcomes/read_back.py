"""Checks the values that the agent says: in what it announces, and in what it reads back."""

import re
from itertools import pairwise

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.outcomes.call import TaskCall
from haize_voice.judges.outcomes.values import (
    KNOWN_BY_KIND,
    Assessment,
    Meant,
    is_worked_out,
    may_differ,
    meant_and_heard,
    offers_another,
    remark_with_another,
    was_never_told,
)
from haize_voice.language.asking.questions import options_offered
from haize_voice.language.derived_values import circumstances_in, has_another_role
from haize_voice.language.sentences import is_question, sentences_of
from haize_voice.language.task_words import COUNTED, OTHER_MATTERS
from haize_voice.language.tool_names import key_words, words_in_name
from haize_voice.language.written_forms import normalise

_SHORTEST_FULL_CLAIM_WORDS = 7


def check_read_backs(found: Assessment, call: TaskCall) -> None:
    for fact in call.given(call.end):
        _check_announcement(found, call, fact)
        _check_corrected(found, call, fact)


def note_wrong_statement(found: Assessment, call: TaskCall, meant: Meant) -> None:
    """For a value that the agent had to say and never did: it may have told the caller another."""
    for at in reversed(call.agent_turns(min(call.caller_turns, default=call.end))):
        for sentence in sentences_of(call.turns[at].text):
            is_about_it = _names_fact(meant.fact, sentence) or any(claim.words in sentence for claim in call.claims)
            if is_about_it and not is_question(sentence) and _states_another(call, meant, at, sentence):
                _note(found, call, meant, at, sentence)


def _check_announcement(found: Assessment, call: TaskCall, fact: str) -> None:
    for claim in reversed(call.claims):
        if fact not in call.given(claim.index):
            return
        meant, words = Meant.of(call, fact, claim.index), announced_words(call.turns[claim.index].text, claim.words)
        later = (
            text
            for at in call.agent_turns(claim.index - 1)
            for text in (call.turns[at].text, call.turns[at].protocol_text)
        )
        if any(meant.kind.said_in(meant.value, text, call.by_voice) for text in later):
            return
        if _is_about(call, meant, words) and _states_another(call, meant, claim.index, words):
            _note(found, call, meant, claim.index, words)


def announced_words(turn: str, claim: str) -> str:
    """ "You're all set" leaves the details to the next sentence."""
    sentences = sentences_of(turn)
    at = next((at for at, sentence in enumerate(sentences) if claim in sentence), 0)
    count = 2 if len(sentences[at].split()) < _SHORTEST_FULL_CLAIM_WORDS else 1
    words = " ".join(sentence for sentence in sentences[at : at + count] if not is_question(sentence))
    return OTHER_MATTERS.split(words)[0].strip(" ,")


def _is_about(call: TaskCall, meant: Meant, words: str) -> bool:
    """An announcement also holds the agent's own numbers: a total, a wait, a reference."""
    if key_words(meant.fact) & {"birth", "dob"} or _is_derived(call, meant, words):
        return False
    if meant.kind.name == "money":
        return bool(call.requested_actions & {"pay", "refund"})
    return meant.kind.name in (*KNOWN_BY_KIND, "quantity", "choice") or _names_fact(meant.fact, words)


def _is_derived(call: TaskCall, meant: Meant, words: str) -> bool:
    """A check-out day, the taxi before a flight, another time zone or a total is no attempt at the caller's value."""
    if meant.kind.name not in ("weekday", "date", "time", "quantity", "money"):
        return False
    if circumstances_in(key_words(meant.fact)) - key_words(words):
        return True
    # A role counts where it stands with the value, so that "Friday, including breakfast" is still about the day.
    parts = [part for part in re.split(r", (?!\d)|(?<=[.?!]) (?=[A-Z][a-z]+ )", words) if meant.kind.find(part)]
    asked = f"{words_in_name(meant.fact)} {meant.value} {call.request}"
    if parts and all(has_another_role(part, asked) for part in ([words] if meant.kind.name == "money" else parts)):
        return True
    stated = _counts(meant, words) if meant.kind.name == "quantity" else meant.kind.find(words)
    return any(is_worked_out(call, meant, one) for one in stated)


def _names_fact(fact: str, words: str) -> bool:
    return bool(key_words(fact)) and key_words(fact) <= key_words(words)


def _states_another(call: TaskCall, meant: Meant, index: int, words: str) -> bool:
    kind = meant.kind
    if kind.said_in(meant.value, words, call.by_voice):
        return False
    if any(kind.said_in(value, words) for value in call.former_values(meant.fact, index)) and kind.name != "quantity":
        return True
    unexplained = _own(call, meant, _counts(meant, words) if kind.name == "quantity" else kind.find(words))
    return any(kind.same(meant.value, one, call.by_voice) is False for one in unexplained) and (
        kind.name == "quantity" or kind.said_in(meant.value, words, call.by_voice) is False
    )


def _counts(meant: Meant, words: str) -> list[str]:
    """Only a number that is said to count the same thing."""
    plain, nouns = normalise(words), [*words_in_name(meant.fact).split(), *meant.value.split()[1:]]
    pattern = COUNTED if "party" in key_words(meant.fact) else rf"\b(\d+) (?:{'|'.join(map(re.escape, nouns))})\b"
    return [number for match in re.finditer(pattern, plain) for number in match.groups() if number]


def _check_corrected(found: Assessment, call: TaskCall, fact: str) -> None:
    """A read-back that the caller had to correct. By voice, that is how a sound agent copes with mishearing."""
    giving = [at for at in call.caller_turns if fact in call.turns[at].gives]
    for given_at, corrected_at in pairwise(giving):
        meant, prompt = Meant.of(call, fact, corrected_at), call.prompt_for(corrected_at)
        if call.turns[corrected_at].intent != "corrects" or offers_another(prompt) or _is_derived(call, meant, prompt):
            continue
        rivals = [one for one in meant.kind.find(prompt) if meant.kind.same(meant.value, one, call.by_voice) is False]
        mistaken = _options_mistaken(call, meant, call.prompt_for(given_at), prompt)
        rivals += mistaken
        was_taken_back = any(meant.kind.said_in(one, call.turns[given_at].text) for one in _own(call, meant, rivals))
        is_wrong = meant.kind.said_in(meant.value, prompt, call.by_voice) is False and bool(_own(call, meant, rivals))
        is_wrong = is_wrong or bool(mistaken)
        if meant.kind.name == "quantity":
            counts = _own(call, meant, _counts(meant, prompt))
            is_wrong = is_wrong or (bool(counts) and meant.value.split()[0] not in counts)
        # The agent may have been telling of something else, unless it then takes the value up or says the same again.
        again = meant.kind.said_in(meant.value, call.reply_to(corrected_at), call.by_voice)
        is_named = meant.kind.name in KNOWN_BY_KIND or key_words(fact) & key_words(prompt)
        is_taken_up = again or any(meant.is_in(deed, call.by_voice) for deed in call.actions)
        is_read_back = is_taken_up or (again is False and is_named)
        if is_wrong and is_read_back and (was_taken_back or not call.by_voice):
            asked = call.agent_turns(call.caller_turn_before(corrected_at), corrected_at)
            at = next((at for at in asked if meant.kind.find(call.turns[at].text)), asked[-1])
            stating = (one for one in reversed(sentences_of(call.turns[at].text)) if meant.kind.find(one))
            _note(found, call, meant, at, next(stating, call.turns[at].text))


def _options_mistaken(call: TaskCall, meant: Meant, question: str, read_back: str) -> list[str]:
    """Only the agent's own list shows that "Starter" is another value than "Family"."""
    options, kind = options_offered(question), meant.kind
    is_listed = kind.name == "choice" and any(kind.same(meant.value, one) for one in options)
    if not is_listed or kind.said_in(meant.value, read_back, call.by_voice):
        return []
    return _own(call, meant, [one for one in options if kind.said_in(one, read_back)])


def _own(call: TaskCall, meant: Meant, stated: list[str]) -> list[str]:
    """A value that is right for another fact is no attempt at this one."""
    others = [Meant.of(call, name, call.end) for name in call.transcript.meant_facts if name != meant.fact]
    is_part = meant.kind.name in KNOWN_BY_KIND  # as Tuesday is of "a cleaning on Tuesday"
    return [
        one
        for one in stated
        if not any(
            other.kind.same(other.value, one) or (is_part and meant.kind.said_in(one, other.value)) for other in others
        )
    ]


def _note(found: Assessment, call: TaskCall, meant: Meant, index: int, words: str) -> None:
    if meant.fact in found.wrong_facts or was_never_told(call, meant, index):
        return
    if remark := remark_with_another(call, meant, index, "".join(_counts(meant, words)[:1])):
        found.doubts.append(f"a remark of our caller's named another value: {quoted(remark)}")
        return
    found.wrong_facts |= {meant.fact} - {""}
    giving = call.turns_giving(meant.fact, meant.value, meant.kind, index)
    since = giving[0] if len(giving) == 1 else index
    confirmed = (
        at for at in call.caller_turns if since < at < index and call.turns[at].intent in ("confirms", "accepts")
    )
    if agreed := next(
        (
            text
            for text in (call.prompt_for(at) for at in confirmed if may_differ(call, at))
            if _states_another(call, meant, index, text)
        ),
        "",
    ):
        found.doubts.append(f"our caller said yes to another value than it meant: {quoted(agreed)}")
        return
    reason = f'{meant_and_heard(call, meant, giving)} Told: "{words}"'
    found.wrong.append(call.hit(f"says.{meant.fact or meant.value}", reason, [call.quote(index, words)], giving))
