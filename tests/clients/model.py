"""A model that follows a script, behind the APIs of Anthropic, OpenAI and Google."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

LAST_WORDS = "That is all done."


class Call(NamedTuple):
    tool: str
    arguments: object


def anthropic(step):
    if isinstance(step, Call):
        block = {
            "type": "tool_use",
            "id": f"toolu_{uuid.uuid4().hex}",
            "name": step.tool,
            "input": {},
        }
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    yield {
        "type": "message_start",
        "message": message | {"model": "m", "content": [], "usage": usage},
    }
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def openai_responses(step):
    """Codex's model calls every tool from a script."""
    key = uuid.uuid4().hex
    if isinstance(step, Call):
        item = {
            "type": "custom_tool_call",
            "call_id": key,
            "namespace": "functions",
            "name": "exec",
        }
        item["input"] = f"text(await tools.{step.tool}({json.dumps(step.arguments)}))"
    else:
        item = {"type": "message", "id": f"msg_{key}", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": step}]
    yield {"type": "response.created", "response": {"id": key}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": key}}


def openai_chat(step):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, reason = {"content": step}, "stop"
    yield {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}


def google(step):
    if isinstance(step, Call):
        part = {"functionCall": {"name": step.tool, "args": step.arguments}}
    else:
        part = {"text": step}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


APIS = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":streamGenerateContent": google,
}


class Model(ThreadingHTTPServer):
    """Each request that offers tools is kept in `requests`, and gets the next of the `steps`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps, self.requests = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        api = next((api for end, api in APIS.items() if path.endswith(end)), None)
        if not api:
            self.send_error(404)
            return
        # The other requests are for such things as the conversation's title.
        step = LAST_WORDS
        if json.loads(body).get("tools") or '"additional_tools"' in body:
            self.server.requests.append(body)
            if self.server.steps:
                step = self.server.steps.pop(0)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(step):
            if "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
