"""What is known to be true of a turn, whatever its wording."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from haize_voice.language.figure_spans import Figure, find_figures
from haize_voice.model.facts import Facts
from haize_voice.model.scenario import Turn
from haize_voice.perturb.wording.data import load_acts

_CODE_FACT = re.compile(r"(^|_)(pin|code|zip|ssn|digits|id|number)($|_)")


@dataclass(frozen=True)
class TurnMeaning:
    acts: tuple[str, ...]
    amount: Decimal | None
    name: str
    """The account holder's, if a fact gives it."""
    codes: frozenset[str]
    """Numerals that are said digit by digit."""

    @classmethod
    def of(cls, turn: Turn, facts: Facts) -> Self:
        name = next((facts[fact].strip() for fact in load_acts().name_facts if fact in facts), "")
        codes = {value for fact, value in facts.items() if _CODE_FACT.search(fact)}
        if any(_CODE_FACT.search(act) for act in turn.act):
            codes.update(re.findall(r"\d+", " ".join(turn.wordings)))
        return cls(turn.act, turn.amount, name, frozenset(codes))

    def figures_in(self, text: str) -> list[Figure]:
        return find_figures(text, self.amount, self.codes)
