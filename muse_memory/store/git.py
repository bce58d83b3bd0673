"""What a checkout says about itself. Only `ask` starts a process, so hooks seldom call it."""

from __future__ import annotations

import os

from muse_memory.store import files


class Checkout:
    """A working tree, its own git directory, and the one that it shares with other worktrees."""

    def __init__(self, root: str, git_directory: str) -> None:
        self.root = root
        self.git_directory = git_directory
        common = _first_line(os.path.join(git_directory, "commondir"))
        self.common = os.path.realpath(os.path.join(git_directory, common))
        self.main_root = root
        if common:
            parent, name = os.path.split(self.common)
            self.main_root = parent if name == ".git" else self.common

    def branch(self) -> str:
        """The current branch; empty when HEAD is detached."""
        return _first_line(os.path.join(self.git_directory, "HEAD")).partition("refs/heads/")[2]


def find_checkout(directory: str) -> Checkout | None:
    while True:
        dot_git = os.path.join(directory, ".git")
        if os.path.isfile(os.path.join(dot_git, "HEAD")):
            return Checkout(directory, dot_git)
        pointer = _first_line(dot_git).partition("gitdir: ")[2]
        if pointer:
            return Checkout(directory, os.path.realpath(os.path.join(directory, pointer)))
        if os.path.dirname(directory) == directory:
            return None
        directory = os.path.dirname(directory)


def _first_line(path: str) -> str:
    try:
        return os.fsdecode(files.read_bytes(path, 4096) or b"").partition("\n")[0].strip()
    except OSError:
        return ""


def ask(directory: str, *arguments: str, timeout: float = 3) -> str | None:
    """Git's answer: empty if it says no, None if it is missing or too slow."""
    import subprocess

    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-C", directory, *arguments],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return "" if done.returncode else done.stdout.decode("utf-8", "replace").strip()


def normalised_origin(url: str) -> str:
    """`host/path`, the same for the https and ssh forms, and without any credential."""
    url = url.strip().rstrip("/").removesuffix(".git")
    scheme, separator, rest = url.partition("://")
    if scheme == "file":
        return rest
    if separator:
        host, _, path = rest.partition("/")
    else:
        host, colon, path = url.partition(":")
        if not colon or "/" in host or len(host) == 1:  # a local path
            return url
    return f"{host.rpartition('@')[2].partition(':')[0]}/{path.strip('/')}".lower()
