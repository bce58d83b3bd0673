import os
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "hooks"))
from _common import prepare

prepare()
from muse_memory.mcp_server.protocol import serve

serve(read_only="--read-only" in sys.argv)
