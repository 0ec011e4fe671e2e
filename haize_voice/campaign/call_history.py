"""Which stored calls can tell triage something about a hit."""

from collections import defaultdict

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.finding import Finding
from haize_voice.model.take import Call

_MOST_CALLS = 30
_FIRST_CALLS = 2
"""A scenario's clean calls come first."""


class CallHistory:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, call: Call) -> None:
        if call.purpose == "search":
            self._numbers[call.case.scenario].append(call.number)

    def before(self, hit: Finding) -> list[Call]:
        """Only the search's calls from before the hit, so that a resumed run plans the same redials."""
        numbers = sorted(number for number in self._numbers.get(hit.scenario.name, ()) if number < hit.hit_call)
        return list(self._folder.calls(numbers[:_FIRST_CALLS] + numbers[_FIRST_CALLS:][-_MOST_CALLS:]))
