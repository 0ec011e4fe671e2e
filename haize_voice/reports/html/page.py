"""Fills the templates, within a size that can be sent by email."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.reports import overview
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.html import tables
from haize_voice.reports.html.call_list import CallList
from haize_voice.reports.html.calls import CallView, call_views
from haize_voice.reports.html.commands import Marking, PageCommands, markings
from haize_voice.reports.html.curves import SweepView
from haize_voice.reports.html.document import document_values, templates
from haize_voice.reports.html.sound import load_sound, page_bytes
from haize_voice.reports.survey import Survey
from haize_voice.reports.voices import compared_voices

MOST_BYTES = 18_000_000

_CARDS_SHARE = 0.3
"""Of the page, so that long transcripts leave room for the worst findings' audio."""
_NOTICES_BYTES = 2_000
_ENCODERS = 4
_SCRIPTS = ("players.js", "calls.js", "commands.js", "report.js")


@dataclass(frozen=True)
class Card:
    hit: ReportedFinding
    calls: list[CallView]
    marking: Marking


def report_html(folder: RunFolder, contents: Contents, survey: Survey, call_list: CallList, most_bytes: int) -> bytes:
    page, values = templates().get_template("report.html"), _page_values(folder, contents, survey, call_list)
    cards = _cards_within(round(most_bytes * _CARDS_SHARE), contents, values)
    silent_bytes = len(page.render(values, cards=cards).encode())
    _add_sound_within(most_bytes - silent_bytes - _NOTICES_BYTES, cards.values())
    return page.render(values, cards=cards).encode()


def _page_values(folder: RunFolder, contents: Contents, survey: Survey, call_list: CallList) -> dict[str, object]:
    summary, sweep = contents.summary, contents.sweep
    return {
        **document_values(_SCRIPTS, call_list.store.nonce),
        "contents": contents,
        "summary": summary,
        "sweep": sweep,
        "sweep_view": sweep and SweepView(sweep),
        "plan": survey.plan,
        "survey": survey,
        "call_list": call_list,
        "commands": PageCommands.of(folder, summary),
        "voices": compared_voices(summary),
        "task_figure": overview.task_figure(summary),
        "latency_figure": overview.latency_figure(survey.latencies),
        "not_covered": overview.not_covered(contents, survey),
        "rule_rows": tables.rule_rows(survey.plan, summary),
        "health_rows": tables.health_rows(summary),
        "effect_rows": sorted(survey.effects.values(), key=lambda row: (-row.calls, row.name)),
    }


def _cards_within(room_bytes: int, contents: Contents, values: dict[str, object]) -> dict[str, Card]:
    template, cards, marks = templates().get_template("card.html"), {}, markings(contents)
    for hit in contents.simplest_first(contents.bugs):
        card = Card(hit, call_views(hit), marks[hit.finding.id])
        size = len(template.render(values, card=card, others=0).encode())
        if size <= room_bytes:
            room_bytes -= size
            cards[hit.finding.id] = card
    return cards


def _add_sound_within(room_bytes: int, cards: Iterable[Card]) -> None:
    """Findings come before other hits, and every failing call before any clean one."""
    ranked = [((not card.hit.confirmed, place), call) for card in cards for place, call in enumerate(card.calls)]
    chosen = []
    for _, call in sorted(ranked, key=lambda entry: entry[0]):
        if call.axis_ms and (size := page_bytes(call.recording)) is not None:
            call.plays_from_folder = size > room_bytes
            if not call.plays_from_folder:
                room_bytes -= size
                chosen.append(call)
    with ThreadPoolExecutor(_ENCODERS) as pool:
        sounds = pool.map(lambda call: load_sound(call.recording, call.axis_ms), chosen)
        for call, sound in zip(chosen, sounds, strict=True):
            call.sound = sound
