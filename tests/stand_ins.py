"""Fixtures that stand in for what tests must never reach: OpenAI, the model hub and the developer's keyring."""

import hashlib
import json
import random
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
import keyring.backend
import pytest

from telltale.models.catalogue import catalogue


@contextmanager
def serving(respond):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(ConnectionError):
                respond(self)

        do_POST = do_GET

        def send(self, status, body, headers=(), length=None):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **dict(headers)}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(length or len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@dataclass(frozen=True)
class Request:
    headers: dict
    body: dict | None


class ScriptedApi:
    """Plays its steps in order and repeats the last. With none, it finds nothing wrong with any text."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.models = [{"id": "scripted"}]
        self.waiting, self.hung_up = threading.Event(), threading.Event()
        self._steps = [self.agree]

    def play(self, *steps):
        self._steps = list(steps)

    def respond(self, http):
        body = json.loads(http.rfile.read(int(http.headers["Content-Length"]))) if http.command == "POST" else None
        self.requests.append(Request({name.lower(): value for name, value in http.headers.items()}, body))
        if body is None:
            http.send(200, json.dumps({"data": self.models}).encode())
        else:
            (self._steps.pop(0) if len(self._steps) > 1 else self._steps[0])(http, body)

    def agree(self, http, body):
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        self.say(json.dumps(_plainest(schema)) if schema else "The soup was good.")(http, body)

    def hang(self, http, _body):
        self.waiting.set()
        http.rfile.read(1)
        self.hung_up.set()

    def say(self, content, *, finish="stop", tokens=None, usage=None, **fields):
        logprobs = tokens and {
            "content": [
                {
                    "token": next(iter(rivals)),
                    "logprob": next(iter(rivals.values())),
                    "top_logprobs": [{"token": token, "logprob": score} for token, score in rivals.items()],
                }
                for rivals in tokens
            ]
        }
        choice = {"message": {"content": content, **fields}, "finish_reason": finish, "logprobs": logprobs}
        return self.send(200, json.dumps({"choices": [choice], "usage": usage}).encode())

    def fail(self, status, message="No.", **fields):
        error = json.dumps({"error": {"message": message, **fields}}).encode()
        return self.send(status, error, {"Retry-After-Ms": "1"})

    def send(self, *arguments, **options):
        return lambda http, _body: http.send(*arguments, **options)


def _plainest(schema):
    if "enum" in schema:
        return schema["enum"][-1]
    if "anyOf" in schema:
        return _plainest(schema["anyOf"][0])
    if schema["type"] == "object":
        return {name: _plainest(field) for name, field in schema["properties"].items()}
    return {"array": [], "integer": 1, "boolean": False}.get(str(schema["type"]), "The soup was good.")


@pytest.fixture
def scripted_api(memory_keyring):
    api = ScriptedApi()
    with serving(api.respond) as address:
        api.url = f"{address}/v1"
        yield api


class Hub:
    """Serves one small model, which it can cut short, hold back, spoil or withdraw."""

    def __init__(self):
        self.model = b"GGUF" + random.Random(0).randbytes(2**21)
        self.entry = replace(catalogue()[0], size=len(self.model), sha256=hashlib.sha256(self.model).hexdigest())
        self.served = self.model
        self.cut_at = None
        self.held = None
        self.starts = []

    def respond(self, http):
        if self.served is None or not self.entry.url.endswith(http.path):
            return http.send(404, b"")
        start, size = int(http.headers.get("Range", "0").removeprefix("bytes=").split("-")[0]), len(self.served)
        self.starts.append(start)
        headers = {"Content-Range": f"bytes {start}-{size - 1}/{size}"} if "Range" in http.headers else {}
        body = self.served[start : self.cut_at]
        http.send(206 if headers else 200, body, headers, length=size - start)
        if self.held:
            self.held.wait()
            http.wfile.write(self.served[start + len(body) :])
        return None


@pytest.fixture
def hub(monkeypatch):
    hub = Hub()
    monkeypatch.setattr("telltale.models.store.catalogue", lambda: (hub.entry,))
    with serving(hub.respond) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield hub
        if hub.held:
            hub.held.set()


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = -1  # Never chosen unasked.

    def __init__(self):
        super().__init__()
        self.keys, self.threads, self.fault = {}, set(), None

    def _open(self):
        self.threads.add(threading.current_thread())
        if self.fault:
            raise self.fault
        return self.keys

    def get_password(self, service, username):
        return self._open().get(username)

    def set_password(self, service, username, password):
        self._open()[username] = password

    def delete_password(self, service, username):
        del self._open()[username]


@pytest.fixture
def memory_keyring(monkeypatch):
    ring = MemoryKeyring()
    monkeypatch.setattr("keyring.core._keyring_backend", ring)  # `get_keyring`, to restore it, would ask the system.
    for variable in ("OPENAI_API_KEY", "TELLTALE_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    return ring
