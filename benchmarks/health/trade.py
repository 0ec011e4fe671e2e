"""What an agent may say, from trades/NAME.yaml.

A reply is a list of slots, and each slot is a list of wordings, of which a call draws one. ` | ` separates the
sentences of a wording, `{name}` is a call parameter, and `<tool>` is where the agent acts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

TRADES = Path(__file__).parent / "trades"
SUITES = Path(__file__).parent / "suites"
NAMES = sorted(suite.name for suite in SUITES.iterdir() if suite.is_dir())
TOOL = "<tool>"


@dataclass(frozen=True)
class Trade:
    name: str
    voice: str
    level_dbfs: list[float]
    """The range from which each call draws its level."""
    tool: str
    arguments: list[str]
    replies: list[list[list[str]]]
    holds: list[str]
    resumptions: list[str]
    idle_prompts: list[str]
    afterwords: list[str]
    comfort_noise_dbfs: float | None = None
    sends_text: bool = False

    @classmethod
    def load(cls, name: str) -> "Trade":
        common, own = (yaml.safe_load((TRADES / f"{each}.yaml").read_bytes()) for each in ("common", name))
        return cls(name, **common, **own)

    def every_sentence(self) -> Iterator[str]:
        """With the facts of each scenario in its suite."""
        slots = [slot for reply in self.replies for slot in reply]
        for file in (SUITES / self.name).glob("*.yaml"):
            if facts := yaml.safe_load(file.read_bytes()).get("facts"):
                for slot in (*slots, self.holds, self.resumptions, self.idle_prompts, self.afterwords):
                    yield from (each for wording in slot for each in sentences(wording, facts) if each != TOOL)


def sentences(wording: str, details: Mapping[str, str]) -> list[str]:
    """A reference number is read digit by digit."""
    spoken = {name: ", ".join(value) if value.isdecimal() else value for name, value in details.items()}
    return [sentence.format_map(spoken) for sentence in wording.split(" | ") if sentence]
