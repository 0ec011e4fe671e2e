"""An OpenAI-compatible endpoint on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from haize_voice.model.settings import Endpoint


@dataclass
class Raw:
    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop", logprobs=None):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason, "logprobs": logprobs}
    return Raw(body={"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def prompt_of(request):
    return request["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(dict(self.headers))
        self.server.paths.append(self.path)
        reply = self.server.script(request)
        reply = reply if isinstance(reply, Raw) else completion(reply)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.headers, self.paths = [], [], []
        self.script = lambda request: "Hello."
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def replies(self, *replies):
        """In order; the last is repeated."""
        waiting = list(replies)
        self.script = lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]

    def endpoint(self, **settings):
        return Endpoint(**{"model": "scripted", "url": self.url, **settings})


@contextmanager
def scripted_server():
    with ScriptedServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
