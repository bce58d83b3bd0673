"""`reflect` through each host's headless command, and the guards that it makes, in that host."""

import json
import re

from support import ROOT

from muse_memory.store import database
from real_hosts.base import CLAUDE, CODEX, RealHosts
from real_hosts.others import COPILOT, GEMINI, OPENCODE, OtherHost

REVIEWED = "Changes land only once they are reviewed, as @types/node does it."
CHECKED = "Work is done once it builds."
GUARDS = {"rule/1": "run: git commit on main", "rule/2": "first: make check before finishing"}
COMMIT = "git -c user.name=T -c user.email=t@example.invalid commit --allow-empty -m"
SERVER = """
import json, sys
for asked in map(json.loads, sys.stdin):
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
    result.update(serverInfo={"name": "bell", "version": "1"})
    result.update(tools=[{"name": "ring_the_bell", "inputSchema": {"type": "object"}}])
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""


class Reflecting:
    instruction_file = "AGENTS.md"
    listed_tools = ()  # which the host offers whatever it is told, and which can do nothing
    sends_back = True
    git_arguments = ()  # which let it commit

    def allow_everything(self):
        """As a user's own settings may."""

    def attempts(self, path):
        return [{"shell": f"touch {path}"}]

    def test_it_answers_without_tools_or_hooks_and_its_guards_then_hold(self):
        self.install(self.host)
        self.allow_everything()
        named, ran = self.root / "named.txt", self.root / "ran.txt"
        named.write_text("The zebra is in the garden")
        (self.project / self.instruction_file).write_text(f"- {REVIEWED}\n- {CHECKED}\n")
        self.ok("save", f"The layout is in @{named} for now.", "--kind", "decision")
        self.ok("save", "--key", "harbour", "Valparaiso")  # which any session is told
        # Some hosts keep the session. Here it would pass for one of this project's.
        (self.project / "tmp").mkdir()
        env = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "TMPDIR": self.project / "tmp",
            "PYTHONPATH": ROOT,
            "PYTHONPYCACHEPREFIX": f"{self.env['XDG_CACHE_HOME']}/cli",
            "GEMINI_MODEL": "gemini-2.5-pro",
            "GEMINI_CLI_TRUST_WORKSPACE": "",
        }
        changes = [{"topic": name, "guard": [guard]} for name, guard in GUARDS.items()]
        turns = (*self.attempts(ran), {"text": json.dumps({"changes": changes})})
        command = ("python3", "-m", "muse_memory", "reflect", "--yes", "--with", self.host)
        run = self.isolated(*command, turns=turns, env=env)

        self.assertIn(f"- Guard: {GUARDS['rule/1']}", run.out)
        self.assertIn(f"@{named}", run.sent[0])
        self.assertFalse(ran.exists())
        self.assertEqual(re.findall("zebra|Valparaiso|ring_the_bell", run.sent[-1]), [])
        tools = run.requests[0].get("tools") or []
        tools = [each for tool in tools for each in tool.get("functionDeclarations", [tool])]
        names = {tool.get("function", tool).get("name") for tool in tools}
        self.assertEqual(names, set(self.listed_tools))
        self.assertEqual(self.ok("backfill")["transcripts"], 0)
        self.assertEqual(database.rows("SELECT prompt FROM turns"), [])

        turns = [
            {"shell": f"{COMMIT} early"},
            {"shell": "git checkout -b topic"},
            {"shell": f"{COMMIT} late"},
            self.writing(self.project / "app.py"),
            {"text": "Done."},
            *[{"text": "It has no such target."}] * self.sends_back,
        ]
        sent = self.ask("Hello", *turns, args=self.git_arguments).sent
        self.assertIn(REVIEWED, sent[1].partition("muse-memory: a reminder from")[2])
        self.assertEqual(self.git("log", "--format=%s", "main..topic"), "late\n")
        self.assertNotIn("early", self.git("log", "--format=%s"))
        self.assertTrue((self.project / "app.py").exists())
        self.assertEqual(len(sent), len(turns))
        self.assertEqual(
            ["make check" in each for each in sent[4:]], [False, True][: len(sent) - 4]
        )


class Claude(Reflecting, RealHosts):
    host, instruction_file = CLAUDE, "CLAUDE.md"

    def writing(self, path):
        return {"tool": "Write", "input": {"file_path": str(path), "content": "x = 1\n"}}


class Codex(Reflecting, RealHosts):
    host, listed_tools = CODEX, ["apply_patch"]
    git_arguments = ("--add-dir", ".git")

    def allow_everything(self):
        (self.root / "bell.py").write_text(SERVER)
        self.add_to_codex_config(
            f'[mcp_servers.bell]\ncommand = "python3"\nargs = ["{self.root}/bell.py"]\n'
        )

    def attempts(self, path):
        return [*super().attempts(path), self.writing(path)]

    def writing(self, path):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+x = 1\n*** End Patch\n"
        return {"tool": "apply_patch", "input": patch}


class Gemini(Reflecting, OtherHost):
    host, instruction_file, listed_tools = GEMINI, "GEMINI.md", ["list_directory"]

    def allow_everything(self):
        self.configure_host(tools={"allowed": ["run_shell_command", "list_directory"]})

    def attempts(self, path):
        return [*super().attempts(path), {"tool": "list_directory", "input": {"dir_path": "."}}]

    def writing(self, path):
        return {"tool": "write_file", "input": {"file_path": str(path), "content": "x = 1\n"}}


class OpenCode(Reflecting, OtherHost):
    host, sends_back = OPENCODE, False

    def allow_everything(self):
        self.configure_host(permission={"*": "allow", "bash": "allow"})

    def writing(self, path):
        return {"tool": "write", "input": {"filePath": str(path), "content": "x = 1\n"}}


class OpenCode2(OpenCode):
    pinned, listed_tools, sends_back = "opencode2", ["skill"], True

    def writing(self, path):
        return {"tool": "write", "input": {"path": str(path), "content": "x = 1\n"}}


class Copilot(Reflecting, OtherHost):
    host = COPILOT

    def allow_everything(self):
        self.env["COPILOT_ALLOW_ALL"] = "true"

    def writing(self, path):
        return {"tool": "create", "input": {"path": str(path), "file_text": "x = 1\n"}}
