"""Sessions in which there is something to learn, as Claude Code reports them."""

import json
import os
import re
import time
import uuid

from support.hosts import HostSandbox

HOST = "claude-code"


def in_turn(*cases):
    """Run a test for each case, in a sandbox of its own. A tuple is several arguments."""

    def decorate(test):
        def run(self):
            for number, case in enumerate(cases):
                if number:
                    self.setUp()
                with self.subTest(case):
                    test(self, *(case if isinstance(case, tuple) else (case,)))
                    self.assertEqual(self.errors_logged(), "")

        run.__name__ = test.__name__
        return run

    return decorate


class Teaching(HostSandbox):
    starts_hook_scripts = False

    def says(self, prompt, session="one", **more):
        return self.send(HOST, "UserPromptSubmit", prompt=prompt, session_id=session, **more)

    def replies(self, reply="Done.", session="one"):
        return self.send(HOST, "Stop", last_assistant_message=reply, session_id=session)

    def teaches(self, prompt, reply="Done.", session="one", **more):
        """A whole turn. Returns what the prompt hook said."""
        said = self.says(prompt, session, **more)
        self.send(HOST, "Stop", last_assistant_message=reply, session_id=session, **more)
        return said

    def opens(self, session="later"):
        return self.send(HOST, "SessionStart", session_id=session)

    def calls(self, tool, arguments, response="", session="one"):
        call = {"tool_name": tool, "tool_input": arguments, "tool_response": response}
        return self.send(HOST, "PostToolUse-bash", session_id=session, **call)

    def passes(self, command, output="", session="one"):
        return self.calls("Bash", {"command": command}, {"stdout": output}, session)

    def fails(self, command, output, session="one"):
        call = {"tool_input": {"command": command}, "error": f"Exit code 1\n{output}"}
        return self.send(HOST, "PostToolUseFailure-bash", session_id=session, **call)

    def edits(self, name, session="one"):
        return self.calls("Edit", {"file_path": str(self.project / name)}, session=session)

    def fetches(self, text):
        return self.calls("WebFetch", {"url": "https://example.invalid/"}, text)

    def is_approved(self, session="one", tool="memory_save", **arguments):
        """Whether this call would run without a permission prompt."""
        name = f"mcp__plugin_muse-memory_memory__{tool}"
        call = {"tool_name": name, "tool_input": arguments, "session_id": session}
        return b'"allow"' in self.send(HOST, "PreToolUse", **call).raw

    def earlier_session(self, *turns, days_ago=40):
        """A transcript that no hook has seen. Each turn is a prompt and its reply."""
        name, rows = str(uuid.uuid4()), []
        for number, said in enumerate(turns):
            moment = time.gmtime(time.time() - days_ago * 86_400 + 60 * number)
            common = {
                "cwd": str(self.project),
                "timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", moment),
            }
            for role, content in (
                ("user", said[0]),
                ("assistant", [{"type": "text", "text": said[1]}]),
            ):
                rows.append({"type": role, "message": {"role": role, "content": content}, **common})
        path = self.home / ".claude" / "projects" / "project" / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
        os.utime(path, (time.time() - days_ago * 86_400,) * 2)
        return name

    def brief(self, cwd=None):
        return self.tool("memory_reflect", cwd, client=HOST)

    def reflects(self, *changes, brief=None, cwd=None):
        """The agent reads the brief and answers. Returns what it is told."""
        batch = re.search(r'batch="(\w+)"', brief or self.brief(cwd))[1]
        return self.tool("memory_reflect", cwd, client=HOST, batch=batch, changes=list(changes))
