"""Every writing command and tool, previewed and guarded."""

import shlex

from support import Sandbox

from muse_memory.cli.command import DRY_RUN, IF_REVISION
from muse_memory.cli.parser import all_commands

ON_A_TOPIC = (
    "save Blue --topic deploy",
    "edit deploy --find 8443 --replace 9443",
    "forget deploy",
    "forget deploy --purge",
    "archive deploy",
    "restore old",
    "pin plain",
    "unpin deploy",
    "rename deploy ship",
    "move deploy global",
    "share deploy",
    "copy deploy --to ../other",
    "revert deploy 1",
    "decide queue --outcome Fine",
    "handoff --status Done",
)
ON_MANY = (
    "undo",
    "init --bank",
    "approve",
    "reject all",
    "consolidate",
    "cleanup",
    "import - --scope global",
    "export --output ../memory.md",
    "save --auto 'We decided to store prices in cents.'",
)
WITHOUT_A_DIFF = ("init", "reindex", "project link ../other")
TOOL_CALLS = (
    ("memory_save", {"text": "Blue", "topic": "deploy"}),
    ("memory_save", {"text": "9443", "topic": "deploy", "find": "8443"}),
    ("memory_purge", {"ref": "deploy"}),
    ("memory_manage", {"action": "share", "ref": "deploy"}),
    ("memory_manage", {"action": "move", "ref": "deploy", "to": "global"}),
    ("memory_manage", {"action": "revert", "ref": "deploy", "version": 1}),
)


class Guards(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("list", cwd=self.repository("other"))
        self.ok("save", "Port 8443", "--topic", "deploy")
        self.ok("pin", "deploy")
        self.ok("handoff", "--status", "Started")
        self.bundle = self.cli("export").out
        self.hook("UserPromptSubmit", prompt="From now on, always run ruff before pushing.")
        # By hand, so that the index is behind.
        self.write("plain.md", "Plain\n")
        self.write("queue.md", "---\nkind: decision\n---\nUse SQS\n")
        self.write(".archive/old.md", "Old\n")
        self.write("freeze.md", "---\nexpires: 2020-01-01\n---\nFrozen\n")

    def words(self, line):
        return shlex.split(line.replace("..", shlex.quote(str(self.root))))

    def disk(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}

    def test_a_dry_run_changes_no_byte_anywhere(self):
        before = self.disk()
        for line in (*ON_A_TOPIC, *ON_MANY, *WITHOUT_A_DIFF):
            with self.subTest(line):
                result = self.ok(*self.words(line), "--dry-run", stdin=self.bundle)
                self.assertTrue(result["diff"] or line in WITHOUT_A_DIFF)
                self.assertTrue(self.disk() == before)
        for name, arguments in TOOL_CALLS:
            self.assertRegex(self.tool(name, **arguments, dry_run=True), r"(?s)^Dry run.*\n@@ ")
        self.assertTrue(self.disk() == before)

    def test_a_stale_revision_stops_every_command_and_tool_that_changes_a_topic(self):
        log = self.ok("log")
        for line in ON_A_TOPIC:
            result = self.cli(*self.words(line), "--if-revision", "stale")
            self.assertIn("is at revision", result.error, line)
        for name, arguments in TOOL_CALLS:
            self.assertIn("is at revision", self.tool(name, **arguments, if_revision="stale"))
        self.assertEqual(self.ok("log"), log)

    def test_every_command_that_takes_a_revision_is_tried_here(self):
        guarded = [command for command in all_commands() if IF_REVISION in command.flags]
        self.assertEqual({c.name for c in guarded}, {line.split()[0] for line in ON_A_TOPIC})
        self.assertTrue(all(DRY_RUN in command.flags for command in guarded))


class FirstUse(Sandbox):
    def test_a_dry_run_does_not_even_create_the_store(self):
        self.assertIn("+- Blue", self.ok("save", "Blue", "--dry-run")["diff"])
        self.assertEqual(list(self.home.iterdir()), [])
