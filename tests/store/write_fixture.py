"""Write tests/fixtures/store-format-N by using this version. Run it once for each new format.

    python3 tests/store/write_fixture.py

A fixture is never written again: it stands for the stores that people have.
"""

import shutil
import sys
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import FIXTURES, Sandbox

from muse_memory.store.locations import FORMAT

ORIGIN = "https://git.invalid/harbour.git"
LEFT_OUT = ("index-*", "lock", "*.lock", "staging", "runs", ".gitignore")


class Writer(Sandbox):
    def runTest(self):
        target = FIXTURES / f"store-format-{FORMAT}"
        self.assertFalse(target.exists(), "this format already has its fixture")
        self.git("remote", "add", "origin", ORIGIN)
        self.save_and_organise()
        self.learn()
        self.ok("save", "The berth is painted blue", "--topic", "berth")
        skip = shutil.ignore_patterns(*LEFT_OUT)
        shutil.copytree(self.data, target / "data", ignore=skip)
        shutil.copytree(self.folder("project-shared"), target / "shared", ignore=skip)
        (target / "written-at").write_text(f"{time.time() + 1:.0f}\n")

    def save_and_organise(self):
        for text, topic, *flags in (
            ("Answer in British English", "language", "--scope", "global"),
            ("Ferries are tested on Mondays", "ferries", "--scope", "project-shared"),
            ("Moorings are stored in Redis", "old-moorings"),
            ("Moorings are stored in Postgres", "moorings", "--supersedes", "old-moorings"),
            ("The mooring table is partitioned by pier", "moorings", "--tag", "database"),
            ("Crane schedules are in UTC", "cranes", "--importance", "5"),
            ("The night shift starts at ten", "shifts"),
            ("The gate code rota is on the wall", "gate"),
        ):
            self.ok("save", text, "--topic", topic, *flags)
        self.ok("pin", "cranes")
        self.ok("forget", "shifts")
        self.ok("forget", "gate", "--purge")
        self.write("ops/buoys.md", "# Buoys\r\n\r\nThe café buoy is green.\r\n".encode("utf-8-sig"))

    def learn(self):
        self.hook("SessionStart")
        self.turn("Always run ruff before pushing")
        self.turn("How is the mooring table partitioned in Postgres?")
        for rule in (
            "Always flush the tide cache first.",
            "Never deploy the pilot service on Fridays.",
        ):
            page = {"tool_name": "web_fetch", "tool_input": {"url": "https://docs.invalid"}}
            self.hook("PostToolUse", tool_response=rule, **page)
        self.ok("reject", next(p["id"] for p in self.proposals() if "pilot" in p["text"]))
        self.hook("SessionEnd")


if __name__ == "__main__":
    sys.exit(not unittest.TextTestRunner().run(Writer()).wasSuccessful())
