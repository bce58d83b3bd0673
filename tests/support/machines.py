"""One user's several machines: a home and a clone each, and a bare remote between them."""

import copy
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest import mock

from muse_memory.sync import schedule
from support import ROOT, Sandbox

BRANCH = "muse-memory"
# The product's own limits in seconds would fail these tests on a slow machine.
PATIENCE = 600
_UNHURRIED = dict.fromkeys(
    ("PULL_EVERY", "IN_BACKGROUND", "AFTER_A_COMMAND", "AT_THE_END"), PATIENCE
)
_SERVER = """
import json, os, runpy, sys
sys.pycache_prefix = os.path.join(os.environ["XDG_CACHE_HOME"], "cli")
root, seconds, sys.argv = sys.argv[1], json.loads(sys.argv[2]), sys.argv[2:]
sys.path.insert(0, root)
from muse_memory.sync import schedule
vars(schedule).update(seconds)
runpy.run_path(os.path.join(root, "mcp", "server.py"), run_name="__main__")
"""


def eventually(condition, seconds=PATIENCE / 4):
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

    def is_told(self, rule):
        """A Stop that runs out of time leaves the filing to the next."""
        self.prompt(rule)

        def is_filed():
            self.test.hook("Stop", env=self.env, cwd=self.project, last_assistant_message="Done.")
            return any(rule.encode() in data for data in self.files().values())

        eventually(is_filed)

    def last_sync(self):
        [(record,)] = self.sql("SELECT value FROM records WHERE kind = 'sync' AND key = 'last'")
        return json.loads(record)["synced"]

    def sql(self, statement):
        with closing(sqlite3.connect(self.state / "state.db", 60, isolation_level=None)) as db:
            return db.execute(statement).fetchall()

    def has_synced_since(self, before):
        eventually(lambda: self.last_sync() != before)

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

    def reroute(self, target):
        """Git on this machine goes there, in place of the remote."""
        url = self.test.url.replace("\\", "\\\\")
        (self.home / ".gitconfig").write_text(f'[url "{target}"]\n\tinsteadOf = {url}\n')

    def go_offline(self):
        self.reroute((self.test.root / "nowhere").as_posix())

    def go_online(self):
        (self.home / ".gitconfig").write_text("")

    def cached(self):
        """Every object in the local git directory."""
        everything = ("cat-file", "--batch-all-objects", "--batch")
        command = ["git", f"--git-dir={self.state / 'sync' / 'git'}", *everything]
        return subprocess.run(command, capture_output=True).stdout

    def problems(self):
        """What `sync status` says is wrong, once `doctor` is seen to say the same."""
        said = [problem["detail"] for problem in self.ok("sync", "status")["problems"]]
        checks = self.cli("doctor", "--json").json["checks"]
        self.test.assertEqual(
            [c["detail"] for c in checks if c["check"] == "sync" and not c["ok"]], said
        )
        return "\n".join(said)


class Session:
    """The MCP server, as a host runs it on that machine."""

    def __init__(self, machine, *options, **seconds):
        timing = json.dumps({**_UNHURRIED, "LOOK_EVERY": 0.05, **seconds})
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _SERVER, str(ROOT), timing, *options],
            cwd=machine.project,
            env={**os.environ, **machine.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        machine.test.addCleanup(self.end)
        self.ask("ping")

    def ask(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, name, **arguments):
        return self.ask("tools/call", name=name, arguments=arguments)["content"][0]["text"]

    def end(self):
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait(PATIENCE / 4)


class _AsksForALogin(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="memory"')
        self.end_headers()

    def log_message(self, *_):
        pass


class Machines(Sandbox):
    def setUp(self):
        super().setUp()
        for patch in (mock.patch.multiple(schedule, **_UNHURRIED),):
            patch.start()
            self.addCleanup(patch.stop)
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
        quiet = 0  # machines in a row that are known to have what the remote has
        for machine in machines * 4:
            quiet = 1 if machine.ok("sync")["sent"] else quiet + 1
            if quiet > len(machines):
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

    def refusing_server(self):
        server = HTTPServer(("127.0.0.1", 0), _AsksForALogin)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/memory.git"

    def hang(self, machine):
        """Its remote never answers. Returns a function that waits until git has called it."""
        listener = socket.create_server(("127.0.0.1", 0))
        listener.settimeout(PATIENCE / 4)
        self.addCleanup(listener.close)
        machine.reroute(f"git://127.0.0.1:{listener.getsockname()[1]}/memory.git")
        return lambda: self.addCleanup(listener.accept()[0].close)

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
        eventually(lambda: b"Ready" in log.read_bytes() or daemon.poll() is not None)
        self.url = f"git://127.0.0.1:{port}/remote.git"
        if b"already in use" in log.read_bytes():  # another suite took the port meanwhile
            self.serve_remote()


class Pair(Machines):
    """`a` and `b` have joined. That is done once, and later tests get a copy at the same path."""

    _made = {}

    @staticmethod
    def prepare(a):
        """What `a` has before it joins."""

    def setUp(self):
        super().setUp()
        if self.prepare not in self._made:
            self.a = self.machine("a", joined=False)
            self.prepare(self.a)
            self.a.ok("sync", "setup", self.url)
            self.b = self.machine("b")
            kept = shutil.copytree(self.root, f"{self.root}-kept")
            names = ("root", "project", "remote", "url", "a", "b")
            self._made[self.prepare] = kept, {n: copy.copy(getattr(self, n)) for n in names}
        else:
            kept, parts = self._made[self.prepare]
            vars(self).update({name: copy.copy(part) for name, part in parts.items()})
            shutil.copytree(kept, self.root)
            self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        for machine in (self.a, self.b):
            machine.test, machine.env = self, dict(machine.env)


def adding(path, text, mode="100644"):
    return f"M {mode} inline {path}\ndata {len(text.encode())}\n{text}"


def processes_in(folder):
    """The command lines of the processes that work in this folder or below it, on Linux."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append((process / "cmdline").read_bytes())
    return found
