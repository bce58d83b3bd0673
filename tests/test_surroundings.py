"""Other people's PATH, git settings and disks."""

import errno
import os
import shutil
import sqlite3
import sys
import unittest
from unittest import mock

from support import Sandbox

from muse_memory import programs
from muse_memory.store import git, lock

FACT = "The staging gateway listens on port 8443"


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@unittest.skipIf(os.name == "nt", "uses shell scripts")
class Programs(Sandbox):
    def test_none_is_started_from_the_current_directory(self):
        for name in ("git", "python3", "an-editor"):
            script(self.project / name, f": > {self.root}/ran")
        self.write("gateway.md", FACT)
        env = {"PATH": f".::../project:{os.environ['PATH']}", "EDITOR": "an-editor"}
        for args in (("save", "Use `make_thing()` here"), ("edit", "gateway.md"), ("doctor",)):
            out, err = self.cli_process(*args, env={**env, "PATH": ".::../project"}).communicate()
            self.assertFalse((self.root / "ran").exists(), args)
            self.assertNotIn(b"Traceback", out + err)
        self.hook("SessionStart", env=env, cwd=self.repository("new"))
        self.assertFalse((self.root / "ran").exists())

    def test_on_windows_the_endings_are_tried_in_paths_folders_alone(self):
        for folder in (self.project, self.root / "bin"):
            script(folder / "git.exe", "")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.project)
        os.environ.update(PATH=f".:{self.root}/bin", PATHEXT=".COM;.EXE")
        with mock.patch.object(sys, "platform", "win32"):
            self.assertEqual(programs.find("git"), str(self.root / "bin" / "git.exe"))


class Git(Sandbox):
    def test_its_settings_change_no_answer(self):
        (self.project / "a.py").write_text("def make_thing(): ...")
        for key in ("color.ui=always", "color.grep=always", "submodule.recurse=true"):
            self.git("config", "--global", *key.split("="))
            found = git.ask(str(self.project), "grep", "--untracked", "-lz", "make_thing")
            self.assertEqual(found, "a.py\0", key)

    @unittest.skipIf(os.name == "nt", "uses a shell script")
    def test_a_refusal_is_no_empty_answer_and_doctor_names_it(self):
        owned_by_another = f'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shutil.which("git")} "$@"'
        script(self.root / "bin" / "git", owned_by_another)
        os.environ["PATH"] = f"{self.root}/bin:{os.environ['PATH']}"
        self.assertIsNone(git.ask(str(self.project), "ls-files"))
        self.write("gateway.md", FACT, "project-shared")
        self.assertIn("git cannot list", self.cli("check").error)
        self.assertIn(f"safe.directory {self.project}", self.cli("doctor").out)
        self.git("config", "--global", "safe.directory", str(self.project))
        self.assertEqual(git.ask(str(self.project), "ls-files"), "")
        self.assertNotIn("safe.directory", self.cli("doctor").out)


class Disks(Sandbox):
    def refusing(self, words, error):
        """An SQLite that fails on any statement with these words."""

        class Limited(sqlite3.Connection):
            def check(self, sql):
                if words in sql:
                    raise sqlite3.OperationalError(error)
                return sql

            def executescript(self, sql):
                return super().executescript(self.check(sql))

            def executemany(self, sql, rows):
                return super().executemany(self.check(sql), rows)

        connect = sqlite3.connect
        return mock.patch("sqlite3.connect", lambda *a, **k: connect(*a, **k, factory=Limited))

    def check_the_index_is_kept(self):
        self.write("gateway.md", FACT)
        self.assertIn(FACT, self.tool("memory_recall", query="gateway port"))
        with mock.patch("muse_memory.search.topic_entry.read_entry") as read_entry:
            self.assertIn(FACT, self.tool("memory_recall", query="gateway port"))
        read_entry.assert_not_called()

    def test_an_sqlite_without_upsert_keeps_its_index(self):
        with self.refusing("ON CONFLICT", 'near "ON": syntax error'):
            self.check_the_index_is_kept()

    def test_so_does_a_disk_without_wal_and_a_purge_reaches_it(self):
        with self.refusing("WAL", "disk I/O error"):
            self.check_the_index_is_kept()
            self.tool("memory_purge", ref="gateway.md")
        self.assertEqual(self.files_holding("port 8443"), [])

    def test_a_disk_without_locks_is_read_and_says_why_it_is_not_written(self):
        no_locks = mock.patch.object(lock, "_take", side_effect=OSError(errno.ENOLCK, "No locks"))
        with no_locks, self.refusing("WAL", "database is locked"):
            self.check_the_index_is_kept()
            self.assertIn("no file locks; mount it", self.cli("save", "Port 1 is free").error)
            self.assertIn("no file locks", self.cli("doctor").out)
