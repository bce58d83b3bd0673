"""What tests share: a scratch user with a repository, and the product's three front doors."""

import atexit
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import uuid
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
_TITLES = "\nMore notes, by title."
_KEPT = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "WINDIR", "TEMP", "TMP", "TMPDIR")


def _scratch_parent():
    """Memory, if it has room and can run scripts: the product waits for each write to reach the disk."""
    if sys.platform != "linux" or "TMPDIR" in os.environ or not os.access("/dev/shm", os.W_OK):
        return None
    disk = os.statvfs("/dev/shm")
    is_fit = disk.f_bavail * disk.f_frsize > 4e9 and not disk.f_flag & os.ST_NOEXEC
    return "/dev/shm" if is_fit else None


_RUN = Path(tempfile.mkdtemp(prefix="muse-memory-tests-", dir=_scratch_parent())).resolve()
_CACHE = Path(os.environ.get("MUSE_MEMORY_TESTS_CACHE", _RUN / "cache"))
atexit.register(shutil.rmtree, _RUN, ignore_errors=True)

# From here on, even a test that forgets its sandbox cannot find the real home.
OUTER_ENV = dict(os.environ)
for _name in [name for name in os.environ if name.startswith(("XDG_", "MUSE_"))]:
    del os.environ[_name]
os.environ["HOME"] = os.environ["USERPROFILE"] = str(_RUN / "no-sandbox")
sys.path.insert(0, str(ROOT))


def needs(available, reason):
    """Skip for want of an outside tool, except in .ci/run, which provides them all."""
    if available or OUTER_ENV.get("MUSE_MEMORY_TESTS_NO_SKIP"):
        return lambda test: test
    return unittest.skip(reason)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def error(self):
        """The message of a refusal, with or without --json."""
        assert self.status, self
        return self.err.removeprefix("muse-memory: ").rstrip("\n") or self.json["error"]


class Said(NamedTuple):
    """A hook's output: for the model, for the user, and as printed."""

    context: str
    notice: str
    raw: bytes

    @property
    def files(self):
        return files_named(self.context)

    @property
    def lines(self):
        """The topics that are told. An opening names no file for a whole one."""
        return re.findall(r"(?m)^- (.*)", self.context.partition(_TITLES)[0])

    @property
    def titles(self):
        """The topics that an opening only names."""
        return re.findall(r"(?m)^- (.*)", self.context.partition(_TITLES)[2])

    @property
    def requests(self):
        """The ids of the proposals that the agent is asked to save, after /remember."""
        return re.findall(r'(?m)^muse-memory: .*replaces="(\w+)"', self.context)

    @property
    def asks_to_reflect(self):
        return "memory_reflect" in self.context


def files_named(text):
    return re.findall(r"(?m)^- \[[\w:-]+/(.+?\.md)\]", text)


class Sandbox(unittest.TestCase):
    """Each test gets an empty `home` and a git repository, `project`, with one commit."""

    maxDiff = None
    starts_hook_scripts = True  # long tables of cases call the same code in this process

    def setUp(self):
        self.root = Path(tempfile.mkdtemp(dir=_RUN))
        self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        self.home = self.root / "home"
        self.home.mkdir()
        self.data = self.home / ".local" / "share" / "muse"
        self.state = self.data / "muse-memory"
        env = {name: OUTER_ENV[name] for name in _KEPT if name in OUTER_ENV}
        env.update(HOME=str(self.home), USERPROFILE=str(self.home), GIT_CONFIG_NOSYSTEM="1")
        env["XDG_CACHE_HOME"] = str(_CACHE)  # hooks compile once for the whole run
        patch = mock.patch.dict(os.environ, env, clear=True)
        patch.start()
        self.addCleanup(patch.stop)
        self.project = self.repository("project")

    def git(self, *args, cwd=None):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        who += ["-c", "maintenance.auto=false"]  # or each commit starts another process
        return subprocess.check_output(
            ["git", *who, *args], cwd=cwd or self.project, text=True, stderr=subprocess.STDOUT
        )

    def repository(self, name):
        path = self.root / name
        path.mkdir(parents=True)
        self.git("init", "-b", "main", cwd=path)
        self.git("commit", "--allow-empty", "-m", f"Start {uuid.uuid4()}", cwd=path)
        return path

    def cli(self, *args, stdin=b"", cwd=None):
        """Run the command line in this process, piped."""
        from muse_memory.cli.main import main

        data = stdin.encode() if isinstance(stdin, str) else stdin
        source, out, err = (io.TextIOWrapper(io.BytesIO(b), "utf-8") for b in (data, b"", b""))
        with mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err):
            try:
                status = main(["--cwd", str(cwd or self.project), *map(str, args)])
            except SystemExit as stop:
                status = stop.code
        out.flush()
        err.flush()
        texts = (s.buffer.getvalue().decode().replace(os.linesep, "\n") for s in (out, err))
        return Result(status, *texts)

    def ok(self, *args, **options):
        """The JSON of a command that has to succeed."""
        result = self.cli(*args, "--json", **options)
        self.assertEqual(result.status, 0, result)
        return result.json

    def cli_process(self, *args, cwd=None, env=None, **options):
        """Start the command line as a process of its own."""
        ours = {"PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": str(_CACHE / "cli")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-S", "-m", "muse_memory", *map(str, args)],
            cwd=cwd or self.project,
            env={**os.environ, **ours, **(env or {})},
            **{**pipes, **options},
        )

    def hook(self, event, session="one", *, env=None, data=None, **fields):
        """Run a hook. It is sent as Muse sends it, unless `fields` or `env` differ."""
        from muse_memory.lifecycle.hook import respond

        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project)}
        data = json.dumps({**payload, **fields}, default=str).encode() if data is None else data
        if self.starts_hook_scripts:
            raw = self._run_script(event, data, {**os.environ, **(env or {})})
        else:
            # Undoing a patch empties the environment for a moment, which other threads would see.
            with mock.patch.dict(os.environ, env) if env else nullcontext():
                raw = respond(event, data)
        output = json.loads(raw or "{}")
        context = output.get("hookSpecificOutput", {}).get("additionalContext", "")
        return Said(context, output.get("systemMessage", ""), raw)

    def _run_script(self, event, data, env):
        script = ROOT / "hooks" / (re.sub(r"(?<!^)([A-Z])", r"_\1", event).lower() + ".py")
        command = [sys.executable, "-I", "-S", str(script)]
        done = subprocess.run(
            command, input=data, cwd=self.project, env=env, capture_output=True, timeout=60
        )
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout

    def turn(self, prompt, reply="Done.", session="one", **options):
        """A prompt and the Stop that follows. Returns what the prompt hook said."""
        said = self.hook("UserPromptSubmit", session, prompt=prompt, **options)
        self.hook("Stop", session, last_assistant_message=reply, **options)
        return said

    def tool(self, name, cwd=None, /, client="", **arguments):
        """Call an MCP tool in this process. Returns its text."""
        from muse_memory.mcp_server.protocol import Server

        params = {"name": name, "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        server = Server(directory=str(cwd or self.project))
        if client:
            hello = {**request, "method": "initialize", "params": {"clientInfo": {"name": client}}}
            server.answer(json.dumps(hello).encode())
        result = server.answer(json.dumps(request).encode())
        text = result["result"]["content"][0]["text"]
        self.assertEqual(result["result"]["isError"], text.startswith("error:"))
        return text

    def hold(self, text, kind="rule"):
        """Leave a proposal that only the user can accept: the agent saves it after reading a page."""
        self.hook("PostToolUse", "reader", tool_name="mcp__docs__fetch", tool_response=text)
        self.assertIn("waits for review", self.tool("memory_save", text=text, kind=kind))
        self.hook("SessionEnd", "reader")

    def folder(self, scope="project-personal", cwd=None):
        return Path(self.ok("paths", cwd=cwd)[scope])

    def write(self, name, content, scope="project-personal"):
        """Put a topic in place, as an editor would."""
        path = self.folder(scope) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, **values):
        path = self.home / ".config" / "muse" / "memory" / "config.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))

    def topics(self, *args, **options):
        return sorted(row["file"] for row in self.ok("list", *args, **options))

    def proposals(self):
        scopes = self.ok("pending", "--limit", "2000")["scopes"]
        return [item for queue in scopes.values() for item in queue["items"]]

    def files_holding(self, text):
        """Every file in the sandbox that has this text in its name or its bytes."""
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return [path for path in paths if text in str(path) or text.encode() in path.read_bytes()]

    def errors_logged(self):
        log = self.state / "diagnostics.log"
        return log.read_text("utf-8") if log.exists() else ""
