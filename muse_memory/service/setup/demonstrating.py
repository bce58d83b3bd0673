"""Two short sessions, played through the real hook scripts as a host would play them."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from typing import Any

from muse_memory.service.setup import installing
from muse_memory.service.setup.scratch import scratch_project
from muse_memory.service.topics import browsing
from muse_memory.service.workspace import BY_USER, Workspace
from muse_memory.store import diagnostics, files

RULE = "Always run ruff before pushing"
DECISION = "We decided to store invoice amounts as integer cents"
CHATTER = "Thanks, that looks good"
RELATED = "Add a discount to the invoice amounts we store"
UNRELATED = "Why does the logo look blurry on phones?"
HOOK_SECONDS = 60


class _Host:
    """Runs hooks, and keeps what the model would have been told."""

    def __init__(self, plugin: str, project: str) -> None:
        self._plugin, self._project = plugin, project
        self.errors: list[str] = []

    def play(self, session: str, *prompts: str) -> dict[str, Any]:
        opening = self._hook("SessionStart", session, source="startup")
        turns = []
        for prompt in prompts:
            told = self._hook("UserPromptSubmit", session, prompt=prompt)
            self._hook("Stop", session, last_assistant_message="Done.")
            turns.append({"prompt": prompt, "context": told})
        self._hook("SessionEnd", session)
        return {"opening": opening, "turns": turns}

    def _hook(self, event: str, session: str, **fields: str) -> str:
        script = re.sub(r"(?<!^)([A-Z])", r"_\1", event).lower() + ".py"
        payload = {"hook_event_name": event, "session_id": session, "cwd": self._project, **fields}
        try:
            done = subprocess.run(
                [sys.executable, "-I", "-S", os.path.join(self._plugin, "hooks", script)],
                input=json.dumps(payload).encode(),
                cwd=self._project,
                capture_output=True,
                timeout=HOOK_SECONDS,
            )
            if done.returncode or done.stderr:
                complaint = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
                self.errors.append(f"{event} exited {done.returncode}: {complaint}")
            output = json.loads(done.stdout or "{}")
        except (subprocess.TimeoutExpired, ValueError) as error:
            self.errors.append(f"{event}: {error}")
            return ""
        return str(output.get("hookSpecificOutput", {}).get("additionalContext", ""))


def demo() -> dict[str, Any]:
    with scratch_project() as project:
        plugin = os.path.join(os.path.dirname(project), "plugin")
        installing.copy_plugin(plugin)  # what `install` would hand to a host
        host = _Host(plugin, project)
        first = host.play("first", RULE, DECISION, CHATTER)
        with Workspace(project, BY_USER) as ws:
            topics = browsing.list_topics(ws)
        second = host.play("second", RELATED, UNRELATED)
        errors = host.errors + _logged_errors()
    learned = [
        {key: topic[key] for key in ("scope", "file", "kind", "summary")} for topic in topics
    ]
    related, unrelated = (turn["context"] for turn in second["turns"])
    kept = "\n".join(topic["summary"] for topic in learned)
    checks = {
        "learned": RULE in kept and DECISION in kept and CHATTER not in kept,
        "rule_opens_session": RULE in second["opening"],
        "decision_recalled": DECISION in related,
        "unrelated_is_silent": not unrelated,
        "hooks_ran_cleanly": not errors,
    }
    return {
        "ok": all(checks.values()),
        "checks": checks,
        "sessions": [first, second],
        "learned": learned,
        "errors": errors,
    }


def _logged_errors() -> list[str]:
    """The log's headlines; the log itself goes with the scratch home."""
    log = (files.read_bytes(diagnostics.log_path()) or b"").decode("utf-8", "replace")
    return [line for line in log.splitlines() if line[:1].isdigit()]
