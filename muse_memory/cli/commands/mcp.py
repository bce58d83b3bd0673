"""Running the MCP server, for wiring memory up without the plugin."""

from __future__ import annotations

from muse_memory.cli.command import Args, command, switch
from muse_memory.mcp_server.protocol import serve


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
