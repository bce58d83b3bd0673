"""Real Claude Code and Codex, headless, in a scratch home, against a scripted model.

Every host process gets a network namespace with only loopback, an environment built from nothing
and a dummy key. The hosts come from MUSE_MEMORY_TESTS_HOSTS, a node_modules/.bin folder with the
versions in .ci/package.json, and never from PATH.

    class Feature(RealHosts):
        def test_it(self):
            self.install(CODEX)
            self.assertIn("...", self.talk(CODEX, "a prompt", {"shell": "ls"}).sent[-1])
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from support import OUTER_ENV, ROOT, Sandbox, needs

from real_hosts.model import PORT

CLAUDE, CODEX = BOTH = ("claude-code", "codex")
SELECTOR = "muse-memory@muse-memory"
_PROGRAMS = OUTER_ENV.get("MUSE_MEMORY_TESTS_HOSTS", "")
_CONVERSATION = {
    CLAUDE: "claude -p --output-format stream-json --verbose",
    CODEX: "codex exec --json --skip-git-repo-check --sandbox workspace-write "
    "--dangerously-bypass-hook-trust",  # stands for the user's answer to "Hooks need review"
}
_ALLOWING = (
    "--permission-mode dontAsk --allowedTools Bash Read Edit Write mcp__plugin_muse-memory_memory"
)
# By default Codex asks only about a tool that writes.
ALWAYS_ASK = """
[plugins."muse-memory@muse-memory".mcp_servers.memory]
default_tools_approval_mode = "prompt"
"""
_CODEX_ALLOWING = 'mcp_servers.memory.tools.{}.approval_mode="approve"'
_CODEX_CONFIG = f"""\
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 30000 # a scripted model calls our tools at once, on a busy machine too
analytics.enabled = false
feedback.enabled = false
features.apps = false
features.remote_plugin = false

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{PORT}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class Run(NamedTuple):
    status: int
    out: str
    err: str
    requests: list  # the bodies sent to the model, in order
    unplayed: list

    @property
    def sent(self):
        """Every string in each request, as one text to search."""
        return ["\n".join(_strings(request)) for request in self.requests]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


@needs(
    _PROGRAMS and sys.platform == "linux" and shutil.which("unshare") and shutil.which("node"),
    "needs Linux, unshare, node and MUSE_MEMORY_TESTS_HOSTS; .ci/run provides the hosts",
)
class RealHosts(Sandbox):
    host = ""  # for `ask`

    def setUp(self):
        super().setUp()
        self.assertTrue(_PROGRAMS, "MUSE_MEMORY_TESTS_HOSTS is not set")
        self.bin = self.root / "bin"
        for folder in (self.bin, self.home / "tmp", self.home / ".codex"):
            folder.mkdir()
        programs = {name: Path(_PROGRAMS, name).absolute() for name in ("claude", "codex")}
        programs.update(python3=sys.executable, node=shutil.which("node"), git=shutil.which("git"))
        for name, path in programs.items():
            (self.bin / name).symlink_to(Path(path).resolve(strict=True))
        (self.home / ".codex" / "config.toml").write_text(_CODEX_CONFIG)
        self.env = {
            "PATH": str(self.bin),
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"],
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "MOCK_API_KEY": "dummy",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "MCP_CONNECTION_NONBLOCKING": "false",  # as the grace period does for Codex
            "MCP_CONNECT_TIMEOUT_MS": "30000",
        }

    def add_program(self, name, pinned=""):
        (self.bin / name).symlink_to(Path(_PROGRAMS, pinned or name).resolve(strict=True))

    def add_script(self, name, body):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def copy_of_the_repository(self, folder):
        strays = shutil.ignore_patterns(".git", ".venv", "__pycache__", "tests")
        return shutil.copytree(ROOT, folder, ignore=strays, dirs_exist_ok=True)

    def published(self):
        """A git repository with the plugin in it."""
        origin = self.copy_of_the_repository(self.repository("origin"))
        self.git("add", ".", cwd=origin)
        self.git("commit", "-m", "The plugin", cwd=origin)
        return origin

    @contextmanager
    def each_hook_running_once(self, host):
        """Around a session of one prompt. No hook that is meant for another host may start."""
        log = self.root / f"{host}.log"
        self.add_script("python3", f'echo "$*" >> "{log}"; exec "{sys.executable}" "$@"')
        yield
        started = re.findall(r"(?m)(?:hooks/|; import )(\w+).* ([\w-]+)$", log.read_text())
        self.assertEqual({name for _, name in started}, {host})
        scripts = sorted(script for script, _ in started if script != "session_end")
        self.assertEqual(scripts, ["session_start", "stop", "user_prompt_submit"])
        self.assertLessEqual(started.count(("session_end", host)), 1)  # hosts may not wait for it

    def isolated(self, *command, stdin="", turns=(), env=None, cwd=None):
        """Run a command that has to succeed. Its PATH holds the hosts, python3, node and git."""
        job = {
            "command": command,
            "cwd": cwd or self.project,
            "env": {**self.env, **(env or {})},
            "stdin": stdin,
            "turns": turns,
        }
        # The PID namespace ends whatever a host leaves running.
        unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if os.geteuid() != 0:
            unshare += ["--map-current-user", "--keep-caps"]
        done = subprocess.run(
            [*unshare, sys.executable, "-B", "-S", Path(__file__).with_name("isolated.py")],
            input=json.dumps(job, default=str),
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        run = Run(*json.loads(done.stdout))
        self.assertEqual(run.status, 0, f"{command}\n{run.out}\n{run.err}")
        return run

    def muse_memory(self, *args, source=ROOT):
        """The JSON of our command line, run from `source` with the hosts on its PATH."""
        env = {"PYTHONPATH": source, "PYTHONPYCACHEPREFIX": f"{self.env['XDG_CACHE_HOME']}/cli"}
        run = self.isolated("python3", "-S", "-m", "muse_memory", *args, "--json", env=env)
        return json.loads(run.out)

    def install(self, *hosts, source=ROOT):
        """`muse-memory install`, in the hosts named or in both."""
        return self.muse_memory("install", *(f"--host={host}" for host in hosts), source=source)

    def add_to_codex_config(self, text):
        with open(self.home / ".codex" / "config.toml", "a") as file:
            file.write(text)

    def talk(self, host, prompt, *turns, args=(), cwd=None, allowing=True):
        """One session. The model plays `turns` (see model.py), then says "Done." unless they end in text."""
        if not (turns and "text" in turns[-1]):
            turns = (*turns, {"text": "Done."})
        if host == CLAUDE and allowing:
            args = [*_ALLOWING.split(), *args]
        elif allowing:
            is_by_hand = "[mcp_servers.memory]" in (self.home / ".codex/config.toml").read_text()
            owner = "" if is_by_hand else "plugins.muse-memory@muse-memory."
            for tool in ("memory_save", "memory_manage"):
                args = ["-c", owner + _CODEX_ALLOWING.format(tool), *args]
        command = [*_CONVERSATION[host].split(), *args, *(["-"] if host == CODEX else [])]
        env = {"PATH": f"{self.bin}:/usr/bin:/bin"}
        run = self.isolated(*command, stdin=prompt, turns=turns, env=env, cwd=cwd)
        self.assertEqual(run.unplayed, [], run.out)
        self.assertEqual(self.errors_logged(), "")
        return run

    def ask(self, prompt, *turns, **options):
        return self.talk(self.host, prompt, *turns, **options)
