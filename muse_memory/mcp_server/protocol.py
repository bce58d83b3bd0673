"""JSON-RPC on stdio: a message per line, or framed by Content-Length. Ends when stdin does."""

from __future__ import annotations

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any, BinaryIO

from muse_memory import __version__, hosts
from muse_memory.hosts.event import at, text_at
from muse_memory.mcp_server import calls
from muse_memory.mcp_server.definitions import instructions, offered
from muse_memory.sync import schedule

LARGEST_MESSAGE = 8 * 1024 * 1024
LARGEST_BATCH = 100  # its replies are all held in memory
PROTOCOLS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS = "2026-07-28"  # it has no handshake: each request names its revision and its client
_SUPPORTED = [*PROTOCOLS, STATELESS]
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "memory", "version": __version__}
_COMPLETE = {"resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
UNSUPPORTED_PROTOCOL = -32022
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


class ProtocolError(Exception):
    """Its arguments are the JSON-RPC error's code, message and any data."""


class Server:
    """`directory` overrides whatever the host says about the project."""

    def __init__(self, *, read_only: bool = False, directory: str = "") -> None:
        self._tools = offered(read_only=read_only)
        self._instructions = instructions(read_only=read_only)
        self._directory = directory
        self._client = ""

    def answer(self, data: bytes | None) -> Any:
        """The reply to one message, or None if it needs none."""
        if data is None:
            return _error(None, INVALID_REQUEST, "the message is over 8 MiB")
        try:
            message = json.loads(data)
        except (ValueError, RecursionError):
            return _error(None, PARSE_ERROR, "the message is not valid JSON")
        if isinstance(message, list) and len(message) > LARGEST_BATCH:
            return _error(None, INVALID_REQUEST, f"a batch may have {LARGEST_BATCH} messages")
        if isinstance(message, list) and message:
            return [reply for reply in map(self._reply, message) if reply] or None
        return self._reply(message)

    def _reply(self, message: Any) -> dict[str, Any] | None:
        if not isinstance(message, dict):
            return _error(None, INVALID_REQUEST, "a request must be a JSON object")
        if "id" not in message or "result" in message or "error" in message:
            return None  # a notification, or a response
        number = message["id"]
        if type(number) not in (str, int):
            return _error(None, INVALID_REQUEST, "an id must be a string or an integer")
        try:
            result = self._result(message.get("method"), message.get("params") or {})
        except ProtocolError as error:
            return _error(number, *error.args)
        return {"jsonrpc": "2.0", "id": number, "result": result}

    def _result(self, method: Any, params: Any) -> dict[str, Any]:
        if not isinstance(params, dict):
            raise ProtocolError(INVALID_PARAMS, "params must be an object")
        wanted = text_at(params, "_meta", f"{_META}protocolVersion")
        if method == "initialize" or wanted in ("", *PROTOCOLS):
            return self._common_result(method, params)
        if wanted != STATELESS:
            versions = {"supported": _SUPPORTED, "requested": wanted[:60]}
            raise ProtocolError(UNSUPPORTED_PROTOCOL, "unsupported protocol version", versions)
        if not isinstance(at(params, "_meta", f"{_META}clientCapabilities"), dict):
            raise ProtocolError(INVALID_PARAMS, f"_meta needs {_META}clientCapabilities")
        self._client = text_at(params, "_meta", f"{_META}clientInfo", "name") or self._client
        result = self._common_result(method, params)
        caching = _UNCACHED if method == "tools/list" else {}
        return {**result, **caching, **_COMPLETE}

    def _common_result(self, method: Any, params: dict[str, Any]) -> dict[str, Any]:
        if method in ("initialize", "server/discover"):
            about = {"capabilities": hosts.mcp_capabilities(), "instructions": self._instructions}
            if method == "server/discover":
                return {"supportedVersions": _SUPPORTED, **about, **_UNCACHED, **_COMPLETE}
            self._client = text_at(params, "clientInfo", "name")
            wanted = params.get("protocolVersion")
            version = wanted if wanted in PROTOCOLS else PROTOCOLS[-1]
            return {"protocolVersion": version, "serverInfo": _SERVER, **about}
        if method == "tools/list":
            return {"tools": self._tools}
        if method == "tools/call":
            return self._call(params)
        if method == "ping":
            return {}
        raise ProtocolError(NO_SUCH_METHOD, f"no such method: {str(method)[:60]}")

    def _call(self, params: dict[str, Any]) -> dict[str, Any]:
        tool = next((tool for tool in self._tools if tool["name"] == params.get("name")), None)
        if tool is None:
            raise ProtocolError(INVALID_PARAMS, f"no such tool: {str(params.get('name'))[:60]}")
        meta = params.get("_meta")
        caller = (self._client, meta if isinstance(meta, dict) else {}, self._directory)
        text, failed = calls.run(tool, params.get("arguments"), *caller)
        return {"content": [{"type": "text", "text": text}], "isError": failed}


def _error(number: Any, code: int, message: str, data: object = None) -> dict[str, Any]:
    error = {"code": code, "message": message, **({"data": data} if data else {})}
    return {"jsonrpc": "2.0", **({} if number is None else {"id": number}), "error": error}


def _messages(stream: BinaryIO) -> Iterator[tuple[bytes | None, bool]]:
    """Each message, None if it is too large, and whether it came framed."""
    while line := stream.readline(LARGEST_MESSAGE):
        name, _, length = line[:40].partition(b":")
        if name.lower() == b"content-length" and length.strip().isdigit():
            while stream.readline(1024).strip():
                pass
            size, data = int(length), b""
            while size > 0 and (data := stream.read(min(size, LARGEST_MESSAGE))):
                size -= len(data)
            yield data if int(length) <= LARGEST_MESSAGE else None, True
        elif len(line) == LARGEST_MESSAGE and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = stream.readline(LARGEST_MESSAGE)
            yield None, False
        elif line.strip():
            yield line, False


def serve(*, read_only: bool = False, directory: str = "") -> None:
    server = Server(read_only=read_only, directory=directory)
    # Some hosts end a server by a signal, and what the session filed last should still be pushed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    syncing = nullcontext() if read_only else schedule.in_background()
    with suppress(KeyboardInterrupt), syncing, suppress(BrokenPipeError, KeyboardInterrupt):
        for data, framed in _messages(sys.stdin.buffer):
            if (reply := server.answer(data)) is not None:
                body = json.dumps(reply).encode()
                header = b"Content-Length: %d\r\n\r\n" % len(body)
                sys.stdout.buffer.write(header + body if framed else body + b"\n")
                sys.stdout.buffer.flush()
