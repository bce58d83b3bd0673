"""Two machines change one memory."""

import random

from support.credentials import generate
from support.machines import BRANCH, Pair, adding

PORT = "# Port\n\n- The berth is number nine\n\n- The tide turns at six\n"


class TwoMachines(Pair):
    @staticmethod
    def prepare(a):
        a.write("port.md", PORT)

    def waiting(self, machine):
        return machine.ok("pending")["scopes"]["project-personal"]["items"]


class Merging(TwoMachines):
    def test_appends_and_edits_of_different_lines_all_stay(self):
        self.a.write("port.md", PORT.replace("nine", "ten") + "\n- Cranes rest on Sunday\n")
        self.b.write("port.md", PORT.replace("six", "seven") + "\n- Pilots board at the buoy\n")
        self.settle(self.a, self.b)
        merged = PORT.replace("nine", "ten").replace("six", "seven")
        merged += "\n- Cranes rest on Sunday\n\n- Pilots board at the buoy\n"
        self.assertEqual(self.a.files(), {"port.md": merged.encode()})

    def test_an_edit_follows_a_topic_that_was_renamed_elsewhere(self):
        self.a.write("quay.md", "- The quay is wet\n")
        self.settle(self.a, self.b)
        self.b.write("port.md", PORT.replace("nine", "ten"))
        self.a.write("quay.md", "- The quay is dry\n")
        self.b.go_offline()
        self.b.ok("rename", "quay", "land/quay")
        self.a.ok("rename", "port", "sea/port")
        self.b.go_online()
        self.settle(self.b, self.a)
        self.assertEqual(sorted(self.a.files()), ["land/quay.md", "sea/port.md"])
        self.assertEqual(self.a.read("sea/port.md"), PORT.replace("nine", "ten"))
        self.assertEqual(self.a.read("land/quay.md"), "- The quay is dry\n")

    def renames_and_edits(self, machine, old, new, before, after):
        machine.write(new, machine.read(old).replace(before, after))
        (machine.folder / old).unlink()

    def test_a_topic_that_is_renamed_and_edited_merges_whoever_syncs_first(self):
        self.renames_and_edits(self.a, "port.md", "sea.md", "nine", "ten")
        self.b.write("port.md", PORT.replace("six", "seven"))
        self.settle(self.a, self.b)
        merged = PORT.replace("nine", "ten").replace("six", "seven")
        self.assertEqual(self.b.files(), {"sea.md": merged.encode()})
        self.renames_and_edits(self.a, "sea.md", "bay.md", "ten", "two")
        self.b.write("sea.md", merged.replace("seven", "five"))
        self.settle(self.b, self.a)
        merged = PORT.replace("nine", "two").replace("six", "five")
        self.assertEqual(self.b.files(), {"bay.md": merged.encode()})

    def test_one_that_both_rename_and_edit_stays_one(self):
        self.renames_and_edits(self.a, "port.md", "sea.md", "nine", "ten")
        self.renames_and_edits(self.b, "port.md", "bay.md", "six", "seven")
        self.settle(self.a, self.b)
        merged = PORT.replace("nine", "ten").replace("six", "seven")
        self.assertEqual(self.b.files(), {"sea.md": merged.encode()})

    def test_rival_edits_of_a_renamed_topic_wait_for_review(self):
        self.renames_and_edits(self.a, "port.md", "sea.md", "nine", "ten")
        self.b.write("port.md", PORT.replace("nine", "two"))
        self.settle(self.b, self.a)
        self.assertEqual(sorted(self.b.files()), ["sea-conflict.md", "sea.md"])

    def test_a_sweep_spares_a_note_that_only_the_other_machine_uses(self):
        header = "---\nsource: reply\nimportance: 2\nupdated: 2020-01-01\n---\n"
        self.a.write("crane.md", f"{header}- Cranes rest on Sunday\n")
        self.a.write("buoy.md", f"{header}- Pilots board at the buoy\n")
        self.settle(self.a, self.b)
        self.b.ok("recall", "cranes")
        self.settle(self.b, self.a)
        self.a.ok("cleanup")
        self.assertEqual(sorted(self.a.files()), [".archive/buoy.md", "crane.md", "port.md"])

    def test_forgetting_outranks_archiving_and_that_outranks_renaming(self):
        verbs = ("forget", "archive", "rename")
        cases = {f"{one}-{other}": (one, other) for one in verbs for other in verbs}
        for name in cases:
            self.a.write(f"{name}.md", f"This is {name}\n")
        self.settle(self.a, self.b)
        for side, machine in enumerate((self.a, self.b)):
            for name, pair in cases.items():
                shelves = {"forget": self.root, "archive": machine.folder / ".archive"}
                folder = shelves.get(pair[side], machine.folder / f"side{side}")
                folder.mkdir(exist_ok=True)
                (machine.folder / f"{name}.md").replace(folder / f"{name}.md")
        self.settle(self.a, self.b)
        archived = ("archive-archive", "archive-rename", "rename-archive")
        self.assertEqual(
            sorted(self.a.files()),
            [*(f".archive/{name}.md" for name in archived), "port.md", "side0/rename-rename.md"],
        )

    def test_notes_imported_on_both_are_one_topic_that_either_can_update(self):
        self.b.go_offline()
        for machine in (self.a, self.b):
            (machine.home / "vault").mkdir()
            (machine.home / "vault" / "Café.md").write_text("It opens at nine\n")
            machine.ok("import", machine.home / "vault", "--from", "markdown")
        self.b.go_online()
        self.b.ok("sync")
        (self.b.home / "vault" / "Café.md").write_text("It opens at eleven\n")
        self.b.ok("import", self.b.home / "vault", "--from", "markdown")
        self.a.ok("sync")
        self.assertEqual(sorted(self.a.files()), ["Café.md", "port.md"])
        self.assertIn("eleven", self.a.read("Café.md"))

    def test_forgetting_archiving_renaming_and_restoring_travel(self):
        for args, expected in (
            (("archive", "port"), [".archive/port.md"]),
            (("restore", "port"), ["port.md"]),
            (("rename", "port", "harbour"), ["harbour.md"]),
            (("forget", "harbour"), []),
            (("restore", "harbour"), ["harbour.md"]),
        ):
            self.a.ok(*args)
            self.assertEqual(self.b.ok("sync")["sent"], 0)
            self.assertEqual(list(self.b.files()), expected, args)

    def test_only_what_is_new_outlives_a_topic_forgotten_elsewhere(self):
        self.a.ok("forget", "port")
        self.b.write("port.md", PORT + "\n- Cranes rest on Sunday\n")
        self.settle(self.b, self.a)
        self.assertEqual(self.a.files(), {"port.md": b"- Cranes rest on Sunday\n"})

    def test_a_machine_that_joins_with_an_old_copy_does_not_bring_it_back(self):
        self.a.ok("forget", "port")
        c = self.machine("c", joined=False)
        c.write("port.md", PORT)
        c.ok("sync", "setup", self.url)
        self.settle(self.a, c)
        self.assertEqual(c.files(), {})


class PurgeBesideAnEdit(TwoMachines):
    def purge_beside_an_edit(self, *order):
        self.b.write("port.md", PORT.replace("nine", "ten"))
        self.a.go_offline()
        self.a.ok("forget", "port", "--purge")
        self.a.go_online()
        self.settle(*order)
        self.assertEqual((self.a.files(), self.b.files(), self.waiting(self.a)), ({}, {}, []))
        (question,) = self.waiting(self.b)
        self.assertIn("another machine has purged", question["origin"])
        return question["id"]

    def test_an_edit_made_meanwhile_comes_back_only_if_its_user_says_so(self):
        question = self.purge_beside_an_edit(self.a, self.b)
        self.b.ok("approve")
        self.assertEqual(self.b.files(), {})
        self.b.ok("approve", question)
        self.settle(self.b, self.a)
        self.assertEqual(self.a.read("port.md"), PORT.replace("nine", "ten"))

    def test_an_edit_that_reached_the_remote_first_stays_out_too(self):
        self.b.ok("reject", self.purge_beside_an_edit(self.b, self.a))
        self.settle(self.b, self.a)
        self.assertEqual((self.a.files(), self.waiting(self.b)), ({}, []))

    def test_a_new_topic_of_that_name_takes_in_nothing_of_the_old(self):
        self.b.write("port.md", PORT.replace("nine", "ten"))
        self.a.go_offline()
        self.a.ok("forget", "port", "--purge")
        self.a.write("port.md", "- Ferries leave hourly\n")
        self.a.go_online()
        self.settle(self.b, self.a)
        self.assertEqual(self.b.files(), {"port.md": b"- Ferries leave hourly\n"})
        self.assertEqual(len(self.waiting(self.b)), 1)

    def test_the_sync_that_sends_a_purge_still_sees_a_rename_made_here(self):
        self.a.write("quay.md", "- The quay is wet\n")
        self.settle(self.a, self.b)
        self.b.write("quay.md", "- The quay is dry\n")
        self.b.ok("sync")
        self.a.go_offline()
        self.a.ok("rename", "quay", "land/quay")
        self.a.ok("forget", "port", "--purge")
        self.a.go_online()
        self.settle(self.a, self.b)
        self.assertEqual(self.a.files(), {"land/quay.md": b"- The quay is dry\n"})

    def test_nobody_is_asked_about_a_copy_that_was_not_edited(self):
        self.a.ok("forget", "port", "--purge")
        self.settle(self.a, self.b)
        self.assertEqual((self.b.files(), self.waiting(self.b)), ({}, []))


class Meeting(TwoMachines):
    def test_opposite_rules_wait_for_review(self):
        self.a.write("a.md", "---\nkind: rule\n---\nAlways squash before merging\n")
        self.b.write("b.md", "---\nkind: rule\n---\nNever squash before merging\n")
        self.settle(self.a, self.b)
        self.b.ok("approve", self.waiting(self.b)[0]["id"])
        self.settle(self.b, self.a)
        self.assertEqual(sorted(self.a.files()), [".archive/b.md", "a.md", "port.md"])

    def test_projects_from_one_starter_share_nothing(self):
        one, other = (self.machine(n, origin=f"https://git.invalid/{n}.git") for n in "cd")
        one.write("own.md", "- The quay is wet\n")
        one.ok("sync")
        other.ok("sync")
        self.assertNotIn("own.md", other.files())


class Conflicts(TwoMachines):
    def setUp(self):
        super().setUp()
        self.a.write("port.md", PORT.replace("nine", "ten"))
        self.b.write("port.md", PORT.replace("nine", "twelve"))
        self.settle(self.a, self.b)

    def decided(self, *args):
        self.a.ok(*args, self.waiting(self.a)[0]["id"])
        self.settle(self.b, self.a)
        self.assertEqual((self.waiting(self.b), self.b.problems()), ([], ""))
        return self.b.files()

    def test_both_versions_stay_and_each_machine_offers_the_choice(self):
        self.a.ok("approve", "all")
        self.assertEqual(self.a.read("port.md"), PORT.replace("nine", "ten"))
        self.assertTrue(self.a.read("port-conflict.md").endswith(PORT.replace("nine", "twelve")))
        for machine in (self.a, self.b):
            (item,) = self.waiting(machine)
            self.assertEqual(item["text"], "The berth is number twelve")
            self.assertEqual(item["contradicts"], "project-personal/port.md")
            self.assertIn("project-personal/port-conflict.md", machine.problems())
            self.assertIn("kept both sides of 1 conflict", machine.prompt().notice)

    def test_approving_takes_the_second_side_everywhere(self):
        files = self.decided("approve")
        self.assertEqual(list(files), ["port.md"])
        self.assertTrue(files["port.md"].decode().endswith(PORT.replace("nine", "twelve")))

    def test_rejecting_keeps_the_first_side_everywhere(self):
        self.assertEqual(self.decided("reject"), {"port.md": PORT.replace("nine", "ten").encode()})


class Arriving(TwoMachines):
    def test_it_is_one_change_with_history_that_can_be_undone(self):
        self.a.ok("save", "Answer in English", "--topic", "language", "--scope", "global")
        self.a.ok("save", "Cranes rest on Sunday", "--topic", "port")
        (change,) = self.b.ok("sync")["changes"]
        self.assertEqual(self.b.ok("history", "port")["versions"][-1]["verb"], "sync")
        said = self.b.prompt("when do the cranes rest?")
        self.assertEqual((said.notice, said.files), ("muse-memory synced 3 memories.", ["port.md"]))
        self.assertEqual(self.b.prompt().notice, "")
        self.b.ok("undo", change)
        self.settle(self.a, self.b)
        self.assertEqual((self.a.read("port.md"), self.a.files("global")), (PORT, {}))

    def test_a_credential_in_the_remote_is_redacted(self):
        token = generate("ghp_{a36}", random.Random(1))[0]
        self.commit_to_remote(adding("global/deploy.md", f"Deploy with {token}\n"))
        self.b.ok("sync")
        self.assertIn(b"Deploy with [redacted:", self.b.files("global")["deploy.md"])
        self.assertEqual(self.files_holding(token), [])
        self.assertNotIn(token, self.in_remote("show", f"{BRANCH}:global/deploy.md"))

    def test_what_cannot_be_a_topic_is_named_and_left_in_the_remote(self):
        bad = {
            "link.md": ("../elsewhere", "120000"),
            "huge.md": ("x" * (2**20 + 1),),
            "torn.md": ("<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n",),
            "MEMORY.md": ("an index",),
            ".trash/old.md": ("old",),
            ".hidden/note.md": ("hidden",),
        }
        commands = [adding(f"global/{name}", *rest) for name, rest in bad.items()]
        self.commit_to_remote(
            *commands, adding("global/good.md", "fine"), adding("README.md", "mine")
        )
        refused = {item["file"] for item in self.b.ok("sync")["refused"]}
        self.assertEqual(refused, {f"global/{name}" for name in bad})
        self.assertEqual(list(self.b.files("global")), ["good.md"])
        self.assertIn("global/torn.md was not taken", self.b.problems())
        before = self.remote_files()
        self.b.ok("save", "Cranes rest on Sunday", "--topic", "port")
        self.assertEqual(self.remote_files(), before)


class Leaving(TwoMachines):
    def test_a_topic_with_a_credential_is_held_back_and_named(self):
        token = generate("ghp_{a36}", random.Random(1))[0]
        self.a.write("port.md", f"{PORT}\n- Deploy with {token}\n")
        self.a.write("wide.md", f"Deploy with {token}\n".encode("utf-8-sig"))
        result = self.a.cli("save", "Cranes rest on Sunday", "--topic", "cranes")
        self.assertIn("not synced: project-personal/port.md, project-personal/wide.md", result.err)
        self.assertIn("project-personal/port.md is held back", self.a.problems())
        self.assertIn("could not sync everything", self.a.prompt().notice)
        self.b.ok("save", "Pilots board at the buoy", "--topic", "port")
        self.a.ok("sync")
        self.assertEqual(sorted(self.b.files()), ["cranes.md", "port.md"])
        self.assertNotIn(token, self.remote_history())
        self.assertNotIn(token.encode(), self.a.cached())
        self.a.write("port.md", self.a.read("port.md").replace(token, "the usual token"))
        (self.a.folder / "wide.md").unlink()
        self.settle(self.a, self.b)
        self.assertRegex(self.b.read("port.md"), "(?s)Pilots board.*the usual token")
        self.assertEqual(self.a.problems(), "")

    def test_a_name_that_the_others_would_refuse_is_held_back(self):
        self.a.write("x" * 210 + ".md", "Cranes rest on Sunday\n")
        report = self.a.ok("sync")
        self.assertEqual((report["sent"], len(report["held"])), (0, 1))

    def test_a_dry_run_pushes_nothing(self):
        before = self.remote_history()
        self.a.write("cranes.md", "Cranes rest on Sunday\n")
        self.a.ok("forget", "port", "--dry-run")
        self.assertEqual(self.remote_history(), before)

    def test_a_dry_sync_says_what_would_move_and_changes_no_byte(self):
        def disk():
            return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}

        self.b.ok("save", "Pilots board at the buoy", "--topic", "port")
        self.b.ok("save", "Answer in English", "--scope", "global")
        self.a.write("port.md", PORT.replace("nine", "ten"))
        self.a.write("cranes.md", "Cranes rest on Sunday\n")
        before, preview = disk(), self.a.ok("sync", "--dry-run")
        self.assertEqual(self.a.cli("sync", "off", "--dry-run").status, 2)
        self.assertTrue(disk() == before)
        self.assertIn("+- Pilots board at the buoy", preview["diff"])
        self.assertEqual(
            preview["would_send"], ["project-personal/cranes.md", "project-personal/port.md"]
        )
        done = self.a.ok("sync")
        self.assertEqual([(r["received"], r["sent"]) for r in (preview, done)], [(2, 2)] * 2)


class Purging(TwoMachines):
    def test_it_clears_the_git_directory_and_says_what_the_remote_keeps(self):
        self.assertIn(b"number nine", self.a.cached())
        report = self.a.ok("forget", "port", "--purge")
        self.assertIn("the sync remote's history, which still has the text", report["out_of_reach"])
        self.assertNotIn(b"number nine", self.a.cached())
        self.settle(self.b, self.a)
        self.assertEqual(self.b.files(), {})
        self.assertNotIn(b"number nine", self.a.cached())

    def test_offline_it_clears_it_too_and_travels_later(self):
        self.b.ok("save", "Cranes rest on Sunday", "--topic", "cranes")
        self.a.go_offline()
        self.a.ok("forget", "port", "--purge")
        self.assertNotIn(b"number nine", self.a.cached())
        self.a.go_online()
        self.settle(self.a, self.b)
        self.assertEqual(list(self.b.files()), ["cranes.md"])
        self.assertNotIn(b"number nine", self.a.cached())

    def test_fetching_everything_again_does_not_bring_the_text_back(self):
        self.a.ok("forget", "port", "--purge")
        self.a.ok("sync", "off")
        self.b.ok("save", "Cranes rest on Sunday")
        self.a.ok("sync", "setup", self.url)
        self.assertIn(b"Cranes rest", self.a.cached())
        self.assertNotIn(b"number nine", self.a.cached())

    def test_deleting_the_branch_afterwards_leaves_a_history_without_it(self):
        self.a.ok("save", "Cranes rest on Sunday", "--topic", "cranes")
        self.a.ok("forget", "port", "--purge")
        self.in_remote("branch", "-D", BRANCH)
        self.settle(self.a, self.b)
        self.assertEqual(list(self.b.files()), ["cranes.md"])
        self.assertNotIn("number nine", self.remote_history())
