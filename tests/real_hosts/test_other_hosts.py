"""Few and long sessions, since these hosts start slowly. tests/hosts tries the rest on their payloads."""

import json
import shutil

from support import ROOT

from muse_memory import __version__, hosts
from muse_memory.admin import install
from muse_memory.hosts import instructions, transcript
from real_hosts.base import CLAUDE, SELECTOR
from real_hosts.model import ASKED
from real_hosts.others import COPILOT, GEMINI, OPENCODE, OtherHost

FROM_CLAUDE = "Never run `git tag`, because releases are tagged in CI."
RULE = "Always run ruff before pushing"
CORRECTION = "No, that's wrong: the tide tables are in UTC, not in local time."
LESSON = "The tide tables are in UTC, because the gauges report in it."
WRITTEN = "Keep the harbour names in lower case"
REPLY = "I have changed the tide tables to UTC throughout."


class SharingMemory:
    instruction_file = ""

    def test_rules_travel_both_ways_a_guard_stops_a_command_and_a_request_is_answered(self):
        self.install(CLAUDE, self.host)
        status = {each.host: each.version for each in install.host_status() if each.installed}
        self.assertEqual(status, {CLAUDE: __version__, self.host: __version__})
        (self.project / self.instruction_file).parent.mkdir(exist_ok=True)
        (self.project / self.instruction_file).write_text(f"- {WRITTEN}\n")
        self.talk(CLAUDE, FROM_CLAUDE)

        run = self.ask(RULE, {"shell": "echo ran > ran.txt; git tag"}, {"text": REPLY})
        self.assertIn(FROM_CLAUDE, run.sent[0])
        self.assertIn(FROM_CLAUDE, run.sent[1].partition("muse-memory stopped this call")[2])
        self.assertFalse((self.project / "ran.txt").exists())
        self.assertIn(WRITTEN, run.sent[0])
        loaded = instructions.lines_loaded(self.host, str(self.project), "")
        self.assertEqual([line.text for line in loaded], [WRITTEN])
        later = self.talk(CLAUDE, "Where did we leave off?").sent[0]
        self.assertIn(RULE, later)
        self.assertIn(REPLY, later)

        answer = {"mcp": "memory_save", "input": {"text": LESSON, "replaces": ASKED}}
        run = self.ask(CORRECTION, answer, allowing=self.host == GEMINI)
        self.assertIn('replaces="', run.sent[0])
        self.assertIn("Saved ", run.sent[1])
        self.assertIn(LESSON, json.dumps(self.ok("recall", "tide tables")))
        self.assertEqual((len(self.topics()), self.proposals()), (3, []))

        host = hosts.named(self.host)
        rows = (row for p in transcript.paths(host) for row in transcript.read_events(host, p, 0))
        prompts = {event.prompt for events, _ in rows for event in events if event.prompt}
        self.assertEqual(prompts, {RULE, CORRECTION} if host.transcripts else set())
        self.muse_memory("uninstall", "--host", self.host)
        self.assertEqual([each.host for each in install.host_status() if each.installed], [CLAUDE])


class Gemini(SharingMemory, OtherHost):
    host, instruction_file = GEMINI, "GEMINI.md"

    def test_it_expands_our_commands_and_finds_our_skill(self):
        self.install(GEMINI)
        (sent,) = self.ask("/recall the tide tables").sent
        self.assertEqual(sent.count("The user ran /muse-memory:recall the tide tables"), 1)
        self.assertIn("skills/memory/SKILL.md", sent)


class OpenCode(SharingMemory, OtherHost):
    host, instruction_file = OPENCODE, "AGENTS.md"

    def test_a_command_a_subagent_and_a_compaction(self):
        self.install(OPENCODE)
        self.ok("save", RULE)
        task = {"subagent_type": "general", "description": "Look", "prompt": "Never use tabs."}
        turns = (
            {"tool": "task", "input": task},
            {"text": "Looked."},
            {"shell": "true", "tokens": 99_500},
            {"text": "A summary."},
            {"text": "Done."},
        )
        first, child, *_, last = self.ask("tides", *turns, args=["--command", "recall"]).sent
        self.assertEqual(first.count("The user ran /muse-memory:recall tides"), 1)
        self.assertIn("skills/memory/SKILL.md", first)
        self.assertIn(RULE, child)
        self.assertIn("A summary.", last)
        self.assertIn(RULE, last)
        self.assertEqual((len(self.topics()), self.proposals()), (1, []))

    def test_it_asks_before_a_purge_and_a_save_that_nobody_asked_for(self):
        self.install(OPENCODE)
        self.ok("save", RULE)
        purge = {"mcp": "memory_purge", "input": {"ref": self.topics()[0]}}
        save = {"mcp": "memory_save", "input": {"text": LESSON}}
        goes_on = {"OPENCODE_CONFIG_CONTENT": '{"experimental": {"continue_loop_on_deny": true}}'}
        run = self.isolated(
            "opencode", "run", "--title", "test", "Hello", env=goes_on, turns=[save, purge]
        )
        for tool in ("save", "purge"):
            self.assertIn(f"permission requested: muse-memory_memory_{tool}", run.out + run.err)
        self.assertEqual(len(self.topics()), 1)


class Copilot(SharingMemory, OtherHost):
    host, instruction_file = COPILOT, ".github/copilot-instructions.md"

    def test_it_installs_from_a_git_url_and_install_takes_over(self):
        origin = self.repository("origin")
        for name in (
            "muse_memory",
            "hooks",
            "mcp",
            "commands",
            "skills",
            ".github",
            ".claude-plugin",
        ):
            shutil.copytree(
                ROOT / name, origin / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        self.git("add", ".", cwd=origin)
        self.git("commit", "-m", "The plugin", cwd=origin)
        url = "https://127.0.0.1/plugins/muse-memory.git"  # it takes no file: URL
        (self.home / ".gitconfig").write_text(f'[url "{origin.as_uri()}"]\ninsteadOf = {url}\n')
        env = {"PATH": f"{self.bin}:/usr/bin:/bin"}
        self.isolated("copilot", "plugin", "marketplace", "add", url, env=env)
        self.isolated("copilot", "plugin", "install", SELECTOR, env=env)
        self.ask(RULE)
        self.assertEqual(install.host_status()[-1].version, __version__)
        self.assertEqual(self.install(COPILOT)["hosts"][0]["action"], "upgrade")
        (sent,) = self.ask("/muse-memory:recall the tide tables").sent
        self.assertEqual(sent.count("The user ran /muse-memory:recall the tide tables"), 1)
        self.assertEqual(sent.count(RULE), 1)

    def test_tools_still_run_without_python_and_once_the_plugin_is_gone(self):
        self.install(COPILOT)
        self.ask(
            "Hello",
            {
                "shell": f"printf '#!/bin/sh\\nexit 127\\n' > broken; chmod +x broken; mv broken {self.bin}/python3"
            },
            {"shell": f"mv {self.state}/plugin moved"},
            {"shell": "touch ran.txt"},
        )
        self.assertTrue((self.project / "moved").exists())
        self.assertTrue((self.project / "ran.txt").exists())
