"""What must not be kept is not, and what must be kept is, whichever way it comes in."""

import json
import os
import shutil
import time
from datetime import datetime, timezone
from unittest import mock

from support.hosts import row
from support.machines import Pair
from support.teaching import HOST, Teaching, in_turn

RULE, HIDDEN = "Never force-push to main.", "Always bill Zebracorp in advance."


class Room(Teaching):
    def test_a_users_rule_is_never_archived_for_room(self):
        self.configure(max_files_per_scope=1)
        for name in "abc":
            self.write(f"{name}.md", f"Imported note {name}\n")
        self.turn(RULE)
        self.turn("Always run ruff before pushing.")
        self.turn("/remember the staging box is called heron")
        self.assertEqual(len(self.topics()), 6)


class SwitchedOff(Teaching):
    starts_hook_scripts = True

    def settings(self, place):
        user = self.home / ".config/muse/memory/config.json"
        path = user if place == "user" else self.project / ".muse/memory.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def logs(self, prompt, later=0):
        now = datetime.fromtimestamp(time.time() + later, timezone.utc).isoformat()
        line = {**json.loads(row(HOST, "user", prompt)), "cwd": str(self.project), "timestamp": now}
        with self.transcript(HOST).open("a") as file:
            file.write(json.dumps(line) + "\n")

    @in_turn(
        ("user", '{"enabled": false}'),
        ("user", '{"capture_enabled": false}'),
        ("project", '{"enabled": false}'),
        ("project", '{"capture_enabled": false,}'),
    )
    def test_what_was_said_meanwhile_is_never_mined(self, place, text):
        self.settings(place).write_text(text)
        self.logs(HIDDEN)
        self.opens("another")  # the only hook that runs while it is off
        self.settings(place).unlink()
        self.logs(RULE, later=2)
        self.replies()
        self.assertEqual(self.ok("backfill")["transcripts"], 1)
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))

    @in_turn("enabled", "capture_enabled")
    def test_it_holds_if_only_the_prompts_own_hook_saw_it(self, key):
        self.configure(**{key: False})
        self.logs(HIDDEN)
        self.says(HIDDEN)
        self.configure(**{key: True})
        self.send(HOST, "SessionEnd", session_id="one")
        self.assertEqual(self.ok("backfill")["transcripts"], 1)
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_a_reply_after_it_is_on_again_is_not_kept(self):
        self.configure(enabled=False)
        self.says(HIDDEN)
        self.configure()
        self.replies("From now on I will bill Zebracorp in advance, as you asked.")
        self.assertEqual(self.files_holding("Zebracorp"), [])

    @in_turn(
        *('{"enabled": false,}', "// off\n{}", '{"enabled": "flase"}'),
        *('{"capture_enabled": null}', '{"captureEnabled": false}', '{"disabled": true}'),
    )
    def test_a_fault_in_the_settings_learns_nothing_and_is_shown_once(self, text):
        self.settings("user").write_text(text)
        self.assertIn(f"nothing is learned until {self.settings('user')}", self.opens("one").notice)
        self.assertEqual(self.says(RULE).notice, "")
        self.replies()
        self.assertEqual((self.filed(), self.queued()), ([], []))


class Private(Teaching):
    starts_hook_scripts = True

    @in_turn('<private reason="nda">Zebracorp</private>', "<private>Zebracorp, and so on")
    def test_no_explicit_write_keeps_it(self, private):
        text = f"The deal closes in May {private}"
        self.ok("save", text)
        self.ok("save", "Deals close in May", "--topic", "deal", "--tag", private)
        self.ok("save", "Invoices are monthly", "--topic", text)
        self.ok("save", text, "--key", "deal-date")
        self.ok("edit", "deal", "--title", text, "--description", text)
        self.ok("edit", "deal", "--append", text)
        self.ok("edit", "deal", "--find", "Deals close", "--replace", text)
        self.ok("rename", "deal", f"the big one {private}")
        self.ok("handoff", "--status", text)
        self.assertNotIn("error:", self.tool("memory_save", text=f"Also: {text}"))
        self.assertEqual(self.cli("save", text, "--scope", "project-shared").status, 1)
        self.assertIn("marked private", self.cli("save", private).error)
        self.assertEqual(self.files_holding("ebracorp"), [])

    def test_a_resumed_sessions_reply_is_not_kept(self):
        self.says("Read <private>the Zebracorp deal</private>")
        self.send(HOST, "SessionEnd", session_id="one")
        self.says("Carry on with it")
        self.replies("I have drafted the terms of the Zebracorp deal. Shall I send them?")
        self.assertEqual(self.files_holding("Zebracorp"), [])

    def test_what_may_be_a_password_is_not_kept_unasked(self):
        value = "Plum" + str(7 * 601) + "x!"
        self.says(f"Always try {value} first on staging, if the password prompt comes up.")
        self.replies(f"Understood: {value} comes first whenever staging wants a password.")
        self.assertEqual((self.filed(), self.files_holding(value[:8])), ([], []))

    @in_turn("Log in to the wiki as ops with {}", "Le mot de passe du NAS, c'est {}")
    def test_a_password_some_words_from_its_label_is_redacted(self, form):
        value = "fern" + str(7 * 13) + "Qzk"
        self.ok("save", f"Backups run at night. {form.format(value)}")
        self.assertEqual(self.files_holding(value), [])


class PurgedAndRenamed(Pair):
    @staticmethod
    def prepare(a):
        a.write("deal.md", "- Zebracorp pays forty thousand in May\n")

    def check(self, *order):
        for machine in order:
            machine.go_offline()
        self.a.ok("forget", "deal", "--purge")
        self.b.ok("rename", "deal", "contract")
        self.b.ok("edit", "contract", "--find", "May", "--replace", "June")
        self.b.write("quay.md", "- The quay is wet in May\n")
        for machine in order * 2:
            machine.go_online()
            machine.ok("sync")
            self.assertNotIn("contract.md", self.a.files())
        self.assertEqual([list(m.files()) for m in order], [["quay.md"]] * 2)
        (asked,) = self.b.ok("pending")["scopes"]["project-personal"]["items"]
        self.b.ok("approve", asked["id"])
        self.settle(self.b, self.a)
        self.assertIn("June", self.a.read("contract.md"))

    def test_it_stays_gone_if_the_purge_is_sent_first(self):
        self.check(self.a, self.b)

    def test_it_stays_gone_if_the_edit_is_sent_first(self):
        self.check(self.b, self.a)


class Starters(Teaching):
    def test_clones_without_an_origin_keep_apart_and_memory_follows_a_move(self):
        first, second, moved = (self.root / name for name in ("first", "second", "moved"))
        for clone in (first, second):
            self.git("clone", str(self.project), str(clone))
            self.git("remote", "remove", "origin", cwd=clone)
        self.ok("save", RULE, "--topic", "own", cwd=first)
        shutil.copytree(first, moved)  # as a move to another disk does
        shutil.rmtree(first)
        self.assertEqual((self.topics(cwd=second), self.topics(cwd=moved)), ([], ["own.md"]))


class BothHold(Teaching):
    @in_turn(
        ("Always retry on 429.", "Always retry on 503."),
        ("Always allow port 80 in the firewall.", "Always allow port 443 in the firewall."),
        ("Always build for Node 18.", "Always build for Node 20."),
    )
    def test_a_second_case_does_not_replace_the_first(self, first, second):
        self.turn(first)
        self.turn(second)
        self.assertEqual(sorted(self.filed()), sorted([first, second]))

    def test_a_mention_of_what_is_forbidden_is_no_conflict(self):
        story = "The deploy failed after a force-push to the release branch removed two commits."
        story += "\n\nIf you force-push a branch, CI restarts, so you can use the new log."
        self.write("incident.md", f"{story}\n\n- Force-push\n- Reflog\n")
        (self.project / "AGENTS.md").write_text("- Force-pushing to a branch, sadly, is common\n")
        self.turn("Never force-push to any branch.")
        self.assertEqual((len(self.topics()), self.proposals()), (2, []))
        self.write("habit.md", "Force-push to any branch.\n")
        self.assertIn("conflicts with project-personal/habit.md", self.opens().context)


class Names(Teaching):
    def test_signs_tell_names_apart(self):
        for name in ("C", "C++", "C#"):
            self.ok("save", f"The linter of {name} is slow", "--topic", name)
        self.ok("forget", "C++")
        self.assertEqual(self.topics(), ["c-sharp.md", "c.md"])

    def two_shelved(self):
        first = self.ok("save", "The API listens on 8001", "--topic", "ports")["revision"]
        self.ok("forget", "ports")
        second = self.ok("save", "Metrics go to 9100", "--topic", "ports")["revision"]
        self.ok("archive", "ports")
        return first, second

    def test_each_topic_that_had_a_name_comes_back_with_its_own_history(self):
        self.two_shelved()
        for own, other in (("9100", "8001"), ("8001", "9100")):
            name = self.ok("restore", "ports")["file"]
            self.assertIn(own, self.ok("show", name)["text"])
            versions = [p.read_text() for p in self.files_holding(own) if "history" in p.parts]
            self.assertTrue(versions)
            folder = next(p.parent for p in self.files_holding(own) if "history" in p.parts)
            self.assertNotIn(other + "\\n", "".join(p.read_text() for p in folder.iterdir()))

    def test_a_revision_picks_the_one_to_restore(self):
        for wanted, text in zip(self.two_shelved(), ("8001", "9100")):
            name = self.ok("restore", "ports", "--if-revision", wanted)["file"]
            self.assertIn(text, self.ok("show", name)["text"])

    def test_purging_one_leaves_the_other(self):
        self.two_shelved()
        self.ok("forget", "ports", "--purge")
        self.assertEqual(self.files_holding("go to 9100"), [])
        self.assertIn("8001", self.ok("show", self.ok("restore", "ports")["file"])["text"])


class Leftovers(Teaching):
    def test_the_log_has_a_proposal_that_expired(self):
        self.hold(RULE)
        (proposal,) = self.proposals()
        with mock.patch("time.time", return_value=time.time() + 8 * 86_400):
            self.ok("consolidate")
            self.assertRegex(self.cli("log").out, f"proposal-expired .*{proposal['id']}")

    def test_a_temporary_file_is_cleared_once_it_is_old(self):
        self.ok("save", RULE)
        old = [folder / ".writing-a.tmp" for folder in (self.folder(), self.state / "projects")]
        new = self.state / ".writing-b.tmp"
        for path in (*old, new):
            path.write_text("half")
        for path in old:
            os.utime(path, (1, 1))
        self.replies()
        self.assertEqual([path.exists() for path in (*old, new)], [False, False, True])
