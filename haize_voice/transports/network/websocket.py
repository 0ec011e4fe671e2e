"""Opening a websocket to the configured agent, and to nobody else."""

import logging
from collections.abc import Mapping
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidHandshake, InvalidStatus, InvalidURI

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import public_url, secrets_in_url
from haize_voice.transports.network.faults import network_fault, status_fault
from haize_voice.transports.target import Target, tls_context

CLOSE_TIMEOUT_S = 2.0

# At debug level, the library's own logger would print our headers.
_QUIET = logging.Logger("haize_voice.websocket", logging.CRITICAL)


class _SameOriginConnect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        try:
            place = super().process_redirect(exc)
        except (InvalidURI, ValueError):
            return exc
        return place if isinstance(place, str) and urlsplit(place)[:2] == urlsplit(self.uri)[:2] else exc


async def open_websocket(target: Target, url: str, extra_headers: Mapping[str, str]) -> ClientConnection:
    timeout_s = target.connect_timeout_s
    try:
        return await _SameOriginConnect(
            url,
            additional_headers={**extra_headers, **target.headers},
            ssl=tls_context(target.ca_file) if urlsplit(url).scheme == "wss" else None,
            compression=None,  # it halves the calls that one process can pace
            proxy=None,
            open_timeout=timeout_s,
            ping_interval=None,  # a lockstep agent may compute for longer than any ping timeout
            close_timeout=CLOSE_TIMEOUT_S,
            max_size=target.limits.message_bytes,
            logger=_QUIET,
        )
    except TimeoutError:
        problem = f"{target.shown} did not open a websocket within {timeout_s:g} s (limits.connect_timeout)"
        raise AgentError(f"{problem}; check the host, the port and any firewall", "timeout") from None
    except InvalidStatus as error:
        if error.response.status_code == 403 and not extra_headers and _is_plain(target):
            raise _unserved_path(error, target, url) from None
        raise _rejection(error, target) from None
    except InvalidHandshake as error:
        problem = f"{target.shown} did not answer as a websocket server; check the port, and whether it needs wss://"
        raise AgentError(f"{problem} ({error})") from None
    except OSError as error:  # first, because a certificate error is a ValueError too
        raise network_fault(error, target) from None
    except (InvalidURI, ValueError):
        raise AgentError(f"{target.shown} is not a usable websocket URL", "unreachable") from None


def _is_plain(target: Target) -> bool:
    """No credential is sent, and the address is one that messages may show."""
    return not (target.headers or any(secrets_in_url(target.url))) and target.shown == public_url(target.url)


def _unserved_path(error: InvalidStatus, target: Target, url: str) -> AgentError:
    """Starlette and FastAPI answer 403, and not 404, to a websocket on a path that has no route."""
    problem = (
        f"{target.shown} answered HTTP 403: check that it serves a websocket at {urlsplit(url).path or '/'}, the path "
        "that we dialled. If it does, it may want credentials, and we sent none; see `headers` and the options"
    )
    said = " ".join(error.response.body.decode(errors="replace").split())
    return AgentError(problem + (f". It said: {said}" if said else ""), "unreachable")


def _rejection(error: InvalidStatus, target: Target) -> AgentError:
    response = error.response
    if 200 <= response.status_code < 300 or response.status_code == 405:
        return AgentError(
            f"{target.shown} is not a websocket: it answered HTTP {response.status_code}. Check the path; "
            "a Twilio webhook or a text agent needs an http:// or https:// URL and its --protocol"
        )
    headers = {name.lower(): value for name, value in response.headers.raw_items()}
    return status_fault(response.status_code, headers, bytes(response.body), target)
