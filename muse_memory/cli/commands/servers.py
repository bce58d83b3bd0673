"""The commands that run until they are stopped: the web page and the MCP server."""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress

from muse_memory import programs
from muse_memory.cli.command import Args, between, command, flag, switch
from muse_memory.cli.terminal import say
from muse_memory.mcp_server.protocol import serve
from muse_memory.sync import schedule
from muse_memory.ui.server import Server
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


@command(
    "ui",
    "Everyday",
    flag("--port", type=between(0, 65535), default=0, metavar="N", help="default: a free one"),
    switch("--no-browser", "only print the URL"),
    needs_workspace=False,
    examples=("ui", "ui --port 7777 --no-browser"),
)
def run_ui(args: Args) -> None:
    """Browse, review and edit memory in a local web page

    It listens on 127.0.0.1 until you press Ctrl-C. Whoever has the URL can act as you.
    """
    with Workspace(getattr(args, "cwd", "."), Caller(BY_USER)) as ws:
        start = ws.project.start
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that sync gets its last push
    with Server(start, args.port) as server, schedule.in_background(), suppress(KeyboardInterrupt):
        print(json.dumps({"url": server.url}) if "json" in args else server.url, flush=True)
        say("Press Ctrl-C to stop.", error=True)
        if not args.no_browser:
            _open(server.single_use_url())
        server.serve_forever()


def _open(url: str) -> None:
    # With no screen, `webbrowser` would start Lynx, which runs no JavaScript, in this terminal.
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen or sys.platform in ("darwin", "win32"):
        os.environ.update(programs.search_variables())
        # Some browsers' commands do not return.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


@command(
    "mcp",
    "For hosts and scripts",
    switch("--read-only", "offer only the tools that read"),
    needs_workspace=False,
    examples=("mcp --read-only",),
)
def run_mcp(args: Args) -> None:
    """Serve the memory tools over MCP on stdio"""
    serve(read_only=args.read_only, directory=getattr(args, "cwd", ""))
