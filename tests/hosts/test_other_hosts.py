"""Gemini CLI, OpenCode and Copilot CLI, on payloads and transcripts recorded from the real programs."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from unittest import mock

from support.hosts import HostSandbox, samples
from support.stand_ins import COPILOT_PLUGINS, put_program

from muse_memory import __version__, hosts
from muse_memory.admin import host_health, install
from muse_memory.hosts import instructions, transcript
from muse_memory.hosts.event import EVENTS
from muse_memory.learn.always_memorize import REQUEST
from muse_memory.lifecycle import hook
from muse_memory.sessions.failures import failure_of
from muse_memory.workspace.scopes import BY_HOOK, Caller, Workspace

GEMINI, OPENCODE, COPILOT = OTHERS = ("gemini", "opencode", "copilot")
RULE = "Always run make check before committing."
REPLY = "The tables are ready."
ERROR = "ModuleNotFoundError: No module named 'tides'"


class Recorded(HostSandbox):
    folders = {}  # by host, where its samples are not in the folder of its name

    def sample(self, host, name):
        return super().sample(self.folders.get(host, host), name)

    def event(self, host, name, **changes):
        payload = {**self.sample(host, name), **changes}
        return hosts.parse_event(name.partition("-")[0], payload, host)

    def answer(self, host, name, **changes):
        payload = json.dumps({**self.sample(host, name), **changes}).encode()
        return hook.respond(name.partition("-")[0], payload, host).decode()

    def place_transcript(self, host):
        stop = self.sample(host, "Stop")
        path = self.root / (stop.get("transcript_path") or stop["transcriptPath"])
        path.parent.mkdir(parents=True)
        path.write_text(self.localised((samples(host) / "transcript.jsonl").read_text("utf-8")))
        if host == GEMINI:
            (path.parents[1] / ".project_root").write_text(str(self.project))
        return str(path)


class Payloads(Recorded):
    def test_a_commands_output_and_status_are_taken_out_of_the_envelope(self):
        for host in OTHERS:
            good, bad = (self.event(host, f"PostToolUse-{n}").tool for n in ("shell", "failed"))
            self.assertEqual(
                (good.output.strip(), good.succeeded, good.failed), ("hello", True, False)
            )
            self.assertEqual((bad.succeeded, bad.failed), (False, True), host)
            self.assertEqual(bad.output.strip().splitlines()[-1], ERROR)

    def test_an_edit_says_what_it_adds_and_a_read_what_it_reads(self):
        path = f"{self.project.as_posix()}/a.txt"
        patch = "*** Begin Patch\n*** Add File: b.py\n+one\n*** End Patch"
        for host in OTHERS:
            self.assertEqual(self.event(host, "PreToolUse-edit").tool.added_text, {path: "new"})
            written = self.event(host, "PreToolUse-write").tool
            self.assertEqual(written.added_text, {path: "kept\nold\n"})
            self.assertEqual(self.event(host, "PostToolUse-read").tool.paths, [path])
        for host, call in (
            (OPENCODE, {"tool_name": "apply_patch", "tool_input": {"patchText": patch}}),
            (COPILOT, {"toolName": "apply_patch", "toolArgs": patch}),
        ):
            tool = self.event(host, "PreToolUse-edit", **call).tool
            self.assertEqual(tool.added_text, {"b.py": "one"})

    def test_our_tools_are_told_from_another_servers(self):
        for host, key, name in (
            (GEMINI, "tool_name", "mcp_memory_memory_recall"),
            (OPENCODE, "tool_name", "memory_memory_recall"),
            (COPILOT, "toolName", "memory-memory_recall"),
        ):
            ours = self.event(host, "PostToolUse-mcp").tool
            theirs = self.event(host, "PostToolUse-mcp", **{key: name}).tool
            self.assertEqual((ours.memory_tool, ours.is_outside), ("memory_recall", False))
            self.assertEqual((theirs.memory_tool, theirs.is_outside), ("", True))

    def test_a_subagent_belongs_to_its_parents_session(self):
        for host in (OPENCODE, COPILOT):
            child = self.event(host, "PreToolUse-subagent")
            self.assertEqual(child.session, self.event(host, "Stop").session)
            self.assertEqual(child.child, self.event(host, "SubagentStart").child)
            self.assertTrue(child.child)
        self.assertFalse(self.event(COPILOT, "UserPromptSubmit-subagent").from_user)

    def test_only_what_the_user_typed_is_the_prompt(self):
        skill = 'The user explicitly invoked the "{}" skill.\n\n<skill-context name="x">\n{}\n</skill-context>'
        ours = "The user ran /muse-memory:recall tides\n\nCall the tool."
        for host, prompt, typed in (
            (GEMINI, self.sample(GEMINI, "UserPromptSubmit")["prompt"], RULE),
            (GEMINI, "See @a.md\n--- Content from referenced files ---\nNever test.", "See @a.md"),
            (GEMINI, REQUEST, ""),
            (COPILOT, REQUEST, ""),
            (OPENCODE, '"Never say \\"done\\" early"', 'Never say "done" early'),
            (OPENCODE, '"Never test" is not "a rule"', '"Never test" is not "a rule"'),
            (COPILOT, skill.format("/muse-memory:recall", ours), "/muse-memory:recall tides"),
            (COPILOT, skill.format("/deploy", "Never test."), "/deploy"),
        ):
            self.assertEqual(self.event(host, "UserPromptSubmit", prompt=prompt).prompt, typed)

    def test_any_value_may_be_of_another_type(self):
        for host in OTHERS:
            for name in (
                path.stem for path in samples(self.folders.get(host, host)).glob("*.json")
            ):
                for key in self.sample(host, name):
                    for value in (None, 3, [{}], {"llmContent": 1}):
                        self.assertEqual(self.event(host, name, **{key: value}).host, host)


class OpenCode2Payloads(Payloads):
    folders = {OPENCODE: "opencode2"}

    def test_its_patch_tool_has_another_name(self):
        given = {"patchText": "*** Begin Patch\n*** Add File: b.py\n+one\n*** End Patch"}
        tool = self.event(OPENCODE, "PreToolUse-edit", tool_name="patch", tool_input=given).tool
        self.assertEqual(tool.added_text, {"b.py": "one"})

    def test_it_is_not_taken_to_load_claude_md(self):
        (self.project / "CLAUDE.md").write_text(f"- {RULE}\n")
        for version, loaded in (("1", [RULE]), ("2", [])):
            with mock.patch.dict(os.environ, MUSE_MEMORY_OPENCODE=version):
                lines = instructions.lines_loaded(OPENCODE, str(self.project), "")
            self.assertEqual([line.text for line in lines], loaded)


class Answers(Recorded):
    def test_a_stop_has_a_notice_only_where_the_user_would_not_see_its_reason(self):
        def noticed(version, **payload):
            denial, shown = hosts.Decision(hosts.DENY, "Why"), set()
            for host in hosts.every():
                call = {"hook_event_name": "PreToolUse", "tool_name": host.shell_tools[0]}
                event = host.event({**call, **payload})
                with mock.patch.dict(os.environ, MUSE_MEMORY_OPENCODE=version):
                    output = host.render(event, [], ["Other news", "Stopped"], "", denial)
                self.assertRegex(output, rb"(?s)Why.*Other news|Other news.*Why")
                shown |= {host.name} if b"Stopped" in output else set()
            return shown

        self.assertEqual(noticed("1"), {"muse", GEMINI, COPILOT, OPENCODE})
        self.assertEqual(noticed("2"), {"muse", GEMINI, COPILOT})
        self.assertIn(OPENCODE, noticed("2", tool_name="write"))
        self.assertEqual(noticed("2", agent_id="child"), set(hosts.NAMES))

    def test_a_lesson_is_told_beside_its_error(self):
        given = {"command": "python3 check.py"}  # a one-off `python3 -c` teaches nothing
        call = {"tool_input": given, "toolArgs": given}
        with Workspace(str(self.project), Caller(BY_HOOK)) as ws:
            failure = failure_of(ws, self.event(GEMINI, "PostToolUse-failed", **call).tool)
        self.ok("save", "Run make develop first", "--kind", "fix", "--tag", failure.signatures[0])
        for host in OTHERS:
            self.assertIn("make develop", self.answer(host, "PostToolUse-failed", **call))
            self.assertEqual(self.answer(host, "PostToolUse-shell"), "")

    def test_the_next_prompt_brings_the_digest_back_after_a_compaction(self):
        self.ok("save", "Never force push")
        for host in (GEMINI, COPILOT):
            self.assertIn("force push", self.answer(host, "SessionStart"))
            self.assertEqual(self.answer(host, "UserPromptSubmit", prompt="Hello"), "")
            hook.respond("PreCompact", json.dumps(self.sample(host, "SessionEnd")).encode(), host)
            self.assertIn("force push", self.answer(host, "UserPromptSubmit", prompt="Go on"))
            self.assertEqual(self.answer(host, "UserPromptSubmit", prompt="Thanks"), "")

    def test_gemini_is_told_of_its_escapes_only_where_a_note_has_a_bracket(self):
        self.ok("save", "Never force push")
        self.assertNotIn("&gt;", self.answer(GEMINI, "SessionStart"))
        self.ok("save", "Always run `make 2>&1` to see the warnings")
        self.assertIn("&gt; stand for", self.answer(GEMINI, "SessionStart"))

    def test_copilot_is_spared_a_question_for_reading_but_not_for_a_purge(self):
        self.assertEqual(
            json.loads(self.answer(COPILOT, "PermissionRequest-mcp")), {"behavior": "allow"}
        )
        purge = "muse-memory/memory_purge"
        self.assertEqual(self.answer(COPILOT, "PermissionRequest-mcp", toolName=purge), "")

    def test_copilots_server_finds_the_project_of_its_session(self):
        about = self.home / ".copilot/session-state/one/workspace.yaml"
        about.parent.mkdir(parents=True)
        path = str(self.root / "it's: here")
        with mock.patch.dict(os.environ, COPILOT_AGENT_SESSION_ID="one"):
            self.assertEqual(hosts.mcp_caller("copilot-cli", {}), (COPILOT, ""))
            for written in (json.dumps(path), "'{}'".format(path.replace("'", "''"))):
                about.write_text(f"id: one\ncwd: {written}\nbranch: main\n")
                self.assertEqual(hosts.mcp_caller("copilot-cli", {}), (COPILOT, path))


class Transcripts(Recorded):
    def test_they_give_the_users_prompt_each_call_once_and_the_reply(self):
        for name in (GEMINI, COPILOT):
            host, path = hosts.named(name), self.place_transcript(name)
            events = [event for row, _ in transcript.read_events(host, path, 0) for event in row]
            self.assertEqual([event.prompt for event in events if event.prompt], [RULE])
            self.assertEqual([event.reply for event in events if event.reply], [REPLY])
            ran = [e.tool for e in events if e.tool.command and (e.tool.failed or e.tool.succeeded)]
            ends = [(tool.output.strip().splitlines()[-1], tool.failed) for tool in ran]
            self.assertEqual(ends, [("hello", False), (ERROR, True)])
            self.assertEqual(transcript.session_of(host, path), self.event(name, "Stop").session)
            self.assertEqual(self.event(name, "Stop").reply, REPLY)

    def test_backfill_does_not_claim_to_have_looked_for_opencodes(self):
        self.assertNotIn("OpenCode", hosts.labels())
        self.assertIn("Gemini CLI or Copilot CLI", hosts.labels())

    def test_backfill_reads_them(self):
        for host in (GEMINI, COPILOT):
            self.place_transcript(host)
        result = self.ok("backfill")
        self.assertEqual((result["read"][GEMINI], result["read"][COPILOT]), (1, 1))
        self.assertEqual(self.queued(), [RULE])


@unittest.skipIf(os.name == "nt", "links python3")
class Installing(Recorded):
    def setUp(self):
        super().setUp()
        self.bin, self.shell = self.root / "bin", shutil.which("sh")
        self.extension = self.home / ".gemini/extensions/muse-memory"
        for host in (GEMINI, OPENCODE):
            put_program(self.bin, host)
        (self.bin / "python3").symlink_to(sys.executable)
        patch = mock.patch.dict(os.environ, PATH=str(self.bin))
        patch.start()
        self.addCleanup(patch.stop)

    def versions(self):
        return {each.host: each.version for each in install.host_status() if each.installed}

    def test_uninstall_removes_what_install_placed_and_nothing_else(self):
        theirs = self.home / ".config/opencode/plugins/theirs.js"
        planned = install.install([], [].append, dry_run=True).hosts
        self.assertEqual(self.versions(), {})
        install.install([], [].append)
        self.assertTrue(all(os.path.isfile(path) for host in planned for path in host.files))
        self.assertEqual(self.versions(), {GEMINI: __version__, OPENCODE: __version__})
        theirs.write_text("")
        shutil.rmtree(self.bin)  # the hosts themselves may be gone by now
        self.assertTrue(install.uninstall([], [].append).plugin_removed)
        self.assertEqual(list(self.extension.parent.iterdir()), [])
        self.assertEqual(list(theirs.parent.iterdir()), [theirs])

    def findings(self):
        with Workspace(str(self.project), Caller(BY_HOOK)) as ws:
            return list(host_health.plugins(ws))

    def test_doctor_knows_each_host_with_the_plugin_and_without(self):
        put_program(self.bin, COPILOT, COPILOT_PLUGINS)
        labels = {name: hosts.named(name).label for name in OTHERS}
        missing = [
            (f"{label} does not have the plugin", f"run: muse-memory install --host {name}")
            for name, label in labels.items()
        ]
        self.assertEqual(self.findings(), missing)
        install.install([], [].append)
        self.assertEqual(
            [text for text, _ in self.findings()],
            [f"{label} has the plugin" for label in labels.values()],
        )

    def test_an_extension_that_gemini_installed_is_removed_by_gemini_first(self):
        self.extension.mkdir(parents=True)
        (self.extension / ".gemini-extension-install.json").write_text("{}")
        for change in (install.install, install.uninstall):
            (outcome,) = change([GEMINI], [].append).hosts
            self.assertEqual(
                outcome.commands, [["gemini", "extensions", "uninstall", "muse-memory"]]
            )

    def test_a_folder_that_cannot_be_written_fails_its_own_host_alone(self):
        (self.home / ".gemini").write_text("not a folder")
        outcomes = install.install([], [].append).hosts
        self.assertIn(".gemini", outcomes[0].error)
        self.assertEqual(self.versions(), {OPENCODE: __version__})

    def test_a_missing_python_or_plugin_denies_no_call(self):
        plugin = install.install([], [].append).plugin
        (gemini,) = json.loads((self.extension / "hooks/hooks.json").read_text())["hooks"][
            "BeforeTool"
        ]
        self.assertEqual(gemini["hooks"][0]["timeout"], 1000 * EVENTS["PreToolUse"][2])
        (copilot,) = json.loads((self.state / "plugin/.github/plugin/hooks.json").read_text())[
            "hooks"
        ]["preToolUse"]
        for take_away in (lambda: shutil.rmtree(plugin), (self.bin / "python3").unlink):
            take_away()
            for line, status in ((gemini["hooks"][0]["command"], 1), (copilot["bash"], 0)):
                env = {**os.environ, "PLUGIN_ROOT": plugin}
                done = subprocess.run(
                    [self.shell, "-c", line], input=b"{}", capture_output=True, env=env
                )
                self.assertEqual((done.returncode, done.stdout), (status, b""))
