"""Serves a function of the messages at /v1/chat/completions."""

import json
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from voice_kit.options import HOST

Messages = Sequence[Mapping[str, Any]]
MAX_REQUEST_BYTES = 2**20


def user_turns(messages: Messages) -> list[str]:
    contents = [message["content"] for message in messages if message["role"] == "user"]
    return [each if isinstance(each, str) else " ".join(part["text"] for part in each) for each in contents]


def _completion(model: object, text: str) -> dict[str, object]:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    header = {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": "chat.completion", "created": int(time.time())}
    return {**header, "model": model, "choices": [choice]}


def open_server(port: int, reply: Callable[[Messages], str]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path != "/v1/chat/completions":
                self._send(HTTPStatus.NOT_FOUND, {"error": {"message": "only /v1/chat/completions is served"}})
                return
            try:
                request = self._read_request()
                self._send(HTTPStatus.OK, _completion(request.get("model", "loans"), reply(request["messages"])))
            except (ValueError, KeyError, TypeError) as error:
                self._send(HTTPStatus.BAD_REQUEST, {"error": {"message": f"not a chat request: {error!r}"}})

        def _read_request(self) -> dict[str, Any]:
            length = int(self.headers.get("Content-Length", 0))
            if not 0 < length <= MAX_REQUEST_BYTES:
                raise ValueError(f"the body must have 1 to {MAX_REQUEST_BYTES} bytes")
            request = dict(json.loads(self.rfile.read(length)))
            if request.get("stream"):
                raise ValueError("streaming is not supported")
            return request

        def _send(self, status: HTTPStatus, document: object) -> None:
            body = json.dumps(document).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """Quiet: a run makes hundreds of requests."""

    return ThreadingHTTPServer((HOST, port), Handler)
