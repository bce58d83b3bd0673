"""Three short sessions of a scripted agent, played through the real hook scripts and MCP server."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field

from muse_memory.admin import install
from muse_memory.admin.scratch_project import scratch_project
from muse_memory.hosts import Host
from muse_memory.hosts.event import BY_HAND, all_text, at, text_at
from muse_memory.store import error_log, files

# No pattern would catch this remark.
REMARK = "CI was red for an hour over lint, and ruff takes two seconds before a push"
COMMAND, ERROR = "pytest", "KeyError: 'DATABASE_URL'"
WORKS = "make test"
# What the scripted agent saves, if it is asked to reflect and finds the quote in its brief.
RULE = {
    "text": "Run ruff before pushing, because CI fails on lint errors.",
    "kind": "rule",
    "keywords": ["checks", "linter"],
    "because": "ruff takes two seconds before a push",
}
FIX = {
    "text": "Run `make test`, not pytest, because it sets DATABASE_URL.",
    "kind": "fix",
    "keywords": ["tests", "database"],
    "because": ERROR,
}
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
    note: str = ""  # what the agent saved in a reflection
    shown: str = ""  # what the user was shown of that
    stop: str = ""  # what the user was shown, if the command was stopped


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

    def prompt(self, prompt: str) -> Moment:
        return self._play(Moment(prompt=prompt), "UserPromptSubmit", prompt=prompt)

    def fail(self) -> Moment:
        moment = Moment(command=COMMAND, error=ERROR)
        return self._play(moment, "PostToolUseFailure", **_shell(COMMAND), error=ERROR)

    def run(self, command: str) -> None:
        self._play(Moment(command=command), "PostToolUse", **_shell(command))

    def reflect(self) -> Moment:
        brief = self._tool({})
        batch = re.search(r'batch="(\w+)"', brief)
        changes = [change for change in (RULE, FIX) if str(change["because"]) in brief]
        self._tool({"batch": batch[1] if batch else "", "changes": changes})
        after = self._hook("PostToolUse", tool_name=f"{BY_HAND}memory_reflect")
        note = " ".join(str(change["text"]) for change in changes)
        self.sessions[-1].append(Moment(note=note, shown=text_at(after, "systemMessage")))
        return self.sessions[-1][-1]

    def edit(self, name: str) -> None:
        self._hook("PostToolUse", **_shell(f"sed -i s/floor/round/ {name}"))

    def attempt(self, command: str) -> Moment:
        return self._play(Moment(command=command), "PreToolUse", **_shell(command))

    def end(self) -> None:
        self._hook("Stop", last_assistant_message="Done.")
        self._hook("SessionEnd")

    def _play(self, moment: Moment, event: str, /, **fields: object) -> Moment:
        output = self._hook(event, **fields)
        moment.context = text_at(output, "hookSpecificOutput", "additionalContext")
        if text_at(output, "hookSpecificOutput", "permissionDecision") == "deny":
            moment.stop = text_at(output, "systemMessage")
        self.sessions[-1].append(moment)
        return moment

    def _tool(self, arguments: dict[str, object]) -> str:
        call = {"name": "memory_reflect", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        result = at(self._run("mcp/server.py", message), "result")
        if not result or at(result, "isError"):
            self.errors.append(f"memory_reflect: {all_text(result)}")
        return all_text(result)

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
        once = host.fail()
        host.run(WORKS)
        host.end()

        host.start()
        host.prompt(REMARK)
        twice = host.fail()
        host.run(WORKS)
        reflection = host.reflect()
        host.end()

        opening = host.start()
        unrelated = host.prompt(UNRELATED)
        host.edit("logo.py")
        too_early, in_order = host.attempt(PUSH), host.attempt(LINT)
        host.end()
        # The log's headlines; the log itself goes with the scratch home.
        log = files.text_of(error_log.log_path())
        errors = host.errors + [line for line in log.splitlines() if line[:1].isdigit()]
    is_asked_in_time = "memory_reflect" in twice.context and not once.context
    checks = {
        "correction_learned": str(RULE["text"]).rstrip(".") in reflection.shown,
        "failure_learned": is_asked_in_time and str(FIX["text"]).rstrip(".") in reflection.shown,
        "rule_opens_session": str(RULE["text"]) in opening.context,
        "fix_comes_back": str(FIX["text"]) in opening.context,
        "rule_stops_the_call": bool(too_early.stop) and not in_order.stop,
        "unrelated_is_silent": not unrelated.context,
        "hooks_ran_cleanly": not errors,
    }
    return Demo(all(checks.values()), checks, host.sessions, errors)
