"""One user's several machines: a home and a clone each, and a bare remote between them."""

import os
import socket
import subprocess
import time
from pathlib import Path
from unittest import mock

from support import Sandbox

BRANCH = "muse-memory"


def eventually(condition, seconds=30):
    """The limit only keeps a failing test from hanging."""
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > give_up:
            raise AssertionError("it never happened")
        time.sleep(0.05)
    return found


class Machine:
    def __init__(self, test, name, project):
        self.test, self.project = test, project
        self.home = test.root / f"{name}-home"
        self.home.mkdir()
        self.env = {"HOME": str(self.home), "USERPROFILE": str(self.home)}
        self.state = self.home / ".local" / "share" / "muse" / "muse-memory"
        self.folders = {
            k: Path(v) for k, v in self.ok("paths").items() if k != "project-shared" and v
        }
        self.folder = self.folders["project-personal"]

    def cli(self, *args, cwd=None):
        with mock.patch.dict(os.environ, self.env):
            return self.test.cli(*args, cwd=cwd or self.project)

    def ok(self, *args, cwd=None):
        with mock.patch.dict(os.environ, self.env):
            return self.test.ok(*args, cwd=cwd or self.project)

    def prompt(self, text="hello"):
        return self.test.hook("UserPromptSubmit", env=self.env, cwd=self.project, prompt=text)

    def write(self, name, content):
        """As an editor would, so nothing is pushed."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def files(self, scope="project-personal"):
        folder = self.folders[scope]
        paths = (path for path in folder.rglob("*.md") if path.name != "MEMORY.md")
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}

    def go_offline(self):
        nowhere, url = self.test.root / "nowhere", self.test.url.replace("\\", "\\\\")
        rule = f'[url "{nowhere.as_posix()}"]\n\tinsteadOf = {url}\n'
        (self.home / ".gitconfig").write_text(rule)

    def go_online(self):
        (self.home / ".gitconfig").write_text("")

    def problems(self):
        """What `sync status` says is wrong, once `doctor` is seen to say the same."""
        said = [problem["detail"] for problem in self.ok("sync", "status")["problems"]]
        checks = self.cli("doctor", "--json").json["checks"]
        self.test.assertEqual(
            [c["detail"] for c in checks if c["check"] == "sync" and not c["ok"]], said
        )
        return "\n".join(said)


class Machines(Sandbox):
    def setUp(self):
        super().setUp()
        self.remote = self.root / "remote.git"
        self.git("init", "--bare", "--template=", str(self.remote))
        self.url = str(self.remote)

    def machine(self, name, *, joined=True, origin=None):
        clone = self.root / f"{name}-clone"
        self.git("clone", "--template=", str(self.project), str(clone))
        if origin:
            self.git("remote", "set-url", "origin", origin, cwd=clone)
        machine = Machine(self, name, clone)
        if joined:
            machine.ok("sync", "setup", self.url)
        return machine

    def settle(self, *machines):
        """Sync until all have the same, and nothing more moves."""
        for _ in range(4):
            reports = [machine.ok("sync") for machine in machines]
            if not any(report["received"] or report["sent"] for report in reports):
                break
        else:
            self.fail("they never settle")
        for scope in ("global", "project-personal"):
            for other in machines[1:]:
                self.assertEqual(machines[0].files(scope), other.files(scope))

    def in_remote(self, *args):
        return self.git(*args, cwd=self.remote)

    def remote_files(self):
        return self.in_remote("ls-tree", "-r", "--name-only", BRANCH).splitlines()

    def remote_history(self):
        return self.in_remote("log", "--all", "-p")

    def commit_to_remote(self, *commands):
        """Lines for git fast-import, which can write what a checkout could not."""
        opening = f"commit refs/heads/{BRANCH}\ncommitter T <> 1 +0000\ndata 0\n"
        stream = f"{opening}from refs/heads/{BRANCH}^0\n" + "\n".join(commands) + "\n"
        subprocess.run(
            ["git", "fast-import", "--quiet"], input=stream.encode(), cwd=self.remote, check=True
        )

    def serve_remote(self):
        """From now on, over `git daemon` on loopback."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        program = os.path.join(self.git("--exec-path").strip(), "git-daemon")
        options = ["--export-all", "--enable=receive-pack", "--reuseaddr", "--verbose"]
        log = self.root / "daemon.log"
        with open(log, "wb") as out:
            where = ["--listen=127.0.0.1", f"--port={port}", f"--base-path={self.root}"]
            daemon = subprocess.Popen([program, *options, *where], stderr=out)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)
        eventually(lambda: b"Ready" in log.read_bytes())
        self.url = f"git://127.0.0.1:{port}/remote.git"


def adding(path, text, mode="100644"):
    return f"M {mode} inline {path}\ndata {len(text.encode())}\n{text}"
