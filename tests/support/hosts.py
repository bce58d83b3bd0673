"""The three hosts' sample payloads and transcripts, moved into a sandbox."""

import json
import os
from unittest import mock

from support import FIXTURES, ROOT, Sandbox

HOSTS = ("muse", "claude-code", "codex")
_SAMPLE_PROJECTS = ("/home/dev/src/tide_api", "/home/dev/shop")
_ROWS = {
    "muse": lambda role, text: {
        "payload_type": "runtime.session",
        "payload": {
            "event": {"kind": "started", "prompt": text}
            if role == "user"
            else {"kind": "assistant_message_committed", "text": text}
        },
    },
    "claude-code": lambda role, text: {"type": role, "message": {"role": role, "content": text}},
    "codex": lambda role, text: {
        "type": "event_msg",
        "payload": {
            "type": "item_completed",
            "item": {
                "type": "UserMessage" if role == "user" else "AgentMessage",
                "content": [{"type": "text", "text": text}],
            },
        },
    },
}


def samples(host):
    return FIXTURES / f"{host}-payloads"


def row(host, role, text):
    return json.dumps(_ROWS[host](role, text)).encode() + b"\n"


class HostSandbox(Sandbox):
    def localised(self, text):
        for path in _SAMPLE_PROJECTS:
            text = text.replace(path, self.project.as_posix())
        return text.replace("/home/dev", self.home.as_posix())

    def sample(self, host, name):
        return json.loads(self.localised((samples(host) / f"{name}.json").read_text("utf-8")))

    def environment(self, host):
        """What the host adds for a plugin's processes."""
        if host == "claude-code":
            return {"CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_PROJECT_DIR": str(self.project)}
        env = {"CLAUDE_PLUGIN_ROOT": str(ROOT), "PLUGIN_ROOT": str(ROOT)}
        if host == "muse":
            env["MUSE_PLUGIN_ID"] = "muse-memory"
            env["MUSE_PLUGIN_DATA_DIR"] = str(self.data / "plugins" / "data" / "muse-memory")
            env["MUSE_SESSION_ID"] = self.sample(host, "Stop")["session_id"]
        return env

    def send(self, host, name, **changes):
        """Run the hook for a sample payload, as that host would."""
        payload = {**self.sample(host, name), **changes}
        data = json.dumps(payload, default=str).encode()
        return self.hook(payload["hook_event_name"], data=data, env=self.environment(host))

    def reflect_in(self, host, cwd=None, **arguments):
        """Call memory_reflect, as that host would."""
        with mock.patch.dict(os.environ, self.environment(host)):
            return self.tool("memory_reflect", cwd, client=host, **arguments)

    def transcript(self, host):
        """Where the host keeps the sample session's transcript."""
        stop = self.sample(host, "Stop")
        by_date = self.data / "sessions/2026/11/03" / stop["session_id"] / "session.jsonl"
        path = self.root / (stop["transcript_path"] or by_date)
        os.makedirs(path.parent, exist_ok=True)
        return path

    def tool_says(self, text, command="cat notes.txt"):
        call = {"tool_name": "shell", "tool_input": {"command": command}}
        return self.hook("PostToolUse", tool_response=text, **call)

    def filed(self, *args):
        return sorted(topic["summary"] for topic in self.ok("list", *args))

    def queued(self):
        return sorted(proposal["text"] for proposal in self.proposals())
