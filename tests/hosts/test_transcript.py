"""A transcript gives the events that the hooks would have had."""

import json

from support import FIXTURES, Sandbox
from support.hosts import row

from muse_memory import hosts
from muse_memory.hosts.transcript import paths, read_events, skipped

muse, claude_code, codex = map(hosts.named, ("muse", "claude-code", "codex"))
SAMPLES = {
    muse: FIXTURES / "muse-payloads/session.jsonl",
    claude_code: FIXTURES / "claude-code-payloads/transcript.jsonl",
    codex: FIXTURES / "codex-payloads/transcript.jsonl",
}
PROMPT, USED, FAILED, STOP = "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"


def read(host, path, offset=0, unheard=()):
    rows = read_events(host, str(path), offset, unheard)
    return [event for found, _ in rows for event in found or ()]


def outline(events):
    return [(e.name, e.prompt or e.reply or e.tool.command or e.tool.name) for e in events]


class Transcripts(Sandbox):
    def events(self, host, *rows):
        path = self.root / "transcript.jsonl"
        path.write_text("".join(json.dumps(entry) + "\n" for entry in rows))
        return read(host, path)

    def test_each_call_is_paired_with_its_result(self):
        for host, names in {
            muse: [PROMPT, FAILED, USED, USED, STOP],
            claude_code: [PROMPT, USED, FAILED, USED, USED, USED, STOP, PROMPT, STOP, PROMPT],
            codex: [PROMPT, USED, FAILED, USED, USED, USED, STOP, PROMPT, USED, STOP],
        }.items():
            events = read(host, SAMPLES[host])
            self.assertEqual([event.name for event in events], names)
            failure = events[names.index(FAILED)].tool
            self.assertTrue(failure.command and failure.failed and not failure.succeeded)
            self.assertIn("error", failure.output.lower())
            (edit,) = (event.tool for event in events if event.tool.kind == "edit")
            self.assertTrue(edit.succeeded and edit.paths[0].endswith((".py", ".md")))

    def test_reading_can_carry_on_from_any_row(self):
        for host, path in SAMPLES.items():
            whole, so_far = outline(read(host, path)), []
            for events, offset in read_events(host, str(path), 0):
                so_far += events
                self.assertEqual(outline(so_far + read(host, path, offset)), whole)

    def test_a_row_that_is_being_written_is_left_for_later(self):
        path, first = self.root / "transcript.jsonl", row("codex", "user", "Hello")
        path.write_bytes(first + first[:-20])
        self.assertEqual([end for _, end in read_events(codex, str(path), 0)], [len(first)])

    def test_an_unheard_period_has_no_events(self):
        for host, path in SAMPLES.items():
            self.assertEqual(read(host, path, unheard=[(1, 4e9)]), [])
            self.assertIn(None, [found for found, _ in read_events(host, str(path), 0, [(1, 4e9)])])

    def test_a_slash_command_reads_as_it_was_typed(self):
        typed = (PROMPT, "/muse-memory:remember Staging uses port 8443.")
        self.assertIn(typed, outline(read(claude_code, SAMPLES[claude_code])))

    def test_claude_code_rows_say_whose_prompt_they_hold(self):
        prompt = {"type": "user", "message": {"content": "Check the build"}}
        events = self.events(
            claude_code,
            {**prompt, "origin": {"kind": "task-notification"}},
            {**prompt, "isSidechain": True},
            {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Use uv"}},
        )
        self.assertEqual([(e.prompt, e.from_user) for e in events], [("", False), ("Use uv", True)])

    def test_older_codex_rows_are_read(self):
        def item(kind, **fields):
            return {"type": "response_item", "payload": {"type": kind, "call_id": "1", **fields}}

        result = json.dumps({"output": "no rule", "metadata": {"exit_code": 2}})
        events = self.events(
            codex,
            {"type": "event_msg", "payload": {"type": "user_message", "message": "Build it"}},
            item("function_call", name="shell", arguments='{"command": ["bash", "-lc", "make"]}'),
            item("function_call_output", output=result),
            item("function_call", name="exec_command", arguments='{"cmd": "make all"}'),
            item("function_call_output", output="Process exited with code 0\nOutput:\nbuilt"),
            item("web_search_call"),
            {"type": "event_msg", "payload": {"type": "agent_message", "message": "Built."}},
        )
        steps = [(FAILED, "make"), (USED, "make all"), (USED, "web_search")]
        self.assertEqual(outline(events), [(PROMPT, "Build it"), *steps, (STOP, "Built.")])
        self.assertEqual([event.tool.output for event in events[1:3]], ["no rule", "built"])
        self.assertTrue(events[3].tool.is_outside)

    def test_archived_transcripts_are_found_and_compressed_ones_reported(self):
        archived = self.home / ".codex/archived_sessions/rollout-1.jsonl"
        compressed = self.home / ".codex/sessions/2026/01/02/rollout-2.jsonl.zst"
        for path in (archived, compressed):
            path.parent.mkdir(parents=True)
            path.touch()
        self.assertEqual(paths(codex), [str(archived)])
        self.assertEqual((skipped(codex), skipped(muse)), ([str(compressed)], []))
