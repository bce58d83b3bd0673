"""Switching sync on and off, and what travels."""

import json
import random
import shutil

from support.credentials import generate
from support.machines import Machines

from muse_memory.config import has_password


class SettingUp(Machines):
    def config(self, machine):
        return machine.home / ".config" / "muse" / "memory" / "config.json"

    def test_it_is_off_until_set_up(self):
        a = self.machine("a", joined=False)
        a.ok("save", "The berth is number nine")
        for action in ((), ("add",), ("remove",)):
            error = a.cli("sync", *action).error
            self.assertEqual(error, "sync is off on this machine; run: muse-memory sync setup URL")
        self.assertFalse(a.ok("sync", "status")["enabled"])
        self.assertEqual((a.problems(), self.remote_history()), ("", ""))
        self.assertFalse((a.state / "sync").exists())

    def test_a_repository_cannot_switch_it_on_or_redirect_it(self):
        a, decoy = self.machine("a", joined=False), self.root / "decoy.git"
        self.git("init", "--bare", str(decoy))
        (a.project / ".muse").mkdir()
        (a.project / ".muse" / "memory.json").write_text(json.dumps({"sync_remote": str(decoy)}))
        self.assertEqual(a.cli("sync").status, 1)
        a.ok("sync", "setup", self.url)
        a.ok("save", "The berth is number nine")
        self.assertIn("number nine", self.remote_history())
        self.assertEqual(self.git("for-each-ref", cwd=decoy), "")

    def test_a_config_copied_from_another_machine_uploads_nothing(self):
        a, b = self.machine("a"), self.machine("b", joined=False)
        shutil.copytree(a.home / ".config", b.home / ".config")
        b.ok("save", "The berth is number nine", "--scope", "global")
        self.assertNotIn("number nine", self.remote_history())
        self.assertIn("was not set up", b.problems())

    def test_a_url_with_a_password_is_neither_stored_nor_shown(self):
        a, secret = self.machine("a", joined=False), generate("{a24}", random.Random(1))[0]
        host = self.refusing_server().removeprefix("http://")
        for url in (
            f"http://me:{secret}@{host}",
            f"http://{secret}@{host}",
            f"http://{host}?t={secret}",
        ):
            for args in (("setup", url), (url,), ("status", url), ("setup", "memory.git", url)):
                result = a.cli("sync", *args)
                self.assertEqual(result.status, 2)
                self.assertNotIn(secret, result.out + result.err)
            self.assertEqual(self.files_holding(secret), [])
            self.config(a).parent.mkdir(parents=True, exist_ok=True)
            self.config(a).write_text(json.dumps({"sync_remote": url}))
            for args in (("sync",), ("sync", "status"), ("doctor",), ("config",), ("stats",)):
                self.assertNotIn(secret, "".join(a.cli(*args)[1:]))
            self.config(a).unlink()

    def test_a_user_name_or_a_port_is_no_password(self):
        for url, expected in {
            "git@example.com:me/memory.git": False,
            "ssh://git@example.com:2222/me/memory.git": False,
            "https://me@example.com:8443/me@work/memory.git": False,
            "ssh://[::1]:22/me@work/memory.git": False,
            "/mnt/a:b@c/memory.git": False,
            "https://me:with/slash@example.com/memory.git": True,
            "me:word@example.com:memory.git": True,
        }.items():
            self.assertEqual(has_password(url), expected, url)

    def test_a_remote_that_does_not_answer_changes_nothing(self):
        a = self.machine("a")
        before = self.config(a).read_bytes()
        error = a.cli("sync", "setup", self.root / "absent.git").error
        self.assertIn("cannot reach the remote", error)
        self.assertEqual((self.config(a).read_bytes(), a.problems()), (before, ""))

    def test_the_projects_own_repository_is_refused(self):
        a = self.machine("a", joined=False)
        for url in (self.project, ".", ".git", a.project.as_uri()):
            self.assertIn("project's own repository", a.cli("sync", "setup", url).error)

    def test_off_keeps_topics_and_settings_and_what_is_forgotten_meanwhile_stays_so(self):
        a = self.machine("a", joined=False)
        self.config(a).parent.mkdir(parents=True)
        self.config(a).write_text('{"stale_days": 30}')
        a.write("berth.md", "The berth is number nine\n")
        a.write("tide.md", "The tide turns at six\n")
        a.ok("sync", "setup", self.url)
        a.ok("sync", "off")
        self.assertEqual(json.loads(self.config(a).read_text()), {"stale_days": 30})
        self.assertEqual((len(a.files()), a.cached()), (2, b""))
        before = self.remote_history()
        a.ok("forget", "berth")
        self.assertEqual(self.remote_history(), before)
        a.ok("sync", "setup", self.url)
        self.assertEqual(list(self.machine("b").files()), ["tide.md"])

    def test_another_remote_gets_no_project_that_joined_the_first(self):
        a, work = self.machine("a"), self.repository("work")
        a.ok("sync", "add", cwd=work)
        a.ok("save", "The merger closes in May", cwd=work)
        self.remote = self.root / "second.git"
        self.git("init", "--bare", str(self.remote))
        a.ok("save", "The berth is number nine")
        a.ok("sync", "setup", self.remote)
        self.assertIn("number nine", self.remote_history())
        self.assertNotIn("merger", self.remote_history())


class WhatTravels(Machines):
    def test_only_topics_and_the_archive_of_global_and_the_project(self):
        a = self.machine("a", origin="https://example.invalid/me/harbour.git")
        a.ok("init", "--folder", self.root)
        for scope in ("global", "project-personal", "project-shared", "folder", "agent:pilot"):
            a.ok("save", f"A note for {scope}", "--topic", "note", "--scope", scope)
        for name, verb in (("old", "archive"), ("gone", "forget")):
            a.write(f"{name}.md", f"This one is {name}\n")
            a.ok(verb, name)
        a.write("picture.png", "no topic")
        a.prompt("Always run ruff before pushing")
        a.ok("sync")
        folder = self.remote_files()[-1].rpartition("/")[0]
        self.assertRegex(folder, r"^projects/harbour-\w{8}$")
        project = [f"{folder}/{name}" for name in (".archive/old.md", "note.md", "project.json")]
        self.assertEqual(self.remote_files(), ["global/note.md", "muse-memory.json", *project])
        self.assertNotIn(self.root.name, self.remote_history())
        self.assertEqual(list((a.state.parent / "memory").rglob("HEAD")), [])

    def test_another_project_travels_between_add_and_remove(self):
        a, work = self.machine("a"), self.repository("work")
        a.ok("save", "The merger closes in May", cwd=work)
        a.ok("sync", cwd=work)
        self.assertNotIn("merger", self.remote_history())
        self.assertFalse(a.ok("sync", "status", cwd=work)["project_synced"])
        a.ok("sync", "add", cwd=work)
        self.assertIn("merger", self.remote_history())
        a.write("berth.md", "The berth is number nine\n")
        a.ok("copy", "berth", "--to", work)
        self.assertEqual(sum(name.endswith("/berth.md") for name in self.remote_files()), 2)
        a.ok("sync", "remove", cwd=work)
        a.ok("save", "The price is forty", cwd=work)
        self.assertNotIn("forty", self.remote_history())

    def test_a_different_repository_at_a_joined_path_has_not_joined(self):
        a = self.machine("a")
        a.ok("save", "The berth is number nine", "--topic", "berth")
        a.project.rename(self.root / "elsewhere")
        self.repository(a.project.name)
        a.ok("save", "The merger closes in May")
        a.ok("sync")
        self.assertNotIn("merger", self.remote_history())
        self.assertEqual(list(self.machine("b").files()), ["berth.md"])

    def test_https_and_ssh_origins_are_one_project_whatever_their_commits(self):
        a = self.machine("a", origin="https://example.invalid/Me/harbour.git")
        self.project = self.repository("squashed")
        b = self.machine("b", origin="git@example.invalid:me/harbour")
        c = self.machine("c")  # has only its first commit to go by
        self.project = self.repository("unrelated")
        d = self.machine("d", origin="git@example.invalid:you/harbour")
        a.ok("save", "The berth is number nine", "--topic", "berth")
        self.settle(a, b, c)
        d.ok("sync")
        self.assertEqual((list(c.files()), d.files()), (["berth.md"], {}))

    def test_a_folder_outside_git_cannot_join(self):
        a, plain = self.machine("a", joined=False), self.root / "plain"
        plain.mkdir()
        self.assertFalse(a.ok("sync", "setup", self.url, cwd=plain)["project_synced"])
        self.assertIn("no origin or commit", a.cli("sync", "add", cwd=plain).error)

    def test_a_linked_clone_syncs_as_the_project_whose_memory_it_uses(self):
        a, b, docs = self.machine("a"), self.machine("b"), self.repository("docs")
        a.ok("project", "link", a.project, cwd=docs)
        a.ok("save", "The berth is number nine", "--topic", "berth", cwd=docs)
        b.ok("sync")
        self.assertEqual(list(b.files()), ["berth.md"])

    def test_a_project_that_is_switched_on_alone_is_pushed(self):
        a = self.machine("a")
        config = a.home / ".config" / "muse" / "memory" / "config.json"
        config.write_text(json.dumps({"sync_remote": self.url, "enabled": False}))
        a.ok("on")
        a.ok("save", "The berth is number nine")
        self.assertIn("number nine", self.remote_history())
