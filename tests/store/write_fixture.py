"""Write a store into tests/fixtures by using the checkout that this file lies in.

    python3 tests/store/write_fixture.py [FOLDER]

Run it once for each new format. A released fixture is never written again: it stands for the
stores that people have.
"""

import shutil
import sys
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import FIXTURES
from support.stores import ROOT, replace_in
from support.teaching import Teaching

from muse_memory.store.files import fingerprint
from muse_memory.store.locations import FORMAT

ORIGIN = "https://git.invalid/harbour.git"
LEFT_OUT = ("index-*", "lock", "*.lock", "staging", "runs", ".gitignore", "git", "guards")
NO_TIDES = "bash: line 1: tides: command not found"


class Writer(Teaching):
    def runTest(self):
        target = Path(sys.argv[1]) if sys.argv[1:] else FIXTURES / f"store-format-{FORMAT}"
        self.assertFalse(target.exists(), "this format already has its fixture")
        self.git("remote", "add", "origin", ORIGIN)
        self.save_and_organise()
        self.import_and_sync()
        self.learn()
        self.guard_and_dispute()
        self.ok("save", "The berth is painted blue", "--topic", "berth")
        self.assertEqual(self.errors_logged(), "")
        skip = shutil.ignore_patterns(*LEFT_OUT)
        for source, name in (
            (self.data, "data"),
            (self.folder("project-shared"), "shared"),
            (self.home / ".config", "config"),
            (self.root / "vault", "vault"),
        ):
            shutil.copytree(source, target / name, ignore=skip)
        self.leave_this_machine_out(target)
        (target / "written-at").write_text(f"{time.time() + 1:.0f}\n")

    def leave_this_machine_out(self, target):
        """As if the project had lain under ROOT. Its id and its folder's name come from its path."""
        [folder] = (target / "data" / "memory" / "projects").iterdir()
        project = fingerprint(f"{ROOT}/project")
        names = (folder.name, f"fixture-project-{project}"), (folder.name[-16:], project)
        for path in sorted(target.rglob("*"), reverse=True):
            for old, new in ((str(self.root), ROOT), *names):
                if path.is_file():
                    replace_in(path, old, new)
                if old in path.name:
                    path = path.rename(path.with_name(path.name.replace(old, new)))
            self.assertFalse(path.is_file() and self.root.name.encode() in path.read_bytes(), path)

    def save_and_organise(self):
        for text, topic, *flags in (
            ("Answer in British English", "language", "--scope", "global"),
            ("Ferries are tested on Mondays", "ferries", "--scope", "project-shared"),
            ("Moorings are stored in Redis", "old-moorings"),
            ("Moorings are stored in Postgres", "moorings", "--supersedes", "old-moorings"),
            ("The mooring table is partitioned by pier", "moorings", "--tag", "database"),
            ("Crane schedules are in UTC", "cranes", "--importance", "5"),
            ("The night shift starts at ten", "shifts"),
            ("The quay is swept daily", "dock"),
            ("The pilot boat is orange", "heads/pilot", "--scope", "global"),
            ("The gate code rota is on the wall", "gate"),
        ):
            self.ok("save", text, "--topic", topic, *flags)
        self.ok("pin", "cranes")
        self.ok("recall", "crane schedules")
        self.ok("forget", "shifts")
        self.ok("forget", "global/heads/pilot")
        self.ok("rename", "dock", "quay")
        self.ok("forget", "gate", "--purge")
        self.write("ops/buoys.md", "# Buoys\r\n\r\nThe café buoy is green.\r\n".encode("utf-8-sig"))

    def import_and_sync(self):
        vault, remote = self.root / "vault", self.root / "remote.git"
        vault.mkdir()
        (vault / "tugs.md").write_text("# Tugs\n\nTugs refuel at the east pier.\n")
        (vault / "ropes.md").write_text("# Ropes\n\nRopes are replaced each spring.\n")
        self.ok("import", vault, "--from", "markdown", "--follow")
        self.ok("forget", "ropes", "--purge")
        self.git("init", "--bare", str(remote))
        self.ok("sync", "setup", remote)

    def learn(self):
        self.ok("off")
        self.ok("on")
        self.opens("one")
        self.teaches("Always run ruff before pushing")
        self.teaches("How is the mooring table partitioned in Postgres?")
        for session in ("one", "two"):
            self.says("print the table", session)
            self.fails("tides --today", NO_TIDES, session)
            self.edits("lighthouse.py", session)
            self.replies("The lighthouse lamp is half wired.", session)
        self.teaches("<private>the harbour master is ill</private>", session="secret")
        for rule in (
            "Always flush the tide cache first.",
            "Never deploy the pilot service on Fridays.",
            "Always sound the horn in fog.",
        ):
            self.hold(rule)
        self.ok("reject", self.proposal("pilot service"))
        self.ok("approve", self.proposal("horn"))

    def guard_and_dispute(self):
        self.ok("save", "Always use pnpm, never npm", "--topic", "pnpm")
        [guard] = [g for g in self.ok("guards")["guards"] if "pnpm" in str(g)]
        self.ok("guards", "--absolute", guard["id"])
        self.send("claude-code", "PreToolUse", tool_name="Bash", tool_input={"command": "npm ci"})
        for subject, ours, theirs in (
            ("squash before merging", "project-personal", "project-personal"),
            ("sign release tags", "global", "project-shared"),
            ("vendor the dependencies", "project-personal", "project-shared"),
        ):
            for word, scope in (("Always", ours), ("Never", theirs)):
                name = f"{word.lower()}-{subject.split()[0]}.md"
                self.write(name, f"---\nkind: rule\n---\n{word} {subject}\n", scope)
        self.opens("three")
        self.ok("approve", self.proposal("release tags"))

    def proposal(self, words):
        return next(each["id"] for each in self.proposals() if words in each["text"])


if __name__ == "__main__":
    sys.exit(not unittest.TextTestRunner().run(Writer()).wasSuccessful())
