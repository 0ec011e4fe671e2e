"""Requests to the configured agent, with a limit on the answer's size."""

import ssl
from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx

from haize_voice.model.errors import AgentError
from haize_voice.runtime.logs import httpx_unlogged
from haize_voice.transports.message_log import log_message
from haize_voice.transports.network.faults import network_fault, oversized_fault, status_fault
from haize_voice.transports.target import Target, tls_context

_MAX_REDIRECTS = 3


class HttpClient:
    """One call's requests, which share cookies."""

    def __init__(self, target: Target, logs_answers: bool = True) -> None:
        self._target, self._logs_answers = target, logs_answers
        is_secure = urlsplit(target.url).scheme == "https"
        self._client = httpx.AsyncClient(
            # Plain HTTP gets an empty context, because httpx would load the authorities anew for each call.
            verify=tls_context(target.ca_file) if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=False,
            # A server may close an idle connection just as we reuse it, which would look like a dropped call.
            limits=httpx.Limits(max_keepalive_connections=0),
            timeout=httpx.Timeout(None, connect=target.connect_timeout_s),
        )

    async def request(self, method: str, url: str, body: bytes, headers: Mapping[str, str]) -> bytes:
        """The caller limits the time that the answer may take."""
        shown = self._target.shown
        all_headers = httpx.Headers({"Accept-Encoding": "identity", **headers})
        all_headers.update(self._target.headers)
        log_message(f"sent {method}", body.decode())
        try:
            with httpx_unlogged():
                return await self._exchange(self._client.build_request(method, url, content=body, headers=all_headers))
        except httpx.ConnectTimeout:
            raise AgentError(f"{shown} did not accept a connection (limits.connect_timeout)", "timeout") from None
        except (httpx.ConnectError, httpx.InvalidURL, OSError) as error:
            raise network_fault(error, self._target) from None
        except httpx.HTTPError as error:
            reason = str(error) or type(error).__name__
            raise AgentError(f"{shown} broke off its answer; see its log ({reason})", "dropped") from None

    async def _exchange(self, request: httpx.Request, redirects_left: int = _MAX_REDIRECTS) -> bytes:
        response = await self._client.send(request, stream=True)
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > self._target.limits.message_bytes:
                    raise oversized_fault(self._target)
        finally:
            await response.aclose()
        shown = body.decode("utf-8-sig", errors="replace") if self._logs_answers else bytes(body)
        log_message(f"received HTTP {response.status_code}", shown)
        onward = response.next_request
        if onward and redirects_left and onward.method == request.method and _origin(onward) == _origin(request):
            return await self._exchange(onward, redirects_left - 1)
        if not response.is_success:
            raise status_fault(response.status_code, response.headers, bytes(body), self._target)
        return bytes(body)

    async def aclose(self) -> None:
        await self._client.aclose()


def _origin(request: httpx.Request) -> tuple[str, bytes]:
    return request.url.scheme, request.url.netloc
