"""The flags, JSON keys and exit codes that scripts rely on."""

import importlib
import json
import pkgutil
import re
import shlex

from support import Sandbox

from muse_memory.cli import commands
from muse_memory.cli.command import COMMANDS
from muse_memory.cli.parser import all_commands, parse

SCOPES = ["global", "project-personal", "project-shared"]
REPORT = "actions files"
SWEEP = (
    "scope fragments_retired bullets_removed topics_merged expired archived files_trimmed "
    "retired_for_cap comparisons_capped"
)


class Commands(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy", "--tag", "ops")

    def test_text_is_the_default_and_json_has_the_promised_keys(self):
        personal = ["scopes", "project-personal"]
        cases = [
            ("init", ["scopes"], " ".join(SCOPES)),
            ("save Text", [], "file read action redacted"),
            ("save --auto Text", [], f"{REPORT} redacted"),
            ("recall staging", [0], "chunk_id scope file title text score lexical importance archived"),
            ("recall staging --explain", [0], "scope file title lexical score final"),
            ("recall staging --explain", [0], "importance_boost recency_boost use_boost"),
            ("list", [0], "scope file title importance tags access_count pinned updated read"),
            ("pending --limit 1", personal, "queued items"),
            ("consolidate", [], f"{REPORT} proposals_held proposals_expired"),
            ("approve", [], REPORT),
            ("cleanup", ["global"], SWEEP),
            ("stats", personal, "dir files bullets chars importance pending archived index"),
            ("stats", [*personal, "index"], "indexed chunks stale"),
            ("config", [], "user_config user_config_exists project_config project_config_exists effective"),
            ("forget deploy.md", [], "action scope file hint"),
        ]  # fmt: skip
        for line, route, keys in cases:
            with self.subTest(line):
                if not line.startswith("forget"):
                    self.assertRegex(self.cli(*line.split()).out, r"^[^{\[]")
                result = self.cli(*line.split(), "--json")
                self.assertEqual((result.status, result.err), (0, ""))
                found = result.json
                for step in route:
                    found = found[step]
                self.assertEqual(set(keys.split()) - set(found), set())

    def test_recall_prints_hit_lines(self):
        self.assertRegex(
            self.cli("recall", "staging").out,
            r"^- \[project-personal/deploy.md\] Deploy: Staging listens on 8443"
            r".* \(read_memory personal_project/deploy.md\)\n$",
        )
        self.assertEqual(self.cli("recall", "zebra"), (0, "(no relevant memory)\n", ""))

    def test_recall_takes_a_count_and_inclusive_dates(self):
        self.write("old.md", "---\nupdated: 2020-05-05T23:00:00Z\n---\nStaging was slow\n")
        self.assertEqual(len(self.ok("recall", "staging", "--top-k", 0)), 2)
        self.assertEqual(len(self.ok("recall", "staging", "--top-k", 1)), 1)
        hits = self.ok("recall", "staging", "--since", "2020-05-05", "--until", "2020-05-05")
        self.assertEqual([hit["file"] for hit in hits], ["old.md"])

    def test_list_filters(self):
        self.ok("save", "Be brief", "--topic", "global/style", "--importance", 5)
        self.assertEqual(self.topics("--tag", "#OPS"), ["deploy.md"])
        self.assertEqual(self.topics("--min-importance", 4), ["style.md"])
        self.assertEqual(self.topics("--scope", "global"), ["style.md"])
        self.assertEqual(self.cli("list", "--tag", "none").out, "No topics match.\n")

    def test_list_prints_a_table_or_markdown(self):
        self.write("deploy.md", "---\nupdated: 2020-05-05\n---\n# a|b\n")
        self.assertEqual(
            self.cli("list").out.splitlines(),
            [
                "Scope             File       Imp  Updated     Title  Read",
                "project-personal  deploy.md  3    2020-05-05  a|b    personal_project/deploy.md",
            ],
        )
        self.assertEqual(
            self.cli("list", "--format", "markdown").out.splitlines()[2],
            r"| project-personal | deploy.md | 3 | 2020-05-05 | a\|b | personal_project/deploy.md |",
        )

    def test_only_recall_counts_as_use(self):
        for line in (
            "list",
            "show deploy",
            "stats",
            "export",
            "recall staging --explain",
            "recall staging",
        ):
            self.ok(*line.split())
        self.assertEqual(self.ok("list")[0]["access_count"], 1)

    def test_stats_counts_what_is_stored(self):
        self.write("two.md", "---\nimportance: 5\n---\n- One\n- Two\n")
        self.write(".archive/old.md", "Old\n")
        counts = self.ok("stats")["scopes"]["project-personal"]
        self.assertEqual(
            [counts[key] for key in ("files", "bullets", "archived", "importance")],
            [2, 3, 1, {"3": 1, "5": 1}],
        )

    def test_paths_prints_each_folder_and_then_the_slug(self):
        rows = dict(line.split(maxsplit=1) for line in self.cli("paths").out.splitlines())
        self.assertEqual((list(rows), rows["slug"]), ([*SCOPES, "slug"], self.folder().name))

    def test_a_list_that_is_cut_says_how_to_see_the_rest(self):
        self.ok("pin", "deploy")
        self.assertIn("raise --limit", self.cli("log", "--limit", 1).out)
        self.assertNotIn("--limit", self.cli("log", "--limit", 2).out)
        self.hold("Always deploy from the release branch")
        self.assertIn("pending --limit 1", self.cli("pending", "--limit", 0).out)
        self.assertNotIn("--limit", self.cli("pending").out)

    def test_recall_says_how_to_see_the_hits_that_it_leaves_out(self):
        def last_line(*flags):
            return self.cli("recall", "staging", *flags).out.splitlines()[-1]

        for number in range(4):
            self.write(f"note-{number}.md", f"Staging server {number} is slow\n")
        self.assertRegex(last_line(), r"^- \[")
        for flags in ([], ["--explain"]):
            self.assertEqual(
                last_line("--top-k", 4, *flags), "These are the best 4; for more, raise --top-k."
            )
        uses = sum(row["access_count"] for row in self.ok("list"))
        self.assertEqual(uses, 5 + 4)
        for number in range(4, 21):
            self.write(f"note-{number}.md", f"Staging server {number} is slow\n")
        self.assertIn("to narrow the search", last_line("--top-k", 50))
        self.configure(recall_max_chars=200)
        self.assertEqual(last_line(), "4 more did not fit in recall_max_chars; --json lists them.")

    def test_reindex_prints_a_line_for_each_scope_in_use(self):
        self.assertEqual(
            self.cli("--scopes", "global", "project-personal", "reindex").out,
            "global: 0 topics indexed\nproject-personal: 1 topic indexed\n",
        )


class BadInput(Sandbox):
    def test_bad_usage_is_one_line_on_stderr_and_status_2(self):
        cases = {
            "lst": "'lst' is not a command (did you mean list?); see: muse-memory --help",
            "save": "there is nothing to save; give the text to remember",
            "remember uv": "'remember' is not a command (did you mean save?); see: muse-memory --help",
            "save use uv": "unexpected 'uv' (put quotes around text with spaces); see: muse-memory save --help",
            "forget a --pur": "unexpected '--pur'; see: muse-memory forget --help",
            "--scope global save x": "--scope goes after the command; see: muse-memory --help",
            "--scopes global": "name a command; see: muse-memory --help",
            "--scopes al list": (
                "'al' is not a scope; choose from global, project-personal, project-shared, folder, agent:NAME"
            ),
            "recall x --since 2026-02-01 --until 2026-01-31": "since is after until; swap them",
            "save x --expires soon": "'soon' is not a date; use YYYY-MM-DD",
            "save x --importance 6": (
                "argument --importance: must be a whole number from 1 to 5; "
                "see: muse-memory save --help"
            ),
        }
        for line, message in cases.items():
            with self.subTest(line):
                self.assertEqual(self.cli(*line.split()), (2, "", f"muse-memory: {message}\n"))
        self.assertEqual(self.topics(), [])

    def test_a_refusal_goes_to_stderr_or_is_json_and_has_status_1(self):
        self.write("deploy.md", "Text\n")
        missing = self.root / "missing"
        cases = [
            (["show", "deplo"], "no topic is named deplo.md; nearest: project-personal/deploy.md"),
            (["show", "x" * 999], "no topic is named"),
            (["forget", "../deploy.md"], "is not a name inside"),
            (["forget", "MEMORY.md"], "is not a topic"),
            (["restore", "deploy"], "is live"),
            (["revert", "deploy", 9], "has no version 9"),
            (["reject", "abc"], "no proposal has the id abc"),
            (["save", "x", "--topic", "../x"], "is not a topic name"),
            (["save", "x " * 600_000], "over 1 MiB"),
            (["save", "--file", missing], "cannot read"),
            (["import", "-"], "not a memory bundle"),
            (["export", "--output", missing / "out.md"], "check the path"),
            (["list", "--cwd", missing], "is not a directory"),
        ]
        for words, message in cases:
            with self.subTest(message):
                result = self.cli(*words)
                self.assertEqual((result.status, result.out), (1, ""))
                self.assertIn(message, result.err)
                result = self.cli(*words, "--json")
                self.assertEqual((result.status, result.err), (1, ""))
                self.assertIn(message, result.json["error"])
        self.assertEqual((self.topics(), self.errors_logged()), (["deploy.md"], ""))

    def test_extract_answers_every_line_even_after_a_bad_one(self):
        good = b'{"role": "user", "text": "hello"}'
        lines = [b"\xef\xbb\xbf" + good, b"{", b"", b'{"role": "x", "text": ""}', b"\xff", good]
        result = self.cli("extract", "--jsonl", stdin=b"\r\n".join(lines))
        answers = [json.loads(line) for line in result.out.splitlines()]
        self.assertEqual((result.status, [a["captures"] for a in answers]), (0, [[]] * 6))
        self.assertEqual([n for n, a in enumerate(answers, 1) if "error" in a], [2, 3, 4, 5])

    def test_binary_input_is_refused(self):
        result = self.cli("save", "--stdin", "--json", stdin=b"\x89PNG\r\n\0\0\xff" + b"data" * 9)
        self.assertEqual(result.status, 2)
        self.assertIn("is not text", result.error)

    def test_odd_files_do_not_hide_the_rest(self):
        self.write("binary.md", bytes(range(256)))
        self.write("empty.md", "")
        self.write("folder.md/inner.md", "Staging is slow\n")
        self.assertEqual(
            [hit["file"] for hit in self.ok("recall", "staging")], ["folder.md/inner.md"]
        )
        for line in ("list", "stats", "export", "cleanup", "show empty"):
            self.ok(*line.split())
        self.assertIn("is not UTF-8", self.cli("show", "binary", "--json").json["error"])


class Help(Sandbox):
    def test_the_table_of_modules_names_every_command(self):
        for module in pkgutil.iter_modules(commands.__path__):
            importlib.import_module(f"{commands.__name__}.{module.name}")
        found = {name: c.run.__module__.rpartition(".")[2] for name, c in COMMANDS.items()}
        self.assertEqual(found, {n: m for m, names in commands.MODULES.items() for n in names})

    def test_a_command_loads_no_other_commands_module(self):
        with self.cli_process("save", "Use nox", env={"PYTHONVERBOSE": "1"}) as process:
            trace = process.communicate()[1].decode()
        self.assertEqual(re.findall(r"import 'muse_memory.cli.commands.(\w+)'", trace), ["save"])

    def test_the_overview_lists_every_command(self):
        listed = re.findall(r"(?m)^  ([a-z-]+)  +[A-Z]", self.cli("help").out)
        self.assertEqual(listed, [command.name for command in all_commands()])

    def test_the_short_overview_starts_with_save_and_recall_and_names_the_rest(self):
        text = self.cli("--help").out
        self.assertRegex(text, r"Everyday:\n  save .*\n  recall ")
        self.assertLess(text.count("\n"), 45)
        self.assertEqual({c.name for c in all_commands()} - set(re.findall(r"[\w-]+", text)), set())

    def test_help_is_also_a_command(self):
        self.assertEqual(self.cli("help", "recall"), self.cli("recall", "--help"))
        self.assertIn("did you mean list?", self.cli("help", "lst").err)

    def test_every_command_has_help_with_examples_that_parse(self):
        for command in all_commands():
            with self.subTest(command.name):
                result = self.cli(command.name, "--help")
                self.assertEqual(result.status, 0)
                self.assertIn(f"examples:\n  muse-memory {command.name}", result.out)
                for example in command.examples:
                    words = shlex.split(re.split(" [<>|] ", example)[0])
                    self.assertIs(parse([*words, "--json"]).command, command)
