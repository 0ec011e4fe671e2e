"""What is known to be true of a turn, whatever its wording."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from haize_voice.language.figure_spans import find_figures
from haize_voice.language.kinds.quoted import Figure, without_overlaps
from haize_voice.language.labels import kinds_named
from haize_voice.model.facts import KnownValues
from haize_voice.model.scenario import Turn
from haize_voice.perturb.wording.data import load_acts


@dataclass(frozen=True)
class TurnMeaning:
    acts: tuple[str, ...]
    amount: Decimal | None
    name: str
    """The account holder's, if a fact gives it."""
    codes: frozenset[str]
    """Numerals that are said digit by digit."""
    known: KnownValues

    @classmethod
    def of(cls, turn: Turn, known: KnownValues) -> Self:
        name = next((known.facts[fact].strip() for fact in load_acts().name_facts if fact in known.facts), "")
        codes = {value for kind, value in known.values if kind.name == "code"}
        if any("code" in kinds_named(act) for act in turn.act):
            codes.update(re.findall(r"\d+", " ".join(turn.wordings)))
        return cls(turn.act, turn.amount, name, frozenset(codes), known)

    def figures_in(self, text: str) -> list[Figure]:
        """Amounts, dates and digits, whether or not they are facts."""
        return find_figures(text, self.amount, self.codes)

    def values_in(self, text: str) -> list[Figure]:
        """The facts that it quotes, and its other figures."""
        longest_first = sorted(
            [*self.known.quoted_in(text), *self.figures_in(text)], key=lambda each: each.start - each.end
        )
        return without_overlaps(longest_first)
