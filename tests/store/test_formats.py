"""Stores that earlier releases wrote. Add to these tests, but never change a fixture."""

import json
import os
import shutil
import sqlite3
import time
import unittest
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from unittest import mock

from support import FIXTURES
from support.faults import KILLED, Faults, killed_at, status_of
from support.stores import ROOT, replace_in
from support.teaching import Teaching

from muse_memory.store import (
    followed_sources,
    formats,
    import_ledger,
    known_errors,
    locations,
    off_periods,
    sync_state,
    timeline,
)
from muse_memory.store.locations import FORMAT
from muse_memory.workspace import tombstones
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


class Fixtures(unittest.TestCase):
    def test_every_format_so_far_has_one(self):
        for number in range(1, FORMAT + 1):
            self.assertTrue((FIXTURES / f"store-format-{number}").is_dir())


class Opened(Faults, Teaching):
    """The repository is a new clone somewhere else, on the day that the store was written."""

    fixture = ""

    def setUp(self):
        super().setUp()
        fixture = FIXTURES / self.fixture
        for name, place in (
            ("data", self.data),
            ("shared", self.project / ".agents" / "memory"),
            ("config", self.home / ".config"),
            ("vault", self.root / "vault"),
        ):
            if (fixture / name).exists():
                shutil.copytree(fixture / name, place)
                for path in filter(Path.is_file, place.rglob("*")):
                    for moved in ("vault", "remote.git", "home"):
                        replace_in(path, f"{ROOT}/{moved}", str(self.root / moved))
        self.git("remote", "add", "origin", "https://git.invalid/harbour.git")
        now = time.time
        behind = now() - int((fixture / "written-at").read_text())
        clock = mock.patch("time.time", lambda: now() - behind)
        clock.start()
        self.addCleanup(clock.stop)

    def tearDown(self):
        self.assertEqual((list(self.state.rglob("*.corrupt-*")), self.errors_logged()), ([], ""))

    def contents(self):
        """Every file's name, and every row but for the time at which it was written."""
        with closing(sqlite3.connect(self.state / "state.db")) as db:
            db.execute("UPDATE records SET time = 0")
            rows = sorted(db.iterdump())
        paths = (str(path) for path in self.state.rglob("*") if path.is_file())
        return rows, sorted(path for path in paths if ".writing-" not in path)


class Upgraded:
    def test_a_kill_at_each_step_of_the_upgrade_loses_nothing(self):
        put_back = self.keep()
        formats.is_newer(1)
        whole = self.contents()
        for step in count(1):
            put_back()
            status = status_of(self.start(prepare=partial(self.upgrade, killed_at(step))))
            formats.is_newer(1)
            self.assertEqual(self.contents(), whole, step)
            if status != KILLED:
                break
        self.assertEqual((status, step > 20), (0, True))

    @staticmethod
    def upgrade(prepare):
        prepare()
        os._exit(formats.is_newer(1))

    def test_no_file_of_the_old_state_is_left(self):
        self.ok("list")
        self.assertEqual(json.loads((self.state / "format.json").read_text()), {"format": FORMAT})
        old = {"changes", "activity", "sessions", "queue", "last-work", "uses.log", "settled.log"}
        self.assertEqual([path for path in self.state.rglob("*") if path.name in old], [])

    def test_each_old_file_may_be_damaged(self):
        put_back = self.keep()
        for path in sorted(self.state.rglob("*.json")):
            put_back()
            whole = json.loads(path.read_text())
            path.write_text(json.dumps({k: [[v]] if k != "id" else v for k, v in whole.items()}))
            formats.is_newer(1)
            self.assertEqual(locations.stored_format(), (FORMAT, []), path)
        put_back()


class Format1(Upgraded, Opened):
    fixture = "store-format-1"

    def test_topics_keep_their_scopes_metadata_and_use_counts(self):
        rows = {f"{row['scope']}/{row['file']}": row for row in self.ok("list")}
        self.assertEqual(len(rows), 7)
        self.assertLess({"global/language.md", "project-shared/ferries.md"}, set(rows))
        cranes, moorings = rows["project-personal/cranes.md"], rows["project-personal/moorings.md"]
        self.assertEqual((cranes["pinned"], cranes["importance"]), (True, 5))
        self.assertEqual((moorings["tags"], moorings["access_count"]), (["database"], 1))
        # An editor wrote this one, as UTF-16.
        self.assertIn("ops/buoys.md is not UTF-8", self.cli("doctor").out)
        self.assertIn("Always run ruff before pushing", self.hook("SessionStart", "new").context)

    def test_a_submodule_sees_the_memory_and_a_project_from_the_same_starter_does_not(self):
        library = self.repository("library")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
        self.assertIn("cranes.md", self.topics(cwd=self.project / "lib"))
        self.assertIn("cranes.md", self.topics())
        other = self.root / "other"
        self.git("clone", str(self.project), str(other))
        self.git("remote", "set-url", "origin", "https://git.invalid/other.git", cwd=other)
        moved = self.project.rename(self.root / "moved")
        self.assertNotIn("cranes.md", self.topics(cwd=other))
        self.assertIn("cranes.md", self.topics(cwd=moved))

    def test_a_repository_at_home_keeps_its_memory_and_its_folders_are_projects(self):
        (self.project / ".git").rename(self.home / ".git")
        thesis, taxes, dotted = (self.home / name for name in ("thesis", "taxes", ".vim"))
        for folder in (thesis, taxes, dotted):
            folder.mkdir()
        self.ok("save", "Cite by number", "--topic", "cite", cwd=thesis)
        self.assertEqual(self.topics(cwd=taxes), ["language.md"])
        for folder in (self.home, dotted):
            self.assertIn("cranes.md", self.topics(cwd=folder))
            self.assertNotIn("cite.md", self.topics(cwd=folder))

    def test_the_archive_and_the_trash_give_topics_back(self):
        self.assertEqual(self.ok("show", "old-moorings")["superseded_by"], "moorings.md")
        for name, word in (("old-moorings", "Redis"), ("shifts", "night")):
            self.ok("restore", name)
            self.assertIn(word, (self.folder() / f"{name}.md").read_text())

    def test_history_undo_and_the_log_go_on(self):
        self.assertIn("berth.md", self.cli("log", "save").out)
        self.ok("undo")
        self.assertNotIn("berth.md", self.topics())
        self.ok("revert", "moorings", "1")
        self.assertNotIn("partitioned", self.ok("show", "moorings")["text"])

    def test_a_proposal_still_waits_and_what_was_refused_stays_refused(self):
        (proposal,) = self.proposals()
        self.assertEqual(proposal["source"], "tool")
        self.ok("approve", proposal["id"])
        self.assertTrue(self.ok("recall", "tide cache"))
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            for text in (
                "Never deploy the pilot service on Fridays.",
                "The gate code rota is on the wall",
            ):
                self.assertTrue(tombstones.has(ws.scope(), text), text)


class EveryKindOfState:
    """What `write_fixture.py` leaves."""

    def workspace(self):
        return Workspace(str(self.project), Caller(BY_USER))

    def change(self, verb, words=""):
        return next(c["change"] for c in self.ok("log", verb) if words in str(c["files"]))

    def test_proposals_wait_and_a_review_can_be_undone(self):
        waiting = ["Always flush the tide cache first.", "Always squash before merging"]
        self.assertEqual(self.queued(), [*waiting, "Always vendor the dependencies"])
        self.ok("undo", self.change("approve", "horn"))
        self.assertIn("Always sound the horn in fog.", self.queued())
        self.assertNotIn("rule-sound-horn-fog.md", self.topics())

    def test_a_conflict_is_asked_about_once_and_can_be_decided(self):
        before = self.proposals()
        self.assertIn("never-sign.md", self.opens().context)
        self.assertEqual(self.proposals(), before)
        self.ok("approve", next(p["id"] for p in before if "squash" in p["text"]))
        self.assertIn("never-squash.md", self.topics("--archived"))

    def test_an_absolute_guard_stays_so(self):
        call = {"tool_name": "Bash", "tool_input": {"command": "npm ci"}, "session_id": "new"}
        for _ in range(2):
            self.assertIn(b'"deny"', self.send("claude-code", "PreToolUse", **call).raw)

    def test_counts_tombstones_activity_off_periods_and_errors_stay(self):
        [cranes] = [row for row in self.ok("list") if row["file"] == "cranes.md"]
        self.assertEqual(cranes["access_count"], 1)
        with self.workspace() as ws:
            for text in (
                "Never deploy the pilot service on Fridays",
                "The gate code rota is on the wall",
            ):
                self.assertTrue(tombstones.has(ws.scope(), text), text)
            self.assertEqual(
                [e.call for e in timeline.entries(ws.project.id) if e.call], ["npm ci"]
            )
            self.assertEqual(len(off_periods.known(ws.config, ws.project.id)), 1)
            self.says("again", "new")
            self.fails("tides --today", "bash: line 1: tides: command not found", "new")
            [error] = known_errors.of_project(ws.project.id).values()
            self.assertEqual(error.sessions, 3)

    def test_a_live_session_goes_on_and_a_private_one_stays_private(self):
        self.teaches("now the roof", "The gnu is painted.", "one")
        self.teaches("and then?", "The okapi is ill.", "secret")
        self.assertEqual(self.files_holding("gnu is"), [self.state / "state.db"])
        self.assertEqual(self.files_holding("okapi"), [])

    def test_the_last_work_is_told(self):
        self.assertIn("lighthouse", self.says("where were we?", "new").context)

    def test_history_follows_a_rename_and_the_trash_gives_topics_back(self):
        self.ok("undo", self.change("rename"))
        self.assertEqual(len(self.ok("history", "dock")["versions"]), 3)
        for name in ("shifts", "global/heads/pilot", "old-moorings"):
            self.ok("restore", name)
        self.ok("revert", "moorings", "1")
        self.assertNotIn("partitioned", self.ok("show", "moorings")["text"])

    def test_an_import_is_still_followed_and_brings_nothing_back(self):
        with self.workspace() as ws:
            [source] = followed_sources.followed(ws.project.id).values()
            self.assertEqual((source.form, source.place), ("markdown", str(self.root / "vault")))
            self.assertEqual(len(import_ledger.Ledger(ws.scope()).standing()), 2)

    def test_sync_knows_its_members_and_what_was_agreed(self):
        with self.workspace() as ws:
            members = sync_state.members(str(self.root / "remote.git"))
            self.assertEqual(members, [ws.scope().key])
            self.assertTrue(sync_state.was_ever_synced(ws.scope()) and sync_state.last().synced)

    def test_a_purge_leaves_nothing_of_what_the_store_held(self):
        self.ok("forget", "rule-sound-horn-fog", "--purge")
        self.assertEqual(self.files_holding("horn"), [])


class LastOfFormat1(EveryKindOfState, Upgraded, Opened):
    fixture = "store-format-1-last"

    def test_a_session_that_has_read_the_web_still_cannot_save_a_rule(self):
        [project] = self.state.glob("scopes/*/guards.json")
        (project.parent / "read-outside").mkdir(exist_ok=True)
        (project.parent / "read-outside" / "0123456789abcdef").write_text("working")
        self.assertIn("waits for review", self.tool("memory_save", text="Always tip", kind="rule"))


class Format2(EveryKindOfState, Opened):
    fixture = "store-format-2"
