import time

from support import Sandbox

from muse_memory.store.times import DAY, as_timestamp

DUMP = '{"status": 200, "items": [1, 2, 3]}'
RULE = "Always run the ruff linter before pushing"
NARROWER = f"{RULE} to main"


class Sweeping(Sandbox):
    def put(self, name, *statements, scope="project-personal", days_old=0, **fields):
        fields = {
            "source": "reply",
            "updated": as_timestamp(time.time() - days_old * DAY),
            **fields,
        }
        header = "".join(f"{key}: {value}\n" for key, value in fields.items())
        body = "\n".join(f"- {statement}\n" for statement in statements)
        return self.write(f"{name}.md", f"---\n{header}---\n{body}", scope)

    def put_with_protected_copies(self, name, *statements, **fields):
        self.protected = [
            self.put("pinned", *statements, pinned="true", **fields),
            self.put("by-hand", *statements, source="manual", **fields),
            self.put("by-agent", *statements, source="agent", **fields),
            self.put("edited-since", *statements, captured="c00000000", **fields),
            self.put("shared", *statements, scope="project-shared", **fields),
        ]
        return self.put(name, *statements, **fields)

    def sweep(self):
        """The counts that are not zero. Protected topics stay, and a second sweep finds nothing."""
        before = {path: path.read_bytes() for path in getattr(self, "protected", ())}
        first, second = (
            {k: n for k, n in self.ok("cleanup")["project-personal"].items() if n and k != "scope"}
            for _ in range(2)
        )
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        self.assertEqual(second, {})
        return first

    def archive(self):
        return {path.stem: path.read_text() for path in self.folder().glob(".archive/*.md")}

    def test_fragments_are_retired(self):
        original = self.put_with_protected_copies("dump", DUMP).read_text()
        self.assertEqual(self.sweep(), {"fragments_retired": 1})
        self.assertEqual(self.archive(), {"dump": original})

    def test_repeated_statements_move_to_the_archive(self):
        path = self.put_with_protected_copies("lint", RULE, "Tabs are banned", f"Please {RULE}")
        self.assertEqual(self.sweep(), {"bullets_removed": 1})
        self.assertTrue(path.read_text().endswith(f"---\n- {RULE}\n\n- Tabs are banned\n"))
        self.assertIn(f"Please {RULE}", self.archive()["lint-earlier"])

    def test_near_twins_merge_without_losing_a_word(self):
        self.put_with_protected_copies("narrow", NARROWER, importance=3)
        kept = self.put("broad", RULE, importance=4)
        self.assertEqual(self.sweep(), {"topics_merged": 1})
        self.assertIn(f"- {RULE}\n\n- {NARROWER}\n", kept.read_text())
        self.assertIn("superseded_by: broad.md", self.archive()["narrow"])

    def test_a_tools_words_are_not_merged_into_the_users(self):
        self.put("users", RULE, importance=4, source="prompt")
        self.put("tools", NARROWER, importance=2, source="tool")
        self.assertEqual(self.sweep(), {})

    def test_expiry_applies_to_any_personal_topic_but_a_pin(self):
        self.put("freeze", "Staging is frozen", source="manual", expires="2020-01-01")
        self.protected = [
            self.put("later", "The trial ends", expires="2999-01-01"),
            self.put("pinned", "The office is shut", expires="2020-01-01", pinned="true"),
            self.put("shared", "The demo is on", expires="2020-01-01", scope="project-shared"),
        ]
        self.assertEqual((self.sweep(), list(self.archive())), ({"expired": 1}, ["freeze"]))

    def test_old_unused_trivia_is_archived_and_stays_once_restored(self):
        self.put_with_protected_copies("trivia", "The logo is blue", importance=2, days_old=100)
        self.protected += [
            self.put("important", "Prices are in cents", importance=3, days_old=100),
            self.put("recent", "The font is serif", importance=2, days_old=80),
            self.put("used", "Kafka carries the events", importance=2, days_old=100),
        ]
        self.ok("recall", "kafka")
        self.assertEqual((self.sweep(), list(self.archive())), ({"archived": 1}, ["trivia"]))
        self.ok("restore", "trivia")
        self.assertEqual(self.sweep(), {})

    def test_an_oversized_topic_sheds_its_oldest_statements(self):
        self.configure(max_chars_per_file=500)
        statements = [f"Worker {n} reads from its own queue of nightly jobs." for n in range(20)]
        path = self.put_with_protected_copies("workers", *statements)
        self.assertEqual(self.sweep(), {"files_trimmed": 1})
        earlier, body = (
            text.rpartition("---\n")[2]
            for text in (self.archive()["workers-earlier"], path.read_text())
        )
        self.assertTrue(400 < len(body) <= 500)
        self.assertEqual([line[2:] for line in (earlier + body).split("\n") if line], statements)

    def test_the_cap_takes_the_least_valuable_captures_and_nothing_else(self):
        self.put_with_protected_copies("minor", "The logo is blue", importance=1)
        self.put("major", "Prices are in cents", importance=4)
        self.configure(max_files_per_scope=1)
        self.assertEqual((self.sweep(), list(self.archive())), ({"retired_for_cap": 1}, ["minor"]))
        self.assertEqual(self.sweep(), {})

    def test_a_capture_that_someone_edits_becomes_theirs(self):
        self.turn(RULE)
        path = self.folder() / self.topics()[0]
        path.write_text(f"{path.read_text()}\n- {RULE}\n")
        self.protected = [path]
        self.assertEqual(self.sweep(), {})

    def test_a_dry_run_moves_nothing(self):
        path = self.put("dump", DUMP)
        self.assertIn(".archive/dump.md", self.cli("cleanup", "--dry-run").out)
        self.assertTrue(path.exists())

    def test_stop_sweeps_unless_told_not_to(self):
        self.put("dump", DUMP)
        self.configure(auto_cleanup=False)
        self.hook("Stop")
        self.assertEqual(self.topics(), ["dump.md"])
        self.configure()
        self.hook("SessionStart")
        self.assertEqual(self.topics(), ["dump.md"])
        self.hook("Stop")
        self.assertEqual(self.topics(), [])
