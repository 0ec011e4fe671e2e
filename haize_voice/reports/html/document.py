"""The templates, and what makes a page of one: its style, its script, and a policy that refuses any others."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib import resources

import jinja2
from markupsafe import Markup

from haize_voice import __version__
from haize_voice.reports import wording
from haize_voice.reports.html import charts
from haize_voice.reports.html.sound import BARS

_STYLES = ("report.css", "calls.css", "drawings.css", "media.css")


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"wording": wording, "charts": charts, "waveform_bars": BARS}
    environment.filters |= {"clock": wording.clock_time, "counted": wording.count_of, "percent": "{:.0%}".format}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def document_values(scripts: Sequence[str] = (), nonce: str = "") -> dict[str, object]:
    """For a template that extends document.html. With the `nonce`, its script may load others from beside it."""
    style, script = _assets(_STYLES), _assets(scripts)
    sources = _hash_source(script) + (f" 'nonce-{nonce}'" if nonce else "")
    return {
        "style": style,
        "script": script,
        "security_policy": Markup(
            f"default-src 'none'; style-src {_hash_source(style)}; script-src {sources}; "
            "media-src data: file: 'self'; base-uri 'none'; form-action 'none'"
        ),
        "version": __version__,
        "written": datetime.now(UTC),
    }


def _as_text(value: object) -> object:
    """Every string on the page passes through here before it is escaped."""
    return wording.clipped(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _assets(names: Sequence[str]) -> Markup:
    folder = resources.files(__package__) / "templates"
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def _hash_source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
