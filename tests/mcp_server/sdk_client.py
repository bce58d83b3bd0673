"""Run by test_sdk.py, in a Python that has the official SDK: makes the calls on standard input."""

import asyncio
import json
import sys

from mcp_types.version import LATEST_PROTOCOL_VERSION

from mcp import Client, StdioServerParameters


async def converse(server, mode, calls):
    async with Client(
        StdioServerParameters(**server), mode=mode, read_timeout_seconds=60
    ) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(name, arguments) for name, arguments in calls]
        spoken = client.protocol_version
    return {
        "spoken": spoken,
        "newest": LATEST_PROTOCOL_VERSION,
        "tools": {tool.name: bool(tool.annotations.read_only_hint) for tool in tools},
        "results": [[result.is_error, result.content[0].text] for result in results],
    }


if __name__ == "__main__":
    json.dump(asyncio.run(converse(**json.load(sys.stdin))), sys.stdout)
