import os
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "hooks"))
from _common import import_the_package, private_cache

if cache := private_cache():  # a prefix that cannot be written would recompile the standard library
    sys.pycache_prefix, sys.dont_write_bytecode = cache, False
import_the_package()
from muse_memory.mcp_server.protocol import serve

serve(read_only="--read-only" in sys.argv)
