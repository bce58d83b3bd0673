import os
import sys

# The prefix spares compiling `_common` on every event.
cache = (os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) + "/muse-memory"
sys.pycache_prefix = cache if os.path.isabs(cache) and os.access(cache, os.W_OK) else None
sys.dont_write_bytecode = not sys.pycache_prefix
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from _common import run

run("UserPromptSubmit")
