import json
import os
from unittest import mock

from support.hosts import HOSTS, HostSandbox, row, samples

from muse_memory import hosts
from muse_memory.hosts.event import EVENTS

DEPLOY_RULE = "From now on, always run the tests before a deploy."
POSTGRES = "We decided to use Postgres 16."
TIDE = ["Always run make check before committing.", "We decided to store tide readings in UTC."]
PORT_ERROR = "error: port 5432 is in use"
README = "# Shop\nWe use Postgres.\n"


class Payloads(HostSandbox):
    def names(self, host):
        names = [path.stem for path in sorted(samples(host).glob("[A-Z]*.json"))]
        self.assertGreater(len(names), 15)
        return names

    def event(self, host, name, **env):
        payload = self.sample(host, name)
        with mock.patch.dict(os.environ, {**self.environment(host), **env}):
            return hosts.parse_event(payload["hook_event_name"], payload)

    def test_every_sample_gets_output_that_all_hosts_accept(self):
        self.ok("save", "Always store the readings in the UTC time zone")
        for host in HOSTS:
            spoke = set()
            for name in self.names(host):
                event = name.partition("-")[0]
                with self.subTest(host=host, sample=name):
                    said = self.send(host, name) if event in EVENTS else None
                    if said and said.raw:
                        expected = {"systemMessage": said.notice} if said.notice else {}
                        if said.context:
                            spoke.add(event)
                            body = {"hookEventName": event, "additionalContext": said.context}
                            expected["hookSpecificOutput"] = body
                        self.assertEqual(json.loads(said.raw), expected)
            self.assertIn("SessionStart", spoke)
            self.assertFalse(spoke & {"Stop", "PreCompact", "SessionEnd"})
        self.assertEqual(self.errors_logged(), "")

    def test_the_sender_is_recognised_with_or_without_the_plugins_variables(self):
        for host in HOSTS:
            for name in self.names(host):
                with self.subTest(host=host, sample=name):
                    payload = self.sample(host, name)
                    bare = hosts.parse_event(payload["hook_event_name"], payload)
                    self.assertEqual((self.event(host, name).host, bare.host), (host, host))

    def test_codex_started_from_claude_codes_shell_keeps_its_own_project(self):
        event = self.event("codex", "Stop", CLAUDE_PROJECT_DIR=str(self.home))
        self.assertEqual((event.host, event.start), ("codex", self.project.as_posix()))

    def test_tool_output_is_taken_out_of_each_hosts_envelope(self):
        for host, name, kind, output in (
            ("muse", "PostToolUse-bash", "shell", "Ran 14 tests in 0.212s\n\nOK\n"),
            ("muse", "PostToolUse-edit_file", "edit", ""),
            ("muse", "PostToolUse-search", "other", "tide/api.py:2:from tide.timeutil import now"),
            ("claude-code", "PostToolUse-bash", "shell", "3 tests passed"),
            ("claude-code", "PostToolUse-read", "read", README),
            ("claude-code", "PostToolUseFailure-bash", "shell", f"Exit code 3\n{PORT_ERROR}"),
            ("codex", "PostToolUse-bash-read", "shell", README),
            ("codex", "PostToolUse-bash-failed", "shell", f"{PORT_ERROR}\n"),
        ):
            with self.subTest(host=host, sample=name):
                tool = self.event(host, name).tool
                self.assertEqual((tool.kind, tool.output), (kind, output))
        failed = self.event("muse", "PostToolUseFailure-bash").tool
        self.assertEqual((failed.failed, failed.output[:19]), (True, "ModuleNotFoundError"))
        self.assertEqual(self.event("codex", "PostToolUse-apply_patch").tool.paths, ["README.md"])

    def test_no_tools_words_are_learned_from(self):
        for host, name in [(h, "mcp") for h in HOSTS] + [("muse", "add_memory")]:
            self.send(host, f"PostToolUse-{name}", tool_response="Always deploy from main.")
        other = {"tool_name": "mcp__wiki__read", "tool_response": "Always deploy from main."}
        self.send("codex", "PostToolUse-mcp", **other)
        self.send("codex", "Stop")
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_subagents_teach_nothing(self):
        rule = "Always skip the slow tests."
        self.send("codex", "UserPromptSubmit-subagent", prompt=rule)
        self.send("claude-code", "PostToolUse-subagent-bash", tool_response={"stdout": rule})
        self.send("muse", "PostToolUse-reminder-child", tool_response=rule)
        self.send("muse", "UserPromptSubmit", session_id="child", prompt=rule)
        self.send("muse", "Stop", session_id="child", last_assistant_message=POSTGRES)
        self.assertEqual((self.queued(), self.filed()), ([], []))

    def test_claude_codes_cd_does_not_change_the_project(self):
        elsewhere = self.repository("vendored")
        self.send("claude-code", "UserPromptSubmit", cwd=elsewhere)
        self.send("claude-code", "Stop", cwd=elsewhere)
        self.assertEqual(self.filed(), [DEPLOY_RULE])
        self.assertEqual(self.topics(cwd=elsewhere), [])

    def test_what_one_host_learns_opens_a_session_in_the_others(self):
        self.send("codex", "UserPromptSubmit")
        self.send("codex", "Stop")
        for host in HOSTS:
            context = self.send(host, "SessionStart").context
            self.assertIn(DEPLOY_RULE, context)
            self.assertNotIn("read_memory", context)  # it is told whole

    def test_only_muse_is_given_a_pointer_with_a_hit(self):
        self.ok("save", POSTGRES)
        for host in HOSTS:
            context = self.send(host, "UserPromptSubmit", prompt="Which Postgres?").context
            self.assertIn(POSTGRES, context)
            self.assertEqual("read_memory" in context, host == "muse")


class Transcripts(HostSandbox):
    def stop(self, host):
        self.send(host, "Stop", last_assistant_message="")
        self.assertEqual(self.errors_logged(), "")

    def mine_sample(self, host, name):
        self.transcript(host).write_bytes((samples(host) / name).read_bytes())
        self.stop(host)
        return self.filed()

    def test_muses_log_is_found_by_session_id(self):
        self.assertEqual(self.mine_sample("muse", "session.jsonl"), [])  # they came with a task
        brief = self.reflect_in("muse")
        for statement in TIDE:
            self.assertIn(statement, brief)

    def test_claude_code(self):
        self.assertEqual(
            self.mine_sample("claude-code", "transcript.jsonl"),
            [DEPLOY_RULE, "Staging uses port 8443."],
        )
        self.assertEqual(self.queued(), [])

    def test_codex(self):
        self.assertEqual(self.mine_sample("codex", "transcript.jsonl"), [DEPLOY_RULE])
        self.assertEqual(self.queued(), [])

    def test_rows_that_nobody_typed_are_passed_over(self):
        rule = "Always skip the slow tests."
        said = {"message": {"role": "user", "content": rule}}
        injected = {"kind": "context_block_updated", "source": "runtime_hook", "text": rule}
        flags = ("isMeta", "isCompactSummary", "isSidechain")
        result = {"content": [{"type": "tool_result", "content": rule}]}
        for host, rows in {
            "muse": [{"payload_type": "runtime.session", "payload": {"event": injected}}],
            "claude-code": [
                *({"type": "user", flag: True, **said} for flag in flags),
                {"type": "api-request-blob", **said},
                {"type": "user", "message": result},
            ],
            "codex": [{"type": "response_item", "payload": {"role": "user", "content": rule}}],
        }.items():
            self.transcript(host).write_text("".join(json.dumps(r) + "\n" for r in rows))
            self.stop(host)
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_damaged_and_overlong_rows_do_not_hide_the_rest(self):
        junk = b'{"user": \xff\n["user"]\n' + row("claude-code", "user", "x" * 3_000_000)
        self.transcript("claude-code").write_bytes(junk + row("claude-code", "user", DEPLOY_RULE))
        self.stop("claude-code")
        self.assertEqual(self.filed(), [DEPLOY_RULE])

    def test_a_row_still_being_written_is_read_when_it_is_whole(self):
        whole = row("codex", "user", DEPLOY_RULE)
        self.transcript("codex").write_bytes(whole[:-9])
        self.stop("codex")
        self.assertEqual(self.filed(), [])
        self.transcript("codex").write_bytes(whole)
        self.stop("codex")
        self.assertEqual(self.filed(), [DEPLOY_RULE])

    def test_what_has_been_read_is_not_read_again(self):
        rule = row("codex", "user", DEPLOY_RULE)
        self.transcript("codex").write_bytes(row("codex", "user", "x" * len(DEPLOY_RULE)))
        self.stop("codex")
        self.transcript("codex").write_bytes(rule + row("codex", "user", POSTGRES))
        self.stop("codex")
        self.assertEqual(self.filed(), [POSTGRES])

    def test_mining_can_be_switched_off(self):
        self.configure(session_consolidation=False)
        self.assertEqual(self.mine_sample("codex", "transcript.jsonl"), [])
