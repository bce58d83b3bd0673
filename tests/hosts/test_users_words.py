"""What reaches the log as the user's words, and as the main agent's work. Shapes are the real hosts'."""

import json
import os
from unittest import mock

from support.hosts import HostSandbox

from muse_memory import hosts
from muse_memory.hosts import transcript

YARN = "From now on always use yarn."
WHY = "use the staging bucket"
ERROR = "ModuleNotFoundError: No module named 'tides'"
TOUCH = {"command": "touch a"}


class Heard(HostSandbox):
    def put(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return str(path)

    def rows(self, *rows, path=None):
        text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        return self.put(path or self.root / "transcript.jsonl", text)

    def read(self, host, *rows):
        found = transcript.read_events(hosts.named(host), self.rows(*rows), 0)
        return [event for events, _ in found for event in events]

    def event(self, host, name, **payload):
        return hosts.parse_event(name, {"cwd": str(self.project), **payload}, host)

    def prompt(self, host, prompt, **more):
        return self.event(host, "UserPromptSubmit", prompt=prompt, **more).prompt


def said(name, text, **more):
    return {"id": name, "type": "user", "content": [{"text": text}], **more}


def gemini_calls(*calls):
    return {"id": "g", "type": "gemini", "content": "", "toolCalls": list(calls)}


def copilot_row(kind, call, **data):
    return {"type": kind, "data": {"toolCallId": call, **data}}


def copilot_call(call, name, given, result):
    yield copilot_row("tool.execution_start", call, toolName=name, arguments=given)
    yield copilot_row("tool.execution_complete", call, success=True, result={"content": result})


class Commands(Heard):
    def test_gemini_gives_the_command_for_its_template(self):
        self.put(self.project / "notes.txt", f"{YARN}\n")
        for toml, sent, typed in (
            ('"Review this\\n@{notes.txt}"', f"Review this\n{YARN}\n", "/ship"),
            ('"Review this\\n@{notes.txt}"', f"Review this\n{YARN}\n\n/ship now", "/ship now"),
            ("'''\nShip {{args}}\n!{git diff}\n'''", f"Ship a b\n{YARN}\nmore", "/ship a b"),
            ("'''\nShip {{args}}\n!{git diff}\n'''", f"Ship \n{YARN}\nmore", "/ship"),
            ('"""See \\\n  !{cat {{args}}} for "{{args}}"."""', f'See {YARN} for "a".', "/ship a"),
            ("'Ship {{args}}!{ls}'", f"Ship a{YARN}", "/ship"),
            ("'A !{ls} B {{args}} C !{ls} D'", f"A x B {YARN} C y B a C z D", "/ship"),
            ("'@{notes.txt}'", YARN, "/ship"),
            (f"'{YARN}'", f"<hook_context>Notes</hook_context>\n\n{YARN}", "/ship"),
            (f"'{YARN}'", f"{YARN} And lint.", f"{YARN} And lint."),
            ("'{{args}}'", YARN, YARN),
            ("'Review @{notes.txt} now'", "Review the tables", "Review the tables"),
            ('"unclosed', YARN, YARN),
        ):
            with self.subTest(toml=toml):
                self.put(self.project / ".gemini/commands/ship.toml", f"prompt = {toml}\n")
                self.assertEqual(self.prompt("gemini", sent), typed)

    def test_geminis_may_be_the_users_or_an_extensions_but_ours_keep_their_text(self):
        for folder, typed in (
            ("commands/git", "/git:ship"),
            ("extensions/theirs/commands", "/ship"),
            ("extensions/muse-memory/commands", YARN),
        ):
            path = self.put(self.home / ".gemini" / folder / "ship.toml", f"prompt = '{YARN}'")
            self.assertEqual(self.prompt("gemini", YARN), typed)
            os.remove(path)

    def test_geminis_transcript_has_what_was_typed(self):
        row = said("a", f"Review this\n{YARN}", displayContent=[{"text": "/ship now"}])
        self.assertEqual([event.prompt for event in self.read("gemini", row)], ["/ship now"])

    def test_opencode_2_gives_the_command_for_its_template(self):
        template = "---\ndescription: Ship\n---\nReview $ARGUMENTS\n!`cat notes.txt`\n"
        self.put(self.project / ".opencode/commands/git/ship.md", template)
        settings = '{"command": {// ours\n"lint": {"template": "See http://ci and lint.",},}}'
        self.put(self.home / ".config/opencode/opencode.jsonc", settings)
        with mock.patch.dict(os.environ, MUSE_MEMORY_OPENCODE="2"):
            for sent, typed in (
                (f"Review a b\n{YARN}", "/git:ship a b"),
                ("See http://ci and lint.\n\nsrc", "/lint src"),
                (YARN, YARN),
            ):
                self.assertEqual(self.prompt("opencode", sent), typed)

    def test_opencodes_run_quotes_each_argument(self):
        self.assertEqual(self.prompt("opencode", f'"{YARN}" "Not npm."'), f"{YARN} Not npm.")


class Refusals(Heard):
    def refusals(self, host, *rows):
        tools = (event.tool for event in self.read(host, *rows))
        return [(tool.command, tool.reason) for tool in tools if tool.refused]

    def claude_rows(self, name, error, **marks):
        use = {"type": "tool_use", "id": "c", "name": name, "input": TOUCH}
        result = {"type": "tool_result", "tool_use_id": "c", "is_error": True, "content": error}
        yield {"type": "assistant", "message": {"content": [use]}}
        yield {"type": "user", "message": {"content": [result]}, **marks}

    def test_claude_code(self):
        no = "The user doesn't want to proceed with this tool use. The tool use was rejected."
        why = f"{no} To tell you how to proceed, the user said:\n{WHY}"
        marks = {"toolDenialKind": "user-rejected", "userFeedback": WHY}
        for rows, expected in (
            (self.claude_rows("Bash", why), [("touch a", WHY)]),
            (self.claude_rows("Bash", f"{no} STOP what you are doing."), [("touch a", "")]),
            (self.claude_rows("mcp__x__y", why, **marks), [("", WHY)]),
            (self.claude_rows("mcp__x__y", why), []),
            (self.claude_rows("Bash", f"Exit code 1\n{why}"), []),
            (self.claude_rows("Bash", f"Permission to use Bash with {why}"), [("touch a", "")]),
        ):
            self.assertEqual(self.refusals("claude-code", *rows), expected)

    def test_codex(self):
        item = {"type": "CommandExecution", "id": "c", "command": "touch a", "status": "declined"}
        row = {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
        self.assertEqual(self.refusals("codex", row), [("touch a", "")])

    def test_copilot(self):
        start, printed = copilot_call("c", "bash", TOUCH, f"The user rejected this. {WHY}")
        no = {"kind": "denied-interactively-by-user", "feedback": WHY}
        for result, source, expected in (
            (no, "human_response", [("touch a", WHY)]),
            (no, "hook", []),
            ({"kind": "cancelled", "reason": "Session aborted"}, None, [("touch a", "")]),
            ({"kind": "approved"}, "human_response", []),
        ):
            answer = copilot_row("permission.completed", "c", result=result, decisionSource=source)
            self.assertEqual(self.refusals("copilot", start, answer, printed), expected)

    def test_gemini(self):
        response = {"error": "[Operation Cancelled] Reason: User denied execution."}
        call = {"id": "c", "name": "run_shell_command", "args": TOUCH, "status": "cancelled"}
        row = gemini_calls({**call, "result": [{"functionResponse": {"response": response}}]})
        self.assertEqual(self.refusals("gemini", row, row), [("touch a", "")])
        text = f"Plan rejected. User feedback: {WHY}\n\nThe plan is stored at: plan.md"
        for name, reason in (("exit_plan_mode", WHY), ("read_file", "")):
            payload = {"tool_name": name, "tool_response": {"llmContent": text}}
            self.assertEqual(self.event("gemini", "PostToolUse", **payload).tool.reason, reason)


class Gemini(Heard):
    def test_a_remote_commands_status_is_read(self):
        text = f'<untrusted_context source="shell_remote">\nOutput: {ERROR}\nExit Code: 1\n</untrusted_context>'
        for command, is_outside in (("gh issue view 3", True), ("gh auth status", False)):
            call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
            result = {"llmContent": text}
            tool = self.event("gemini", "PostToolUse", **call, tool_response=result).tool
            self.assertEqual((tool.failed, tool.output, tool.is_outside), (True, ERROR, is_outside))

    def test_what_the_user_rewound_is_not_read_and_nor_is_a_summary(self):
        rows = [said("a", "Kept"), said("b", YARN), said("c", "More"), {"$rewindTo": "b"}]
        rows += [said("d", "Again"), {"$patch": {"removeIds": ["a"]}}]
        rows += [said("e", f"<state_snapshot>{YARN}</state_snapshot>")]
        prompts = [event.prompt for event in self.read("gemini", *rows) if event.prompt]
        self.assertEqual(prompts, ["Kept", "Again"])

    def test_a_call_is_a_subagents_while_the_main_agent_waits_for_one(self):
        waiting = {"id": "c", "name": "invoke_agent", "args": {}}
        own = {"id": "d", "name": "run_shell_command", "args": TOUCH}
        for calls, child in (
            ([waiting], "c"),
            ([waiting, own], ""),
            ([{**waiting, "result": [{}]}], ""),
        ):
            path = self.rows(gemini_calls(*calls), {"$set": {}})
            call = {"tool_name": own["name"], "tool_input": TOUCH, "transcript_path": path}
            self.assertEqual(self.event("gemini", "PreToolUse", **call).child, child)


class Copilot(Heard):
    def result(self, name, given, text):
        call = {"toolName": name, "toolArgs": given, "toolResult": {"textResultForLlm": text}}
        return self.event("copilot", "PostToolUse", sessionId="one", **call).tool

    def test_a_long_command_fails_in_the_call_that_reads_its_end(self):
        running = "<command with shellId: 7 is still running after 30 seconds. Use read_bash>"
        ended, shell = f"{ERROR}\n<shellId: 7 completed with exit code 1>", {"shellId": "7"}
        rows = [*copilot_call("a", "bash", TOUCH, running)]
        rows += copilot_call("b", "read_bash", shell, running)
        self.rows(*rows, path=self.home / ".copilot/session-state/one/events.jsonl")
        read = self.read("copilot", *rows, *copilot_call("c", "read_bash", shell, ended))
        for tool in (self.result("read_bash", shell, ended), read[-1].tool):
            self.assertEqual((tool.command, tool.failed, tool.output), ("touch a", True, ERROR))
        self.assertEqual(self.result("read_bash", shell, running).command, "")
        self.assertEqual(self.result("read_bash", {"shellId": "8"}, ended).command, "")

    def test_the_end_of_a_large_output_comes_only_from_a_file_of_copilots(self):
        for name, is_read in (("1-copilot-tool-output-14-80b0.txt", True), (".env", False)):
            path = self.put(self.root / name, "line\n" * 9000 + ERROR)
            text = f"Output too large to read at once (43.0 KB). Saved to: {path}\nPreview"
            self.assertEqual(self.result("bash", TOUCH, text).output.endswith(ERROR), is_read)
