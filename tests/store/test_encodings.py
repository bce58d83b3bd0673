"""Text is UTF-8. Anything else is left alone and named, unless the first release wrote it."""

import json

from support import Sandbox
from support.machines import Pair

from muse_memory.store import versions
from muse_memory.store.overview_notes import BEGIN, END
from muse_memory.store.topic import revision
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

NOTE = "# Café\n\nThe café buoy is green.\n"
ENCODINGS = ("utf-16", "utf-16-be", "utf-32", "cp1252")


class NotUtf8(Sandbox):
    def test_it_is_named_and_left_untouched(self):
        for encoding in ENCODINGS:
            path = self.write(f"{encoding}.md", NOTE.encode(encoding))
            advice = f"project-personal/{encoding}.md is not UTF-8; save it as UTF-8"
            for words in (["show"], ["pin"], ["forget"], ["save", "More", "--topic"]):
                self.assertIn(advice, self.cli(*words, encoding, "--json").json["error"])
            self.assertIn(advice.partition(";")[0], self.cli("doctor").out)
            self.assertEqual(path.read_bytes(), NOTE.encode(encoding))

    def test_check_fails_on_it_in_any_scope(self):
        for scope in ("global", "project-personal", "project-shared"):
            path = self.write("cafe.md", NOTE.encode("cp1252"), scope)
            result = self.cli("check", "--json")
            [problem] = result.json["problems"]
            self.assertEqual((result.status, problem["remedy"]), (1, "save it as UTF-8"))
            self.assertTrue(problem["file"].endswith("/cafe.md"))
            path.write_text(NOTE, "utf-8-sig")
            self.ok("check")

    def test_it_stops_no_other_topic_and_no_hook(self):
        names = ("cafe.md", ".archive/old.md", "MEMORY.md")
        paths = [self.write(name, NOTE.encode("utf-16")) for name in names]
        self.turn("Always paint the café buoy before May")
        self.assertIn("Always paint", self.hook("SessionStart", "two").context)
        self.ok("save", "The cafe shuts at six")
        self.assertEqual(len(self.ok("recall", "cafe")), 2)
        self.ok("cleanup")
        exported = self.cli("export")
        self.assertIn("shuts at six", exported.out)
        self.assertIn("cafe.md is not UTF-8", exported.err)
        self.assertEqual({path.read_bytes() for path in paths}, {NOTE.encode("utf-16")})
        self.assertEqual(self.errors_logged(), "")


class WrittenByTheFirstRelease(Sandbox):
    def written(self, name, data, shelf=""):
        """The file, and the version that such a write left in its history."""
        version = {"name": name, "revision": revision(data), "actor": "user", "verb": "edit"}
        version.update(version=1, time=1.7e9, content=data.decode("utf-8", "surrogateescape"))
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            folder = self.root / versions.folder(versions.id_at(ws.scope().key, name))
            path = self.root / ws.scope().locate(shelf + name)
        for file, content in (
            (folder / "00000001.json", json.dumps(version).encode()),
            (path, data),
        ):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        return self.folder() / name

    def test_a_topic_opens_and_becomes_utf_8_when_next_written(self):
        for encoding in ENCODINGS:
            path = self.written(f"{encoding}.md", NOTE.encode(encoding))
            self.assertIn(path.name, [row["file"] for row in self.ok("recall", "cafe buoy")])
            self.ok("save", "抹茶 too", "--topic", encoding)
            self.assertRegex(path.read_text("utf-8"), "(?s)café buoy.*抹茶 too")
            self.ok("undo")
            self.assertEqual(self.ok("show", encoding)["title"], "Café")

    def test_the_archive_the_trash_and_history_give_it_back(self):
        for name, shelf in (("a", ".archive/"), ("b", ".trash/")):
            self.written(f"{name}.md", NOTE.encode("utf-16"), shelf)
            self.ok("restore", name)
            self.ok("edit", name, "--find", "green", "--replace", "red")
            self.ok("revert", name, "1")
            self.assertIn("café buoy is green", self.ok("show", name)["text"])

    def test_its_overview_becomes_utf_8(self):
        path = self.write("MEMORY.md", f"Café notes\n{BEGIN}\n{END}\n".encode("cp1252"))
        self.ok("save", "Use uv")
        self.assertRegex(path.read_text("utf-8"), "(?s)Café notes.*Use uv")

    def test_its_bundle_imports_as_utf_8(self):
        marks = ("SCOPE: project-personal", "FILE: cafe.md", "FORM: cp1252")
        self.ok("import", "-", stdin="".join(f"<<<< MEMORY-{m} >>>>\n" for m in marks) + NOTE)
        self.assertEqual((self.folder() / "cafe.md").read_text("utf-8"), NOTE)


class SyncedByTheFirstRelease(Pair):
    def test_it_arrives_as_utf_8_and_both_machines_agree(self):
        data = NOTE.encode("utf-16")
        self.a.ok("save", "The buoy is red", "--topic", "cafe")
        for path in self.root.rglob("history/*/00000001.json"):
            version = json.loads(path.read_bytes())
            if version["name"] == "cafe.md":
                version.update(
                    revision=revision(data), content=data.decode("utf-8", "surrogateescape")
                )
                path.write_text(json.dumps(version))
        self.a.write("cafe.md", data)
        for machine in (self.a, self.b, self.b, self.a):
            machine.ok("sync")
        self.assertEqual({self.a.read("cafe.md"), self.b.read("cafe.md")}, {f"\ufeff{NOTE}"})
