"""Starts a hook. Bytecode goes to a private cache or nowhere, never into the plugin."""

import gc
import os
import sys


def cache_bytecode_privately() -> None:
    """Muse disables a plugin that gains a __pycache__, and compiling on every event is slow."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser(os.path.join("~", ".cache"))
    cache = os.path.join(base, "muse-memory")
    try:
        if os.path.isabs(cache) and not os.path.isdir(cache):
            os.makedirs(cache, 0o700, exist_ok=True)
    except OSError:
        return
    # A prefix that cannot be written would recompile the standard library too.
    if os.path.isabs(cache) and os.access(cache, os.W_OK):
        sys.pycache_prefix, sys.dont_write_bytecode = cache, False


def prepare() -> None:
    cache_bytecode_privately()
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    __import__("muse_memory")
    del sys.path[0]  # or every standard module would be looked for in the plugin first


def run(event: str) -> None:
    try:
        gc.disable()  # the process is over before cycles could matter
        prepare()
        from muse_memory import shortcut

        host, data = "".join(sys.argv[1:2]), shortcut.read_payload()  # a manifest names its host
        outcome = shortcut.answer(event, host, data)
        if outcome != shortcut.DONE:
            from muse_memory.lifecycle.hook import main

            main(event, host, data, renews_cues=outcome == shortcut.STALE)
    finally:
        os._exit(0)  # whatever happened; it also skips the interpreter's slow teardown
