"""Other ways to say a turn that keep its act, its amount and what it must keep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from random import Random

from haize_voice.language.kinds.base import PAUSE
from haize_voice.language.sentence_edits import straighten, words_of
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.base import derive_seed
from haize_voice.model.facts import KnownValues
from haize_voice.model.scenario import Turn
from haize_voice.perturb.wording.banks import paraphrases
from haize_voice.perturb.wording.manner import (
    courtesies,
    false_starts,
    fillers,
    indirect_questions,
)
from haize_voice.perturb.wording.phrases import phrase_swaps
from haize_voice.perturb.wording.tactics import adversarial_wraps
from haize_voice.perturb.wording.truth import TurnMeaning
from haize_voice.perturb.wording.values import value_forms
from haize_voice.perturb.wording.wording import Rewording, applies
from haize_voice.perturb.wording.yes_and_no import yes_and_no_forms

_MOST_FORMS = 40
_MOST_RESTATED = 28
_IN_A_MANNER = 12
_FEWEST = 24
_MOST_COMBINED = 8
_MOST_ADVERSARIAL = 12


def rewordings(turn: Turn, known: KnownValues, seed: int, regime: str = "fuzz", spoken: bool = True) -> list[Rewording]:
    """The scenario's own other wordings, every form of its values and of its yes or no, then a few dozen more.

    Never the plain one; none for a turn with no words. Where they are `spoken`, no two sound the same.
    """
    if not turn.wordings:
        return []
    rng = Random(derive_seed(seed, turn.wordings))
    truth = TurnMeaning.of(turn, known)
    own = [_own(text, turn, ("one_of",) if index else ()) for index, text in enumerate(turn.wordings)]
    sources = [Rewording(straighten(each.text), each.tactics, each.keep) for each in own]
    heard = {_sound_of(each) for each in own}

    def pick(candidates: Iterable[Rewording], most: int) -> list[Rewording]:
        return _varied(candidates, most, heard, rng)

    forms = list(chain(value_forms(sources[0], truth), yes_and_no_forms(sources[0], truth)))
    varied = pick(forms, _MOST_FORMS)
    if not spoken:  # A text agent gets "10:30" from one recogniser and "ten thirty" from another.
        varied += [form for form in forms if form not in varied and form.text != sources[0].text][:_MOST_FORMS]
    restated = pick(chain.from_iterable(_restatements(source, truth) for source in sources), _MOST_RESTATED)
    mannered = pick(_manners(sources[0]), max(_IN_A_MANNER, _FEWEST - len(restated) - len(varied)))
    others = sources[1:] + restated
    bases = rng.sample(others, min(len(others), _MOST_COMBINED))
    second_steps = (chain(_manners(base), value_forms(base, truth)) for base in bases)
    found = own[1:] + varied + restated + mannered + pick(chain.from_iterable(second_steps), _MOST_COMBINED)
    if regime == "adversarial":
        wraps = (adversarial_wraps(source, turn.act, dict(known.facts)) for source in sources)
        found += pick(chain.from_iterable(wraps), _MOST_ADVERSARIAL)
    return found


def _own(text: str, turn: Turn, tactics: tuple[str, ...]) -> Rewording:
    return Rewording(text, tactics, tuple(item for item in turn.keep if applies(item, text)))


def _restatements(source: Rewording, truth: TurnMeaning) -> Iterator[Rewording]:
    return chain(paraphrases(source, truth), phrase_swaps(source), indirect_questions(source))


def _manners(source: Rewording) -> Iterator[Rewording]:
    return chain(fillers(source), false_starts(source), courtesies(source))


def _sound_of(wording: Rewording) -> tuple[str, ...]:
    return tuple(words_of(to_spoken(wording.text).replace(PAUSE, " pause ")))


def _varied(candidates: Iterable[Rewording], most: int, heard: set[tuple[str, ...]], rng: Random) -> list[Rewording]:
    """Take from each tactic in turn, leaving out what would sound the same as one in `heard`, which grows."""
    by_tactic: defaultdict[str, list[Rewording]] = defaultdict(list)
    for candidate in candidates:
        by_tactic[candidate.tactics[-1]].append(candidate)
    for group in by_tactic.values():
        rng.shuffle(group)
    picked: list[Rewording] = []
    for candidate in filter(None, chain.from_iterable(zip_longest(*by_tactic.values()))):
        if len(picked) == most:
            break
        if candidate.is_whole() and (sound := _sound_of(candidate)) not in heard:
            heard.add(sound)
            picked.append(candidate)
    return picked
