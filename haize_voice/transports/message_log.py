"""Protocol messages as the log shows them: audio by its size, and nothing that may be a credential."""

import json
import logging
import re
from contextlib import suppress
from typing import Any

from haize_voice.model.secrets import HIDDEN, is_secret_name, looks_like_token, public_url
from haize_voice.runtime.logs import log, without_secrets

_BASE64 = re.compile(r"[A-Za-z0-9+/\r\n]{64,}={0,2}")
_URL = re.compile(r"\b\w+://[^\s\"'<>]+")
_ASSIGNMENT = re.compile(r"""(?<![\w-])([\w-]+)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s&;,"']+)""")
_WORD = re.compile(r"[\w.~+/-]{8,}")


def logs_messages() -> bool:
    return log.isEnabledFor(logging.DEBUG)


def log_message(label: str, message: Any) -> None:
    """Bytes are audio. Anything else is text or a JSON value."""
    if not logs_messages():
        return
    try:
        shown = _shown(message, "")
        log.debug("%s %s", label, shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False))
    except RecursionError:
        log.debug("%s <a message too deeply nested to show>", label)


def _shown(value: Any, name: str) -> Any:
    """An agent may send credentials of its own, which the settings know nothing of."""
    if is_secret_name(name):
        return HIDDEN
    if isinstance(value, dict):
        return {str(key): _shown(item, str(key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shown(item, name) for item in value]
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    if isinstance(value, int | float | None):
        return value
    text = str(value)
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return _shown(json.loads(text), name)
    return without_credentials(text, name)


def without_credentials(text: str, name: str = "") -> str:
    text = without_secrets(_BASE64.sub(lambda audio: f"<{len(audio[0].rstrip('=')) * 3 // 4} bytes>", text))
    text = _ASSIGNMENT.sub(_shown_assignment, _URL.sub(lambda url: public_url(url[0]), text))
    if name.lower().endswith("id"):  # Ids look like tokens, but they are what ties one message to another.
        return text
    return _WORD.sub(lambda word: HIDDEN if looks_like_token(word[0]) else word[0], text)


def _shown_assignment(match: re.Match[str]) -> str:
    """In XML, a parameter's `value` stands apart from its name, so it may be anything."""
    return f"{match[1]}={HIDDEN}" if match[1] == "value" or is_secret_name(match[1]) else match[0]
