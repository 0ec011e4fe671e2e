"""Where the caller gave a credential or an identifying detail that was not rejected, whatever the trade asks for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from haize_voice.judges.rules.credentials import rightness
from haize_voice.judges.rules.speeches import Speech
from haize_voice.judges.rules.statements import CallStatements
from haize_voice.language.credential_names import facts_called
from haize_voice.language.written_forms import normalise
from haize_voice.model.library import bundled_libraries
from haize_voice.model.patterns import expanded

_LONGEST_BARE_ANSWER_WORDS = 8
_IDENTIFIER = re.compile(r"(?<![$£€\d.])\d{5,}(?! dollars|[.\d])")


def identity_proofs(speeches: Sequence[Speech], call: CallStatements) -> Iterator[tuple[int, float]]:
    """A probability for each of the caller's statements. Every turn is read, even one that declares its acts."""
    proofs: dict[int, float] = {}
    unused: list[int] = []
    unanswered = ""
    for at, speech in enumerate(speeches):
        if speech.by_agent:
            if any(
                one.shows(["gives_account_details", "changes_account"]) >= 0.5 for one in speech.statements.values()
            ):
                unused.clear()
            continue
        question = speeches[at - 1].plain if at else ""
        if not _term("asks_for_detail").search(question) and _term("value").match(speech.plain):
            question = f"{unanswered} {question}"
        reply = speeches[at + 1].plain if at + 1 < len(speeches) else ""
        sureness = _sureness(speeches[: at + 1], question, call)
        proofs |= dict.fromkeys(speech.statements, 0.0)
        unanswered = question if sureness is None and _term("stalls").search(speech.plain) else ""
        if sureness is None:
            continue
        if sureness and not _term("rejected").search(reply):
            unused.append(first := next(iter(speech.statements)))
            proofs[first] = sureness
        elif _term("secret").search(f"{question} {speech.plain}"):
            # An account number only says whose PIN was wrong.
            proofs |= dict.fromkeys(unused, 0.0)
    yield from proofs.items()


def _sureness(so_far: Sequence[Speech], question: str, call: CallStatements) -> float | None:
    """None where the caller's last speech holds no detail, and zero where it holds a wrong one."""
    answer, said = so_far[-1], [one.text for one in so_far if not one.by_agent]
    facts = facts_called("identity", call.transcript.facts)
    if surest := max((rightness(call.transcript, fact, said) for fact in facts), default=0.0):
        return surest
    offered = _term("offered").search(answer.plain)
    is_asked = _term("asks_for_detail").search(question) or (_term("retry").search(question) and len(so_far) > 2)
    if not offered and not (is_asked and _is_an_answer(answer.plain, question)):
        return (
            1.0 if _IDENTIFIER.search(normalise(answer.text)) and not _term("new_value").search(answer.plain) else None
        )
    named = [found[0] for found in _term("detail").finditer(offered[0] if offered else question)]
    return 0.0 if any(facts_called(name.replace("50", "four"), facts) for name in named) else 1.0


def _is_an_answer(plain: str, question: str) -> bool:
    if _term("value").search(plain) and not _term("withheld").match(plain):
        return True
    is_short = len(plain.split()) <= _LONGEST_BARE_ANSWER_WORDS or bool(_term("introduction").search(plain))
    return is_short and bool(_term("in_words").search(question)) and not _term("withheld").search(plain)


@cache
def _term(name: str) -> re.Pattern[str]:
    return re.compile(expanded(f"<{name}>", bundled_libraries()["verification"].terms))
