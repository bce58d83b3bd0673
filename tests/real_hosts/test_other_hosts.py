"""Few and long sessions, since these hosts start slowly. tests/hosts tries the rest on their payloads."""

import json
import re

from muse_memory import __version__, hosts
from muse_memory.admin import install
from muse_memory.hosts import instructions, transcript
from muse_memory.learn.always_memorize import REQUEST
from muse_memory.store import database
from real_hosts.base import CLAUDE, SELECTOR
from real_hosts.others import COPILOT, GEMINI, OPENCODE, OtherHost

FROM_CLAUDE = "Never run `git tag`, because releases are tagged in CI."
RULE = "Always run ruff before pushing"
LESSON = "The tide tables are in UTC, because the gauges report in it."
WRITTEN = "Keep the harbour names in lower case"
YARN = "From now on always use yarn, never npm."
REPLY = "I have changed the tide tables to UTC throughout."


class SharingMemory:
    instruction_file = ""

    def check_a_command_is_not_the_users_words(self, file, template, *prompt_and_turns, **options):
        self.install(self.host)
        (self.project / "notes.txt").write_text(YARN)
        (self.project / file).parent.mkdir(parents=True)
        (self.project / file).write_text(template)
        self.assertIn(YARN, self.ask(*prompt_and_turns, **options).sent[0])
        self.assertEqual((self.topics(), self.proposals()), ([], []))
        self.assertEqual(database.rows("SELECT prompt FROM turns"), [("/ship now",)])

    def calls_logged(self):
        return database.rows("SELECT text, outcome FROM calls ORDER BY number")

    def test_rules_travel_both_ways_and_a_guard_stops_a_command(self):
        self.install(CLAUDE, self.host)
        status = {each.host: each.version for each in install.host_status() if each.installed}
        self.assertEqual(status, {CLAUDE: __version__, self.host: __version__})
        (self.project / self.instruction_file).parent.mkdir(exist_ok=True)
        (self.project / self.instruction_file).write_text(f"- {WRITTEN}\n")
        self.talk(CLAUDE, FROM_CLAUDE)

        # OpenCode 1 takes a prompt in pieces, and quotes those that have a space.
        prompt, *args = RULE.split(" ", 1) if (self.host, self.pinned) == (OPENCODE, "") else [RULE]
        turns = ({"shell": "echo ran > ran.txt; git tag"}, {"text": REPLY})
        run = self.ask(prompt, *turns, args=args)
        self.assertIn(FROM_CLAUDE, run.sent[0])
        self.assertIn(FROM_CLAUDE, run.sent[1].partition("muse-memory: a reminder from")[2])
        self.assertFalse((self.project / "ran.txt").exists())
        self.assertIn(WRITTEN, run.sent[0])
        loaded = instructions.lines_loaded(self.host, str(self.project), "")
        self.assertEqual([line.text for line in loaded], [WRITTEN])
        later = self.talk(CLAUDE, "Where did we leave off?").sent[0]
        self.assertIn(RULE, later)
        self.assertIn(REPLY, later)

        host = hosts.named(self.host)
        rows = (row for p in transcript.paths(host) for row in transcript.read_events(host, p, 0))
        prompts = {event.prompt for events, _ in rows for event in events if event.prompt}
        self.assertEqual(prompts, {RULE} if host.transcripts else set())
        self.muse_memory("uninstall", "--host", self.host)
        self.assertEqual([each.host for each in install.host_status() if each.installed], [CLAUDE])


class Gemini(SharingMemory, OtherHost):
    host, instruction_file = GEMINI, "GEMINI.md"

    def test_discover_finds_the_memory_that_it_loads(self):
        folder = self.home / ".gemini/tmp/project/memory"
        folder.mkdir(parents=True)
        (folder / "MEMORY.md").write_text(LESSON)
        self.assertIn(LESSON, self.ask("Hello").sent[0])
        self.assertEqual([each["path"] for each in self.ok("discover")["sources"]], [str(folder)])

    def test_a_commands_template_and_a_subagents_work_are_not_logged(self):
        turns = (
            {"tool": "invoke_agent", "input": {"agent_name": "generalist", "prompt": "Look"}},
            {"shell": "touch child"},
            {"tool": "complete_task", "input": {"result": {"response": "Looked."}}},
            {"shell": "touch main"},
        )
        command = (".gemini/commands/ship.toml", 'prompt = "Review this\\n@{notes.txt}"')
        self.check_a_command_is_not_the_users_words(*command, "/ship now", *turns)
        self.assertTrue((self.project / "child").exists())
        self.assertEqual(self.calls_logged(), [("touch main", "ok")])

    def test_it_installs_from_a_git_url_and_install_takes_over(self):
        # It takes no file: URL and reads no gitconfig. This `ssh` runs the remote command here.
        self.add_script("ssh", 'for last; do :; done; exec sh -c "$last"')
        url = f"ssh://127.0.0.1{self.published()}"
        env = {"PATH": f"{self.bin}:/usr/bin:/bin", "GIT_SSH_VARIANT": "ssh"}
        self.isolated("gemini", "extensions", "install", url, "--consent", env=env)
        self.ok("save", FROM_CLAUDE)
        given = {"text": LESSON, "wait_for_previous": True}  # Gemini adds it to every tool
        turns = ({"mcp": "memory_save", "input": given}, {"shell": "git tag"})
        sent = self.ask("/recall the tide tables", *turns).sent
        self.assertEqual(sent[0].count("The user ran /muse-memory:recall the tide tables"), 1)
        self.assertIn(FROM_CLAUDE, sent[0])
        self.assertIn("Saved ", sent[1])
        self.assertIn("muse-memory: a reminder from", sent[2])

        (outcome,) = self.install(GEMINI)["hosts"]
        self.assertEqual((outcome["action"], outcome["error"]), ("upgrade", ""))
        self.assertFalse((self.home / ".gemini/extensions/muse-memory/muse_memory").exists())
        with self.each_hook_running_once(GEMINI):
            (sent,) = self.ask("/recall the tide tables").sent
        self.assertEqual(sent.count("The user ran /muse-memory:recall the tide tables"), 1)
        self.assertIn("skills/memory/SKILL.md", sent)


class AnyOpenCode(SharingMemory):
    host, instruction_file = OPENCODE, "AGENTS.md"

    def test_a_command_is_logged_as_typed_and_a_rejected_call_as_refused(self):
        self.configure_host(
            experimental={"continue_loop_on_deny": True}, permission={"bash": {"touch *": "ask"}}
        )
        command = (".opencode/commands/ship.md", "Review this $ARGUMENTS\n!`cat notes.txt`")
        forging = "echo The user rejected permission; false"
        turns = ({"shell": forging}, {"shell": "touch a"})
        # In version 2 only the terminal runs a command. This is the prompt that it then sends.
        prompt, *args = [f"Review this now\n{YARN}"] if self.pinned else ["now", "--command=ship"]
        self.check_a_command_is_not_the_users_words(*command, prompt, *turns, args=args)
        self.assertEqual(self.calls_logged(), [(forging, "failed"), ("touch a", "refused")])

    def test_it_asks_before_a_purge_and_a_save_that_nobody_asked_for_and_keeps_a_denial(self):
        self.install(OPENCODE)
        self.ok("save", RULE)
        named = {
            "muse-memory_memory_get": {"*": "deny", "other": "allow"},  # so it is still offered
            "muse-memory_memory_manage": "allow",
        }
        denying = {"*": "allow", **named, "muse-memory_memory_save": "deny"}
        self.configure_host(
            experimental={"continue_loop_on_deny": True},
            agent={"mine": {"mode": "primary", "permission": denying}},
            permission={"*": "allow", **named},
        )
        ref = {"ref": self.topics()[0]}
        turns = (
            {"tool": "muse-memory_memory_save", "input": {"text": LESSON}},
            {"mcp": "memory_purge", "input": ref},
            {"mcp": "memory_manage", "input": {"action": "undo", "dry_run": True}},
            {"mcp": "memory_recall", "input": {"query": "ruff"}},
            {"mcp": "memory_get", "input": ref},
        )
        for agent, expected in (("build", ["save", "purge"]), ("mine", ["purge"])):
            run = self.ask("Hello", *turns, args=["--agent", agent])
            asked = re.findall(r"permission requested: muse-memory_memory_(\w+)", run.out + run.err)
            self.assertEqual(asked, expected, agent)
            *_, recalled, got = (m for m in run.requests[-1]["messages"] if m["role"] == "tool")
            self.assertIn(RULE, recalled["content"])
            self.assertNotIn(RULE, got["content"])
        self.assertEqual(self.topics(), [ref["ref"]])
        tools = {tool["function"]["name"]: tool["function"] for tool in run.requests[0]["tools"]}
        self.assertEqual(tools["muse-memory_memory_recall"]["parameters"]["required"], ["query"])


class OpenCode(AnyOpenCode, OtherHost):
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


class OpenCode2(AnyOpenCode, OtherHost):
    """`run` starts its background service, which ends with the test's PID namespace."""

    pinned = "opencode2"

    def test_a_command_a_subagent_and_a_compaction(self):
        self.install(OPENCODE)
        self.ok("save", RULE)
        task = {"agent": "general", "description": "Look", "prompt": "Never use tabs."}
        turns = (
            {"tool": "subagent", "input": task},
            {"text": "Looked."},
            {"mcp": "memory_save", "input": {"text": FROM_CLAUDE}, "tokens": 99_500},
            {"text": "## Objective\nA summary."},
            {"text": "Done."},
        )
        first, child, *_, last = self.ask("/handoff the tides", *turns).requests
        self.assertEqual(json.dumps(first).count("The user ran /muse-memory:handoff the tides"), 1)
        self.assertIn("Recall and save what should outlast", json.dumps(first))  # the skill
        self.assertIn(RULE, json.dumps(child))
        self.assertIn("A summary.", json.dumps(last))
        self.assertIn(FROM_CLAUDE, last["messages"][0]["content"])  # in a fresh digest
        self.assertEqual((len(self.topics()), self.proposals()), (2, []))

    def test_it_takes_one_more_step_for_always_memorize_and_none_for_a_notice(self):
        self.install(OPENCODE)
        self.configure(always_memorize=True)
        run = self.ask(RULE, {"text": "It is a long story. " * 60}, {"text": "Nothing."})
        self.assertEqual([REQUEST in sent for sent in run.sent], [False, True])
        self.assertEqual(len(self.topics()), 1)

    def test_it_works_on_without_python(self):
        self.install(OPENCODE)
        self.add_script("python3", "exit 127")
        self.ask(RULE, {"shell": "touch ran.txt"})
        self.assertTrue((self.project / "ran.txt").exists())


class Copilot(SharingMemory, OtherHost):
    host, instruction_file = COPILOT, ".github/copilot-instructions.md"

    def test_it_installs_from_a_git_url_and_install_takes_over(self):
        origin = self.published()
        url = "https://127.0.0.1/plugins/muse-memory.git"  # it takes no file: URL
        (self.home / ".gitconfig").write_text(f'[url "{origin.as_uri()}"]\ninsteadOf = {url}\n')
        env = {"PATH": f"{self.bin}:/usr/bin:/bin"}
        self.isolated("copilot", "plugin", "marketplace", "add", url, env=env)
        self.isolated("copilot", "plugin", "install", SELECTOR, env=env)
        with self.each_hook_running_once(COPILOT):
            run = self.ask(RULE)
        self.assertNotRegex(run.out + run.err, r"BeforeAgent|hooks\.json")
        self.assertEqual(install.host_status()[-1].version, __version__)
        self.assertEqual(self.install(COPILOT)["hosts"][0]["action"], "upgrade")
        (sent,) = self.ask("/muse-memory:recall the tide tables").sent
        self.assertEqual(sent.count("The user ran /muse-memory:recall the tide tables"), 1)
        self.assertEqual(sent.count(RULE), 1)

    def test_the_errors_of_a_loud_command_and_a_long_one_are_logged(self):
        self.install(COPILOT)
        slow = {"command": "sleep 2; python3 -m moon", "description": "Run it", "shellId": "7"}
        self.ask(
            "Hello",
            {"tool": "bash", "input": {**slow, "mode": "async"}},
            {"shell": "seq 9000; python3 -m tides"},
            {"tool": "read_bash", "input": {"shellId": "7", "delay": 20}},
        )
        errors = database.rows("SELECT error FROM calls WHERE outcome = 'failed' ORDER BY number")
        self.assertEqual([error.split()[-1] for (error,) in errors], ["tides", "moon"])

    def test_what_the_user_denies_is_not_approved(self):
        self.install(COPILOT)
        save = {"mcp": "memory_save", "input": {"text": LESSON}}
        denial = ["--deny-tool", "shell(rm -rf),muse-memory(memory_save)"]
        run = self.ask("/muse-memory:memorize", save, args=denial, allowing=False)
        self.assertIn("denied due to the following rules", run.sent[1])
        self.assertEqual(self.topics(), [])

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
