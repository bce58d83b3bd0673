import os
import sys

with open(os.path.join(os.path.dirname(__file__), "..", "hooks", "_common.py"), "rb") as common:
    exec(common.read() + b"prepare()")

from muse_memory.mcp_server.protocol import serve

serve(read_only="--read-only" in sys.argv)
