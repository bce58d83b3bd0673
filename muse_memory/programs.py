"""Finding a program on PATH, never in the current directory, which may be untrusted."""

from __future__ import annotations

import os
import sys


def find(name: str) -> str:
    """Its absolute path, or empty. On Windows, `shutil.which` tries the current directory first."""
    endings = [""]
    if sys.platform == "win32":
        known = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
        endings = [""] if name.lower().endswith(tuple(filter(None, known))) else known
    folders = [""] if os.path.dirname(name) else _folders()  # a path is the user's own choice
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    found = next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), "")
    return found and os.path.abspath(found)


def search_variables() -> dict[str, str]:
    """For the environment of a program that starts others by name."""
    return {
        "PATH": os.pathsep.join(_folders()) or os.devnull,
        "NoDefaultCurrentDirectoryInExePath": "1",
    }


def _folders() -> list[str]:
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
