"""Scripted programs that take a host's place on PATH."""

import json
import os
import shlex
import sys

# Muse's plugin commands as its contract describes them. This is no evidence about a live Muse.
MUSE = """
import os, shutil
if os.environ.get("MUSE_EXPERIMENTAL_PLUGINS") != "1":
    sys.exit("plugins are not available in this build")
root = Path.home() / ".local/share/muse/plugins"
source, cache = root / "source", root / "cache/local/muse-memory"
root.mkdir(parents=True, exist_ok=True)
if args[:4] == ["plugins", "marketplace", "add", "muse-memory"] and not source.exists():
    source.write_text(args[4])
elif args == ["plugins", "marketplace", "update", "muse-memory"] and source.exists():
    pass
elif args == ["plugins", "marketplace", "remove", "muse-memory"] and source.exists():
    source.unlink()
elif args == ["plugins", "install", "muse-memory@muse-memory"] and not cache.exists():
    shutil.copytree(source.read_text(), cache / "digest/package", symlinks=True)
    record = {"muse-memory": {"source": {"path": source.read_text()}}}
    (root / "installed.json").write_text(json.dumps(record, ensure_ascii=False), "utf-8")
elif args == ["plugins", "update", "muse-memory"] and cache.exists():
    shutil.rmtree(cache)
    shutil.copytree(source.read_text(), cache / "digest/package", symlinks=True)
elif args == ["plugins", "enable", "muse-memory"] and cache.exists():
    pass
elif args == ["plugins", "remove", "muse-memory"] and cache.exists():
    shutil.rmtree(cache)
    (root / "installed.json").write_text("{}")
else:
    sys.exit("refused")
"""
# What Copilot CLI keeps in its settings when it installs from a folder.
COPILOT_PLUGINS = """
path = Path.home() / ".copilot/settings.json"
path.parent.mkdir(exist_ok=True)
settings = json.loads(path.read_text()) if path.exists() else {}
if args[:3] == ["plugin", "marketplace", "add"]:
    settings["extraKnownMarketplaces"] = {"muse-memory": {"source": {"path": args[3]}}}
elif args == ["plugin", "install", "muse-memory@muse-memory"] and settings:
    settings["enabledPlugins"] = {args[2]: True}
else:
    sys.exit("refused")
path.write_text(json.dumps(settings))
"""
_OPENING = """
import json, sys
from pathlib import Path
args = sys.argv[1:]
with open(Path(__file__).with_suffix(".calls"), "a") as calls:
    print(json.dumps(args), file=calls)
"""


def put_program(folder, name, source=""):
    """A program that notes its arguments, then runs the Python in `source`."""
    folder.mkdir(exist_ok=True)
    script = folder / f"{name}-script.py"
    script.write_text(_OPENING + source)
    if os.name == "nt":
        (folder / f"{name}.cmd").write_text(f'@"{sys.executable}" -I -S "{script}" %*\n')
    else:
        command = shlex.join([sys.executable, "-I", "-S", str(script)])
        (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / name).chmod(0o755)


def calls_to(folder, name):
    log = folder / f"{name}-script.calls"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
