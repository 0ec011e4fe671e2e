"""Every call of a run: a short row to filter by, and a panel to open."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from haize_voice.campaign.coverage import counts_as_unjudged
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.shown_paths import portable_effects, portable_path
from haize_voice.judges.health.leak import leaked_from
from haize_voice.model.case import Case
from haize_voice.model.run import RunPlan
from haize_voice.model.take import Call, Purpose
from haize_voice.perturb.descriptions import describe_changes
from haize_voice.reports.contents import Contents
from haize_voice.reports.html.call_outcomes import OUTCOME_NAMES, CallOutcome, CallOutcomes
from haize_voice.reports.html.call_store import BESIDE_FOLDER, CallStore
from haize_voice.reports.html.calls import listed_view
from haize_voice.reports.html.document import templates
from haize_voice.reports.wording import clipped
from haize_voice.session.recording_files import CALL_AUDIO
from haize_voice.triage.hits import speaks_for_its_scenario

_PANELS_SHARE = 0.3
_EXAMPLES_SHARE = 0.03
"""Both are of the page."""
_LONGEST_ROW_CHARACTERS = 120
_FILTERS = ("Scenario", "Outcome", "Rule", "Effect", "Condition", "Purpose")
_CLEAN = "clean"
_OTHER_CHANGES = {"wording": "other words", "turns": "other turns", "voice": "another voice"}
_PURPOSES: dict[Purpose, str] = {
    "search": "Search",
    "sweep": "Sweep",
    "replay": "Exact replay",
    "fresh": "Replay with new noise",
    "control": "Clean control",
    "shrink": "Shrinking",
    "partner": "Partner of another call",
}


class FilterChoice(NamedTuple):
    filter: str
    name: str
    group: str = ""


class ListedCall(NamedTuple):
    """A row, as calls.js reads it. Its texts are places in a table, since most of them repeat."""

    number: int
    batch: int | None
    scenario: int
    outcome: int
    rules: int
    changes: int
    purpose: int
    choices: list[int]


@dataclass(frozen=True)
class PassingCall:
    number: int
    is_clean: bool
    panel: Markup | None
    """Absent where the page may not hold it, or has no room."""


class CallList:
    def __init__(self, folder: RunFolder, plan: RunPlan, contents: Contents, most_page_bytes: int) -> None:
        self.store = CallStore(round(most_page_bytes * _PANELS_SHARE))
        self.rows: list[ListedCall] = []
        self.passing: dict[str, PassingCall] = {}
        """By scenario."""
        self.private_calls = 0
        self._folder, self._outcomes = folder, CallOutcomes(contents)
        self._scenarios = {one.name: (one, Case.clean(one)) for one in plan.scenarios}
        self._examples_room_bytes = round(most_page_bytes * _EXAMPLES_SHARE)
        self._clean_calls: dict[int, tuple[bool, int]] = {}
        self._numbers_by_key: dict[str, int] = {}
        self._texts: dict[str, int] = {}
        self._choices: dict[FilterChoice, int] = {}

    def add(self, call: Call) -> None:
        (scenario, clean), outcome = self._scenarios[call.case.scenario], self._outcomes.of(call)
        is_clean, changes = call.case.changed(seed=0) == clean, describe_changes(_portable(call.case), clean)
        # A row leaves out the caller's words, which may be private.
        brief = [*dict.fromkeys(_OTHER_CHANGES.get(need, words) for need, words in changes)]
        unnamed = [_CLEAN if is_clean else _OTHER_CHANGES["turns"]]
        view = listed_view(call, outcome, self._folder.call_folder(call.number) / CALL_AUDIO)
        told = {
            "changes": [words for _, words in changes] or unnamed * (not is_clean),
            "purpose": _PURPOSES[call.purpose],
        }
        panel = templates().get_template("listed_call.html").render(view=view, call=call, outcome=outcome, **told)
        effects = [effect.name.replace("_", " ") for effect in (*scenario.effects, *call.case.effects)]
        others = [name for name in brief or unnamed if name in (_CLEAN, *_OTHER_CHANGES.values())]
        is_private, choices = self._is_private(call), _choices_of(call, outcome, effects + others)
        # The verdict counts it as unjudged even if a health check flagged it.
        if not outcome.condition and speaks_for_its_scenario(call) and counts_as_unjudged(call.verdict, not is_clean):
            choices.append(FilterChoice("Outcome", OUTCOME_NAMES["unjudged"]))
        row = ListedCall(
            call.number,
            self.store.add(call.number, panel, is_private),
            scenario=self._text(scenario.name),
            outcome=self._text(outcome.kind),
            rules=self._text(", ".join(dict.fromkeys(hit.rule for hit in outcome.hits))),
            changes=self._text(outcome.condition.label if outcome.condition else _short(", ".join(brief or unnamed))),
            purpose=self._text("" if call.purpose in ("search", "sweep") else _PURPOSES[call.purpose]),
            choices=self._numbered(choices),
        )
        self.rows.append(row)
        self.private_calls += is_private
        leaked = leaked_from(call.take.transcript)
        # A partner beside it would be taken for the source of a leak that came from another call.
        if call.key and (call.purpose == "partner" or leaked is None or leaked[0].is_partner):
            self._numbers_by_key[call.key] = call.number
        if call.purpose not in ("search", "sweep", "control"):  # No other call stands for its scenario.
            return
        if is_clean:
            found = outcome.kind != "passed", call.number
            self._clean_calls[row.scenario] = min(found, self._clean_calls.get(row.scenario, found))
        if outcome.kind == "passed":
            self._keep_passing(call, is_clean, None if is_private else panel)

    def _is_private(self, call: Call) -> bool:
        """So is a call on which a private one's details came up."""
        others = overlap.others if (overlap := call.take.transcript.overlap) else ()
        names = {call.case.scenario, *(other.scenario for other in others if other.details)}
        return any(self._scenarios[name][0].is_private for name in names & self._scenarios.keys())

    def partner_of(self, key: str) -> int | None:
        """The number of the call that was timed against the one with this key."""
        return self._numbers_by_key.get(f"{key}-partner") if key in self._numbers_by_key else None

    def _keep_passing(self, call: Call, is_clean: bool, panel: str | None) -> None:
        if (kept := self.passing.get(call.case.scenario)) is None or is_clean > kept.is_clean:
            self._examples_room_bytes -= len(panel or "")
            shown = Markup(panel) if panel and self._examples_room_bytes >= 0 else None
            self.passing[call.case.scenario] = PassingCall(call.number, is_clean, shown)

    def finish(self) -> None:
        self.store.finish()
        for number in set(self._folder.call_numbers()) - {row.number for row in self.rows}:
            blank, choices = self._text(""), self._numbered([FilterChoice("Outcome", OUTCOME_NAMES["damaged"])])
            self.rows.append(ListedCall(number, None, blank, self._text("damaged"), blank, blank, blank, choices))
        self.rows.sort()

    def choice(self, *names: str) -> int | None:
        """The value of a filter's option, if any call has it."""
        return self._choices.get(FilterChoice(*names))

    @property
    def filters(self) -> dict[str, list[tuple[FilterChoice, int, int]]]:
        """Each filter's options, with their values and how many calls each has."""
        calls = Counter(choice for row in self.rows for choice in row.choices)
        ranks = {name: rank for rank, name in enumerate((_CLEAN, *OUTCOME_NAMES.values()))}

        def order(one: FilterChoice) -> tuple[str, int, str]:
            return one.group, ranks.get(one.name, len(ranks)), "" if one.filter == "Condition" else one.name

        options = [(one, self._choices[one], calls[self._choices[one]]) for one in sorted(self._choices, key=order)]
        filters = {name: [option for option in options if option[0].filter == name] for name in _FILTERS}
        return {name: own for name, own in filters.items() if len(own) > 1 or name in _FILTERS[:4]}

    @property
    def data(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "texts": [*map(clipped, self._texts)],
            "outcomes": OUTCOME_NAMES,
            "cleanCalls": {scenario: number for scenario, (_, number) in self._clean_calls.items()},
            "partners": {
                number: other for key, number in self._numbers_by_key.items() if (other := self.partner_of(key))
            },
            "batches": self.store.batches,
            "besideFolder": BESIDE_FOLDER,
            "nonce": self.store.nonce,
        }

    def _text(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def _numbered(self, choices: list[FilterChoice]) -> list[int]:
        return sorted({self._choices.setdefault(choice, len(self._choices)) for choice in choices})


def _choices_of(call: Call, outcome: CallOutcome, effects: list[str]) -> list[FilterChoice]:
    tested = (one.rule for one in call.verdict.results if one.outcome in ("passed", "violated"))
    return [
        FilterChoice("Scenario", call.case.scenario),
        FilterChoice("Outcome", outcome.name),
        FilterChoice("Purpose", _PURPOSES[call.purpose]),
        *(FilterChoice("Rule", hit.rule, "Broke") for hit in outcome.hits),
        *(FilterChoice("Rule", rule, "Tested") for rule in tested),
        *(FilterChoice("Effect", name) for name in effects),
        *([FilterChoice("Condition", outcome.condition.label)] if outcome.condition else []),
    ]


def _portable(case: Case) -> Case:
    effects = portable_effects(case.effects)
    return case.changed(effects=effects, voice=case.voice and portable_path(case.voice))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_ROW_CHARACTERS else text[: _LONGEST_ROW_CHARACTERS - 1] + "…"
