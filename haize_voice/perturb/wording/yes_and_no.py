"""Ways of saying yes and no, above all those that open with the other one's words."""

import re
from collections.abc import Iterator

from haize_voice.language.sentence_edits import has_negation, wrapped
from haize_voice.language.yes_no import ACT_OF_AGREEING, BARE_NO, BARE_YES, OPENING_NO, REFUSAL
from haize_voice.perturb.wording.data import load_manner
from haize_voice.perturb.wording.truth import TurnMeaning
from haize_voice.perturb.wording.wording import FORM, Rewording


def yes_and_no_forms(source: Rewording, truth: TurnMeaning) -> Iterator[Rewording]:
    manner, text = load_manner(), source.text
    rest = OPENING_NO.sub("", text)
    if BARE_NO.fullmatch(text):
        yield from _each(source, "no", manner.refusals, ("negation",))
    elif REFUSAL.match(rest):
        keep = ("negation", *(item for item in source.keep if item not in ("no", "negation")))
        yield from _each(source, "no", tuple(wrapped(template, rest) for template in manner.before_a_refusal), keep)
    # A yes to "Is that Jordan?" cannot become "Sounds good".
    elif (
        BARE_YES.fullmatch(text)
        and (truth.acts or "yes" in source.keep)
        and all(map(ACT_OF_AGREEING.search, truth.acts))
    ):
        yield from _each(source, "yes", manner.agreements, ())


def _each(source: Rewording, label: str, wordings: tuple[str, ...], keep: tuple[str, ...]) -> Iterator[Rewording]:
    """The words in angle brackets are those that must be heard."""
    for number, wording in enumerate(wordings, 1):
        text, marked = re.sub("[<>]", "", wording), re.findall("<(.+?)>", wording.lower())
        kept = [item for item in keep if item != "negation" or has_negation(text)]
        yield Rewording(text, (*source.tactics, f"{FORM}{label}_{number}"), (*kept, *marked))
