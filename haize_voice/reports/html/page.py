"""Fills the templates, within a size that can be sent by email."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib import resources

import jinja2
from markupsafe import Markup

from haize_voice import __version__
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.reports import wording
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.html import charts, tables
from haize_voice.reports.html.calls import CallView, call_views
from haize_voice.reports.html.curves import curve_charts
from haize_voice.reports.html.sound import BARS, load_sound, page_bytes
from haize_voice.reports.html.survey import Survey
from haize_voice.sweeps.baseline import failures

MOST_BYTES = 18_000_000

_CARDS_SHARE = 0.4
"""Of the page, so that long transcripts leave room for the worst findings' audio."""
_NOTICES_BYTES = 2_000
_ENCODERS = 4


@dataclass(frozen=True)
class Card:
    hit: ReportedFinding
    calls: list[CallView]


def report_html(folder: RunFolder, contents: Contents, most_bytes: int = MOST_BYTES) -> bytes:
    page, values = _templates().get_template("report.html"), _page_values(folder, contents)
    cards = _cards_within(round(most_bytes * _CARDS_SHARE), contents.hits)
    silent_bytes = len(page.render(values, cards=cards).encode())
    _add_sound_within(most_bytes - silent_bytes - _NOTICES_BYTES, cards.values())
    return page.render(values, cards=cards).encode()


def _page_values(folder: RunFolder, contents: Contents) -> dict[str, object]:
    plan, survey = folder.read_plan(), Survey(folder.calls())
    style, script = _asset("report.css"), _asset("report.js")
    return {
        "contents": contents,
        "summary": contents.summary,
        "sweep": contents.sweep,
        "plan": plan,
        "survey": survey,
        "rule_rows": tables.rule_rows(plan, contents.summary),
        "effect_rows": sorted(survey.effects.values(), key=lambda row: (-row.calls, row.name)),
        "style": style,
        "script": script,
        "security_policy": Markup(
            f"default-src 'none'; style-src {_hash_source(style)}; script-src {_hash_source(script)}; "
            "media-src data:; base-uri 'none'; form-action 'none'"
        ),
        "version": __version__,
        "written": datetime.now(UTC),
    }


def _cards_within(room_bytes: int, hits: Sequence[ReportedFinding]) -> dict[str, Card]:
    template, cards = _templates().get_template("card.html"), {}
    for hit in hits:
        card = Card(hit, call_views(hit))
        size = len(template.render(card=card).encode())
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
            call.left_out = size > room_bytes
            if not call.left_out:
                room_bytes -= size
                chosen.append(call)
    with ThreadPoolExecutor(_ENCODERS) as pool:
        sounds = pool.map(lambda call: load_sound(call.recording, call.axis_ms), chosen)
        for call, sound in zip(chosen, sounds, strict=True):
            call.sound = sound


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"wording": wording, "charts": charts, "waveform_bars": BARS}
    templates.globals |= {"curve_charts": curve_charts, "failures": failures}
    templates.filters |= {"clock": wording.clock_time, "counted": wording.count_of, "percent": "{:.0%}".format}
    return templates


def _as_text(value: object) -> object:
    """Every string on the page passes through here before it is escaped."""
    return wording.clipped(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> Markup:
    return Markup((resources.files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _hash_source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
