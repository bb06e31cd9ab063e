"""A scripted model that speaks Anthropic's and OpenAI's streaming protocols."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Shell(NamedTuple):
    command: str


class Write(NamedTuple):
    path: str
    text: str


class Call(NamedTuple):
    """Any other tool. Text for arguments makes it one of Codex's custom tools."""

    name: str
    arguments: dict | str


class Script(NamedTuple):
    prompt: str
    calls: list[tuple[str, Call]]
    closing: str
    requests: list[dict]


class Model:
    """Replies are picked by the request's text and never by its number, since clients make side calls."""

    def __init__(self):
        self.requests = []
        self._scripts = []
        self._ids = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def script(self, prompt, calls=(), closing="Done."):
        """Answer the prompt with each call in turn, then with text. Gives the list that its requests go into."""
        self._scripts.append(Script(prompt, [(f"call_{next(self._ids):06}", call) for call in calls], closing, []))
        return self._scripts[-1].requests

    def reply(self, request):
        """(id, a call or text)."""
        self.requests.append(request)
        text = json.dumps(request, ensure_ascii=False)
        for script in reversed(self._scripts):
            if json.dumps(script.prompt, ensure_ascii=False)[1:-1] in text:
                script.requests.append(request)
                waiting = ((id, call) for id, call in script.calls if id not in text)
                return next(waiting, (f"msg_{next(self._ids)}", script.closing))
        return f"msg_{next(self._ids)}", "Nothing is scripted for this."


def _anthropic(id, reply):
    usage = {"input_tokens": 10, "output_tokens": 10}
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": id, "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    message = {
        "id": f"msg_{id}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    yield "message_start", {"message": message}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    stop = "tool_use" if isinstance(reply, Call) else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": usage}
    yield "message_stop", {}


def _openai(id, reply):
    if not isinstance(reply, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    elif isinstance(reply.arguments, str):
        item = {"type": "custom_tool_call", "call_id": id, "name": reply.name, "input": reply.arguments}
    else:
        item = {"type": "function_call", "call_id": id, "name": reply.name, "arguments": json.dumps(reply.arguments)}
    usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
    yield "response.created", {"response": {"id": f"resp_{id}"}}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": {"id": f"resp_{id}", "usage": usage}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        protocol = {"/v1/messages": _anthropic, "/v1/responses": _openai}.get(self.path.partition("?")[0])
        if not protocol:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, data in protocol(*self.server.model.reply(json.loads(body))):
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode())

    def log_message(self, *_):
        pass
