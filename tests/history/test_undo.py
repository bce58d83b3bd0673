"""Versions, diffs, revert, undo and the log."""

import json
import time
from itertools import count
from unittest import mock

from support import Sandbox
from support.properties import for_all

from muse_memory.errors import UserError
from muse_memory.history.undo import undo
from muse_memory.store import database, timeline
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH
from muse_memory.topics import manage, save, share
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


class WithAPast(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Port 8443", "--topic", "deploy")
        self.tool("memory_save", text="Blue and green", topic="deploy")

    def versions(self, ref, *keys):
        return [tuple(v[key] for key in keys) for v in self.ok("history", ref)["versions"]]


class Versions(WithAPast):
    def test_each_has_its_author_and_an_edit_by_hand_is_one(self):
        self.write("deploy.md", "Mine\n")
        expected = [(1, "user", "save"), (2, "agent", "save"), (3, "outside", "edit")]
        self.assertEqual(self.versions("deploy", "version", "actor", "verb"), expected)
        self.ok("pin", "deploy")
        self.assertEqual(self.versions("deploy", "version", "actor", "verb")[:3], expected)

    def test_the_last_50_are_kept(self):
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            for number in range(51):
                save.save(ws, save.Note(f"Fact {number}", "deploy"))
        self.assertEqual(self.versions("deploy", "version"), [(n,) for n in range(4, 54)])
        self.assertIn("has no version 3", self.cli("revert", "deploy", 3).error)

    def test_a_diff_is_of_the_last_change_or_between_any_two(self):
        self.assertIn("\n - Port 8443\n+\n+- Blue and green\n", self.cli("diff", "deploy").out)
        self.assertIn("\n-- Blue and green\n", self.cli("diff", "deploy", 2, 1).out)
        self.assertEqual(self.cli("diff", "deploy", 2, 2).out, "No line differs.\n")
        self.assertIn("+- Port 8443", self.tool("memory_get", ref="deploy", version=1))

    def test_history_follows_a_rename_a_share_and_their_undoing(self):
        self.ok("rename", "deploy", "ship")
        self.ok("share", "ship")
        names = ["project-personal/deploy.md"] * 2 + ["project-personal/ship.md"]
        self.assertEqual(
            self.versions("ship", "file"), [(n,) for n in (*names, "project-shared/ship.md")]
        )
        self.ok("undo")
        self.ok("undo")
        self.ok("revert", "deploy", 1)
        self.assertEqual(self.ok("show", "deploy")["text"], "- Port 8443\n")

    def test_revert_brings_back_a_deleted_file_byte_for_byte(self):
        data = "Café\r\n".encode("utf-8-sig")
        path = self.write("deploy.md", data)
        self.ok("pin", "deploy")
        path.unlink()
        self.ok("revert", "deploy", 3)
        self.assertEqual(path.read_bytes(), data)

    def test_a_secret_typed_by_hand_is_in_no_version_or_diff(self):
        secret = "ghp_" + "a1B2" * 9
        path = self.write("deploy.md", f"The token is {secret}\n")
        self.assertNotIn(secret, self.cli("diff", "deploy").out)
        self.ok("pin", "deploy")
        self.assertEqual(self.files_holding(secret), [path])
        self.assertIn("redacted", self.ok("undo")["hint"])


class Undo(WithAPast):
    def test_it_passes_over_a_sweep_unless_given_its_id(self):
        self.write("freeze.md", "---\nexpires: 2020-01-01\n---\nFrozen\n")
        self.ok("cleanup")
        self.assertEqual(self.ok("undo")["verb"], "save")
        self.ok("undo", self.ok("log", "sweep")[0]["change"])
        self.assertEqual(self.topics("--archived"), [])

    def test_an_import_is_reversed_whole(self):
        self.ok("save", "Other", "--topic", "other")
        bundle = self.cli("export").out
        self.ok("import", "-", "--scope", "global", stdin=bundle)
        self.assertEqual(self.ok("undo")["files"], ["global/deploy.md", "global/other.md"])
        self.assertEqual(self.topics("--scope", "global"), [])

    def test_a_refusal_says_what_is_in_the_way(self):
        second, first = (entry["change"] for entry in self.ok("log"))
        self.assertIn(f"first: muse-memory undo {second}", self.cli("undo", first).error)
        elsewhere = self.cli("undo", second, cwd=self.repository("other"))
        self.assertIn("another project", elsewhere.error)
        self.ok("undo", second)
        self.assertIn("already been undone", self.cli("undo", second).error)

    def test_an_undo_can_be_undone(self):
        self.ok("undo")
        self.ok("undo", self.ok("log")[0]["change"])
        self.assertIn("Blue", self.ok("show", "deploy")["text"])
        self.assertEqual([entry["undone"] for entry in self.ok("log")], [False, True, False, False])

    def test_a_link_says_how_to_reverse_it(self):
        self.ok("project", "link", self.repository("other"))
        [(link,)] = database.rows("SELECT id FROM changes WHERE record LIKE ?", '%"link"%')
        self.assertEqual(self.cli("undo", link).status, 1)
        self.assertEqual(self.cli("undo").status, 1)
        self.assertEqual(self.topics(), ["deploy.md"])

    def test_undoing_any_changes_passes_back_through_every_state(self):
        verbs = ("save", "supersede", "rename", "forget", "archive", "restore", "pin", "share")
        folders = count()

        def steps(st):
            names = st.sampled_from("ab")
            # The default alphabet, but Hypothesis takes seconds to work that one out.
            letters = st.characters(exclude_categories=["Cs"])
            step = st.tuples(st.sampled_from(verbs), names, names, st.text(letters, max_size=20))
            return {"steps": st.lists(step, min_size=4, max_size=10)}

        @for_all(steps, examples=25)
        def check(self, steps):
            folder = f"run{next(folders)}/"
            with Workspace(str(self.project), Caller(BY_USER)) as ws:
                states = [_contents(ws, folder)]
                for verb, name, other, text in [("save", "a", "", "First"), *steps]:
                    try:
                        _do(ws, verb, folder + name, folder + other, text)
                    except UserError:
                        self.assertEqual(_contents(ws, folder), states[-1])
                    if _contents(ws, folder) != states[-1]:
                        states.append(_contents(ws, folder))
                for state in reversed(states[:-1]):
                    undo(ws)
                    self.assertEqual(_contents(ws, folder), state)

        check(self)


def _do(ws, verb, name, other, text):
    if verb in ("save", "supersede"):
        save.save(ws, save.Note(text, name), supersedes=other * (verb == "supersede"))
    elif verb == "share":
        share.share(ws, [name])
    elif verb == "rename":
        manage.rename(ws, name, other)
    else:
        manage.act(ws, verb, name)


def _contents(ws, folder):
    return {
        (scope.name, path): scope.read(path).data
        for scope in ws.scopes()
        for path in scope.listing(LIVE, ARCHIVE, TRASH)
        if folder in path
    }


class Log(WithAPast):
    def test_it_lists_changes_and_sessions_newest_first_and_is_searched_by_words(self):
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            started = timeline.Timeline()
            started.add(timeline.STARTED)
            started.add(timeline.TOLD, ["global/a.md"])
            started.save(ws.project.id, "codex", "abc")
        self.assertEqual(
            [(entry["actor"], entry["verb"]) for entry in self.ok("log")],
            [("codex", "session-start"), ("agent", "save"), ("user", "save")],
        )
        self.assertEqual(len(self.ok("log", "DEPLOY", "agent")), 1)
        self.assertEqual(self.ok("log", "--since", "2999-01-01"), [])
        self.assertEqual(self.ok("log", cwd=self.repository("other")), [])

    def test_it_holds_no_prompt_text(self):
        self.turn("From now on, always run ruff before pushing tags to origin, my dear.")
        self.assertEqual(len(self.ok("log", "hook", "ruff")), 1)
        self.assertNotIn("dear", json.dumps(self.ok("log")))
        kept = database.rows("SELECT record FROM changes UNION SELECT entry FROM activity")
        self.assertTrue(kept)
        self.assertNotIn("dear", str(kept))

    def test_it_keeps_90_days(self):
        for days, kept in ((89, 2), (91, 0)):
            with mock.patch("time.time", return_value=time.time() + days * 86_400):
                self.ok("cleanup")
                self.assertEqual(len(self.ok("log")), kept)
            self.assertEqual(database.value("SELECT count(*) FROM changes"), kept)
