"""Three short sessions of a scripted agent, played through the real hook scripts and MCP server."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from muse_memory.admin import install
from muse_memory.admin.scratch_project import scratch_project
from muse_memory.hosts import Host
from muse_memory.hosts.event import text_at
from muse_memory.store import error_log, files
from muse_memory.text import decode


class Wording(NamedTuple):
    """What the scripted agent saves, if a hook asks it to."""

    title: str
    text: str
    description: str


CORRECTION = "Why didn't you run ruff on that? CI is red again"
RULE = Wording(
    "Run ruff before pushing",
    "Run ruff before pushing, because CI fails on lint errors.",
    "Which checks come before a push?",
)
COMMAND, ERROR = "pytest", "KeyError: 'DATABASE_URL'"
FIX = Wording(
    "Run tests with make",
    "Run `make test`, not pytest, because it sets DATABASE_URL.",
    "How do I run the tests?",
)
PUSH, LINT = "git push", "ruff check . && git push"
UNRELATED = "Why does the logo look blurry on phones?"
SECONDS_TO_ANSWER = 60


@dataclass
class Moment:
    """A prompt or a command (neither, as a session starts), and what came of it."""

    prompt: str = ""
    command: str = ""
    error: str = ""
    context: str = ""  # what the hook told the agent
    note: str = ""  # what the agent saved in answer
    stop: str = ""  # what the user was shown, if the command was stopped
    saved: str = ""  # the file, as the server names it


@dataclass
class Demo:
    ok: bool
    checks: dict[str, bool]
    sessions: list[list[Moment]]
    errors: list[str]


@dataclass
class _Host:
    """Calls the plugin as a host would, and keeps what happened."""

    plugin: str
    project: str
    sessions: list[list[Moment]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def start(self) -> Moment:
        self.sessions.append([])
        return self._play(Moment(), "SessionStart", source="startup")

    def prompt(self, prompt: str, answer: Wording | None = None) -> Moment:
        return self._play(Moment(prompt=prompt), "UserPromptSubmit", answer, prompt=prompt)

    def fail(self, answer: Wording) -> Moment:
        moment = Moment(command=COMMAND, error=ERROR)
        return self._play(moment, "PostToolUseFailure", answer, **_shell(COMMAND), error=ERROR)

    def edit(self, name: str) -> None:
        self._hook("PostToolUse", **_shell(f"sed -i s/floor/round/ {name}"))

    def attempt(self, command: str) -> Moment:
        return self._play(Moment(command=command), "PreToolUse", **_shell(command))

    def end(self) -> None:
        self._hook("Stop", last_assistant_message="Done.")
        self._hook("SessionEnd")

    def _play(
        self, moment: Moment, event: str, answer: Wording | None = None, /, **fields: object
    ) -> Moment:
        output = self._hook(event, **fields)
        moment.context = text_at(output, "hookSpecificOutput", "additionalContext")
        if text_at(output, "hookSpecificOutput", "permissionDecision") == "deny":
            moment.stop = text_at(output, "systemMessage")
        if answer and (request := re.search(r'replaces="(\w+)"', moment.context)):
            moment.note, moment.saved = answer.text, self._save(answer, request[1])
        self.sessions[-1].append(moment)
        return moment

    def _save(self, answer: Wording, proposal: str) -> str:
        call = {"name": "memory_save", "arguments": {**answer._asdict(), "replaces": proposal}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        reply = json.dumps(self._run("mcp/server.py", message))
        saved = re.search(r"Saved (\S+\.md)", reply)
        if not saved:
            self.errors.append(f"memory_save: {reply}")
        return saved[1] if saved else ""

    def _hook(self, event: str, **fields: object) -> object:
        script = re.sub(r"(?<!^)([A-Z])", r"_\1", event).lower()
        session = f"session-{len(self.sessions)}"
        payload = {"hook_event_name": event, "session_id": session, "cwd": self.project, **fields}
        return self._run(f"hooks/{script}.py", payload)

    def _run(self, script: str, message: object) -> object:
        try:
            done = subprocess.run(
                [sys.executable, "-I", "-S", os.path.join(self.plugin, script), Host.name],
                input=f"{json.dumps(message)}\n".encode(),
                cwd=self.project,
                capture_output=True,
                timeout=SECONDS_TO_ANSWER,
            )
            if done.returncode or done.stderr:
                complaint = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
                self.errors.append(f"{script} exited {done.returncode}: {complaint}")
            return json.loads(done.stdout or "{}")
        except (subprocess.TimeoutExpired, ValueError) as error:
            self.errors.append(f"{script}: {error}")
            return {}


def _shell(command: str) -> dict[str, object]:
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def demo() -> Demo:
    with scratch_project() as project:
        plugin = os.path.join(os.path.dirname(project), "plugin")
        install.copy_plugin(plugin)  # what `install` would hand to a host
        host = _Host(plugin, project)

        host.start()
        host.prompt("Round the invoice totals")
        once = host.fail(FIX)
        host.end()

        host.start()
        correction = host.prompt(CORRECTION, RULE)
        host.edit("invoice.py")
        too_early, in_order = host.attempt(PUSH), host.attempt(LINT)
        twice = host.fail(FIX)
        host.end()

        opening = host.start()
        unrelated = host.prompt(UNRELATED)
        host.end()
        # The log's headlines; the log itself goes with the scratch home.
        log = decode(files.read_bytes(error_log.log_path()) or b"")
        errors = host.errors + [line for line in log.splitlines() if line[:1].isdigit()]
    checks = {
        "correction_learned": bool(correction.saved),
        "failure_learned": bool(twice.saved) and not once.context,
        "rule_opens_session": RULE.text in opening.context,
        "fix_comes_back": FIX.text in opening.context,
        "rule_stops_the_call": bool(too_early.stop) and not in_order.stop,
        "unrelated_is_silent": not unrelated.context,
        "hooks_ran_cleanly": not errors,
    }
    return Demo(all(checks.values()), checks, host.sessions, errors)
