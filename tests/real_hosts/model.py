"""A scripted model on loopback, that speaks the streams of Anthropic, OpenAI and Gemini.

A turn is one reply:

    {"text": "Done."}                              the final answer
    {"shell": "make test"}                         the host's shell tool; it really runs
    {"mcp": "memory_save", "input": {...}}         a tool of our MCP server
    {"tool": "Read", "input": {...}}               any tool, by the host's name for it
    {"tool": "apply_patch", "input": "*** ..."}    a free-form tool (Codex)

In the input of one of our tools, "batch": BATCH stands for the id in the latest brief.
Add "tokens": N to report that much context as used, which provokes a compaction, and "namespace"
for a Codex tool that has one. Compactions and subagents take their turns from the same list.
"""

from __future__ import annotations

import json
import re
import threading
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
BATCH = "(the id of the latest brief)"
PORT = 8765  # always free, since each run has a network namespace of its own


def anthropic_events(turn: Json, request: Json) -> Iterator[Json]:
    """One turn as an Anthropic Messages stream."""
    key = uuid.uuid4().hex[:16]
    if "text" in turn:
        block: Json = {"type": "text", "text": ""}
        delta: Json = {"type": "text_delta", "text": turn["text"]}
    else:
        name, arguments = turn.get("tool"), turn.get("input", {})
        if "shell" in turn:
            name, arguments = "Bash", {"command": turn["shell"]}
        elif "mcp" in turn:
            # Deferred tools are only named in the prompt, so look through the whole request.
            found = re.search(rf"mcp__[\w-]+__{re.escape(turn['mcp'])}\b", json.dumps(request))
            name = found.group() if found else turn["mcp"]
        block = {"type": "tool_use", "id": f"toolu_{key}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": turn.get("tokens", 10), "output_tokens": 1}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "content": []}
    stop = {"stop_reason": "end_turn" if "text" in turn else "tool_use"}
    yield {"type": "message_start", "message": dict(message, model=request["model"], usage=usage)}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def responses_events(turn: Json, request: Json) -> Iterator[Json]:
    """One turn as an OpenAI Responses stream."""
    key = uuid.uuid4().hex[:16]
    name, arguments = turn.get("tool") or turn.get("mcp"), turn.get("input", {})
    if "shell" in turn:
        name, arguments = "exec_command", {"cmd": turn["shell"]}
    item: Json = {"call_id": f"call_{key}", "name": name}
    if "text" in turn:
        content = [{"type": "output_text", "text": turn["text"]}]
        item = {"type": "message", "id": f"msg_{key}", "role": "assistant", "content": content}
    elif isinstance(arguments, str):
        item.update(type="custom_tool_call", input=arguments)
    else:
        item.update(type="function_call", arguments=json.dumps(arguments))
        if "mcp" in turn:
            item["namespace"] = "mcp__memory"
        elif "namespace" in turn:
            item["namespace"] = turn["namespace"]
    tokens = turn.get("tokens", 10)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{key}", "usage": usage}}


def _function_call(turn: Json, request: Json, shell: str) -> tuple[str, Json]:
    if "shell" in turn:
        return shell, {"command": turn["shell"], "description": "Run it"}
    if "mcp" in turn:
        found = re.search(rf'"name": "([\w-]*{turn["mcp"]})"', json.dumps(request["tools"]))
        return found[1] if found else turn["mcp"], turn.get("input", {})
    return turn["tool"], turn.get("input", {})


def chat_events(turn: Json, request: Json) -> Iterator[Json]:
    """One turn as an OpenAI Chat Completions stream."""
    key = uuid.uuid4().hex[:16]
    delta: Json = {"role": "assistant", "content": turn.get("text")}
    if "text" not in turn:
        shell = "shell" if '"name": "shell"' in json.dumps(request.get("tools")) else "bash"
        name, arguments = _function_call(turn, request, shell)
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{key}", "type": "function", "function": function}
        delta["tool_calls"] = [call]
    chunk = {"id": key, "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
    tokens = turn.get("tokens", 10)
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    end = {"index": 0, "delta": {}, "finish_reason": "stop" if "text" in turn else "tool_calls"}
    yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**chunk, "choices": [end], "usage": usage}


def gemini_events(turn: Json, request: Json) -> Iterator[Json]:
    """One turn as a Gemini stream."""
    part: Json = {"text": turn.get("text")}
    if "text" not in turn:
        name, arguments = _function_call(turn, request, "run_shell_command")
        part = {"functionCall": {"name": name, "args": arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": {"promptTokenCount": turn.get("tokens", 10)}}


_ROUTES = {
    "messages": anthropic_events,
    "responses": responses_events,
    "completions": chat_events,
    "streamGenerateContent": gemini_events,
}


class MockModel(ThreadingHTTPServer):
    """Answers each model request with the next turn, and keeps the request bodies."""

    def __init__(self, turns: list[Json]) -> None:
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.turns = list(turns)
        self.requests: list[Json] = []
        self._lock = threading.Lock()

    def next_turn(self, request: Json) -> Json:
        with self._lock:
            self.requests.append(request)
            turn = self.turns.pop(0) if self.turns else {"text": "(end of script)"}
        if "mcp" in turn and turn.get("input", {}).get("batch") == BATCH:
            conversation = json.dumps([request.get(k) for k in ("messages", "input", "contents")])
            ids = re.findall(r'batch=\\+"(\w+)', conversation)
            turn["input"]["batch"] = ids[-1] if ids else ""
        return turn


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        events = _ROUTES.get(re.split("[/:]", self.path.partition("?")[0])[-1])
        if events is None:
            self.send_error(404)
            return
        request = json.loads(body)
        turn = self.server.next_turn(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(turn, request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if events is chat_events:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, format: str, *args: Any) -> None:
        pass
