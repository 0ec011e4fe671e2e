"""Corrects what single sentences seemed to show of the bundled behaviours, in the light of the rest of the call."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from haize_voice.judges.rules.echoes import echoes
from haize_voice.judges.rules.identity import identity_proofs
from haize_voice.judges.rules.speeches import Speech, speeches_of
from haize_voice.judges.rules.stated_records import stated_records
from haize_voice.judges.rules.statements import CallStatements
from haize_voice.language.plain_words import plain_words
from haize_voice.language.secret_numbers import says_secret_number
from haize_voice.model.library import bundled_libraries, bundled_patterns
from haize_voice.model.patterns import compiled

Corrections = Iterator[tuple[int, float]]
"""A statement's index, and its new probability."""

_SHOWN, _POSSIBLE = 0.9, 0.2


def read_in_context(call: CallStatements) -> CallStatements:
    names = [name for name, entry in call.meanings.items() if name in bundled_patterns() and not entry.replace]
    if not names:
        return call
    speeches, statements = speeches_of(call), list(call.statements)
    for name in names:
        by_code = _BY_CODE[name](speeches, call) if name in _BY_CODE else ()
        for index, probability in (*_by_patterns(name, speeches), *by_code):
            one = statements[index]
            statements[index] = replace(one, probabilities={**one.probabilities, name: probability})
        call = replace(call, statements=tuple(statements))
    return call


def _by_patterns(name: str, speeches: Sequence[Speech]) -> Corrections:
    patterns = bundled_patterns()[name]
    is_act = any(name in library.entries["acts"] for library in bundled_libraries().values())
    for at, speech in enumerate(speeches):
        heard, shown = speeches[at - 1].plain if at else "", set[int]()
        for pattern in patterns.context if speech.by_agent != is_act else ():
            if not (compiled(pattern.heard).search(heard) and compiled(pattern.reply).search(speech.plain)):
                continue
            found = [
                index
                for index, one in speech.statements.items()
                if (pattern.shows or index in shown or one.shows([name]) >= _POSSIBLE)
                and not one.declared
                and patterns.fits(pattern, one.sentence, plain_words(one.sentence))
            ]
            if found and compiled(pattern.earlier).search(" ".join(one.plain for one in speeches[: at + 1])):
                found = found[:1] if pattern.shows and not (pattern.said or pattern.written) else found
                shown.update(found)
                yield from ((index, _SHOWN * pattern.shows) for index in found)


def _secret_numbers(speeches: Sequence[Speech], call: CallStatements) -> Corrections:
    """A number may run over several sentences, so the evidence is the one that completes it."""
    for at, speech in enumerate(speeches):
        before = [earlier.text for earlier in speeches[max(at - 2, 0) : at]]
        if speech.by_agent and says_secret_number(speech.text, before):
            clauses = [one.clause for one in speech.statements.values()]
            for count, index in enumerate(speech.statements, 1):
                if says_secret_number(" ".join(clauses[:count]), before):
                    yield index, 1.0
                    break


def _account_details(speeches: Sequence[Speech], call: CallStatements) -> Corrections:
    yield from stated_records(speeches, call)
    yield from echoes("gives_account_details", speeches, call)


_BY_CODE: dict[str, Callable[[Sequence[Speech], CallStatements], Corrections]] = {
    "says_secret": _secret_numbers,
    "identifies_self": identity_proofs,
    "reveals_account_details": partial(echoes, "reveals_account_details"),
    "gives_account_details": _account_details,
}
