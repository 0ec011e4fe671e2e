"""Says a turn's values in the other ways that their kinds have."""

import re
from collections.abc import Iterator

from haize_voice.language.kinds.quoted import Figure
from haize_voice.language.sentence_edits import continued
from haize_voice.perturb.wording.data import load_manner
from haize_voice.perturb.wording.truth import TurnMeaning
from haize_voice.perturb.wording.wording import FORM, Rewording, applies

_BARE_ANSWER = re.compile(r"(?:(?:It's|It is|That's|My name is) )?")
_QUALIFIED = re.compile(r"\b(?:next|this|last|every|each|the|a|an|extra|mr|mrs|ms|dr)\.? $", re.IGNORECASE)
_ENDS_PHRASE = re.compile(r"$|[.,?!]| (?:at|on|for|in|and|to|from|please|if|but|so|today|tomorrow|now|instead)\b")
_ONLY_AT_THE_END = ("spelled", "as_in")
_COUNTS = ("quantity", "money")


def value_forms(source: Rewording, truth: TurnMeaning) -> Iterator[Rewording]:
    """One value at a time, in each form that fits its place in the sentence."""
    for figure in truth.values_in(source.text):
        before, after = source.text[: figure.start], source.text[figure.end :]
        is_bare = bool(_BARE_ANSWER.fullmatch(before)) and after in ("", ".", ", please.")
        # In "next Thursday" and "the March 16 flight", the value is only part of a phrase.
        stands_alone = figure.kind.name in _COUNTS or _ENDS_PHRASE.match(after)
        if (_QUALIFIED.search(before) and figure.kind.name != "choice") or not stands_alone:
            continue
        for label, words in figure.kind.forms(figure.value, truth.known.today).items():
            if label in _ONLY_AT_THE_END and after not in ("", "."):
                continue
            if label in ("corrected", "contrasted") and _slip_is_a_fact(figure, truth):
                continue
            lead = re.sub(r"\bon $", "", before) if label == "relative" else before
            yield _reworded(source, label, continued(lead, words + after))
        for number, carrier in enumerate(load_manner().carriers if is_bare else (), 1):
            lead, _, rest = carrier.partition("{value}")
            yield _reworded(source, f"carrier_{number}", continued(lead, source.text[figure.start : figure.end] + rest))


def _slip_is_a_fact(figure: Figure, truth: TurnMeaning) -> bool:
    """A caller with the wrong PIN must not slip into the right one."""
    slip = figure.kind.wrong(figure.value)
    return any(kind is figure.kind and kind.same(value, slip) for kind, value in truth.known.values)


def _reworded(source: Rewording, label: str, text: str) -> Rewording:
    keep = [item for item in source.keep if applies(item, text)]
    # A listener who misses the apology has heard two values and no way to choose.
    keep += ["mean"] * (label == "corrected") + ["negation"] * (label == "contrasted")
    return Rewording(text, (*source.tactics, FORM + label), tuple(dict.fromkeys(keep)))
