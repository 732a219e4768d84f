import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content, reason="stop", **message):
    content = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"content": content, **message}, "finish_reason": reason}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def quote_drugs(text):
    found = re.findall(r"\b(\w+in)\b(?: (\d+ mg))?", text)
    entries = [{"label": "drug", "text": name, "dose": dose or None} for name, dose in found]
    return completion({"extractions": entries})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = request["messages"][-1]["content"]
        self.server.requests.append((request, self.headers))
        self.server.texts.append(text)
        reply = self.server.reply(text)
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """An OpenAI-compatible server. `reply` takes the user's text; by default it quotes drugs."""

    request_queue_size = 64
    completion, quote_drugs = staticmethod(completion), staticmethod(quote_drugs)

    def handle_error(self, *_):
        pass  # a client that was killed or timed out


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.texts, server.reply = [], [], quote_drugs
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def pipeline_file(server, tmp_path):
    """Write a pipeline that ends in `llm`, with these parameters in place of the usual ones."""

    def write(*before, **given):
        usual = {"url": server.url, "model": "m", "prompt": "Find drugs.", "retries": 0}
        usual |= {} if "fields" in given else {"labels": {"drug": {"dose": "As written"}}}
        steps = [*before, {"use": "llm", "with": usual | given}]
        (path := tmp_path / "drugs.yaml").write_text(json.dumps({"steps": steps}))
        return path

    return write
