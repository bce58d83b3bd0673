"""Stores that 1.1.0 wrote are adopted once, whole, wherever they lie."""

import hashlib
import json
import os
import re
import shutil
import time
from pathlib import Path

from support import FIXTURES, Sandbox

from muse_memory.history.purge import originals
from muse_memory.store import database, locations
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

SAMPLE = FIXTURES / "store-1.1.0" / "project-personal"
LIVE = sorted(path.name for path in SAMPLE.glob("[a-z]*.md") if path.name != "MEMORY.md")
RULE = "Never edit the generated clients under gen/ by hand"
TOKEN = "ghp" + "_" + "q7Hz3Lm9Dx1Kk5Wv8Pb2Gw0Y"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def slug(directory):
    stem = re.sub("[^A-Za-z0-9]+", "-", str(directory)).strip("-")[:80]
    return f"{stem}-{hashlib.sha256(str(directory).encode()).hexdigest()[:12]}"


class OldStores(Sandbox):
    def setUp(self):
        super().setUp()
        self.old = self.home / ".config" / "muse" / "memories"
        self.muses = Path(locations.project_topics(str(self.project)))

    def store_for(self, directory):
        return self.old / "projects" / slug(directory)

    def sample_at(self, place):
        shutil.copytree(SAMPLE, place)
        queue = place / ".pending.jsonl"
        fresh = re.sub(r'(?<="queued_at": )[\d.]+', str(time.time()), queue.read_text("utf-8"))
        queue.write_text(fresh + '{"text": "cut sh\n[]\n', "utf-8")
        return place

    def note_at(self, place, name, text):
        place.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(text, "utf-8")

    def assert_whole(self, scope="project-personal"):
        rows = {row["file"]: row for row in self.ok("list", "--scope", scope)}
        self.assertEqual(sorted(rows), LIVE)
        rule, jobs = rows["rule-never-edit-generated.md"], rows["job-queue.md"]
        self.assertEqual((rule["pinned"], rule["access_count"]), (True, 8))
        self.assertEqual((jobs["tags"], jobs["access_count"]), (["decision", "backend"], 5))
        self.assertEqual(jobs["updated"][:10], "2026-11-03")
        self.assertEqual(self.ok("show", "job-queue.md")["supersedes"], "job-broker.md")
        self.assertEqual(self.ok("show", "job-broker.md")["superseded_by"], "job-queue.md")
        self.assertEqual(self.topics("--trash"), ["note-staging-frozen-until.md"])
        self.assertEqual(len(self.proposals()), 2)
        self.assertLessEqual({p["origin"] for p in self.proposals()}, {"a tool", "the 1.1.0 queue"})
        overview = (self.folder(scope) / "MEMORY.md").read_text("utf-8")
        for once in ("Heights are stored in millimetres", "(job-queue.md)", "## Decisions"):
            self.assertEqual(overview.count(once), 1, overview)
        self.assertEqual(self.errors_logged(), "")

    def assert_adopted(self, place, scope="project-personal"):
        before = contents(self.sample_at(place))
        self.assert_whole(scope)
        self.assertEqual(contents(place), before)


class Elsewhere(OldStores):
    def test_a_projects_store(self):
        self.assert_adopted(self.store_for(self.project))

    def test_an_older_projects_store(self):
        self.assert_adopted(self.data / "memory" / "projects" / slug(self.project))

    def test_muses_directory_that_1_1_0_moved(self):
        self.assert_adopted(self.old / "projects" / self.muses.name)

    def test_the_global_store(self):
        self.assert_adopted(self.old / "global", "global")

    def test_the_older_global_store(self):
        self.assert_adopted(self.data / "memory" / "global", "global")

    def test_muses_personal_directory_that_1_1_0_moved(self):
        self.note_at(self.old / "personal" / "style", "tone.md", "Be brief\n")
        self.assertEqual(self.topics("--scope", "global"), ["style/tone.md"])

    def test_a_subdirectorys_store_is_found_from_the_root(self):
        (self.project / "apps" / "my web").mkdir(parents=True)
        self.assert_adopted(self.store_for(self.project / "apps" / "my web"))

    def test_a_neighbour_or_a_nested_repository_keeps_its_store(self):
        (self.project / "web").mkdir()
        for name in ("project-web", "project/vendor"):
            self.note_at(self.store_for(self.repository(name)), "theirs.md", name)
        self.assertEqual(self.topics(), [])
        for name in ("project-web", "project/vendor"):
            self.assertEqual(self.ok("show", "theirs", cwd=self.root / name)["text"], name)

    def test_a_store_for_a_vanished_folder_is_named_and_can_be_imported(self):
        store = self.sample_at(self.store_for(self.project / "gone"))
        self.assertEqual(self.topics(), [])
        self.assertIn("muse-memory import", self.cli("doctor").out)
        self.ok("import", store)
        self.assert_whole()
        self.assertNotIn("muse-memory import", self.cli("doctor").out)

    def test_a_hook_adopts(self):
        self.sample_at(self.store_for(self.project))
        self.assertIn(RULE, self.hook("SessionStart").context)

    def test_processes_that_start_together_adopt_once(self):
        self.sample_at(self.store_for(self.project))
        for process in [self.cli_process("list", "--json") for _ in range(4)]:
            self.assertEqual(len(json.loads(process.communicate()[0])), len(LIVE))
        self.assert_whole()

    def test_what_is_purged_does_not_come_back_and_its_original_is_named(self):
        store = self.sample_at(self.store_for(self.project))
        self.assertIn("review-style.md", self.topics())
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            named = list(originals(ws.scope(), ws.scope().read("review-style.md")))
        self.assertEqual(named, [str(store / "MEMORY.md"), str(store / "review-style.md")])
        self.ok("forget", "review-style", "--purge")
        for record in (self.state / "adopted").iterdir():
            record.write_text("{")
        self.assertNotIn("review-style.md", self.topics())

    def test_copies_are_merged_and_different_topics_of_one_name_both_stay(self):
        self.sample_at(self.old / "projects" / self.muses.name)
        stale = self.sample_at(self.store_for(self.project))
        self.note_at(stale, "review-style.md", "Reviews are done in pairs\n")
        shutil.copy(stale / ".trash" / "note-staging-frozen-until.md", stale)
        self.assertEqual(self.topics(), sorted([*LIVE, "review-style-2.md"]))
        self.assertIn("in pairs", self.ok("show", "review-style-2")["text"])

    def test_the_old_list_is_left_behind_though_its_lines_end_in_spaces(self):
        overview = self.sample_at(self.store_for(self.project)) / "MEMORY.md"
        overview.write_bytes(overview.read_bytes().replace(b"\n", b"  \n"))
        self.assert_whole()
        self.assertNotIn("(tidepool)", (self.folder() / "MEMORY.md").read_text("utf-8"))

    def test_secrets_stay_behind(self):
        store = self.store_for(self.project)
        for name in ("ci.md", f"{TOKEN}.md", "MEMORY.md"):
            self.note_at(store, name, f"Deploy the site with {TOKEN}\n")
        self.note_at(store, ".pending.jsonl", json.dumps({"text": f"CI uses {TOKEN}"}))
        self.assertEqual((len(self.topics()), len(self.proposals())), (2, 1))
        self.assertEqual({path.parent for path in self.files_holding(TOKEN)}, {store})

    def test_a_note_without_metadata_keeps_its_bytes_and_its_date(self):
        note = self.sample_at(self.store_for(self.project)) / "release-checklist.md"
        os.utime(note, (1_700_000_000, 1_700_000_000))
        self.assertEqual((self.folder() / note.name).read_bytes(), note.read_bytes())
        self.assertEqual(self.ok("show", note.name)["updated"][:10], "2023-11-14")

    def test_a_damaged_sidecar_costs_no_topic_and_is_reported(self):
        self.note_at(self.sample_at(self.store_for(self.project)), ".memory-meta.json", '{"a')
        self.assertEqual(self.topics(), LIVE)
        self.assertIn(".memory-meta.json is damaged", self.cli("doctor").out)

    def test_odd_values_in_a_sidecar_are_passed_over(self):
        entry = {"title": 7, "tags": 1, "importance": 99, "created": 1e300, "access_count": "NaN"}
        store = self.sample_at(self.store_for(self.project))
        self.note_at(store, ".memory-meta.json", json.dumps({"job-queue.md": entry, "x.md": 1}))
        shown = self.ok("show", "job-queue")
        self.assertEqual((shown["title"], shown["importance"]), ("Job Queue", 5))

    def test_a_dry_run_adopts_nothing(self):
        self.sample_at(self.store_for(self.project))
        self.ok("save", "Use uv", "--dry-run")
        self.assertFalse(self.muses.exists())


class InPlace(OldStores):
    def test_a_store_in_muses_own_directory_is_converted(self):
        self.sample_at(self.muses)
        self.assert_whole()
        self.assertIn(
            "pinned: true", (self.muses / "rule-never-edit-generated.md").read_text("utf-8")
        )
        self.assertNotIn("muse-memory import", self.cli("doctor").out)

    def test_the_conversion_is_one_change_that_can_be_undone(self):
        before = {path: path.read_bytes() for path in self.sample_at(self.muses).rglob("[a-z]*.md")}
        self.assert_whole()
        [(change,)] = database.rows("SELECT id FROM changes")
        self.ok("undo", change)
        self.assertEqual(self.topics(), LIVE)
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_a_folder_that_the_first_release_read_in_place_is_converted_too(self):
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            self.note_at(Path(ws.scope().state), "adopted", "")
        self.sample_at(self.muses)
        self.assertTrue(self.ok("show", "rule-never-edit-generated")["pinned"])
        self.assertEqual(self.topics("--archived"), ["job-broker.md"])
        self.assertEqual((self.topics("--trash"), self.proposals()), ([], []))  # not a second time

    def test_a_topic_in_the_old_archive_can_be_restored_or_purged(self):
        self.sample_at(self.muses)
        self.ok("restore", "job-broker")
        self.assertEqual(self.topics(), sorted([*LIVE, "job-broker.md"]))
        self.ok("undo")
        self.assertEqual(self.topics(), LIVE)
        self.ok("forget", "job-broker", "--purge")
        self.assertEqual(list(self.muses.rglob("job-broker.md")), [])

    def test_it_is_not_adopted_again_after_a_move(self):
        self.sample_at(self.muses)
        self.ok("forget", "note-staging-frozen-until", "--purge")
        self.project = self.project.rename(self.root / "moved")
        self.assertEqual((self.topics(), self.topics("--trash")), (LIVE, []))

    def test_a_shared_store_is_converted_on_request_and_its_queue_is_not_trusted(self):
        store = self.sample_at(self.project / ".agents" / "memory")
        self.assertIn(f"muse-memory import {store}", self.cli("doctor").out)
        self.ok("import", store)
        self.assert_whole("project-shared")
        self.assertNotIn("muse-memory import", self.cli("doctor").out)
        self.assertEqual(self.ok("import", store)["imported"], [])
        self.assertEqual({item["source"] for item in self.proposals()}, {"tool"})

    def test_a_session_leaves_a_committed_store_clean_and_its_archive_unserved(self):
        self.sample_at(self.project / ".agents" / "memory")
        self.git("add", "-A")
        self.git("commit", "-m", "Memory")
        self.assertIn(RULE, self.hook("SessionStart").context)
        self.turn("Which job queue do we use?")
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), "")
        self.assertEqual(self.topics(), LIVE)

    def test_a_topic_edited_before_the_conversion_keeps_its_edit_and_its_pin(self):
        store = self.sample_at(self.project / ".agents" / "memory")
        rule = "project-shared/rule-never-edit-generated.md"
        self.ok("edit", rule, "--title", "Generated files")
        self.ok("import", store)
        shown = self.ok("show", rule)
        self.assertEqual((shown["title"], shown["pinned"]), ("Generated files", True))

    def test_the_sidecar_no_longer_speaks_for_a_topic_that_a_teammate_has_written(self):
        self.ok("import", self.sample_at(self.project / ".agents" / "memory"))
        self.ok("unpin", "project-shared/rule-never-edit-generated.md")
        self.git("add", "-A")
        self.git("commit", "-m", "Convert")
        clone = self.root / "clone"
        self.git("clone", str(self.project), str(clone))
        self.ok("import", clone / ".agents" / "memory", cwd=clone)
        self.assertEqual([row for row in self.ok("list", cwd=clone) if row["pinned"]], [])
        self.assertEqual(self.git("status", "--porcelain", cwd=clone), "")
