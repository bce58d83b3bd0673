"""Importing a source again, by hand or at Stop, after either side has changed."""

import json
import shutil
import subprocess
import sys
from unittest import mock

from support import ROOT

from importers.base import WithSources
from muse_memory.errors import BusyError
from muse_memory.importers import follow, plan
from muse_memory.importers.import_notes import NOTES_PER_TURN
from muse_memory.store import database
from muse_memory.workspace.scopes import BY_HOOK, Caller, Workspace

NOTES = {"ferry.md": "The ferry sails at nine.\n", "tug.md": "The tug lies at berth four.\n"}
LATER = {"ferry.md": "The ferry sails at ten.\n"}


class Again(WithSources):
    def setUp(self):
        super().setUp()
        self.put(self.vault, NOTES)

    def test_a_dry_run_changes_no_byte(self):
        self.ok("list")
        before = self.disk()
        self.assertEqual(self.take("--dry-run", "--follow"), {"imported": list(NOTES)})
        self.assertEqual(self.disk(), before)

    def test_a_rerun_adds_nothing_and_one_undo_reverses_it(self):
        self.take()
        self.assertEqual(self.take(), {"unchanged": list(NOTES)})
        self.ok("undo")
        self.assertEqual(self.topics(), [])
        self.assertEqual(self.take(), {"imported": list(NOTES)})

    def test_a_note_that_is_moved_and_changed_updates_its_topic(self):
        self.take()
        (self.vault / "ferry.md").unlink()
        self.put(self.vault, {"boats/night.md": LATER["ferry.md"], "bus.md": "The bus is late.\n"})
        found = self.take()
        self.assertEqual((found["updated"], found["imported"]), (["ferry.md"], ["bus.md"]))

    def test_a_changed_note_updates_its_topic_and_leaves_name_and_pin(self):
        self.take()
        self.ok("rename", "ferry", "boats/night")
        self.ok("pin", "boats/night")
        self.put(self.vault, LATER)
        self.assertEqual(self.take()["updated"], ["boats/night.md"])
        self.assertRegex(self.text("boats/night.md"), "(?s)pinned: true.*at ten")
        self.assertIn("-The ferry sails at nine", self.ok("diff", "boats/night")["diff"])

    def test_an_edit_stays_unless_forced(self):
        self.take()
        self.ok("save", "Not on Sundays", "--topic", "ferry")
        self.assertEqual(list(self.take("--force")), ["unchanged"])
        self.put(self.vault, LATER)
        self.assertEqual(self.take()["kept"], ["ferry.md"])
        self.assertRegex(self.text("ferry.md"), "(?s)at nine.*Sundays")
        self.assertEqual(self.take("--force")["updated"], ["ferry.md"])
        self.ok("undo")
        self.assertIn("Sundays", self.text("ferry.md"))

    def test_a_topic_rewritten_whole_is_not_imported_twice(self):
        self.take()
        self.write("ferry.md", "My own words\n")
        self.put(self.vault, LATER)
        self.assertEqual(self.take()["kept"], ["ferry.md"])

    def test_what_was_put_away_never_comes_back(self):
        ways = (("forget",), ("archive",), ("share",), ("forget", "--purge"))
        names = [f"note{number}.md" for number in range(len(ways))]
        self.put(self.vault, {name: f"First words of {name}\n" for name in names})
        self.take()
        for (verb, *flags), name in zip(ways, names):
            self.ok(verb, name, *flags)
        self.assertEqual(self.take()["forgotten"], names)
        self.put(self.vault, {name: f"Later words of {name}\n" for name in names})
        self.assertEqual(self.take("--force")["forgotten"], names)
        moved = self.vault.rename(self.root / "moved")
        self.assertEqual(self.take(path=moved), {"unchanged": list(NOTES), "forgotten": names})
        self.assertEqual(self.files_holding("note3"), [moved / "note3.md"])

    def test_undoing_the_import_does_not_undo_a_purge(self):
        change = self.ok("import", self.vault, "--from", "markdown")["change"]
        self.ok("forget", "ferry", "--purge")
        self.ok("undo", change)
        self.assertEqual(self.take(), {"imported": ["tug.md"], "forgotten": ["ferry.md"]})

    def test_a_deleted_file_comes_back_only_by_force(self):
        self.take()
        (self.folder() / "ferry.md").unlink()
        self.assertEqual(self.take()["forgotten"], ["ferry.md"])
        self.assertEqual(self.take("--force")["imported"], ["ferry.md"])

    def test_force_brings_back_a_file_that_was_renamed_and_then_deleted(self):
        self.take()
        self.ok("rename", "ferry", "boat")
        self.take()
        (self.folder() / "boat.md").unlink()
        self.assertEqual(self.take("--force")["imported"], ["ferry.md"])

    def test_a_renamed_note_and_a_lost_ledger_add_nothing(self):
        self.take()
        (self.vault / "ferry.md").rename(self.vault / "boat.md")
        self.assertTrue(database.write("UPDATE records SET value = '{' WHERE kind = 'imports'"))
        self.assertEqual(list(self.take()), ["unchanged"])
        self.put(self.vault, {"boat.md": LATER["ferry.md"]})
        self.assertEqual(self.take()["updated"], ["ferry.md"])

    def test_two_sources_may_have_notes_of_one_name(self):
        self.take()
        other = self.put(self.root / "other", LATER)
        self.assertEqual(self.take(path=other), {"imported": ["ferry-2.md"]})

    def test_a_one_time_import_never_takes_a_topic_away(self):
        self.take()
        (self.vault / "ferry.md").unlink()
        self.take()
        self.assertEqual(len(self.topics()), 2)


class Following(WithSources):
    def setUp(self):
        super().setUp()
        self.put(self.vault, NOTES)
        self.take("--follow")

    def stop(self):
        return self.hook("Stop", last_assistant_message="Done.").notice

    def test_stop_takes_in_what_changed_and_is_otherwise_silent(self):
        self.assertEqual(self.stop(), "")
        self.put(self.vault, {**LATER, "crane.md": "The crane is slow in frost.\n"})
        self.assertIn("imported 1, updated 1", self.stop())
        self.assertIn("at ten", self.text("ferry.md"))
        self.ok("undo")
        self.assertEqual((self.stop(), len(self.topics())), ("", 2))
        self.assertEqual(self.errors_logged(), "")

    def test_a_dropped_note_is_archived_until_it_returns(self):
        (self.vault / "ferry.md").unlink()
        self.assertIn("archived 1", self.stop())
        self.assertEqual(len(self.topics()), 1)
        self.put(self.vault, LATER)
        self.stop()
        self.assertIn("at ten", self.text("ferry.md"))

    def test_edits_are_kept_and_said_once(self):
        for name in NOTES:
            self.ok("save", "Not on Sundays", "--topic", name)
        self.put(self.vault, LATER)
        (self.vault / "tug.md").unlink()
        self.assertIn("kept your edits to project-personal/ferry.md", self.stop())
        self.assertEqual((self.stop(), len(self.topics())), ("", 2))

    def test_a_missing_source_is_said_once_and_costs_no_topic(self):
        shutil.rmtree(self.vault)
        self.assertIn("does not exist", self.stop())
        self.assertEqual(self.stop(), "")
        self.vault.mkdir()
        self.assertEqual((self.stop(), len(self.topics())), ("", 2))

    def test_a_turn_takes_a_bounded_share(self):
        count = NOTES_PER_TURN + 5
        self.put(self.vault, {f"buoy{n}.md": f"Buoy {n} is red.\n" for n in range(count)})
        self.stop()
        self.assertLessEqual(len(self.topics()), 2 + NOTES_PER_TURN)
        for _ in range(5):
            if len(self.topics()) < 2 + count:
                self.stop()
        self.assertEqual(len(self.topics()), 2 + count)

    def test_a_change_is_taken_next_turn_if_this_one_has_no_time_to_read_the_scope(self):
        self.put(self.vault, LATER)
        busy = BusyError("there was no time to read the scope")
        ws = Workspace(str(self.project), Caller(BY_HOOK))
        with ws, mock.patch.object(plan, "marks_in", side_effect=busy):
            self.assertEqual(follow.catch_up(ws), [])
        self.assertIn("updated 1", self.stop())

    def test_stop_loads_the_importer_only_for_a_change(self):
        def loaded():
            command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / "hooks/stop.py"]
            payload = json.dumps({"cwd": str(self.project), "session_id": "one"})
            log = subprocess.run(command, input=payload, capture_output=True, text=True).stderr
            return [part for part in ("source", "plan") if f"importers.{part}" in log]

        self.assertEqual(loaded(), ["source"])
        self.put(self.vault, LATER)
        self.assertEqual(loaded(), ["source", "plan"])
        self.ok("import", self.vault, "--unfollow")
        self.assertEqual(loaded(), [])

    def test_an_index_that_came_along_is_kept_in_step(self):
        self.put(self.vault, {"crane.md": "Slow in frost. [[all]]\n", "all.md": "- [[crane]]\n"})
        self.assertIn("imported 2", self.stop())
        self.put(self.vault, {"all.md": "- [[crane]]\n- [[ferry]]\n"})
        self.assertIn("updated 1", self.stop())
        self.assertIn("[[ferry]]", self.text("all.md"))

    def test_unfollow_and_undo_both_end_it(self):
        for ending in (("undo",), ("import", self.vault, "--unfollow")):
            self.take("--follow")
            self.assertTrue(self.ok("discover")["sources"][0]["followed"])
            self.ok(*ending)
            self.put(self.vault, {"tug.md": f"Moved before {ending[0]}.\n"})
            self.assertEqual((self.stop(), self.ok("discover")["sources"]), ("", []))
